package opt

import (
	"slices"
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
		v = root.all([]*ir.Var{v})[0]
		if isTracked(v.Type) && v.Def == nil && v.Const == nil && !o.retains[v] {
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
			s.Func = o.make(e.callee)
			if e.into != nil {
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
