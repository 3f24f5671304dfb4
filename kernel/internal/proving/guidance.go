package proving

import (
	"context"
	"slices"

	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/stdproof"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/prover"
)

// Guidance is what came of the proof files of a run.
type Guidance struct {
	Errors   []*syntax.Error
	Outcomes []*guide.Outcome
	// Suggestions has a proof form for each property that is open and has none.
	Suggestions []string
}

// prove runs the prover, with the help of any proof files.
func (r *run) prove(ctx context.Context, req prover.Request) error {
	if len(r.Proofs) == 0 && !r.Suggest {
		_, err := prover.Prove(ctx, r.snap, r.ledger, r.config.Solver, req)
		return err
	}
	g := readGuide(r.snap, r.Sources, r.Proofs)
	report, err := g.Prove(ctx, r.ledger, r.config.Solver, guide.Request{Request: req})
	r.guidance = Guidance{Errors: g.Errors, Outcomes: report.Outcomes}
	for _, ref := range req.Goals {
		if v := report.Results[ref].Verdict; r.Suggest && err == nil && (v == smt.Open || v == smt.Unproven) && !slices.Contains(g.Subjects(), ref) {
			// One that cannot be made leaves the verdict, which says what there is to say.
			if text, err := g.Suggest(ctx, r.ledger, r.config.Solver, ref, r.binders.Of(ref)); err == nil {
				r.guidance.Suggestions = append(r.guidance.Suggestions, text)
			}
		}
	}
	return err
}

// readGuide reads proof files among the names of a store: with the type aliases of their
// sources, and with all that those do not define as a library.
func readGuide(names o1.Env, sources, proofs []examine.Source) *guide.Guide {
	env, own := &shorthand.Env{Env: names}, map[string]bool{}
	for _, s := range sources {
		file, err := syntax.Parse(s.File, s.Text)
		for i := 0; err == nil && i < len(file.Forms); i++ {
			env.Declare(file, file.Forms[i]) // a put has reported any mistake
			for _, name := range append(file.Forms[i].Defines(), file.Forms[i].Name()) {
				own[name] = true
			}
		}
	}
	var files []guide.Source
	for _, s := range proofs {
		files = append(files, guide.Source{Path: s.File, Text: s.Text})
	}
	return guide.Read(guide.Program{Env: env, Library: func(name string) bool { return !own[name] }, Lemmas: stdproof.Lemmas}, files...)
}
