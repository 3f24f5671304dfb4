package discover

import (
	"math/bits"
	"slices"

	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// core returns the fewest members of c that testing never finds all true, or
// nil if it finds an input that satisfies the whole of c.
func (e *Explorer) core(c clause) clause {
	const maxMembers, maxTests = 4, 5
	if e.meter.Spent() || e.satisfying(c) != 0 {
		return nil
	}
	// witnesses are the sets of members that some test has satisfied together.
	witnesses := make([]uint, trial.Rows)
	for i, t := range c {
		holds := e.machine.Column(t).True
		for row := range trial.Rows {
			if holds.Has(row) {
				witnesses[row] |= 1 << i
			}
		}
	}
	tests := 0
	for n := 1; n <= min(maxMembers, len(c)-1); n++ {
		for set := uint(1); set < 1<<min(len(c), maxLiterals) && tests < maxTests; set++ {
			if bits.OnesCount(set) != n || slices.ContainsFunc(witnesses, func(w uint) bool { return w&set == set }) {
				continue
			}
			var members clause
			for i, t := range c {
				if set>>i&1 == 1 {
					members = append(members, t)
				}
			}
			if !selectorsGuarded(members) {
				continue
			}
			tests++
			in := e.counterexample(e.formula(members))
			if in == nil {
				return members
			}
			witnesses = append(witnesses, set|e.satisfied(c, in))
		}
		e.meter.Spend(1 << min(len(c), maxLiterals) / 8)
	}
	return e.prune(c)
}

// prune drops members one by one, from the last, while the clause stays plausible.
func (e *Explorer) prune(c clause) clause {
	if !e.Plausible(e.formula(c)) {
		return nil
	}
	for i := len(c) - 1; i >= 0 && len(c) > 1; i-- {
		if fewer := slices.Delete(slices.Clone(c), i, i+1); selectorsGuarded(fewer) && e.Plausible(e.formula(fewer)) {
			c = fewer
		}
	}
	return c
}

// needing returns a claim under those of some premises that it needs, or nil if all
// of them are not enough. It would rather do without the later ones.
func (e *Explorer) needing(premises []*logic.Term, claim *logic.Term) *logic.Term {
	w := e.w
	if !e.Plausible(w.Implies(w.And(premises...), claim)) {
		return nil
	}
	for i := len(premises) - 1; i >= 0; i-- {
		if fewer := slices.Delete(slices.Clone(premises), i, i+1); e.Plausible(w.Implies(w.And(fewer...), claim)) {
			premises = fewer
		}
	}
	return w.Implies(w.And(premises...), claim)
}

// selectorsGuarded reports whether c tests the constructor of every term whose
// fields it reads. If not, testing would skip the inputs that make it false.
func selectorsGuarded(c clause) bool {
	for _, t := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Sel && len(t.Ctor.Sort.Ctors) > 1 }, c...) {
		if !slices.ContainsFunc(c, func(m *logic.Term) bool { return m.Op == logic.Case && m.Args[0] == t.Args[0] }) {
			return false
		}
	}
	return true
}

// satisfying returns the standing tests in which every member of c is true.
func (e *Explorer) satisfying(c clause) trial.Mask {
	rows := trial.All
	for _, t := range c {
		rows &= e.machine.Column(t).True
	}
	return rows
}

// satisfied returns the set of the members of c that an input makes true.
func (e *Explorer) satisfied(c clause, in *trial.Input) (set uint) {
	for i, t := range c {
		unset := slices.ContainsFunc(logic.Vars(t), func(v *logic.Term) bool { return !slices.Contains(in.Vars, v) })
		if !unset && e.machine.Eval(t, in).Is(true) {
			set |= 1 << i
		}
	}
	return set
}

// repair rescues a generalisation that is false. general is original with names
// in place of parts; repair adds a condition that the parts are seen to meet.
func (e *Explorer) repair(general clause, names, parts []*logic.Term, original clause) clause {
	const maxVars, maxTests = 5, 4
	vars := sortedVars(general[0])
	if len(vars) > maxVars || e.meter.Spent() {
		return nil
	}
	b := e.bank(logic.Sorts(vars), min(2, maxVars+1-len(vars)))
	failing, context := e.satisfying(general), e.satisfying(original[1:])
	tests := 0
	for _, test := range b.tests() {
		condition := e.w.Subst(test.term, b.vars, vars)
		if !slices.ContainsFunc(names, func(v *logic.Term) bool { return logic.Occurs(v, condition) }) ||
			test.column.True.Count() < minRows || e.machine.Column(condition).True&failing != 0 {
			continue
		}
		actual := e.w.Subst(condition, names, parts)
		if e.machine.Column(actual).False()&context != 0 {
			continue
		}
		if e.Plausible(e.w.Implies(e.w.And(original[1:]...), actual)) {
			if core := e.core(slices.Insert(slices.Clone(general), 1, condition)); core != nil {
				return core
			}
		}
		if tests++; tests == maxTests {
			break
		}
	}
	return nil
}
