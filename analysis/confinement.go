package analysis

import (
	"errors"
	"math"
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
//
// These are the verdicts that metadata holds, and they miss some escapes. To rely
// on one, ask a [Confiner].
func Confinement(env o1.Env, f *o1.Func) ([]Capability, error) {
	return confine(env, f, &specRules{env: env, hasArrow: map[o1.Type]bool{}})
}

// confinementRules are where SPEC §6.2 and a [Confiner] differ.
type confinementRules interface {
	holdsFunction(o1.Type) bool
	// pass judges argument i of a call of head, a Ref or a Self, on n arguments.
	pass(head o1.Term, i, n int) (passing, error)
}

// A passing says whether a callee may be handed a capability.
type passing struct {
	// whole and inLambda are what may go wrong if the argument is the capability,
	// or a lambda that uses it. They are empty if nothing can.
	whole, inLambda string
	// binders is how many of a lambda's the callee surely applies it to.
	binders int
}

const mayKeep = "which may keep it"

// specRules are those of SPEC §6.2.
type specRules struct {
	env      o1.Env
	hasArrow map[o1.Type]bool
}

// holdsFunction looks at a type as it is written, never into constructors.
func (r *specRules) holdsFunction(t o1.Type) bool {
	found, known := r.hasArrow[t]
	if !known {
		_, found = t.(*o1.FunType)
		found = found || slices.ContainsFunc(o1.TypeChildren(t), r.holdsFunction)
		r.hasArrow[t] = found
	}
	return found
}

func (r *specRules) pass(head o1.Term, i, _ int) (passing, error) {
	if ref, ok := head.(*o1.Ref); ok {
		meta, err := r.env.Meta(ref.ID)
		if err != nil && !errors.Is(err, o1.ErrNotFound) {
			return passing{}, err
		}
		if err != nil || i >= len(meta.Confinement) || meta.Confinement[i] != o1.Confined {
			return passing{whole: mayKeep, inLambda: mayKeep}, nil
		}
	}
	return passing{binders: math.MaxInt}, nil
}

func confine(env o1.Env, f *o1.Func, rules confinementRules) ([]Capability, error) {
	params, body := o1.Params(f.Body)
	w := escapeWalker{env: env, confinementRules: rules, params: params, verdicts: make([]Capability, len(params))}
	higherOrder := false
	for i, t := range params {
		if w.holdsFunction(t) {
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
