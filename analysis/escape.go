package analysis

import (
	"fmt"

	"github.com/oath/oath/o1"
)

// A place is where in the body a term stands. The specification walks the body
// once for each parameter, with a flag for "under an inner lambda". One walk
// serves them all, because that flag is clear for every parameter, for none, or
// for the one in whose position a lambda was passed to self.
type place struct {
	depth  int // variables in scope, parameters included
	usable int // a parameter's index, everyParam or noParam
}

const (
	everyParam = -1
	noParam    = -2
)

func (p place) allows(param int) bool { return p.usable == everyParam || p.usable == param }

func (p place) under(binders int) place { return place{p.depth + binders, p.usable} }

// narrow returns the place inside a lambda that is blessed only as far as
// usable says.
func (p place) narrow(usable int) place {
	switch {
	case usable == everyParam:
	case p.allows(usable):
		p.usable = usable
	default:
		p.usable = noParam
	}
	return p
}

// An escapeWalker finds where the parameters of one function escape.
type escapeWalker struct {
	confinementRules
	env      o1.Env
	params   []o1.Type
	verdicts []Capability
	err      error // the first failed lookup
}

func (w *escapeWalker) walk(t o1.Term, at place) {
	switch t := t.(type) {
	case *o1.Var:
		w.escape(t, at, "it is used as a value, not called")
	case *o1.App:
		w.call(t, at)
	case *o1.Lam:
		w.walk(t.Body, at.under(1).narrow(noParam))
	case *o1.Let:
		w.walk(t.Bound, at)
		w.walk(t.Body, at.under(1))
	case *o1.Match:
		data, err := o1.LookupData(w.env, t.Data)
		if err != nil {
			w.fail(err)
			return
		}
		w.walk(t.Scrutinee, at)
		for i, arm := range t.Arms {
			w.walk(arm, at.under(len(data.Ctors[i])))
		}
	case *o1.Field:
		w.escape(t.Record, at, "a field of it is read, not called")
		w.walk(t.Record, at)
	default:
		for _, kid := range o1.Children(t) {
			w.walk(kid, at)
		}
	}
}

func (w *escapeWalker) call(app *o1.App, at place) {
	head, args := o1.Spine(app)
	w.callee(head, len(args), at)
	for i, arg := range args {
		param, whole := w.capability(arg, at)
		_, isLambda := arg.(*o1.Lam)
		if !whole && !isLambda {
			w.walk(arg, at)
			continue
		}
		usable, p := w.position(head, i, len(args))
		if !whole {
			w.lambda(arg, p, at.narrow(usable))
		} else if !at.narrow(usable).allows(param) || p.whole != "" {
			w.escape(arg, at, w.refusal(head, p))
		}
	}
}

// lambda walks an argument that is one. Only the binders that the callee applies
// it to are blessed: behind them it is a closure like any other.
func (w *escapeWalker) lambda(t o1.Term, p passing, at place) {
	if p.inLambda != "" {
		at = at.narrow(noParam)
	}
	for range p.binders {
		lam, ok := t.(*o1.Lam)
		if !ok {
			break
		}
		t, at = lam.Body, at.under(1)
	}
	w.walk(t, at)
}

// callee judges the head of a call with n arguments. A capability, or a field
// of one, may be called if what comes back is data.
func (w *escapeWalker) callee(head o1.Term, n int, at place) {
	target := head
	field, projected := head.(*o1.Field)
	if projected {
		target = field.Record
	}
	param, ok := w.capability(target, at)
	if !ok {
		w.walk(head, at)
		return
	}
	result := w.params[param]
	if record, ok := result.(*o1.RecordType); ok && projected {
		result = record.Fields[record.Index(field.Name)].Type
	}
	for range n {
		if fun, ok := result.(*o1.FunType); ok {
			result = fun.Cod
		}
	}
	if !at.allows(param) || w.holdsFunction(result) {
		w.escape(target, at, "the result of calling it holds a function")
	}
}

// position says which parameters may go to head as argument i of n, and how.
func (w *escapeWalker) position(head o1.Term, i, n int) (usable int, p passing) {
	switch head.(type) {
	case *o1.Self:
		usable = i
	case *o1.Ref:
		usable = everyParam
	default:
		return noParam, passing{whole: mayKeep}
	}
	p, err := w.pass(head, i, n)
	w.fail(err)
	return usable, p
}

// refusal says why a capability may not be passed to head.
func (w *escapeWalker) refusal(head o1.Term, p passing) string {
	callee := "a function value"
	switch head := head.(type) {
	case *o1.Self:
		if p.whole == "" {
			return "it changes position in a recursive call"
		}
		callee = "a recursive call"
	case *o1.Ref:
		callee = o1.Label(w.env, head.ID)
	}
	return fmt.Sprintf("it is passed to %s, %s", callee, p.whole)
}

// capability returns the parameter that t names, if it is confined so far.
func (w *escapeWalker) capability(t o1.Term, at place) (param int, ok bool) {
	v, ok := t.(*o1.Var)
	if !ok {
		return 0, false
	}
	param = at.depth - 1 - v.Index
	return param, param < len(w.params) && w.verdicts[param].Verdict == o1.Confined
}

// escape records that t escapes, if it is a capability. Being under a lambda
// comes before any other reason.
func (w *escapeWalker) escape(t o1.Term, at place, reason string) {
	param, ok := w.capability(t, at)
	if !ok {
		return
	}
	if !at.allows(param) {
		reason = "it is captured by a lambda that may outlive the call"
	}
	w.verdicts[param] = Capability{Verdict: o1.Escapes, At: t, Reason: reason}
}

func (w *escapeWalker) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}
