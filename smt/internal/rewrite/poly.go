package rewrite

import (
	"cmp"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A poly is an integer term as a sum. A coefficient can overflow; the proof
// then fails its check.
type poly struct {
	terms    []monomial // by the ID of the atom
	constant int64
}

// A monomial is k times an atom, which is no sum but may be a product.
type monomial struct {
	atom *logic.Term
	k    int64
}

// maxTerms bounds the sums that are taken apart.
const maxTerms = 200

// polyOf reads a sum of a few normal terms. Anything nested more deeply, as a
// term can be whose normalisation was cut short, stays an atom.
func polyOf(t *logic.Term) poly { return nestedPoly(t, 5) }

func nestedPoly(t *logic.Term, depth int) poly {
	switch {
	case t.Op == logic.Int:
		return poly{constant: t.N}
	case t.Op == logic.Scale && depth > 0:
		return nestedPoly(t.Args[0], depth-1).times(t.N)
	case t.Op == logic.Add && depth > 0 && len(t.Args) <= maxTerms:
		var sum poly
		for _, a := range t.Args {
			sum = sum.plus(1, nestedPoly(a, depth-1))
		}
		return sum
	}
	return poly{terms: []monomial{{t, 1}}}
}

func difference(a, b *logic.Term) poly { return polyOf(a).plus(-1, polyOf(b)) }

func (p poly) times(k int64) poly { return poly{}.plus(k, p) }

func (p poly) shifted(k int64) poly { return poly{p.terms, p.constant + k} }

// plus returns p + k·q.
func (p poly) plus(k int64, q poly) poly {
	sum := poly{make([]monomial, 0, len(p.terms)+len(q.terms)), p.constant + k*q.constant}
	rest := p.terms
	for _, m := range q.terms {
		for len(rest) > 0 && rest[0].atom.ID < m.atom.ID {
			sum.terms, rest = append(sum.terms, rest[0]), rest[1:]
		}
		m.k *= k
		if len(rest) > 0 && rest[0].atom == m.atom {
			m.k, rest = m.k+rest[0].k, rest[1:]
		}
		if m.k != 0 {
			sum.terms = append(sum.terms, m)
		}
	}
	sum.terms = append(sum.terms, rest...)
	return sum
}

func (p poly) coefficient(atom *logic.Term) int64 {
	for _, m := range p.terms {
		if m.atom == atom {
			return m.k
		}
	}
	return 0
}

// content is the greatest common divisor of the coefficients.
func (p poly) content() int64 {
	var g int64
	for _, m := range p.terms {
		for k := max(m.k, -m.k); k > 0; {
			g, k = k, g%k
		}
	}
	return g
}

// tightened returns the simplest q for which q ≥ 0 means p ≥ 0 over the integers.
func (p poly) tightened() poly {
	g := p.content()
	if g <= 1 {
		return p
	}
	q := poly{slices.Clone(p.terms), (p.constant - (p.constant%g+g)%g) / g}
	for i := range q.terms {
		q.terms[i].k /= g
	}
	return q
}

func (p poly) term(w *logic.World) *logic.Term {
	var parts []*logic.Term
	for _, m := range p.terms {
		parts = append(parts, w.Scale(m.k, m.atom))
	}
	if p.constant != 0 {
		parts = append(parts, w.Integer(p.constant))
	}
	return w.Add(parts...)
}

// sides writes p as plus − minus, with no negative coefficient in either.
func (p poly) sides(w *logic.World) (minus, plus *logic.Term) {
	positive := poly{constant: max(p.constant, 0)}
	for _, m := range p.terms {
		if m.k > 0 {
			positive.terms = append(positive.terms, m)
		}
	}
	return positive.plus(-1, p).term(w), positive.term(w)
}

// solved returns what atom, whose coefficient is ±1, equals where p is zero.
func (p poly) solved(atom *logic.Term) poly {
	return polyOf(atom).plus(-p.coefficient(atom), p)
}

// arithmetic simplifies an operation on integers whose operands are normal.
func (r *Rewriter) arithmetic(t *logic.Term) *logic.Term {
	a, b := t.Args[0], t.Args[len(t.Args)-1]
	width := len(t.Args) + len(a.Args) + len(b.Args)
	r.meter.Spend(width * width / 16)
	var u *logic.Term
	switch t.Op {
	case logic.Le:
		return r.inequality(difference(b, a).tightened())
	case logic.Mul:
		u = r.product(polyOf(a), polyOf(b))
	case logic.Div, logic.Rem:
		return r.quotient(t)
	default:
		return polyOf(t).term(r.w)
	}
	if u != nil {
		r.use(Because(check.Fact{Rule: check.Real, Term: r.w.Eq(t, u)}))
	}
	return u
}

// product multiplies out, unless the result would be large.
func (r *Rewriter) product(p, q poly) *logic.Term {
	const maxFactor = 1 << 30
	if len(p.terms)*len(q.terms) > maxTerms || max(p.constant, -p.constant, q.constant, -q.constant) > maxFactor {
		return nil
	}
	r.meter.Spend(stepCost * len(p.terms) * len(q.terms))
	sum := q.times(p.constant).plus(q.constant, poly{terms: p.terms})
	for _, m := range p.terms {
		for _, n := range q.terms {
			all := append(factors(m.atom), factors(n.atom)...)
			if len(all) > 16 {
				return nil
			}
			slices.SortFunc(all, func(a, b *logic.Term) int { return cmp.Compare(b.ID, a.ID) })
			atom := all[0]
			for _, f := range all[1:] {
				atom = r.w.Arith(logic.Mul, f, atom)
			}
			sum = sum.plus(m.k*n.k, poly{terms: []monomial{{atom, 1}}})
		}
	}
	return sum.term(r.w)
}

func factors(atom *logic.Term) []*logic.Term {
	if atom.Op == logic.Mul {
		return append(factors(atom.Args[1]), atom.Args[0])
	}
	return []*logic.Term{atom}
}

// Degree returns the greatest number of unknowns that t multiplies together, up
// to a large bound. The solver's budget does not limit its work on a high one.
func Degree(t *logic.Term) int {
	degrees := map[*logic.Term]int{}
	var degree func(t *logic.Term) int
	degree = func(t *logic.Term) int {
		d, ok := degrees[t]
		if ok {
			return d
		}
		for _, a := range t.Args {
			if t.Op == logic.Mul || t.Op == logic.Div || t.Op == logic.Rem {
				d = min(d+degree(a), 1<<20)
			} else {
				d = max(d, degree(a))
			}
		}
		if t.Op == logic.Var {
			d = 1
		}
		degrees[t] = d
		return d
	}
	return degree(t)
}

// MaxDegree is the highest [Degree] worth putting to the solver.
const MaxDegree = 8

// quotient simplifies a quotient or remainder where its value is plain: on
// literals, or when the dividend is within one divisor of the range of remainders.
func (r *Rewriter) quotient(t *logic.Term) *logic.Term {
	w, a, b := r.w, t.Args[0], t.Args[1]
	result := func(condition, q, rem *logic.Term) *logic.Term {
		if t.Op == logic.Rem {
			q = rem
		}
		r.use(Because(check.Fact{Rule: check.Arithmetic, Term: w.Implies(condition, w.Eq(t, q))}))
		return q
	}
	if b.Op == logic.Int && b.N == 0 {
		return nil
	}
	if a.Op == logic.Int && b.Op == logic.Int {
		return result(w.True, w.Integer(a.N/b.N), w.Integer(a.N%b.N))
	}
	if below := w.And(w.Less(a, b), w.Less(w.Scale(-1, b), a)); r.holds(below) {
		return result(below, w.Integer(0), a)
	}
	if once := w.And(w.Le(b, a), w.Less(a, w.Scale(2, b))); r.holds(once) {
		return result(once, w.Integer(1), w.Sub(a, b))
	}
	return nil
}

// Division returns what defines the integer quotient and remainder of the
// operands of t, in terms that linear arithmetic can use.
func Division(w *logic.World, t *logic.Term) *logic.Term {
	a, b, zero := t.Args[0], t.Args[1], w.Integer(0)
	rem := w.Arith(logic.Rem, a, b)
	bounds := w.Implies(w.Less(zero, b), w.Ite(w.Le(zero, a),
		w.And(w.Le(zero, rem), w.Less(rem, b)),
		w.And(w.Le(rem, zero), w.Less(w.Scale(-1, b), rem))))
	if b.Op != logic.Int || b.N == 0 {
		return w.And(bounds, w.Implies(w.Less(b, zero), w.Ite(w.Le(zero, a),
			w.And(w.Le(zero, rem), w.Less(rem, w.Scale(-1, b))),
			w.And(w.Le(rem, zero), w.Less(b, rem)))))
	}
	return w.And(w.Eq(a, w.Add(w.Scale(b.N, w.Arith(logic.Div, a, b)), rem)), bounds)
}
