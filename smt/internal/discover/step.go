package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Steps returns conjectures that one step of a loop keeps what a normal formula assumes
// of its state. A step that is itself a recursion needs an induction of its own.
func (e *Explorer) Steps(formula *logic.Term) (found []Conjecture) {
	w := e.w
	conditions, _ := rewrite.Implication(w, formula)
	for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && t.Fn.Structural >= 0 && len(t.Fn.Sites) == 1 }, formula) {
		f, list := call.Fn, call.Args[call.Fn.Structural]
		cons := consOf(list.Sort)
		if list.Op != logic.Var || cons == nil {
			continue
		}
		one := e.single(list.Sort, w.Var(spare, cons.Fields[0]))
		args := slices.Replace(slices.Clone(call.Args), f.Structural, f.Structural+1, one)
		given := w.Subst(w.And(slices.DeleteFunc(slices.Clone(conditions), func(c *logic.Term) bool { return logic.Occurs(call, c) })...), []*logic.Term{list}, []*logic.Term{one})
		for i, state := range call.Args {
			next := e.rules.Plain(w.Subst(f.Sites[0].Args[i], f.Params, args))
			if state.Op != logic.Var || state == list || !logic.Any(next, func(t *logic.Term) bool { return t.Op == logic.Call && slices.Contains(t.Args, state) }) {
				continue
			}
			for _, c := range e.conjuncts(w.And(conditions...)) {
				if !logic.Occurs(state, c) || logic.Occurs(list, c) {
					continue
				}
				if law := e.needing(e.conjuncts(given), w.Subst(c, []*logic.Term{state}, []*logic.Term{next})); law != nil {
					found = append(found, e.conjecture(law, 0))
				}
			}
		}
	}
	return found
}
