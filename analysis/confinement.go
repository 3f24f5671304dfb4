package analysis

import (
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
)

// A Capability is the confinement verdict on one parameter, with its grounds.
type Capability struct {
	Verdict o1.Confinement // empty for a first-order parameter

	// At and Reason explain an escape by its first occurrence.
	At     o1.Term
	Reason string
}

// Confinement decides, for each parameter of f whose type contains a function,
// whether f can keep it or hand it on (SPEC §6.2). The result has one entry for
// each leading lambda of the body. The error is that of a lookup.
func Confinement(env o1.Env, f *o1.Func) ([]Capability, error) {
	params, body := o1.Params(f.Body)
	w := escapeWalker{
		env:      env,
		params:   params,
		verdicts: make([]Capability, len(params)),
		hasArrow: map[o1.Type]bool{},
	}
	higherOrder := false
	for i, t := range params {
		if w.containsFunction(t) {
			w.verdicts[i].Verdict, higherOrder = o1.Confined, true
		}
	}
	if higherOrder {
		w.walk(body, place{depth: len(params), usable: everyParam})
	}
	if w.err != nil {
		return nil, w.err
	}
	return w.verdicts, nil
}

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

type escapeWalker struct {
	env      o1.Env
	params   []o1.Type
	verdicts []Capability
	hasArrow map[o1.Type]bool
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
		usable, refusal := w.position(head, i)
		inside := at.narrow(usable)
		if param, ok := w.capability(arg, at); ok {
			if !inside.allows(param) {
				w.escape(arg, at, refusal())
			}
		} else if binders, body := o1.Params(arg); len(binders) > 0 {
			w.walk(body, inside.under(len(binders)))
		} else {
			w.walk(arg, at)
		}
	}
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
	if !at.allows(param) || w.containsFunction(result) {
		w.escape(target, at, "the result of calling it holds a function")
	}
}

// position says which parameters may go to head as argument i, whole or inside
// a lambda, and why the others may not.
func (w *escapeWalker) position(head o1.Term, i int) (usable int, refusal func() string) {
	switch head := head.(type) {
	case *o1.Self:
		return i, func() string { return "it changes position in a recursive call" }
	case *o1.Ref:
		meta, err := w.env.Meta(head.ID)
		if err == nil && i < len(meta.Confinement) && meta.Confinement[i] == o1.Confined {
			usable = everyParam
		} else {
			usable = noParam
		}
		if err != nil && !errors.Is(err, o1.ErrNotFound) {
			w.fail(err)
		}
		return usable, func() string {
			return fmt.Sprintf("it is passed to %s, which may keep it", o1.Label(w.env, head.ID))
		}
	}
	return noParam, func() string { return "it is passed to a function value, which may keep it" }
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

// containsFunction looks at a type as it is written, never into constructors.
func (w *escapeWalker) containsFunction(t o1.Type) bool {
	found, known := w.hasArrow[t]
	if !known {
		_, found = t.(*o1.FunType)
		found = found || slices.ContainsFunc(o1.TypeChildren(t), w.containsFunction)
		w.hasArrow[t] = found
	}
	return found
}
