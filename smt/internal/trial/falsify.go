package trial

import (
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// An Input gives each of some variables a value.
type Input struct {
	Vars   []*logic.Term
	Values []*Value
}

// Eval returns the value of t, whose variables must be among those of in.
func (m *Machine) Eval(t *logic.Term, in *Input) *Value {
	m.meter.Spend(8 * int(min(t.Size, 100)))
	return m.test(compile(t, in.Vars), in.Values, testFuel)
}

// Falsify looks briefly for an input on which a conjecture is false, and
// returns nil if it finds none. It looks harder where the standing tests seldom
// meet the conjecture's conditions.
func (m *Machine) Falsify(conjecture *logic.Term) *Input {
	vars := logic.Vars(conjecture)
	p := compile(conjecture, vars)
	var found []*Value
	tries, steps := 30, int64(4_000)
	conditional := conjecture.Op == logic.Ite || conjecture.Op == logic.Not
	if conditional {
		tries, steps = 80, 8_000
		if m.Column(conjecture.Args[0]).True.Count() < Rows/3 {
			tries, steps = 200, 16_000
		}
	}
	m.meter.Within(steps, func() { found = m.random(p, vars, tries, testFuel) })
	if found == nil && (conditional || conjecture.Op == logic.Le || len(m.marks) > 0) {
		m.meter.Within(steps, func() { found = m.exhaustive(p, vars, testFuel) })
	}
	if found == nil {
		return nil
	}
	return &Input{vars, found}
}

// Refute looks for an input on which a claim is false: among all small inputs
// and random ones, for the given number of steps, and by following the claim's
// own conditions deep into large ones. That seldom takes long, but may take
// several times as many steps.
func (m *Machine) Refute(claim logic.Claim, steps int64) *Input {
	p := compile(claim.Body, claim.Vars)
	var found []*Value
	m.meter.Within(steps/2, func() { found = m.exhaustive(p, claim.Vars, refuteFuel) })
	if found == nil {
		m.meter.Within(steps/2, func() { found = m.random(p, claim.Vars, int(steps), refuteFuel) })
	}
	if found == nil {
		m.meter.Within(steps*4, func() { found = m.deep(p, claim.Vars, refuteFuel) })
	}
	if found == nil {
		return nil
	}
	return &Input{claim.Vars, found}
}

// random tries inputs of growing size, in which some variables are equal.
func (m *Machine) random(p *program, vars []*logic.Term, tries, fuel int) []*Value {
	values := make([]*Value, len(vars))
	for try := 0; try < tries && !m.meter.Spent() && (try == 0 || len(vars) > 0); try++ {
		g := m.generator(uint64(try)<<20, uint64(try))
		g.signed = try%7 == 3
		for i, v := range vars {
			if twin := g.below(8 * len(vars)); twin < i && vars[twin].Sort == v.Sort {
				values[i] = values[twin]
			} else {
				values[i] = g.input(v.Sort, 2+try%min(6+try/300, 16))
			}
		}
		if m.test(p, values, fuel).Is(false) {
			return values
		}
	}
	return nil
}

// Integer returns the input that gives one variable the value n.
func (m *Machine) Integer(v *logic.Term, n int64) *Input {
	return &Input{[]*logic.Term{v}, []*Value{m.integer(n)}}
}
