package explore

import (
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// A builder is a function of the program that returns a value of some shape, such
// as the insertion into a balanced tree. What it returns tends to keep the
// invariants that guards ask for.
type builder struct {
	program *eval.Program // the call, on one input for each parameter
	params  []*shape
	result  *shape // the shape itself, or a datatype around it, such as an Option
}

// maxBuilders bounds those of one shape.
const maxBuilders = 24

// findBuilders looks through the functions that the property reaches, and then
// those of the options.
func (s *steering) findBuilders() {
	s.builders = map[*shape][]*builder{}
	r := s.runner
	targets := slices.DeleteFunc(slices.Clone(r.shapes), func(t *shape) bool { return t.data == nil || !t.inhabited() })
	seen := map[o1.ID]bool{}
	for _, id := range slices.Concat(r.functions, s.opts.Builders) {
		f, err := o1.LookupFunc(r.compiler.Defs(), id)
		if err != nil || seen[id] {
			continue
		}
		seen[id] = true
		for _, target := range targets {
			if len(s.builders[target]) == maxBuilders {
				continue
			}
			b := r.newBuilder(id, f, target)
			if b != nil {
				s.builders[target] = append(s.builders[target], b)
			}
		}
	}
}

// newBuilder returns nil unless some instance of f builds values of the target.
func (r *runner) newBuilder(id o1.ID, f *o1.Func, target *shape) *builder {
	_, result := o1.SplitArrow(f.Type)
	typeArgs := make([]o1.Type, f.TypeVars)
	builds := func(t o1.Type) bool {
		clear(typeArgs)
		_, isData := t.(*o1.DataType)
		return isData && unify(t, target.typ, typeArgs)
	}
	if !builds(result) && !slices.ContainsFunc(o1.TypeChildren(result), builds) {
		return nil
	}
	for i := range typeArgs {
		if typeArgs[i] == nil {
			typeArgs[i] = o1.IntType
		}
	}
	params, result := o1.SplitArrow(o1.Subst(f.Type, typeArgs))
	shapes, err := r.add(r.compiler.Defs(), append(params, result)...)
	if err != nil || slices.ContainsFunc(shapes, func(s *shape) bool { return !s.inhabited() }) {
		return nil
	}
	args := make([]o1.Term, len(params))
	for i := range args {
		args[i] = &o1.Var{Index: len(args) - 1 - i}
	}
	program, err := r.observer.Compile(o1.Apply(&o1.Ref{ID: id, TypeArgs: typeArgs}, args...), len(args), nil)
	if err != nil {
		return nil
	}
	return &builder{program, shapes[:len(params)], shapes[len(params)]}
}

// unify reports whether typeArgs, in which it fills gaps, make pattern the type t.
func unify(pattern, t o1.Type, typeArgs []o1.Type) bool {
	if v, ok := pattern.(o1.TypeVar); ok {
		if typeArgs[v] == nil {
			typeArgs[v] = t
		}
		return o1.EqualTypes(typeArgs[v], t)
	}
	parts := o1.TypeChildren(t)
	return slices.EqualFunc(o1.TypeChildren(pattern), parts, func(p, t o1.Type) bool { return unify(p, t, typeArgs) }) &&
		o1.EqualTypes(o1.RebuildType(pattern, parts), t)
}

// What a builder that takes its own result is given.
const (
	fromLeast = iota // the least value, and then each result in turn
	fromPart         // the part that it replaces
	fromFresh        // any value, as a sort is
	beginnings
)

// proposeBuilding replaces a part of base, or of any entry, by what a builder returns.
func (s *steering) proposeBuilding(base *entry) (way, func() *node) {
	g := s.g
	if s.builders == nil {
		s.findBuilders()
	}
	if len(s.builders) == 0 {
		return way{}, nil
	}
	if base == nil && len(s.corpus.all) > 0 {
		base = s.corpus.pick(g)
	}
	root := g.least(g.root)
	if base != nil && base.input.size < maxAdopted/8 {
		root = base.input
	}
	at := g.pickWhere(root, func(n *node) bool { return s.builders[n.shape] != nil })
	if at < 0 {
		return way{}, nil
	}
	p := root.outermost(root.place(at))
	which, beginning := g.IntN(len(s.builders[p.shape])), g.IntN(beginnings)
	return way{byBuilding, p.role, which*beginnings + beginning}, func() *node {
		g.distribution = choose(g, smallNumbers, naturals, byteValues, byteValues, literalValues)
		part, size, times := p.node, s.realSize(), 1
		b := s.builders[p.shape][which]
		switch {
		case beginning == fromFresh || !slices.Contains(b.params, p.shape):
			part = g.fresh(p.shape, size)
		case beginning == fromLeast:
			part, size, times = g.least(p.shape), 1, size
		}
		for ; times > 0 && part != nil && part.size < maxAdopted/8; times-- {
			part = s.apply(b, part, size)
		}
		if part == nil {
			return nil
		}
		return g.replace(root, p.at, part)
	}
}

// builderFuel is what one call of a builder may burn.
const builderFuel = 50_000

// apply calls b with part for a parameter of its shape, if there is one, and new
// values of some size for the others. It returns the result of that shape, or nil.
func (s *steering) apply(b *builder, part *node, size int) *node {
	g, r := s.g, s.runner
	args, given := make([]eval.Value, len(b.params)), false
	for i, param := range slices.Backward(b.params) {
		if param == part.shape && !given {
			args[i], given = part.value, true
		} else {
			args[i] = g.fresh(param, size).value
		}
	}
	v, work, err := r.observe(s.ctx, b.program, args, builderFuel)
	s.budget.charge(&s.budget.steered, work)
	if err != nil {
		return nil
	}
	result := g.adopt(b.result, v, maxAdopted)
	if result == nil || result.shape == part.shape {
		return result
	}
	if found := result.places(func(n *node) bool { return n.shape == part.shape }); found != nil {
		return found[0].node
	}
	return nil
}
