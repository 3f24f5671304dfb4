package explore

import (
	"math/big"

	"github.com/oath/oath/eval"
)

// A target is one evaluation of a comparison: an early one by its number, or
// else the last.
type target struct {
	*comparison
	nth int
}

const lastEvaluation = -1

// sides returns what t compared in the last run.
func (t target) sides() (p pair, ok bool) {
	switch {
	case len(t.early) <= max(t.nth, 0):
		return p, false
	case t.nth == lastEvaluation:
		return t.last, true
	}
	return t.early[t.nth], true
}

// gap returns x - y, or nil unless both are finite numbers.
func (p pair) gap() *big.Rat {
	x, y := exact(p.x), exact(p.y)
	if x == nil || y == nil {
		return nil
	}
	return sub(x, y)
}

// A reading is what a target compared in some earlier run.
type reading struct {
	target
	pair
}

// readings returns every comparison of numbers that the tracer holds.
func (w *tracer) readings() (all []reading) {
	for _, c := range w.compared {
		for nth := lastEvaluation; nth < len(c.early); nth++ {
			t := target{c, nth}
			if p, _ := t.sides(); p.x.Kind() < eval.DataKind {
				all = append(all, reading{t, p})
			}
		}
	}
	return all
}

// maxVariables is how many variables are moved to turn one comparison.
const maxVariables = 10

// turnComparison picks a comparison that some variable acts on, and solves for the position
// at which it turns. Where one variable only brings it nearer, as one digit of a
// number does, it goes on from there with another.
func (a *directedSearch) turnComparison() {
	k := a.g.variable(a.entry.input)
	if k == nil {
		return
	}
	before := a.runner.tracer.readings()
	probe := k.probe(a.g)
	decided := a.run(k.set(probe))
	if !decided {
		return
	}
	moved := movedSince(before)
	if moved == nil {
		return
	}
	r := leastTargeted(a.g, moved, func(r reading) *comparison { return r.comparison })
	input, gap, tried := a.entry.input, r.gap(), point{probe, r.gapNow()}
	for turns, idle := 0, 0; turns < maxVariables && idle < 3 && gap != nil && !a.over(); turns++ {
		measure := func(at *big.Rat) *big.Rat {
			decided := a.run(k.set(at))
			if !decided {
				return nil
			}
			return r.gapNow()
		}
		if turns > 0 {
			k = a.g.variable(input)
			if k == nil {
				return
			}
			tried.at = k.probe(a.g)
			tried.gap = measure(tried.at)
		}
		best, crossed := solve(point{k.at, gap}, tried, k.snap, measure)
		if crossed {
			a.tryBeside(k, best.at)
		}
		idle++
		if smaller(best.gap, gap) {
			input, gap, idle = k.set(best.at), best.gap, 0
		}
		if gap.Sign() == 0 || crossed && k.grain != intForm {
			return
		}
	}
}

// movedSince returns, of each comparison, the last and the first evaluation that
// now differ from their readings.
func movedSince(before []reading) (moved []reading) {
	for _, r := range before {
		now, ok := r.sides()
		if !ok || eval.Same(now.x, r.x) && eval.Same(now.y, r.y) {
			continue
		}
		if n := len(moved); n == 0 || moved[n-1].comparison != r.comparison || moved[n-1].nth == lastEvaluation {
			moved = append(moved, r)
		}
	}
	return moved
}

// gapNow returns the gap of t in the last run, or nil.
func (t target) gapNow() *big.Rat {
	if p, ok := t.sides(); ok {
		return p.gap()
	}
	return nil
}

// tryBeside runs both neighbours of a position, where an off-by-one would be.
func (a *directedSearch) tryBeside(k *variable, at *big.Rat) {
	for _, side := range []int{1, -1} {
		next := exact(beside(k.grain.nearest(at), side, a.g.fineness()))
		if next != nil {
			a.run(k.set(next))
		}
	}
}
