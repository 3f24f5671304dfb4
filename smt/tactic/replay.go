package tactic

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic/internal/check"
	"github.com/oath/oath/smt/tactic/internal/logic"
)

// obligationRlimit is the budget of each obligation. They have no quantifiers,
// and most take a few thousand.
const obligationRlimit = 20_000_000

// Replay checks a proof tree from anywhere, with no search: it translates the
// program afresh, and asks the solver for each of the tree's obligations.
//
// The result is Proven, with a fresh certificate, if they are all unsat, and
// Aborted if an attempt was not valid. Any other verdict means that the tree
// proves nothing. A tree that breaks a rule, or assumes a property that env does
// not record as proven, gives an error that matches [smt.ErrBadCertificate].
func Replay(ctx context.Context, env o1.Env, solver smt.Solver, goal o1.PropRef, tree json.RawMessage) (Result, error) {
	w, steps, err := decode(env, tree)
	if err != nil {
		return Result{}, err
	}
	claim, err := w.Property(goal)
	if err != nil {
		return Result{}, badTree(err)
	}
	obligations, err := check.Check(w, claim, steps)
	if err != nil {
		return Result{}, badTree(err)
	}
	result, err := smt.Conclude(ctx, withTotals(env, obligations.Total), solver, goal, smt.Obligations{
		Scripts: obligations.Scripts, Rlimit: obligationRlimit, Lemmas: obligations.Assumed,
		Method: method(steps), Trusts: []string{"the extended tier's translation and proof checker"},
	})
	if err != nil || result.Certificate == nil {
		return Result{Result: result}, err
	}
	if safety := &result.Certificate.Safety; obligations.NoFault && result.Verdict() == smt.Proven && !safety.NoFault {
		*safety = smt.Safety{NoFault: true} // package smt does not look inside lambdas
	}
	return Result{Result: result, Tree: tree, Total: slices.SortedFunc(maps.Keys(obligations.Total), o1.ID.Compare)}, nil
}

// withTotals returns env with more functions recorded as total. That bears only
// on whether evaluation can fault, which is asked once the obligations, and so
// the termination arguments, have been discharged.
func withTotals(env o1.Env, total map[o1.ID]o1.Termination) o1.Env {
	overlay := o1.NewMemory(env)
	for id, verdict := range total {
		if meta, err := env.Meta(id); err == nil && !meta.Termination.Total() {
			meta = meta.Clone()
			meta.Termination = verdict
			overlay.SetMeta(id, meta)
		}
	}
	return overlay
}

func decode(defs o1.Defs, tree json.RawMessage) (*logic.World, []*check.Step, error) {
	var wire check.Wire
	if err := json.Unmarshal(tree, &wire); err != nil {
		return nil, nil, badTree(err)
	}
	w := logic.New(defs)
	steps, err := check.Decode(w, &wire)
	return w, steps, badTree(err)
}

// badTree blames the tree for err, unless that is a limit.
func badTree(err error) error {
	if _, limit := errors.AsType[*o1.LimitError](err); err == nil || limit {
		return err
	}
	return fmt.Errorf("%w: %w", smt.ErrBadCertificate, err)
}

// inductive reports whether s is a lemma that uses its induction hypothesis.
func inductive(s *check.Step) bool { return s.Uses(check.Hypothesis) }

// method reads like "induction, 2 lemmas, 1 termination argument".
func method(steps []*check.Step) string {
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
