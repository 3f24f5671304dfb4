package analysis

import (
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
)

// A Ranker reports whether an integer measure bounds the recursion of f
// (SPEC §6.1.1). Package smt has one.
type Ranker func(f *o1.Func) (bool, error)

// A Totality is a termination verdict with its grounds.
type Totality struct {
	Verdict o1.Termination

	// At and Reason explain an unknown verdict. At is the reference to a
	// callee that is not total, or a self-call that does not descend.
	At     o1.Term
	Reason string

	// Unranked is set if the verdict is unknown and only a [Ranker] was
	// lacking to settle it.
	Unranked bool
}

// Termination decides whether f is total (SPEC §6.1). It asks ranks only when
// structural descent fails; nil takes the branch of a kernel with no solver.
// The error is that of ranks or of a lookup.
func Termination(env o1.Env, f *o1.Func, ranks Ranker) (Totality, error) {
	params, body := o1.Params(f.Body)
	w := callWalker{defs: env}
	for i := range params {
		w.scope = append(w.scope, relation{equal, i})
	}
	err := w.walk(body)
	if err != nil {
		return Totality{}, err
	}
	for _, ref := range w.callees {
		meta, err := env.Meta(ref.ID)
		if err != nil && !errors.Is(err, o1.ErrNotFound) {
			return Totality{}, err
		}
		if err != nil || !meta.Termination.Total() {
			reason := fmt.Sprintf("it calls %s, which is not known to terminate", o1.Label(env, ref.ID))
			return Totality{Verdict: o1.Unknown, At: ref, Reason: reason}, nil
		}
	}
	if len(w.sites) == 0 {
		return Totality{Verdict: o1.Nonrecursive}, nil
	}
	stuck := undischarged(w.sites, len(params))
	if len(stuck) == 0 {
		return Totality{Verdict: o1.Structural}, nil
	}
	result := blame(stuck)
	if ranks == nil {
		result.Unranked = true
		return result, nil
	}
	ranked, err := ranks(f)
	switch {
	case err != nil:
		return Totality{}, err
	case ranked:
		return Totality{Verdict: o1.Measure}, nil
	}
	result.Reason += ", and no integer measure bounds the recursion"
	return result, nil
}

// blame picks the most telling of the calls that no order discharges. One that
// counts an integer up or down is blamed only if no other is.
func blame(stuck []site) Totality {
	for _, mayCount := range []bool{false, true} {
		for _, s := range stuck {
			if !s.shrinks() && s.counts == mayCount {
				return Totality{Verdict: o1.Unknown, At: s.call,
					Reason: "this call passes no parameter a matched part of itself"}
			}
		}
	}
	return Totality{Verdict: o1.Unknown, At: stuck[0].call,
		Reason: "what this call shrinks, another call may grow"}
}

// A relation compares a variable with the one parameter that it comes from.
// The specification keeps a map, which never holds more than one entry.
type relation struct {
	size  size
	param int
}

// A callWalker collects the self-calls and the callees of a body.
type callWalker struct {
	defs    o1.Defs
	scope   []relation // innermost last
	sites   []site
	callees []*o1.Ref
}

func (w *callWalker) walk(t o1.Term) error {
	switch t := t.(type) {
	case *o1.Ref:
		w.callees = append(w.callees, t)
	case *o1.Self:
		w.record(t, nil)
	case *o1.App:
		head, args := o1.Spine(t)
		if _, ok := head.(*o1.Self); ok {
			w.record(t, args)
			return w.walkAll(args)
		}
		err := w.walk(head)
		if err != nil {
			return err
		}
		return w.walkAll(args)
	case *o1.Lam:
		return w.under(1, relation{}, t.Body)
	case *o1.Let:
		err := w.walk(t.Bound)
		if err != nil {
			return err
		}
		return w.under(1, relation{}, t.Body)
	case *o1.Match:
		return w.match(t)
	}
	return w.walkAll(o1.Children(t))
}

func (w *callWalker) walkAll(terms []o1.Term) error {
	for _, t := range terms {
		err := w.walk(t)
		if err != nil {
			return err
		}
	}
	return nil
}

// under walks t with n more variables in scope, each related as r says.
func (w *callWalker) under(n int, r relation, t o1.Term) error {
	outer := len(w.scope)
	for range n {
		w.scope = append(w.scope, r)
	}
	err := w.walk(t)
	w.scope = w.scope[:outer]
	return err
}

func (w *callWalker) match(m *o1.Match) error {
	data, err := o1.LookupData(w.defs, m.Data)
	if err != nil {
		return err
	}
	err = w.walk(m.Scrutinee)
	if err != nil {
		return err
	}
	field := w.relate(m.Scrutinee)
	if field.size != unrelated {
		field.size = smaller
	}
	for i, arm := range m.Arms {
		err := w.under(len(data.Ctors[i]), field, arm)
		if err != nil {
			return err
		}
	}
	return nil
}

// relate is the specification's argRel: only variables have a relation.
func (w *callWalker) relate(t o1.Term) relation {
	if v, ok := t.(*o1.Var); ok {
		return w.scope[len(w.scope)-1-v.Index]
	}
	return relation{}
}

// record keeps the diagonal of a call: how each argument compares with the
// parameter whose place it takes. A partial call can descend on the arguments
// that it has, since they are the same whenever it is completed.
func (w *callWalker) record(call o1.Term, args []o1.Term) {
	s := site{call: call, sizes: make([]size, len(args))}
	for i, arg := range args {
		if r := w.relate(arg); r.param == i {
			s.sizes[i] = r.size
		}
		if p, ok := arg.(*o1.Prim); ok && (p.Op == o1.OpAdd || p.Op == o1.OpSub || p.Op == o1.OpDiv) {
			s.counts = s.counts || slices.ContainsFunc(p.Args, func(t o1.Term) bool { return w.relate(t) == relation{equal, i} })
		}
	}
	w.sites = append(w.sites, s)
}
