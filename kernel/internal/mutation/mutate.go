package mutation

import (
	"context"
	"errors"
	"sync"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/eval"
	"github.com/oath/oath/internal/parallel"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/source"
)

// A Mutation is the spec strength of one function, mutant by mutant.
type Mutation struct {
	target.Target
	Props   int            `json:"props"` // how many it has; with none it has no score
	Score   Score          `json:"score"`
	Mutants []MutantReport `json:"mutants"`
	// LeftOut names the properties of a project's function that do not pass on the
	// function itself. A score without them belongs to no campaign.
	LeftOut []string `json:"left_out,omitempty"`
}

// A Fate is what became of a mutant.
type Fate string

// The fates. A waived mutant is a survivor that was judged equivalent.
const (
	Killed   Fate = "killed"
	Survived Fate = "survived"
	Waived   Fate = "waived"
)

// A MutantReport describes one mutant.
type MutantReport struct {
	Hash        o1.ID  `json:"hash,omitzero"`
	Description string `json:"description"`
	Fate        Fate   `json:"fate"`

	KilledBy string     `json:"killed_by,omitempty"` // the property
	Limit    string     `json:"limit,omitempty"`     // the limit that it passed, if that killed it
	Waiver   *o1.Waiver `json:"waiver,omitempty"`

	// A survivor has its whole body, and the part of the source that it changes.
	Body   string `json:"body,omitempty"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// Options configure [Mutate].
type Options struct {
	// ReadOnly leaves the stored scores as they are.
	ReadOnly bool
	// Project is the nominal view of the project that the store mirrors, if any.
	// Survivors then read as they do there, a property that would kill any mutant
	// is left out, and nothing is recorded.
	Project o1.Env
	// Progress, if set, hears how many functions have been scored. Its calls
	// do not overlap.
	Progress func(done, total int)
}

// Mutate scores the selected functions, and records each score with its campaign.
func Mutate(ctx context.Context, s *store.Store, workers int, sel target.Selection, opts Options) ([]Mutation, error) {
	snap, err := s.Snapshot()
	if err != nil {
		return nil, err
	}
	targets, err := sel.Funcs(snap)
	if err != nil {
		return nil, err
	}
	runs := mutateAll(ctx, eval.NewCompiler(snap), workers, targets, opts)
	changed := map[o1.ID][]analysis.Mutant{}
	results, err := target.Collect(targets, func(t target.Target) (Mutation, error) {
		run, err := runs[t.Hash]()
		if err != nil {
			return Mutation{}, err
		}
		def, stored, err := target.Lookup(snap, t.Hash)
		if err != nil {
			return Mutation{}, err
		}
		meta := stored.Clone()
		RecordScore(meta, t.Hash, run.mutants)
		if *ScoreOf(t.Hash, meta) != *ScoreOf(t.Hash, stored) {
			changed[t.Hash] = run.mutants
		}
		return reportMutation(snap, opts.Project, t, def.(*o1.Func), meta, run)
	})
	if len(changed) == 0 || opts.ReadOnly || opts.Project != nil {
		return results, err
	}
	// What was scored before an interruption is kept.
	return results, errors.Join(err, s.Update(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		for id, mutants := range changed {
			if err := tx.ChangeMeta(id, func(m *o1.Meta) { RecordScore(m, id, mutants) }); err != nil {
				return err
			}
		}
		return nil
	}))
}

// An outcome has the mutants of one function, and the properties that were not run on them.
type outcome struct {
	mutants []analysis.Mutant
	leftOut []int
}

type mutationRun func() (outcome, error)

// mutateAll scores each hash among targets once. The workers take a function
// each, or share out the mutants where there are few functions.
func mutateAll(ctx context.Context, compiler *eval.Compiler, workers int, targets []target.Target, opts Options) map[o1.ID]mutationRun {
	runs := map[o1.ID]mutationRun{}
	var order []mutationRun
	for _, t := range targets {
		if runs[t.Hash] == nil {
			runs[t.Hash] = sync.OnceValues(func() (run outcome, err error) {
				if opts.Project != nil {
					run.leftOut, err = analysis.Unpassed(ctx, compiler, t.Hash)
					if err != nil {
						return run, err
					}
				}
				run.mutants, err = analysis.MutateWithout(ctx, compiler, t.Hash, max(workers/len(runs), 1), run.leftOut)
				return run, err
			})
			order = append(order, runs[t.Hash])
		}
	}
	var mu sync.Mutex
	done := 0
	parallel.Each(ctx, workers, len(order), func(_ context.Context, i int) error {
		order[i]() // which keeps its error for the report
		mu.Lock()
		defer mu.Unlock()
		done++
		if opts.Progress != nil {
			opts.Progress(done, len(order))
		}
		return nil
	})
	return runs
}

func reportMutation(env, project o1.Env, t target.Target, f *o1.Func, meta *o1.Meta, run outcome) (Mutation, error) {
	mutants := run.mutants
	report := Mutation{Target: t, Props: len(f.Props), Score: *ScoreOf(t.Hash, meta), Mutants: make([]MutantReport, len(mutants))}
	report.Score.Waived = WaivedSurvivors(meta, mutants)
	naming := meta.Naming(t.Name)
	for _, prop := range run.leftOut {
		report.LeftOut, report.Score.Campaign = append(report.LeftOut, naming.PropName(prop)), ""
	}
	// The reference kernel shows a mutant without its parameters' names.
	printer := syntax.Printer{Env: env, Name: t.Name, Naming: o1.Naming{TypeVars: naming.TypeVars}}
	excerpter, err := source.NewExcerpter(env, t.Name, f, naming)
	if err != nil {
		return Mutation{}, err
	}
	written := findWritten(project, t.Name, f, naming)
	for i, m := range mutants {
		r := MutantReport{Hash: m.ID, Description: m.Description, Waiver: waiverOf(meta, m)}
		switch {
		case m.Limit != nil:
			r.Fate, r.Limit = Killed, m.Limit.Error()
		case m.Killed:
			r.Fate, r.KilledBy = Killed, meta.Naming(t.Name).PropName(m.By)
		case r.Waiver != nil:
			r.Fate = Waived
		default:
			body := m.Func().Body
			r.Fate, r.Body = Survived, printer.Body(body)
			r.Before, r.After = written.change(body)
			if r.Before == "" {
				r.Before, r.After = excerpter.Change(body)
			}
		}
		report.Mutants[i] = r
	}
	return report, nil
}
