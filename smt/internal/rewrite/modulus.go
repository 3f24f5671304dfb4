package rewrite

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A zeroSum is a polynomial that is known to be zero.
type zeroSum struct {
	poly
	why *Why
}

// Congruences returns what follows from the assumptions by working modulo the
// divisors of some quotients and remainders: a multiple of a divisor that is
// nearer to zero than the divisor is zero.
func (r *Rewriter) Congruences(divisions []*logic.Term) (literals []Literal) {
	const maxSums = 12
	w := r.w
	var done []*logic.Term
	for _, t := range divisions {
		m := t.Args[1]
		if m.Ground || check.IsArithmetic(m) || slices.Contains(done, m) {
			continue
		}
		done = append(done, m)
		vanishes, nonZero := r.Normal(w.Eq(m, w.Integer(0)))
		if vanishes != w.False {
			continue
		}
		sums := r.zeroSums(m, divisions, nonZero)
		for _, sum := range r.eliminated(m, sums[:min(len(sums), maxSums)]) {
			if l, ok := r.multiple(m, sum); ok {
				l.Why = Join(l.Why, nonZero)
				literals = append(literals, l)
			}
		}
	}
	return literals
}

// zeroSums returns what defines each division by m, and the assumed equations.
func (r *Rewriter) zeroSums(m *logic.Term, divisions []*logic.Term, nonZero *Why) (sums []zeroSum) {
	w := r.w
	var dividends []*logic.Term
	for _, t := range divisions {
		a := t.Args[0]
		if t.Args[1] != m || slices.Contains(dividends, a) {
			continue
		}
		dividends = append(dividends, a)
		whole := r.product(polyOf(m), polyOf(w.Arith(logic.Div, a, m)))
		if whole == nil {
			continue
		}
		sum := difference(a, w.Add(whole, w.Arith(logic.Rem, a, m)))
		x, y := w.Var(0, w.Int), w.Var(1, w.Int)
		euclid := r.arithmeticLemma(w.Implies(w.Not(w.Eq(x, w.Integer(0))),
			w.Eq(y, w.Add(w.Arith(logic.Mul, x, w.Arith(logic.Div, y, x)), w.Arith(logic.Rem, y, x)))), m, a)
		_, swapped := r.times(polyOf(m), polyOf(w.Arith(logic.Div, a, m)))
		sums = append(sums, zeroSum{sum, Join(nonZero, euclid, swapped)})
	}
	for _, l := range r.assumed {
		if t := l.Term; t.Op == logic.Eq && t.Args[0].Sort == w.Int && !l.Binds() {
			sums = append(sums, zeroSum{difference(t.Args[0], t.Args[1]), l.Why})
		}
	}
	return sums
}

// arithmeticLemma returns why formula holds of args, which replace its variables
// in order of appearance. The solver sees it only with the variables.
func (r *Rewriter) arithmeticLemma(formula *logic.Term, args ...*logic.Term) *Why {
	if r.arithmetics[formula] == nil {
		r.arithmetics[formula] = &check.Step{Formula: formula, Facts: []*check.Fact{{Rule: check.Arithmetic, Term: formula}}}
	}
	return Because(check.Fact{Rule: check.Lemma, Step: r.arithmetics[formula], Args: args})
}

// times multiplies out, and says why that is the product. It returns nil if that is too large.
func (r *Rewriter) times(p, q poly) (*logic.Term, *Why) {
	t := r.product(p, q)
	if t == nil {
		return nil, nil
	}
	return t, Because(check.Fact{Rule: check.Real, Term: r.w.Eq(r.w.Arith(logic.Mul, p.term(r.w), q.term(r.w)), t)})
}

// over returns atom divided by x, and whether x is it or one of its factors.
func (r *Rewriter) over(atom, x *logic.Term) (poly, bool) {
	rest := factors(atom)
	i := slices.Index(rest, x)
	if atom == x || i < 0 {
		return poly{constant: 1}, atom == x
	}
	quotient := poly{constant: 1}
	for _, f := range slices.Delete(rest, i, i+1) {
		quotient = polyOf(r.product(quotient, polyOf(f)))
	}
	return quotient, true
}

// divided returns p as k·x + rest.
func (r *Rewriter) divided(p poly, x *logic.Term) (k, rest poly) {
	rest.constant = p.constant
	for _, mono := range p.terms {
		if quotient, ok := r.over(mono.atom, x); ok {
			k = k.plus(mono.k, quotient)
		} else {
			rest.terms = append(rest.terms, mono)
		}
	}
	return k, rest
}

// eliminated returns sums, and those that come of solving them one by one for
// anything but m, its multiples and its remainders. Products are solved for last.
func (r *Rewriter) eliminated(m *logic.Term, sums []zeroSum) []zeroSum {
	w, all := r.w, slices.Clone(sums)
	for _, products := range []bool{false, true} {
		for i := 0; i < len(sums); i++ {
			solved := sums[i]
			at := slices.IndexFunc(solved.terms, func(mono monomial) bool {
				_, multiple := r.over(mono.atom, m)
				return !multiple && mono.k*mono.k == 1 && (mono.atom.Op == logic.Mul) == products && (mono.atom.Op != logic.Rem || mono.atom.Args[1] != m)
			})
			if at < 0 {
				continue
			}
			x := solved.terms[at]
			sums, i = slices.Delete(sums, i, i+1), i-1
			for j, sum := range sums {
				k, _ := r.divided(sum.poly, x.atom)
				if len(k.terms) == 0 && k.constant == 0 {
					continue
				}
				if product, why := r.times(k, solved.poly); product != nil {
					byZero := Because(check.Fact{Rule: check.Real, Term: w.Eq(w.Arith(logic.Mul, k.term(w), w.Integer(0)), w.Integer(0))})
					sums[j] = zeroSum{sum.plus(-x.k, polyOf(product)), Join(sum.why, solved.why, why, byZero)}
					all = append(all, sums[j])
				}
			}
		}
	}
	return all
}

// multiple returns that the part of a sum which lacks the factor m is zero, if the
// assumptions may keep it nearer to zero than m is.
func (r *Rewriter) multiple(m *logic.Term, sum zeroSum) (Literal, bool) {
	w, zero := r.w, r.w.Integer(0)
	k, rest := r.divided(sum.poly, m)
	_, why := r.times(polyOf(m), k)
	if why == nil || len(k.terms) == 0 || len(rest.terms) > 3 || slices.ContainsFunc(rest.terms, func(mono monomial) bool { return mono.atom.Op == logic.Mul }) {
		return Literal{}, false
	}
	claim := func(m, k, rest *logic.Term) *logic.Term {
		size := w.Ite(w.Le(zero, m), m, w.Scale(-1, m))
		return w.Implies(w.And(w.Less(rest, size), w.Less(w.Scale(-1, size), rest)), w.And(w.Eq(rest, zero), w.Eq(k, zero)))
	}
	x, y, z := w.Var(0, w.Int), w.Var(1, w.Int), w.Var(2, w.Int)
	lemma := r.arithmeticLemma(w.Implies(w.Eq(w.Add(w.Arith(logic.Mul, x, y), z), zero), claim(x, y, z)), m, k.term(w), rest.term(w))
	return Literal{Term: claim(m, k.term(w), rest.term(w)), Why: Join(sum.why, why, lemma), Source: FromLemma}, true
}
