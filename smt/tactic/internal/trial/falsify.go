package trial

import (
	"github.com/oath/oath/smt/tactic/internal/logic"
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
	if conjecture.Op == logic.Ite {
		tries, steps = 80, 8_000
		if m.Column(conjecture.Args[0]).True.Count() < Rows/3 {
			tries, steps = 200, 16_000
		}
	}
	m.meter.Within(steps, func() { found = m.random(p, vars, tries, testFuel) })
	if found == nil && conjecture.Op == logic.Ite {
		m.meter.Within(steps, func() { found = m.exhaustive(p, vars, testFuel) })
	}
	if found == nil {
		return nil
	}
	return &Input{vars, found}
}

// Refute spends about the given number of steps looking for an input on which
// a claim is false: among all small inputs, among random ones, and then by
// following the claim's own conditions deep into large ones.
func (m *Machine) Refute(claim logic.Claim, steps int64) *Input {
	p := compile(claim.Body, claim.Vars)
	for _, search := range []func() []*Value{
		func() []*Value { return m.exhaustive(p, claim.Vars, refuteFuel) },
		func() []*Value { return m.random(p, claim.Vars, int(steps), refuteFuel) },
		func() []*Value { return m.deep(p, claim.Vars, refuteFuel) },
	} {
		var found []*Value
		m.meter.Within(steps/3, func() { found = search() })
		if found != nil {
			return &Input{claim.Vars, found}
		}
	}
	return nil
}

// random tries inputs of growing size, in which some variables are equal.
func (m *Machine) random(p *program, vars []*logic.Term, tries, fuel int) []*Value {
	values := make([]*Value, len(vars))
	for try := 0; try < tries && !m.meter.Spent() && (try == 0 || len(vars) > 0); try++ {
		g := m.generator(uint64(try) << 20)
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
