package strategy

import (
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
)

// recursion is induction along the recursion of the function under proof, which
// a measure bounds (SPEC §7.2): a base where no self-call is reached, and one
// step for each guard, which assumes the goal at the arguments of its calls.
func (p *Problem) recursion() ([]Obligation, error) {
	m, err := p.mapBinders()
	if m == nil {
		return nil, err
	}
	sites, err := p.Build.Sites(p.Along, m.typeArgs, m.params)
	if len(sites) == 0 || err != nil {
		return nil, err
	}
	under := func(step bool, assume ...*smtlib.Expr) Obligation {
		query := smtlib.Query{Lemmas: p.lemmas, Consts: p.Binders, Assume: assume, Goal: p.formula}
		return Obligation{Case: Case{Step: step}, query: query, Point: p.Binders}
	}
	all := []Obligation{under(false)}
	stepOf := map[string]int{}
	for _, site := range sites {
		at := m.binders(site.Args)
		if at == nil {
			return nil, nil
		}
		h, err := p.hypothesis(at)
		if err != nil {
			return nil, err
		}
		guard := site.Guard.String()
		if stepOf[guard] == 0 {
			stepOf[guard] = len(all)
			all = append(all, under(true, site.Guard))
		}
		base, step := &all[0].query, &all[stepOf[guard]].query
		base.Assume = append(base.Assume, smtlib.Not(site.Guard))
		step.Assume = append(step.Assume, h)
	}
	return all, nil
}

// A mapping reads a property's binders as the function's inputs.
type mapping struct {
	typeArgs []o1.Type
	params   []*smtlib.Expr
	// ctor, if set, makes the only parameter out of all the binders.
	ctor *smtlib.Ctor
}

// binders undoes the mapping on the arguments of a self-call. It returns nil
// for a call at other types, of which the goal says nothing.
func (m *mapping) binders(args []*smtlib.Expr) fixed {
	if !slices.EqualFunc(args, m.params, func(a, b *smtlib.Expr) bool { return a.Sort == b.Sort }) {
		return nil
	}
	if m.ctor != nil {
		args = m.ctor.SelectAll(args[0])
	}
	at := fixed{}
	for i, arg := range args {
		at[i] = arg
	}
	return at
}

// mapBinders returns the constructor mapping, or else the positional one, or
// nil. Unlike §7.2 it insists that types agree in both: a measure that falls
// over Int need not fall over Rat.
func (p *Problem) mapBinders() (*mapping, error) {
	def, err := o1.LookupFunc(p.Program.Defs, p.Along)
	if err != nil {
		return nil, err
	}
	params, _ := o1.Params(def.Body)
	if len(params) == 1 {
		typeArgs := p.instantiate(def, nil, nil)
		sorts, err := p.Build.Sorts([]o1.Type{o1.Subst(params[0], typeArgs)})
		if err != nil {
			return nil, err
		}
		ctors := sorts[0].Ctors
		if len(ctors) == 1 && slices.EqualFunc(ctors[0].Fields, p.Binders, func(f *smtlib.Sort, b *smtlib.Expr) bool { return f == b.Sort }) {
			return &mapping{typeArgs, []*smtlib.Expr{ctors[0].New(p.Binders...)}, ctors[0]}, nil
		}
	}
	if len(p.Binders) < len(params) {
		return nil, nil
	}
	typeArgs := p.instantiate(def, params, p.Prop.Binders)
	for i, param := range params {
		if !o1.EqualTypes(o1.Subst(param, typeArgs), p.Prop.Binders[i]) {
			return nil, nil
		}
	}
	return &mapping{typeArgs: typeArgs, params: p.Binders[:len(params)]}, nil
}

// instantiate guesses the type arguments at which the property uses the
// function: those that make params look like binders, or else those of a call.
func (p *Problem) instantiate(def *o1.Func, params, binders []o1.Type) []o1.Type {
	typeArgs := slices.Repeat([]o1.Type{o1.IntType}, def.TypeVars)
	o1.Inspect(p.Prop.Body, func(t o1.Term) bool {
		if ref, ok := t.(*o1.Ref); ok && ref.ID == p.Along {
			copy(typeArgs, ref.TypeArgs)
		}
		return true
	})
	var match func(patterns, types []o1.Type)
	match = func(patterns, types []o1.Type) {
		for i := range min(len(patterns), len(types)) {
			if v, ok := patterns[i].(o1.TypeVar); ok {
				typeArgs[v] = types[i]
			}
			match(o1.TypeChildren(patterns[i]), o1.TypeChildren(types[i]))
		}
	}
	match(params, binders)
	return typeArgs
}
