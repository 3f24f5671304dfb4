package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// An observer is what a term says of the container in its hole: how often that
// holds x, whether it is sorted, or what its keys are.
type observer struct{ term, hole *logic.Term }

// isContainer reports whether s is a list, a tree or the like.
func isContainer(s *logic.Sort) bool { return s.Recursive() && !trial.Peano(s) && !s.HasFunction() }

// subject returns the place of the container that the call t walks or peeks at, or -1.
func subject(t *logic.Term) int {
	switch {
	case t.Op != logic.Call || len(t.Fn.Sites) == 0 && t.Fn.Structural < 0 && !rewrite.Peeks(t.Fn):
		return -1
	case t.Fn.Structural >= 0 && isContainer(t.Args[t.Fn.Structural].Sort):
		return t.Fn.Structural
	}
	return slices.IndexFunc(t.Args, func(a *logic.Term) bool { return isContainer(a.Sort) })
}

// A naming gives variables to the operands of some calls.
type naming struct {
	w *logic.World
	// specific keeps closures, and gives equal operands one variable.
	specific bool
	terms    []*logic.Term // what variable number spare+i stands for
}

func (n *naming) variable(t *logic.Term) *logic.Term {
	i := slices.Index(n.terms, t)
	if i < 0 || !n.specific {
		i, n.terms = len(n.terms), append(n.terms, t)
	}
	return n.w.Var(spare+i, t.Sort)
}

// top returns t with variables for its operands, but for one that becomes inner.
func (n *naming) top(t *logic.Term, at int, inner *logic.Term) *logic.Term {
	args := make([]*logic.Term, len(t.Args))
	for i, a := range t.Args {
		switch {
		case i == at:
			args[i] = inner
		case a.Op == logic.Closure && n.specific, t.Op == logic.Sel:
			args[i] = n.top(a, -1, nil)
		default:
			args[i] = n.variable(a)
		}
	}
	return n.w.With(t, args...)
}

// observer reads the outer depth calls of t as an observer, and returns what they
// observe. That is nil if t has too few.
func (n *naming) observer(t *logic.Term, depth int) (o observer, observed *logic.Term) {
	at := subject(t)
	if at < 0 {
		return o, nil
	}
	observed = t.Args[at]
	o.hole = n.w.Var(spare-1, observed.Sort)
	o.term = o.hole
	if depth > 1 {
		o, observed = n.observer(observed, depth-1)
		if observed == nil {
			return o, nil
		}
	}
	o.term = n.top(t, at, o.term)
	return o, observed
}

// of returns what o says of a container. A unary number is read as an integer.
func (e *Explorer) of(o observer, container *logic.Term) *logic.Term {
	t := e.w.Subst(o.term, []*logic.Term{o.hole}, []*logic.Term{container})
	if trial.Peano(t.Sort) {
		return e.w.SizeOf(t)
	}
	return t
}

// params returns the variables of o other than its hole.
func (o observer) params() []*logic.Term {
	return slices.DeleteFunc(logic.Vars(o.term), func(v *logic.Term) bool { return v == o.hole })
}

// ofEmpty returns what o says of a container with nothing in it, or nil if there is none.
func (e *Explorer) ofEmpty(o observer) *logic.Term {
	if base := o.hole.Sort.Base; len(base.Fields) == 0 {
		return e.rules.Plain(e.of(o, e.w.Ctor(base)))
	}
	return nil
}

// single returns a container of sort s that holds just x, or nil.
func (e *Explorer) single(s *logic.Sort, x *logic.Term) *logic.Term {
	if !isContainer(s) || len(s.Base.Fields) > 0 {
		return nil
	}
	for _, c := range s.Ctors {
		fields := make([]*logic.Term, len(c.Fields))
		for i, field := range c.Fields {
			switch {
			case field == s:
				fields[i] = e.w.Ctor(s.Base)
			case field == x.Sort:
				fields[i] = x
			case !field.Contains(s):
				fields[i] = e.single(field, x)
			}
			if fields[i] == nil {
				fields[i] = e.anyValue(field)
			}
		}
		if !slices.Contains(fields, nil) && !e.w.Ctor(c, fields...).Ground {
			return e.w.Ctor(c, fields...)
		}
	}
	return nil
}

// anyValue returns a constant of sort s, or nil.
func (e *Explorer) anyValue(s *logic.Sort) *logic.Term {
	switch {
	case s == e.w.Int:
		return e.w.Integer(0)
	case s == e.w.Bool:
		return e.w.False
	case s.Kind == logic.DataSort && len(s.Base.Fields) == 0:
		return e.w.Ctor(s.Base)
	}
	return nil
}

// view returns the function that lists what a container of sort s holds, or nil.
func (e *Explorer) view(s, list *logic.Sort) *logic.Func {
	for _, f := range e.vocabulary {
		if f.Structural == 0 && len(f.Params) == 1 && f.Params[0].Sort == s && f.Result == list && s != list && consOf(list) != nil {
			return f
		}
	}
	return nil
}

// carried returns what o would say of a value of any sort: another container of the
// same things, or one such thing. It is nil if o has nothing to say.
func (e *Explorer) carried(o observer, v *logic.Term) *logic.Term {
	s, at := o.hole.Sort, subject(o.term)
	if v.Sort == s {
		return e.of(o, v)
	}
	if one := e.single(s, v); one != nil {
		return e.of(o, one)
	}
	if !isContainer(v.Sort) {
		return nil
	}
	if view := e.view(v.Sort, s); view != nil {
		return e.of(o, e.w.Call(view, v))
	}
	if inner := o.term.Args[at]; inner != o.hole {
		if inner.Fn != e.view(s, inner.Sort) {
			return nil
		}
		list := e.w.Var(spare-1, inner.Sort)
		return e.carried(observer{e.w.Subst(o.term, []*logic.Term{inner}, []*logic.Term{list}), list}, v)
	}
	f := e.lifted(o.term.Fn, v.Sort)
	if f == nil {
		return nil
	}
	return e.of(observer{e.w.Call(f, slices.Replace(slices.Clone(o.term.Args), at, at+1, v)...), v}, v)
}

// joined returns what o says of several containers together, given what it says of each.
func (e *Explorer) joined(o observer, values []*logic.Term) *logic.Term {
	w, whole := e.w, e.ofEmpty(o)
	if whole == nil {
		return nil
	}
	all := whole == w.True
	for i, v := range slices.Backward(values) {
		switch {
		case i == len(values)-1:
			whole = v
		case v.Sort == w.Int:
			whole = w.Add(v, whole)
		case v.Sort == w.Bool && all:
			whole = w.And(v, whole)
		case v.Sort == w.Bool:
			whole = w.Or(v, whole)
		case e.appender(v.Sort) != nil:
			whole = w.Call(e.appender(v.Sort), v, whole)
		default:
			return nil
		}
	}
	return whole
}

// allCarried returns what o, with a value for its one parameter, says of each of some values.
func (e *Explorer) allCarried(o observer, param *logic.Term, values []*logic.Term) (all []*logic.Term) {
	for _, v := range values {
		if part := e.carried(o, v); part != nil {
			all = append(all, e.w.Subst(part, o.params(), []*logic.Term{param}))
		}
	}
	return all
}
