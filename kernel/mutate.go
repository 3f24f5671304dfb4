package kernel

import (
	"context"
	"errors"
	"sync"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/internal/parallel"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/source"
)

// A Mutation is the spec strength of one function, mutant by mutant.
type Mutation struct {
	Target
	Props   int            `json:"props"` // how many it swears; with none it has no score
	Score   Score          `json:"score"`
	Mutants []MutantReport `json:"mutants"`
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

// MutateOptions configure [Kernel.Mutate].
type MutateOptions struct {
	// ReadOnly leaves the stored scores as they are.
	ReadOnly bool
	// Progress, if set, hears how many functions have been scored. Its calls
	// do not overlap.
	Progress func(done, total int)
}

// Mutate scores the selected functions (SPEC §6.3), and records each score with
// its campaign (SPEC §11). It adds nothing to the journal. A datatype is
// [ErrNotFunction], unless only All selected it.
func (k *Kernel) Mutate(ctx context.Context, sel Selection, opts MutateOptions) ([]Mutation, error) {
	d, err := k.newDraft()
	if err != nil {
		return nil, err
	}
	targets, err := sel.Funcs(d.snap)
	if err != nil {
		return nil, err
	}
	runs := d.mutateAll(ctx, targets, opts.Progress)
	changed := map[o1.ID][]analysis.Mutant{}
	results, err := collect(targets, func(t Target) (Mutation, error) {
		mutants, err := runs[t.Hash]()
		if err != nil {
			return Mutation{}, err
		}
		f, stored, err := lookupFunc(d.env, t.Hash)
		if err != nil {
			return Mutation{}, err
		}
		meta := stored.Clone()
		if recordScore(meta, t.Hash, mutants); *scoreOf(t.Hash, meta) != *scoreOf(t.Hash, stored) {
			changed[t.Hash] = mutants
		}
		return reportMutation(d.env, t, f, meta, mutants)
	})
	if len(changed) == 0 || opts.ReadOnly {
		return results, err
	}
	// What was scored before an interruption is kept.
	return results, errors.Join(err, k.store.Update(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		for id, mutants := range changed {
			if err := changeMeta(tx, id, func(m *o1.Meta) { recordScore(m, id, mutants) }); err != nil {
				return err
			}
		}
		return nil
	}))
}

func lookupFunc(env o1.Env, id o1.ID) (*o1.Func, *o1.Meta, error) {
	f, err := o1.LookupFunc(env, id)
	if err != nil {
		return nil, nil, err
	}
	meta, err := env.Meta(id)
	return f, meta, err
}

// A mutationRun returns the mutants of one function.
type mutationRun func() ([]analysis.Mutant, error)

// mutateAll scores each hash among targets once. The workers take a function
// each, or share out the mutants where there are few functions.
func (d *draft) mutateAll(ctx context.Context, targets []Target, progress func(done, total int)) map[o1.ID]mutationRun {
	runs := map[o1.ID]mutationRun{}
	var order []mutationRun
	for _, t := range targets {
		if runs[t.Hash] == nil {
			runs[t.Hash] = sync.OnceValues(func() ([]analysis.Mutant, error) {
				return analysis.Mutate(ctx, d.compiler, t.Hash, max(d.k.workers/len(runs), 1))
			})
			order = append(order, runs[t.Hash])
		}
	}
	var mu sync.Mutex
	done := 0
	parallel.Each(ctx, d.k.workers, len(order), func(_ context.Context, i int) error {
		order[i]() // which keeps its error for the report
		mu.Lock()
		defer mu.Unlock()
		if done++; progress != nil {
			progress(done, len(order))
		}
		return nil
	})
	return runs
}

func reportMutation(env o1.Env, t Target, f *o1.Func, meta *o1.Meta, mutants []analysis.Mutant) (Mutation, error) {
	report := Mutation{Target: t, Props: len(f.Props), Score: *scoreOf(t.Hash, meta), Mutants: make([]MutantReport, len(mutants))}
	report.Score.Waived = waivedSurvivors(meta, mutants)
	naming := meta.Naming(t.Name)
	// The reference kernel shows a mutant without its parameters' names.
	printer := syntax.Printer{Env: env, Name: t.Name, Naming: o1.Naming{TypeVars: naming.TypeVars}}
	excerpter, err := source.NewExcerpter(env, t.Name, f, naming)
	if err != nil {
		return Mutation{}, err
	}
	for i, m := range mutants {
		r := MutantReport{Hash: m.ID, Description: m.Description, Waiver: waiverOf(meta, m)}
		switch {
		case m.Limit != nil:
			r.Fate, r.Limit = Killed, m.Limit.Error()
		case m.Killed:
			r.Fate, r.KilledBy = Killed, propName(meta, t.Name, m.By)
		case r.Waiver != nil:
			r.Fate = Waived
		default:
			body := m.Func().Body
			r.Fate, r.Body = Survived, printer.Body(body)
			r.Before, r.After = excerpter.Change(body)
		}
		report.Mutants[i] = r
	}
	return report, nil
}

// propName returns what property i is called under one of a function's names.
func propName(meta *o1.Meta, name string, i int) string {
	return (&o1.Meta{PropNames: meta.Naming(name).Props}).PropName(i)
}
