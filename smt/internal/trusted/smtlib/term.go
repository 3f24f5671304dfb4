package smtlib

import (
	"github.com/oath/oath/o1"
)

// A scope is what a term is translated in.
type scope struct {
	self  *owner
	types []*Sort
	// vars is a stack: the last is variable 0. Terms are translated one after
	// another, so an inner scope may reuse the array of its outer one.
	vars []*Expr
	// quantified is set under a forall, whose variables no shared term may name.
	quantified bool

	watch *watch // nil unless faults are tracked
	path  *Expr  // when evaluation gets here; nil for always
	calls *activeCall
}

func (sc scope) bind(values ...*Expr) scope {
	sc.vars = append(sc.vars, values...)
	return sc
}

// Prop translates the body of p, which does not mention "self", with its binders at args.
func (b *Build) Prop(p o1.Prop, args []*Expr) (*Expr, error) {
	return b.prop(p, args, nil)
}

func (b *Build) prop(p o1.Prop, args []*Expr, w *watch) (*Expr, error) {
	b.steps = 0
	return b.term(p.Body, scope{watch: w}.bind(args...))
}

// term translates t within the bounds on depth, work and size.
func (b *Build) term(t o1.Term, sc scope) (*Expr, error) {
	if err := b.step(); err != nil {
		return nil, err
	}
	if b.depth >= maxDepth {
		return nil, unsupported("a term nested over %d deep", maxDepth)
	}
	b.depth++
	e, err := b.form(t, sc)
	b.depth--
	switch {
	case err != nil:
		return nil, err
	case e.size > MaxScriptBytes:
		return nil, errTooLarge()
	case e.size > maxUnshared && len(e.args) > 0 && b.groundOnly() && !sc.quantified:
		return b.share(e), nil
	}
	return e, nil
}

func (b *Build) terms(ts []o1.Term, sc scope) ([]*Expr, error) {
	es := make([]*Expr, len(ts))
	for i, t := range ts {
		var err error
		es[i], err = b.term(t, sc)
		if err != nil {
			return nil, err
		}
	}
	return es, nil
}

func (b *Build) form(t o1.Term, sc scope) (*Expr, error) {
	switch t := t.(type) {
	case *o1.Var:
		if t.Index >= len(sc.vars) {
			return nil, errIllTyped()
		}
		return sc.vars[len(sc.vars)-1-t.Index], nil
	case *o1.Int:
		return intLiteral(t.Value), nil
	case *o1.Rat:
		return ratLiteral(t.Value), nil
	case *o1.Float:
		return floatLiteral(t.Value), nil
	case *o1.Bool:
		return boolLiteral(t.Value), nil
	case *o1.Prim:
		return b.prim(t, sc)
	case *o1.If:
		return b.branch(t, sc)
	case *o1.Let:
		bound, err := b.term(t.Bound, sc)
		if err != nil {
			return nil, err
		}
		return b.term(t.Body, sc.bind(bound))
	case *o1.Ctor:
		return b.construct(t, sc)
	case *o1.Match:
		return b.match(t, sc)
	case *o1.Record:
		return b.record(t, sc)
	case *o1.Field:
		return b.field(t, sc)
	case *o1.App, *o1.Ref, *o1.Self:
		return b.application(t, sc)
	case *o1.Lam:
		if b.mode == Unrolled {
			return b.lambda(t, sc)
		}
	}
	return nil, unsupported("a lambda used as a value")
}

func (b *Build) branch(t *o1.If, sc scope) (*Expr, error) {
	cond, err := b.term(t.Cond, sc)
	if err != nil {
		return nil, err
	}
	then, err := b.term(t.Then, sc.under(cond))
	if err != nil {
		return nil, err
	}
	otherwise, err := b.term(t.Else, sc.under(Not(cond)))
	if err != nil {
		return nil, err
	}
	return Apply(then.Sort, "ite", cond, then, otherwise), nil
}

// construct touches the sort before the arguments.
func (b *Build) construct(t *o1.Ctor, sc scope) (*Expr, error) {
	s, err := b.use(&o1.DataType{ID: t.Data, Args: t.TypeArgs}, sc.types)
	if err != nil {
		return nil, err
	}
	args, err := b.terms(t.Args, sc)
	if err != nil {
		return nil, err
	}
	if t.Index >= len(s.Ctors) {
		return nil, errIllTyped()
	}
	return s.Ctors[t.Index].New(args...), nil
}

// match gives a chain of ite, whose last arm needs no tester.
func (b *Build) match(t *o1.Match, sc scope) (*Expr, error) {
	x, err := b.term(t.Scrutinee, sc)
	if err != nil {
		return nil, err
	}
	ctors := x.Sort.Ctors
	if len(ctors) == 0 || len(ctors) != len(t.Arms) {
		return nil, errIllTyped()
	}
	arms := make([]*Expr, len(ctors))
	for i, c := range ctors {
		arms[i], err = b.term(t.Arms[i], sc.under(c.Test(x)).bind(c.SelectAll(x)...))
		if err != nil {
			return nil, err
		}
	}
	chain := arms[len(arms)-1]
	for i := len(arms) - 2; i >= 0; i-- {
		chain = Apply(chain.Sort, "ite", ctors[i].Test(x), arms[i], chain)
	}
	return chain, nil
}

// record touches the sort after the fields.
func (b *Build) record(t *o1.Record, sc scope) (*Expr, error) {
	values, err := b.terms(o1.Children(t), sc)
	if err != nil {
		return nil, err
	}
	shape := &o1.RecordType{Fields: make([]o1.FieldType, len(values))}
	parts := make([]*Sort, len(values))
	for i, v := range values {
		shape.Fields[i] = o1.FieldType{Name: t.Fields[i].Name, Type: o1.TypeVar(i)}
		parts[i] = v.Sort
	}
	s, err := b.use(shape, parts)
	if err != nil {
		return nil, err
	}
	if len(values) == 0 && b.mode == Canonical {
		return Symbol("("+s.Ctors[0].Name+" )", s), nil // which is not SMT-LIB
	}
	return s.Ctors[0].New(values...), nil
}

func (b *Build) field(t *o1.Field, sc scope) (*Expr, error) {
	r, err := b.term(t.Record, sc)
	if err != nil {
		return nil, err
	}
	shape, ok := r.Sort.Type.(*o1.RecordType)
	if !ok || shape.Index(t.Name) < 0 {
		return nil, errIllTyped()
	}
	return r.Sort.Ctors[0].Select(shape.Index(t.Name), r), nil
}
