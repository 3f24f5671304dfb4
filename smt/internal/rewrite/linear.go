package rewrite

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// inequality returns the normal form of p ≥ 0.
func (r *Rewriter) inequality(p poly) *logic.Term {
	switch {
	case len(p.terms) == 0:
		return r.w.Truth(p.constant >= 0)
	case r.impossible(p.times(-1).shifted(-1)):
		return r.w.True
	case r.impossible(p):
		return r.w.False
	}
	return r.w.Le(p.sides(r.w))
}

// decideZero returns whether p = 0, or nil if the assumptions do not say.
func (r *Rewriter) decideZero(p poly) *logic.Term {
	if len(p.terms) == 0 {
		return r.w.Truth(p.constant == 0)
	}
	if p.constant%p.content() != 0 || r.impossible(p, p.times(-1)) {
		return r.w.False
	}
	return r.attempt(func() *logic.Term {
		if r.impossible(p.shifted(-1)) && r.impossible(p.times(-1).shifted(-1)) {
			return r.w.True
		}
		return nil
	})
}

// intEquation returns the normal form of p = 0.
func (r *Rewriter) intEquation(p poly) *logic.Term {
	if verdict := r.decideZero(p); verdict != nil {
		return verdict
	}
	p = p.tightened()
	if p.terms[len(p.terms)-1].k > 0 {
		p = p.times(-1)
	}
	if u := r.fromSize(p); u != nil {
		return u
	}
	return r.w.Eq(p.sides(r.w))
}

// A row says that a sum is not negative or, among unequal ones, not zero.
type row struct {
	poly
	from uint64 // the assumptions behind it, one bit for each
}

// maxRows bounds an elimination.
const maxRows = 120

// impossible reports whether the assumptions rule out that every one of ps is
// at least zero. If so it records the assumptions that it used.
func (r *Rewriter) impossible(ps ...poly) bool {
	if len(ps[0].terms) > maxRows/2 {
		return false
	}
	var rows []row
	for _, p := range ps {
		rows = append(rows, row{poly: p})
	}
	rows, unequal, sources := r.related(rows)
	from, ok := r.eliminate(slices.Clone(rows))
	for _, u := range unequal {
		if ok {
			break
		}
		// If one side of a disequation is impossible, the other holds.
		sides := [2]row{{u.shifted(-1), u.from}, {u.times(-1).shifted(-1), u.from}}
		for i, side := range sides {
			if reason, no := r.eliminate(append(slices.Clone(rows), side)); no {
				rows = append(rows, row{sides[1-i].poly, reason | u.from})
				from, ok = r.eliminate(slices.Clone(rows))
				break
			}
		}
	}
	for i, why := range sources {
		if ok && from>>i&1 == 1 {
			r.use(why)
		}
	}
	return ok
}

// related adds to rows the assumed inequalities that share atoms with them,
// however indirectly. It also returns the disequations among those atoms.
func (r *Rewriter) related(rows []row) (all, unequal []row, sources []*Why) {
	var atoms []*logic.Term
	note := func(p poly) {
		for _, m := range p.terms {
			if !slices.Contains(atoms, m.atom) {
				atoms = append(atoms, m.atom)
			}
		}
	}
	known := func(m monomial) bool { return slices.Contains(atoms, m.atom) }
	unknown := func(m monomial) bool { return !known(m) }
	source := func(l *Literal) uint64 {
		sources = append(sources, Join(l.Why, l.sumWhy))
		return 1 << (len(sources) - 1)
	}
	note(rows[0].poly)
	var added uint64
	for grew := true; grew; {
		grew = false
		for i := range min(len(r.assumed), 64) {
			l := &r.assumed[i]
			if i == r.ignored || added>>i&1 == 1 || !slices.ContainsFunc(l.sum.terms, known) ||
				l.relation == nonZero && slices.ContainsFunc(l.sum.terms, unknown) {
				continue
			}
			added |= 1 << i
			switch from := source(l); l.relation {
			case nonZero:
				unequal = append(unequal, row{l.sum, from})
			case zero:
				rows = append(rows, row{l.sum, from}, row{l.sum.times(-1), from})
			default:
				rows = append(rows, row{l.sum, from})
			}
			note(l.sum)
			grew = true
		}
	}
	for _, atom := range atoms {
		if atom.IsSize() {
			rows = append(rows, row{poly: polyOf(atom)})
		} else if sign, why := r.signOfProduct(atom); sign != 0 && len(sources) < 64 {
			rows = append(rows, row{polyOf(atom).times(sign), source(&Literal{Why: why})})
		}
	}
	return rows, unequal, sources
}

// signOfProduct returns 1 if atom is a product that the signs of its factors keep
// from being negative, -1 if from being positive, and otherwise 0.
func (r *Rewriter) signOfProduct(atom *logic.Term) (sign int64, why *Why) {
	if atom.Op != logic.Mul || r.signing {
		return 0, nil
	}
	w, mark := r.w, len(r.used)
	r.signing, sign = true, 1
	defer func() { r.signing, r.used = false, r.used[:mark] }()
	var signs []*logic.Term
	for _, factor := range factors(atom) {
		switch p := polyOf(factor); {
		case factor.IsSize() || r.impossible(p.times(-1).shifted(-1)):
			signs = append(signs, w.Le(w.Integer(0), factor))
		case r.impossible(p.shifted(-1)):
			signs, sign = append(signs, w.Le(factor, w.Integer(0))), -sign
		default:
			return 0, nil
		}
	}
	// The solver is shown the factors as variables, so that it sees no division among them.
	claim := w.Implies(w.And(signs...), w.Le(w.Integer(0), w.Scale(sign, atom)))
	args := slices.Compact(slices.Clone(factors(atom)))
	general := w.Subst(claim, args, w.Params(logic.Sorts(args)))
	return sign, Join(Join(r.used[mark:]...), r.arithmeticLemma(general, args...))
}

// eliminate runs Fourier–Motzkin elimination on rows, which it overwrites. If
// they have no solution it returns the assumptions that show so.
func (r *Rewriter) eliminate(rows []row) (from uint64, contradiction bool) {
	for len(rows) <= maxRows {
		r.meter.Spend(stepCost * len(rows))
		for _, row := range rows {
			if len(row.terms) == 0 && row.constant < 0 {
				return row.from, true
			}
		}
		rows = slices.DeleteFunc(rows, func(row row) bool { return len(row.terms) == 0 })
		if len(rows) < 2 {
			break
		}
		atom := cheapest(rows)
		var lower, upper []row
		kept := rows[:0]
		for _, row := range rows {
			switch k := row.coefficient(atom); {
			case k > 0:
				lower = append(lower, row)
			case k < 0:
				upper = append(upper, row)
			default:
				kept = append(kept, row)
			}
		}
		for _, l := range lower {
			for _, u := range upper {
				sum := l.times(-u.coefficient(atom)).plus(l.coefficient(atom), u.poly)
				kept = append(kept, row{sum.tightened(), l.from | u.from})
			}
		}
		rows = kept
	}
	return 0, false
}

// cheapest returns the atom whose elimination makes the fewest new rows.
func cheapest(rows []row) *logic.Term {
	type tally struct {
		atom         *logic.Term
		lower, upper int
	}
	tallies := make([]tally, 0, 16)
	for _, row := range rows {
		for _, m := range row.terms {
			i := slices.IndexFunc(tallies, func(t tally) bool { return t.atom == m.atom })
			if i < 0 {
				i, tallies = len(tallies), append(tallies, tally{atom: m.atom})
			}
			if m.k > 0 {
				tallies[i].lower++
			} else {
				tallies[i].upper++
			}
		}
	}
	return slices.MinFunc(tallies, func(a, b tally) int { return a.lower*a.upper - b.lower*b.upper }).atom
}
