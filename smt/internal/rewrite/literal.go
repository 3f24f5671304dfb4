package rewrite

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A Source says how a literal came to be assumed.
type Source uint8

// The sources, from the most to the least central to a goal.
const (
	FromGoal Source = iota
	FromCase
	FromHypothesis
	FromLemma
)

// A Literal is a formula assumed true.
type Literal struct {
	Term   *logic.Term
	Why    *Why
	Source Source

	// Once simplified, it is read as a rewrite, a linear constraint, or both.
	from, to *logic.Term
	sum      poly
	relation relation
	sumWhy   *Why
	checked  int // the number of the change at which it was last normal
}

// A relation is what a literal says of its sum.
type relation uint8

const (
	nonNegative relation = iota
	zero
	nonZero
)

// Rewrites returns the term that l replaces, if any, and its replacement.
func (l *Literal) Rewrites() (from, to *logic.Term) { return l.from, l.to }

// Binds reports whether l only gives a variable its value. The variable then
// occurs in no other literal.
func (l *Literal) Binds() bool { return l.from != nil && l.from.Op == logic.Var }

// Saturate simplifies each literal under the others, until nothing changes.
// The first settled of them are already simple under one another. It returns
// a new slice, or else false and why the literals contradict each other.
func (r *Rewriter) Saturate(literals []Literal, settled int) ([]Literal, *Why, bool) {
	lits := slices.Clone(literals)
	for i := range lits {
		lits[i].checked = 0
		if i < settled {
			lits[i].checked = 1
		}
	}
	changes := 1
	for budget := 40 + 8*len(lits); budget > 0; budget-- {
		// The literal longest unchecked, and of those the newest.
		i := -1
		for j := range lits {
			if l := &lits[j]; l.checked < changes && !l.Binds() && (i < 0 || l.checked <= lits[i].checked) {
				i = j
			}
		}
		if i < 0 || r.meter.Spent() {
			break
		}
		r.assume(lits, i)
		t, why := r.simplify(&lits[i])
		if t == lits[i].Term && lits[i].checked > 0 {
			lits[i].checked = changes
			continue
		}
		why = Join(lits[i].Why, why)
		if t == r.w.False {
			return nil, why, false
		}
		parts := r.conjuncts(t, nil)
		replacement := make([]Literal, len(parts))
		for j, part := range parts {
			replacement[j] = Literal{Term: part, Why: why, Source: lits[i].Source}
		}
		if len(parts) == 1 && parts[0] == t {
			if r.fuel > 0 && r.read(&replacement[0]) {
				changes++
			}
			replacement[0].checked = changes
		}
		lits = slices.Replace(lits, i, i+1, replacement...)
	}
	r.Under(lits)
	return lits, nil, true
}

// simplify is Normal, and also turns an inequality that cannot be strict into an equation.
func (r *Rewriter) simplify(l *Literal) (*logic.Term, *Why) {
	r.fuel, r.used = maxFuel, r.used[:0]
	t := l.Term
	if l.Source == FromCase && t.Op == logic.Eq && t.Args[1].Op == logic.Ctor && r.injective[t.Args[1].Sort] != nil {
		// The case of a unary number must not turn into arithmetic, which no match sees.
		if subject := r.norm(t.Args[0]); subject.Op == logic.Call {
			t = r.w.Eq(subject, r.norm(t.Args[1]))
			return t, Join(r.used...)
		}
	}
	t = r.norm(t)
	if t.Op == logic.Le && t.Args[0].Sort == r.w.Int && r.impossible(difference(t.Args[1], t.Args[0]).shifted(-1)) {
		t = r.norm(r.w.Eq(t.Args[0], t.Args[1]))
	}
	return t, Join(r.used...)
}

func (r *Rewriter) conjuncts(t *logic.Term, parts []*logic.Term) []*logic.Term {
	switch {
	case t == r.w.True || slices.Contains(parts, t):
		return parts
	case len(parts) > 60 || t.Size > 1<<16:
	case t.Op == logic.Ite && t.Args[2] == r.w.False:
		return r.conjuncts(t.Args[1], r.conjuncts(t.Args[0], parts))
	case t.Op == logic.Ite && t.Args[1] == r.w.False:
		return r.conjuncts(t.Args[2], r.conjuncts(r.w.Not(t.Args[0]), parts))
	}
	return append(parts, t)
}

// read works out how a normal literal bears on other terms, and reports
// whether it does.
func (r *Rewriter) read(l *Literal) bool {
	w, t := r.w, l.Term
	switch {
	case t.Op == logic.Ite || t.Op == logic.Case:
		return false
	case t.Op == logic.Not:
		l.from, l.to = t.Args[0], w.False
		if l.from.Op == logic.Eq {
			r.readUnequal(l, l.from.Args[0], l.from.Args[1])
		}
	case t.Op == logic.Le && t.Args[0].Sort == w.Int:
		l.sum = difference(t.Args[1], t.Args[0])
	case t.Op == logic.Eq && t.Args[0].Sort == w.Int:
		r.readZero(l, difference(t.Args[0], t.Args[1]))
	case t.Op == logic.Eq:
		l.from, l.to = orient(t.Args[0], t.Args[1])
		return l.from != nil
	default:
		l.from, l.to = t, w.True
	}
	return true
}

func (r *Rewriter) readUnequal(l *Literal, a, b *logic.Term) {
	if a.Sort == r.w.Int {
		l.sum, l.relation = difference(a, b), nonZero
	} else if r.injective[a.Sort] != nil {
		gap, why := r.Normal(r.w.Sub(r.w.SizeOf(a), r.w.SizeOf(b)))
		l.sum, l.relation, l.sumWhy = polyOf(gap), nonZero, Join(why, r.injectivity(a, b))
	}
}

// readZero solves p = 0 for a variable or else its heaviest atom, if it can.
func (r *Rewriter) readZero(l *Literal, p poly) {
	for _, m := range p.terms {
		inside := func(n monomial) bool { return n != m && logic.Occurs(m.atom, n.atom) }
		if m.k != 1 && m.k != -1 || r.SplitPoint(m.atom) != nil || slices.ContainsFunc(p.terms, inside) {
			continue
		}
		if l.from == nil || m.atom.Op == logic.Var || l.from.Op != logic.Var && heavier(m.atom, l.from) {
			l.from = m.atom
		}
	}
	if l.from == nil {
		l.sum, l.relation = p, zero
		return
	}
	value := p.solved(l.from)
	l.to = value.term(r.w)
	if l.from.IsSize() {
		l.sum = value
	}
}

// orient picks the side of a normal equation to replace by the other: a
// variable, or what is not a constructor, or the heavier, which is a.
func orient(a, b *logic.Term) (from, to *logic.Term) {
	switch {
	case a.Op == logic.Var || b.Op != logic.Var && a.Op != logic.Ctor && b.Op != logic.Ctor:
	case !logic.Occurs(b, a) && b.Op != logic.Ctor:
		a, b = b, a
	}
	if a.Sort.Kind == logic.BoolSort && a.Op != logic.Var && a.Op != logic.Call && a.Op != logic.Apply {
		a, b = b, a
		if a.Op != logic.Call && a.Op != logic.Apply || logic.Occurs(a, b) {
			return nil, nil
		}
	}
	return a, b
}
