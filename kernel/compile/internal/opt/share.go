package opt

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// share moves constant values out of the functions, and settles what each entry
// must copy so that its result shares nothing with those or with its arguments.
// The nodes of recursive types are the exception: they are never copied.
func share(p *ir.Program) {
	var results []*gotype.Type
	for _, entry := range p.Entries {
		results = append(results, entry.Results...)
	}
	exposed := inNodes(results)
	statics := map[*gotype.Type]bool{}
	for _, f := range p.Funcs() {
		f.Body.Each(func(s *ir.Stmt) {
			if isConstant(s) && !exposed[s.Out[0].Type] {
				s.Out[0].Const, statics[s.Out[0].Type] = s, true
			}
		})
	}
	for _, entry := range p.Entries {
		given := setOf(gotype.Reach(nil, ir.Types(entry.Params)...))
		kept, same := inNodes(entry.Results), renaming{}
		entry.Body.Each(func(s *ir.Stmt) {
			switch s.Op {
			case ir.Copy:
				s.Copies = mustCopy(s.Out[0].Type, func(t *gotype.Type) bool { return given[t] || statics[t] || t.IsPointer() })
			case ir.Keep:
				s.Copies = mustCopy(s.Out[0].Type, func(t *gotype.Type) bool { return kept[t] })
			default:
				return
			}
			if v := s.In[0]; !s.Copies[v.Type] || v.IsEmpty() || v.Const == (ir.Zero{}) || s.Own && !s.Copies[v.Type.Elem()] {
				same[s.Out[0]] = v
			}
		})
		same.apply(entry.Body)
	}
}

func isConstant(s *ir.Stmt) bool {
	literal := s.Op == ir.Concat && s.Out[0].Type.Kind == gotype.List && s.In[len(s.In)-1].Type != s.Out[0].Type
	return (literal || s.Op == ir.New || s.Op == ir.Make) && !s.Own && s.Out[0].Type.Params == 0 &&
		!slices.ContainsFunc(s.In, func(v *ir.Var) bool { return v.Const == nil })
}

func setOf(types []*gotype.Type) map[*gotype.Type]bool {
	set := map[*gotype.Type]bool{}
	for _, t := range types {
		set[t] = true
	}
	return set
}

// inNodes returns the recursive types within roots, and all that they hold.
func inNodes(roots []*gotype.Type) map[*gotype.Type]bool {
	nodes := slices.DeleteFunc(gotype.Reach(nil, roots...), func(t *gotype.Type) bool { return !t.IsNode() })
	return setOf(gotype.Reach(nil, nodes...))
}

// mustCopy returns the types within root whose memory may be shared, and those
// on the way to them.
func mustCopy(root *gotype.Type, shared func(*gotype.Type) bool) map[*gotype.Type]bool {
	copies, seen := map[*gotype.Type]bool{}, map[*gotype.Type]bool{}
	var visit func(*gotype.Type) bool
	visit = func(t *gotype.Type) bool {
		if !seen[t] && !t.IsNode() && t.Kind != gotype.Func {
			seen[t] = true
			copies[t] = (t.Kind == gotype.List || t.Kind == gotype.Sum && len(t.Parts()) > 0 || t.IsPointer()) && shared(t)
			for _, part := range t.Parts() {
				copies[t] = visit(part) || copies[t]
			}
		}
		return copies[t]
	}
	visit(root)
	return copies
}
