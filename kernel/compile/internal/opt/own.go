package opt

import (
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// An owner finds the lists and trees that may be updated in place.
//
// A value is owned if nothing else can reach it: for a tree, none of its nodes,
// and for a list, no part of its array. Passing it on consumes it. The analysis
// takes each new value to be owned, and withdraws that from any that it finds
// used again after being consumed, until nothing changes.
type owner struct {
	retains  map[*ir.Var]bool // a parameter that its function does more than read
	versions map[versionKey]*version
	changed  bool
	round    int
}

type versionKey struct {
	f     *ir.Func
	owned string       // a 0 or 1 for each parameter
	spare *gotype.Type // of a dead cell that the caller passes last, if it does
}

// A version is a function as it is for some owned arguments.
type version struct {
	versionKey
	shared  map[*ir.Var]bool  // withdrawn values
	results []bool            // which are not owned
	spared  map[[2]any]bool   // a New and a cell that it may not take
	edits   map[*ir.Stmt]edit // from the latest walk
	cell    *ir.Var           // the spare one
	round   int
	useful  bool // it or what it calls writes in place
	made    *ir.Func
}

type edit struct {
	own    bool
	into   *ir.Var // the cell that a New or Call takes, or the list that a Concat overwrites
	callee *version
}

func isTracked(t *gotype.Type) bool { return t.Kind == gotype.List || t.IsNode() }

func own(p *ir.Program) {
	o := &owner{retains: map[*ir.Var]bool{}, versions: map[versionKey]*version{}, changed: true}
	for _, group := range p.Groups() {
		for again := true; again; {
			again = false
			for _, f := range group {
				again = o.findRetained(f) || again
			}
		}
	}
	for o.changed {
		o.changed = false
		o.round++
		for _, entry := range p.Entries {
			o.version(plain(entry))
		}
	}
	for _, entry := range p.Entries {
		*entry = *o.make(o.version(plain(entry)))
	}
}

// findRetained reports whether it found another parameter of f that is retained.
func (o *owner) findRetained(f *ir.Func) (found bool) {
	root := renaming{}
	retain := func(v *ir.Var) {
		if v = root.all([]*ir.Var{v})[0]; isTracked(v.Type) && v.Def == nil && v.Const == nil && !o.retains[v] {
			o.retains[v], found = true, true
		}
	}
	f.Body.Each(func(s *ir.Stmt) {
		for _, arm := range s.Blocks {
			if arm.Cell != nil {
				root[arm.Cell] = s.In[0]
			}
		}
		if isPart(s) {
			root[s.Out[0]] = s.In[0]
		}
		for i, v := range s.In {
			if o.consumes(s, i) {
				retain(v)
			}
		}
	})
	f.Body.EachBlock(func(b *ir.Block) {
		for _, v := range b.Out {
			retain(v)
		}
	})
	return found
}

// isPart reports whether s gives something that belongs to the owner of its input.
func isPart(s *ir.Stmt) bool {
	return s.Op == ir.Tail || s.Op == ir.Drop || s.Op == ir.As || s.Op == ir.Load && s.In[0].Type.Args[0] == s.Out[0].Type
}

// consumes reports whether s may keep or change its input i.
func (o *owner) consumes(s *ir.Stmt, i int) bool {
	switch s.Op {
	case ir.Switch, ir.Is, ir.As, ir.Load, ir.IsEmpty, ir.Head, ir.Tail, ir.Drop, ir.Length, ir.NewBuffer, ir.HMAC, ir.BytesEq, ir.Check:
		return false
	case ir.Push:
		return s.In[i].Type != s.Out[0].Type.Args[0]
	case ir.Finish:
		return i > 0
	case ir.Call:
		return o.retains[s.Func.Params[i]]
	}
	return true
}

// plain is the version of f that owns no argument.
func plain(f *ir.Func) versionKey { return versionKey{f: f, owned: strings.Repeat("0", len(f.Params))} }

// version returns the given version, once it is stable as far as is known.
func (o *owner) version(key versionKey) *version {
	f := key.f
	if o.versions[key] == nil {
		o.versions[key] = &version{versionKey: key, cell: &ir.Var{Type: key.spare, Name: "spare"}, shared: map[*ir.Var]bool{}, spared: map[[2]any]bool{}, results: make([]bool, len(f.Results))}
	}
	v := o.versions[key]
	for again := v.round < o.round; again; {
		v.round, v.edits = o.round, map[*ir.Stmt]edit{}
		w := &walk{owner: o, v: v, spots: map[*ir.Var]spot{}}
		for i, param := range f.Params {
			w.define(param, key.owned[i] == '1')
		}
		if key.spare != nil {
			w.spots[v.cell], w.cells = spot{root: v.cell}, []*ir.Var{v.cell}
		}
		for j, owned := range w.block(f.Body, true) {
			if !owned && !v.results[j] {
				v.results[j], w.changed = true, true
			}
		}
		again, o.changed = w.changed, o.changed || w.changed
	}
	return v
}

// A spot is an owned value, or a part of one. A path of a node has the number
// of each field on the way, and may end in c for its own cell alone.
type spot struct {
	root *ir.Var
	path string
}

func (a spot) overlaps(b spot) bool {
	return a.root == b.root && (strings.HasPrefix(a.path, b.path) || strings.HasPrefix(b.path, a.path))
}

// A loss is a spot that has been consumed.
type loss struct {
	spot
	reuse [2]any // the New that took it and the cell, if that is how
}

// A walk goes once through a version.
type walk struct {
	*owner
	v       *version
	spots   map[*ir.Var]spot
	lost    []loss
	cells   []*ir.Var // of the enclosing arms
	changed bool
}

// maxLosses keeps a walk from taking quadratic time.
const maxLosses = 400

func (w *walk) define(x *ir.Var, owned bool) {
	if owned && isTracked(x.Type) && !w.v.shared[x] && len(w.lost) < maxLosses {
		w.spots[x] = spot{root: x}
	}
}

func (w *walk) withdraw(root *ir.Var) {
	w.changed = w.changed || !w.v.shared[root]
	w.v.shared[root] = true
}

func (w *walk) read(at spot) {
	for _, l := range w.lost {
		if !l.overlaps(at) {
			continue
		} else if l.reuse[0] != nil {
			w.v.spared[l.reuse], w.changed = true, true
		} else {
			w.withdraw(at.root)
		}
	}
}

// consume passes x on, and reports whether it was owned.
func (w *walk) consume(x *ir.Var) bool {
	at, owned := w.spots[x]
	if owned {
		w.read(at)
		w.lost = append(w.lost, loss{spot: at})
	}
	return owned || x.Const != nil || !isTracked(x.Type)
}

// block returns which of the values that b yields are owned. If it is last,
// nothing comes after it.
func (w *walk) block(b *ir.Block, last bool) (owned []bool) {
	for _, s := range b.Stmts {
		if s.Branches() {
			w.branch(s, last && s == b.Tail())
		} else {
			w.stmt(s)
		}
	}
	for _, x := range b.Out {
		owned = append(owned, w.consume(x))
	}
	return owned
}

func (w *walk) branch(s *ir.Stmt, last bool) {
	at, owned := w.spots[s.In[0]]
	before, shared := len(w.lost), make([]bool, len(s.Out))
	var lost []loss
	for _, arm := range s.Blocks {
		cells := w.cells
		if owned && arm.Cell != nil {
			w.spots[arm.Cell], w.cells = at, append(slices.Clip(cells), arm.Cell)
		}
		for j, owned := range w.block(arm, last) {
			shared[j] = shared[j] || !owned
		}
		for _, l := range w.lost[before:] {
			if !last && !slices.Contains(lost, l) {
				lost = append(lost, l)
			}
		}
		w.lost, w.cells = w.lost[:before], cells
	}
	w.lost = append(w.lost, lost...)
	for j, x := range s.Out {
		w.define(x, !shared[j])
	}
}

func (w *walk) stmt(s *ir.Stmt) {
	owned := make([]bool, len(s.In))
	for i, x := range s.In {
		owned[i] = w.consumes(s, i) && w.consume(x)
	}
	for i, x := range s.In {
		at, tracked := w.spots[x]
		switch {
		case !tracked || w.consumes(s, i) || s.Op == ir.IsEmpty || s.Op == ir.Length || s.Op == ir.NewBuffer || s.Op == ir.Is:
		case s.Op == ir.Tail || s.Op == ir.Drop || s.Op == ir.As:
			w.spots[s.Out[0]] = at
		case s.Op == ir.Load:
			w.read(spot{at.root, at.path + "c"})
			if w.v.edits[s] = (edit{own: true}); isPart(s) {
				w.spots[s.Out[0]] = spot{at.root, at.path + strconv.Itoa(s.N) + "."}
			}
		default:
			w.read(at)
			w.v.edits[s] = edit{own: s.Op == ir.Head}
		}
	}
	if s.Op == ir.Call || s.Op == ir.Closure {
		w.call(s, owned)
	} else if len(s.Out) == 1 && isTracked(s.Out[0].Type) && !isPart(s) {
		w.define(s.Out[0], w.makes(s, owned))
	}
}

// makes reports whether what s gives is owned, and notes what it can do in place.
func (w *walk) makes(s *ir.Stmt, owned []bool) bool {
	t, last := s.Out[0].Type, len(s.In)-1
	switch {
	case isConstant(s):
		return false // it will be made once, and shared
	case s.Op == ir.New:
		if cell := w.reuse(s, t.Cell(s.N)); cell != nil {
			w.write(s, edit{into: cell})
		}
		for i, x := range s.In {
			if x.Type == t && !owned[i] {
				return false
			}
		}
		return true
	case s.Op == ir.Concat && s.In[last].Type == t && owned[last]:
		e := edit{own: true, into: s.In[last]}
		for i := 0; i < last && e.into != nil; i++ {
			e.into = tailOf(e.into)
		}
		w.write(s, e)
		return true
	case s.Op == ir.Concat || s.Op == ir.Finish:
		return s.In[last].Type != t || owned[last]
	case s.Op == ir.Reverse && owned[0], s.Op == ir.Copy && owned[0] && t.Kind == gotype.List:
		w.write(s, edit{own: true})
	}
	return s.Op == ir.Reverse || s.Op == ir.HMAC || s.Op == ir.Value || s.Op == ir.Retry
}

func (w *walk) write(s *ir.Stmt, e edit) {
	w.v.edits[s] = e
	w.use()
}

func (w *walk) use() {
	w.changed = w.changed || !w.v.useful
	w.v.useful = true
}

// unchanged reports whether member i of the New s is what cell has there.
func unchanged(s *ir.Stmt, i int, cell *ir.Var) bool {
	return is(s.In[i], ir.Load) && s.In[i].Def.In[0] == cell && s.In[i].Def.N == i
}

// reuse takes for s the dead cell of type t that needs the fewest changes, or nil.
func (w *walk) reuse(s *ir.Stmt, t *gotype.Type) (best *ir.Var) {
	bestKept := -1
	for _, cell := range w.cells {
		at := spot{w.spots[cell].root, w.spots[cell].path + "c"}
		if cell.Type != t || w.v.spared[[2]any{s, cell}] || slices.ContainsFunc(w.lost, func(l loss) bool { return l.overlaps(at) }) {
			continue
		}
		kept := 0
		for i := range s.In {
			if unchanged(s, i, cell) {
				kept++
			}
		}
		if kept >= bestKept {
			best, bestKept = cell, kept
		}
	}
	if best != nil {
		w.lost = append(w.lost, loss{spot{w.spots[best].root, w.spots[best].path + "c"}, [2]any{s, best}})
	}
	return best
}

// wants returns the type of cell that f makes for its result, if it has no loop
// and makes one.
func wants(f *ir.Func) (cell *gotype.Type) {
	f.Body.Each(func(s *ir.Stmt) {
		if s.Op == ir.New && slices.Contains(f.Results, s.Out[0].Type) {
			cell = s.Out[0].Type.Cell(s.N)
		}
	})
	if len(selfCalls(f)) > 0 {
		return nil
	}
	return cell
}

func (w *walk) call(s *ir.Stmt, owned []bool) {
	mask := []byte(strings.Repeat("0", len(s.Func.Params)))
	for i, x := range s.In {
		if owned[i] && isTracked(x.Type) && s.Op == ir.Call {
			mask[i] = '1'
		}
	}
	callee, key := w.v, versionKey{f: s.Func, owned: string(mask)}
	var spare *ir.Var
	if len(w.cells) > 0 && s.Op == ir.Call {
		if spare = w.reuse(s, wants(s.Func)); spare != nil {
			key.spare = spare.Type
		}
	}
	if !s.Calls(w.v.f) {
		callee = w.version(key)
	}
	// A function calls its own version, so that a loop stays one.
	for i := 0; s.Calls(w.v.f) && i < len(mask); i++ {
		if mask[i] < w.v.owned[i] {
			w.withdraw(s.Func.Params[i])
		}
	}
	if w.v.edits[s] = (edit{callee: callee, into: spare}); callee.useful {
		w.use()
	}
	for j := 0; s.Op == ir.Call && j < len(s.Out); j++ {
		w.define(s.Out[j], !callee.results[j])
	}
}

// make returns the function for v.
func (o *owner) make(v *version) *ir.Func {
	if other := o.versions[plain(v.f)]; !v.useful && v.spare == nil && other != nil && other.round == o.round {
		v = other
	}
	if v.made != nil {
		return v.made
	}
	r, f := renaming{}, *v.f
	if v.spare != nil {
		f.Params = append(slices.Clip(f.Params), v.cell)
	}
	f.Params = r.fresh(f.Params, nil)
	f.Body, v.made = r.clone(f.Body), &f
	var copies []*ir.Stmt
	f.Body.Each(func(s *ir.Stmt) { copies = append(copies, s) })
	v.f.Body.Each(func(original *ir.Stmt) {
		s, e := copies[0], v.edits[original]
		copies, s.Own = copies[1:], e.own
		switch {
		case e.callee != nil:
			if s.Func = o.make(e.callee); e.into != nil {
				s.In = append(s.In, r[e.into])
			}
		case e.into != nil && s.Op == ir.Concat:
			s.N, s.In[len(s.In)-1] = 1, r.all([]*ir.Var{e.into})[0]
		case e.into != nil:
			cell := r[e.into]
			for i := range s.In {
				if unchanged(s, i, cell) {
					s.In[i] = cell
				}
			}
			s.Op, s.In = ir.Renew, append([]*ir.Var{cell}, s.In...)
		}
	})
	return v.made
}
