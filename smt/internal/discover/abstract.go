package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Abstractions returns conjectures that say the same as a normal formula of any value
// in place of a call, given what the known lemmas say of that call. A function is
// idempotent, for one, if it leaves alone whatever meets its own postcondition.
func (e *Explorer) Abstractions(formula *logic.Term) (found []Conjecture) {
	const maxFound = 2
	w := e.w
	for _, call := range slices.Backward(logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && !t.Ground && t.Sort.Kind == logic.DataSort }, formula)) {
		name := []*logic.Term{w.Var(spare, call.Sort)}
		general := w.Subst(formula, []*logic.Term{call}, name)
		if len(found) == maxFound || !logic.Any(general, func(t *logic.Term) bool { return t.Op == logic.Call && slices.Contains(t.Args, name[0]) }) {
			continue
		}
		var premises []*logic.Term
		for _, fact := range e.factsOf(call, name[0]) {
			if !slices.ContainsFunc(logic.Vars(fact), func(v *logic.Term) bool { return !logic.Occurs(v, general) }) {
				premises = append(premises, fact)
			}
		}
		if premises == nil {
			continue
		}
		if law := e.needing(premises, general); law != nil && law != general {
			found = append(found, e.conjecture(law, 0))
		}
	}
	return found
}

// factsOf returns the conclusions of the known lemmas about a call, with name in its place.
func (e *Explorer) factsOf(call, name *logic.Term) (facts []*logic.Term) {
	for _, lemma := range e.known {
		if !slices.Contains(logic.Funcs(lemma), call.Fn) {
			continue
		}
		_, conclusion := rewrite.Implication(e.w, lemma)
		vars := logic.Vars(conclusion)
		for _, part := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && t.Sort == call.Sort }, conclusion) {
			if args := make([]*logic.Term, len(vars)); rewrite.Match(e.w, e.rules.Plain(part), call, vars, args) && !slices.Contains(args, nil) {
				facts = append(facts, e.conjuncts(e.w.Subst(conclusion, append(slices.Clip(vars), part), append(args, name)))...)
			}
		}
	}
	return facts
}
