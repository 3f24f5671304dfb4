package guide

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// Suggest returns a proof form for a property, with the induction that got furthest.
// Comments above it show the cases that stay stuck. binders are the property's own
// names for them; any that are missing are made up. It adds nothing to the ledger.
func (g *Guide) Suggest(ctx context.Context, ledger *theorem.Ledger, s smt.Solver, ref o1.PropRef, binders []string) (string, error) {
	prop, err := claim.Detach(g.env, ref)
	if err != nil {
		return "", err
	}
	name := propose.PropName(g.program.Env, ref)
	binders = slices.Clone(binders[:min(len(binders), len(prop.Binders))])
	for len(binders) < len(prop.Binders) {
		binders = append(binders, fmt.Sprint("x", len(binders)))
	}
	head := "proof " + name + " [" + strings.Join(binders, " ") + "]"
	alone := Read(g.program, Source{Text: []byte(call(head, word("auto")).flat())})
	r := alone.newRun(ledger, s, Request{Request: prover.Request{Goals: []o1.PropRef{ref}, Effort: smt.Quick}})
	if len(r.active) == 0 {
		return "", fmt.Errorf("%s has no name that a proof file can use", name)
	}
	best, err := r.draft(ctx, r.active[0], r.budget.step)
	if err != nil {
		return "", err
	}
	return commentOn(best.failures) + call(head, cmp.Or(best.skeleton, word("auto"))).layout(0) + "\n", nil
}

func commentOn(failures []*Failure) (text string) {
	for _, f := range failures {
		for line := range strings.Lines(printable(f.Message) + "\n" + f.Formulas("  ")) {
			text += "; " + line
		}
		if f.Hint != "" {
			text += ";   hint:        " + printable(f.Hint) + "\n"
		}
	}
	return text
}
