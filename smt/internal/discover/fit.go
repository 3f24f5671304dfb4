package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// linearAtoms returns the quantities, up to a weight, that are simpler than the
// pattern. Those above weight 1 must apply the pattern's own function.
func (s *lawSearch) linearAtoms(weight int) []*entry {
	head := func(t *logic.Term) *logic.Func {
		if t.IsSize() {
			t = t.Args[0]
		}
		return t.Fn
	}
	return slices.DeleteFunc(s.quantities(weight), func(en *entry) bool {
		return en.weight > 1 && head(en.term) != head(s.pattern) || !s.simpler(en.term)
	})
}

func (s *lawSearch) times(a, b *entry) *entry {
	t := s.w.Arith(logic.Mul, a.term, b.term)
	return &entry{term: t, column: s.machine.Column(t)}
}

// monomials returns the products of up to three of the variables' quantities.
func (s *lawSearch) monomials() []*entry {
	base := s.linearAtoms(0)
	var squares, cubes []*entry
	for i, a := range base {
		for j, b := range base[:i+1] {
			square := s.times(a, b)
			squares = append(squares, square)
			for _, c := range base[:j+1] {
				cubes = append(cubes, s.times(c, square))
			}
		}
	}
	return slices.Concat(base, squares, cubes)
}

// series proposes a polynomial for a multiple of an integer pattern, where the
// variables are in some order. Sums over a range have such closed forms.
func (s *lawSearch) series() {
	if s.pattern.Sort != s.w.Int || len(s.found) > 0 {
		return
	}
	conditions := []*entry{{term: s.w.True, column: s.machine.Column(s.w.True)}}
	for _, c := range s.usable() {
		if c.term.Op == logic.Le && c.weight == 1 {
			conditions = append(conditions, c)
		}
	}
	atoms := s.monomials()
	for _, c := range conditions {
		for _, k := range []int64{2, 6} {
			multiple := &lawSearch{bank: s.bank, column: s.machine.Column(s.w.Scale(k, s.pattern))}
			sum := multiple.fit(atoms, c.column.True)
			if sum != nil && logic.Any(sum, func(t *logic.Term) bool { return t.Op == logic.Mul }) &&
				s.propose(s.w.Implies(c.term, s.w.Eq(s.w.Scale(k, s.pattern), sum)), 1) {
				return
			}
		}
	}
}

// atomSets returns the lists of terms to which to fit the pattern, in order:
// simple quantities, polynomials in the variables, and one call times a variable.
func (s *lawSearch) atomSets() [][]*entry {
	simple := s.linearAtoms(1)
	base := s.linearAtoms(0)
	sets := [][]*entry{base, s.monomials(), simple, s.linearAtoms(2)}
	calls := simple[len(base):min(len(simple), len(base)+16)]
	for i, call := range calls {
		set := append(slices.Clone(base), calls[:min(i+1, 8)]...)
		for _, other := range slices.Concat(base, calls[:min(i+1, 4)]) {
			set = append(set, s.times(other, call))
		}
		sets = append(sets, set)
	}
	return sets
}

// Fitting solves a linear system modulo a prime, which keeps numbers small.
const (
	prime          = 1<<31 - 1
	maxCoefficient = 1000
)

// A combination is the values of a sum of atoms, then its coefficients.
type combination []int64

// reduce subtracts from c the multiple of by, whose entry at pivot is 1, that clears that entry.
func (c combination) reduce(by combination, pivot int) {
	if k := prime - c[pivot]; k != prime {
		for i, x := range by {
			c[i] = (c[i] + k*x) % prime
		}
	}
}

func inverse(x int64) int64 {
	result := int64(1)
	for e := prime - 2; e > 0; e, x = e/2, x*x%prime {
		if e%2 == 1 {
			result = result * x % prime
		}
	}
	return result
}

// fit returns a constant plus multiples of the earliest atoms that has the
// pattern's values in the given rows, or nil.
func (s *lawSearch) fit(atoms []*entry, rows trial.Mask) *logic.Term {
	rows &= s.column.Known
	atoms = append([]*entry{{term: s.w.Integer(1), column: s.machine.Column(s.w.Integer(1))}}, atoms...)
	atoms = slices.DeleteFunc(atoms, func(en *entry) bool { return rows&^en.column.Known != 0 })
	atoms = atoms[:min(len(atoms), 80)]
	n := rows.Count()
	vector := func(column *trial.Column) combination {
		c := make(combination, 0, n+len(atoms))
		for row, v := range column.Values {
			if rows.Has(row) {
				c = append(c, (v.N%prime+prime)%prime)
			}
		}
		return c[:cap(c)]
	}
	nonZero := func(x int64) bool { return x != 0 }
	target := vector(s.column)
	var basis []combination
	var pivots []int
	for i, atom := range atoms {
		c := vector(atom.column)
		c[n+i] = 1
		s.meter.Spend((len(basis) + 3) * len(c) / 8)
		for j, b := range basis {
			c.reduce(b, pivots[j])
		}
		pivot := slices.IndexFunc(c[:n], nonZero)
		if pivot < 0 {
			continue
		}
		if len(basis) >= n/2 {
			break // so many atoms would fit anything
		}
		scale := inverse(c[pivot])
		for j := range c {
			c[j] = c[j] * scale % prime
		}
		basis, pivots = append(basis, c), append(pivots, pivot)
		if target.reduce(c, pivot); !slices.ContainsFunc(target[:n], nonZero) {
			return s.sum(atoms, target[n:])
		}
	}
	return nil
}

// sum returns the atoms times the negations of coefficients, if those are small integers.
func (s *lawSearch) sum(atoms []*entry, coefficients []int64) *logic.Term {
	var parts []*logic.Term
	for i, c := range coefficients {
		k := (prime-c+maxCoefficient)%prime - maxCoefficient
		if k > maxCoefficient {
			return nil
		}
		if k != 0 {
			parts = append(parts, s.w.Scale(k, atoms[i].term))
		}
	}
	return s.w.Add(parts...)
}
