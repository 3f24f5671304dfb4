package theorem

import (
	"fmt"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/strategy"
)

// strategyName reads like "induction on binder 0". The strategy must apply.
func strategyName(proof *Proof, program smtlib.Program, hinted bool) string {
	name := "direct"
	switch s := proof.Strategy; s.Kind {
	case strategy.LemmaFree:
		return "direct (lemma-free)"
	case strategy.Structural:
		name = fmt.Sprintf("induction on binder %d", s.Binders[0])
	case strategy.Lexicographic:
		name = fmt.Sprintf("lexicographic induction on binders %d,%d", s.Binders[0], s.Binders[1])
	case strategy.Recursion:
		name = "recursion induction on " + program.Label(proof.Along)
	}
	if hinted {
		name += " (hinted)"
	}
	return name
}

// treeName reads like "induction, 2 lemmas, 1 termination argument".
func treeName(steps []*check.Step) string {
	inductive := func(s *check.Step) bool { return s.Uses(check.Hypothesis) }
	last := len(steps) - 1
	text := "simplification"
	if inductive(steps[last]) {
		text = "induction"
	} else if last == 0 && steps[last].Uses(check.Real) {
		text = "real relaxation"
	}
	count := func(noun string, test func(*check.Step) bool) {
		switch n := last - len(slices.DeleteFunc(slices.Clone(steps[:last]), test)); {
		case n == 1:
			text += ", 1 " + noun
		case n > 1:
			text += fmt.Sprintf(", %d %ss", n, noun)
		}
	}
	count("lemma", inductive)
	count("termination argument", func(s *check.Step) bool { return s.Terminates != nil })
	return text
}
