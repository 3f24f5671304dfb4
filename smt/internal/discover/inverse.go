package discover

import (
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Inverses returns conjectures that one closed function of an integer undoes another,
// as with a digit and its value: on a range from zero, or wherever the first succeeds.
func (e *Explorer) Inverses() (found []Conjecture) {
	const minRange, maxRange = 4, 1024
	w, x := e.w, e.w.Var(0, e.w.Int)
	var unary []*logic.Func
	for _, f := range e.funcs {
		if e.rules.Closed(f) && len(f.Params) == 1 && f.Params[0] == x && f.Result == w.Int {
			unary = append(unary, f)
		}
	}
	for _, f := range unary {
		for _, g := range unary {
			undoes, n := w.Eq(w.Call(g, w.Call(f, x)), x), int64(0)
			for f != g && n < maxRange && e.machine.Eval(undoes, e.machine.Integer(x, n)).Is(true) {
				n++
			}
			if n < minRange {
				continue
			}
			within := func(t *logic.Term) *logic.Term { return w.And(w.Le(w.Integer(0), t), w.Less(t, w.Integer(n))) }
			value := w.Call(g, x)
			for _, law := range []*logic.Term{
				w.Implies(within(x), undoes),
				w.Implies(w.Le(w.Integer(0), value), w.Eq(w.Call(f, value), x)),
				w.And(w.Le(w.Integer(-1), value), w.Less(value, w.Integer(n))),
			} {
				if e.Plausible(law) {
					found = append(found, e.conjecture(law, 0))
				}
			}
		}
	}
	return found
}
