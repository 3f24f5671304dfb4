package submit

import (
	"context"
	"fmt"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/describe"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// explain runs after the commit, so that it speaks of the names as they have come to
// stand. It shrinks the counterexamples of admitted, and warns on the report of each
// repointed name whose old versions others still use.
func explain(ctx context.Context, to admit.Admitter, reports []examine.Report, admitted []*admit.Request) {
	snap, err := to.Store.Snapshot()
	if err != nil {
		return // the put stands, and the next reader meets the error
	}
	compiler := eval.NewCompiler(snap)
	for _, r := range admitted {
		if r.Meta.Guarantee.Level == o1.Falsified {
			env := history.Vocabulary(snap, []string{r.Name}, o1.Deps(r.Def))
			r.Shrink(ctx, shrink.Shrinker{Env: env, Compiler: compiler, Command: to.Command}) // its report shares the tests
		}
	}
	warned := map[string]bool{} // one put may move a name several times
	for i, r := range slices.Backward(reports) {
		if !r.Prev.IsZero() && r.Bound() && !warned[r.Name] {
			warned[r.Name] = true
			reports[i].Warnings = append(r.Warnings, history.LeftBehind(snap, target.Target{Name: r.Name, Hash: r.Hash}, r.Prev)...)
		}
	}
}

// assure adds to the reports of functions how they stand, now that the evidence
// which came with them has been checked.
func assure(to admit.Admitter, reports []examine.Report) {
	snap, err := to.Store.Snapshot()
	for i := 0; err == nil && i < len(reports); i++ { // after an error the put stands
		r := &reports[i]
		if r.Kind != journal.KindFunc || !r.Bound() {
			continue
		}
		if info, err := describe.Summary(snap, target.Target{Name: r.Name, Hash: r.Hash}); err == nil {
			r.Assurance, r.Headline, r.Argued = info.Assurance, info.Headline, info.Argued
		}
		if ev, err := evidence.Read(snap, r.Hash); err == nil {
			r.Warnings = r.Unanswered(ev)
		}
	}
}

// Withheld has the reports of what a put did not bind, under each name and
// constructor that it would have defined.
type Withheld map[string]examine.Report

// Note takes in the report of a definition with the given constructors.
func (w Withheld) Note(r examine.Report, ctors []string) {
	if r.Bound() {
		return
	}
	w[r.Name] = r
	for _, ctor := range ctors {
		w[ctor] = r
	}
}

// Explain gives a hint to the refusal of a name that is unknown only because it was withheld.
func (w Withheld) Explain(refusal *syntax.Error) {
	if r, ok := w[refusal.Unknown]; ok {
		refusal.Hint = fmt.Sprintf("%s is %s, so nothing can use it yet; put this again once it is bound", r.Name, r.Status)
	}
}
