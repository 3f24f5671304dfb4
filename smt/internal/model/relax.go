package model

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/oath/oath/internal/sexpr"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A Relaxation is a polynomial claim with its integers read as reals.
type Relaxation struct {
	// Script has a model if the claim is false over the reals.
	Script string
	vars   []*logic.Term
}

// Relax returns the relaxation of a claim about integers. It returns nil if the
// claim is not polynomial, or is linear, which the solver decides as it stands.
func Relax(w *logic.World, claim logic.Claim) *Relaxation {
	value := inline(w, claim.Body)
	if rewrite.Degree(value) > rewrite.MaxDegree || !check.Polynomial(value) ||
		slices.ContainsFunc(claim.Vars, func(v *logic.Term) bool { return v.Sort != w.Int }) ||
		logic.Any(value, func(t *logic.Term) bool { return t.Op != logic.Var && !check.IsArithmetic(t) }) ||
		!logic.Any(value, func(t *logic.Term) bool { return t.Op == logic.Mul }) {
		return nil
	}
	// An irrational value cannot be read, so each comes with a rational just below it.
	show, assertions := slices.Clone(claim.Vars), []*logic.Term{w.Not(value)}
	for i, v := range claim.Vars {
		below := w.Var(len(claim.Vars)+i, w.Int)
		show = append(show, below)
		assertions = append(assertions, w.Less(below, v), w.Less(w.Scale(1000, w.Sub(v, below)), w.Integer(1)))
	}
	return &Relaxation{check.Script(check.Relaxed, assertions, show...), claim.Vars}
}

// inline replaces calls by bodies and reads the fields of constructors, as far as
// that takes little work and meets no recursion.
func inline(w *logic.World, t *logic.Term) *logic.Term {
	const maxRounds, maxSize = 64, 20_000
	for range maxRounds {
		next := w.Map(t, func(u *logic.Term) *logic.Term {
			switch f, args := logic.Callee(u); {
			case f != nil && f.Body != nil && len(f.Sites) == 0:
				return w.Subst(f.Body, f.Params, args)
			case u.Op == logic.Sel && u.Args[0].Op == logic.Ctor && u.Args[0].Ctor == u.Ctor:
				return u.Args[0].Args[u.N]
			case u.Op == logic.Case && u.Args[0].Op == logic.Ctor:
				return rewrite.Taken(u, u.Args[0])
			}
			return nil
		})
		if next == t || next.Size > maxSize {
			break
		}
		t = next
	}
	return t
}

// Round reads the solver's model. It returns the integer points around it, and
// describes the model unless that is an integer point itself.
func (r *Relaxation) Round(reply string) (points [][]o1.Term, witness string) {
	const maxPoints = 1024
	n := len(r.vars)
	pairs, err := sexpr.Parse(reply)
	if err != nil || len(pairs) == 0 || len(pairs[0].List) != 2*n {
		return nil, ""
	}
	number := func(i int) *big.Rat {
		m := Read("")
		if value := m.number(part(pairs[0].List[i], 1)); m.Irrational == "" {
			return value
		}
		return nil
	}
	points = [][]o1.Term{nil}
	var texts []string
	integral := true
	for i := range n {
		exact, below := number(i), number(n+i)
		if below == nil {
			return nil, ""
		}
		floor := new(big.Int).Div(below.Num(), below.Denom())
		integral = integral && exact != nil && exact.IsInt()
		if exact != nil {
			texts = append(texts, exact.RatString())
		} else {
			texts = append(texts, fmt.Sprint("an irrational near ", below.FloatString(2)))
		}
		var wider [][]o1.Term
		for _, offset := range []int64{0, 1, -1, 2} {
			for _, point := range points[:min(len(points), maxPoints-len(wider))] {
				wider = append(wider, append(slices.Clip(point), &o1.Int{Value: new(big.Int).Add(floor, big.NewInt(offset))}))
			}
		}
		points = wider
	}
	if integral {
		return points, ""
	}
	return points, strings.Join(texts, ", ")
}
