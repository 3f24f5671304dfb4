package opt

import (
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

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
			w.v.edits[s] = edit{own: true}
			if isPart(s) {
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
		spare = w.reuse(s, wants(s.Func))
		if spare != nil {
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
	w.v.edits[s] = edit{callee: callee, into: spare}
	if callee.useful {
		w.use()
	}
	for j := 0; s.Op == ir.Call && j < len(s.Out); j++ {
		w.define(s.Out[j], !callee.results[j])
	}
}
