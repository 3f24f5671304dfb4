package mutation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/eval"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// The reasons for which [Waive] refuses.
var (
	ErrNoReason     = errors.New("a waiver needs a reason")
	ErrNoSuchMutant = errors.New("no such mutant")
	ErrMutantKilled = errors.New("only a survivor can be waived")
)

// A WaiveRequest judges one surviving mutant equivalent to its function.
type WaiveRequest struct {
	Name     string // of the function, or a prefix of its hash
	Mutant   string // a prefix of the mutant's hash; the first to have it is meant
	Reason   string
	Artifact string // where a machine-checkable argument is, if there is one
	submitter.Submitter
}

// A WaiveResult is the waiver that stands for a mutant.
type WaiveResult struct {
	target.Target
	Waiver o1.Waiver `json:"waiver"`
	// Existing says that the mutant had this waiver already, which was kept.
	Existing bool `json:"existing,omitempty"`
}

// Waive records a waiver (SPEC §8.1). It is no kill, so the score keeps its
// counts, but it belongs to the campaign, so the score is stale until it is
// measured again (SPEC §11.1).
func Waive(ctx context.Context, s *store.Store, workers int, req WaiveRequest) (*WaiveResult, error) {
	if strings.TrimSpace(req.Reason) == "" {
		return nil, ErrNoReason
	}
	by, err := submitter.Identify(req.Submitter)
	if err != nil {
		return nil, err
	}
	snap, err := s.Snapshot()
	if err != nil {
		return nil, err
	}
	targets, err := target.Selection{Names: []string{req.Name}}.Funcs(snap)
	if err != nil {
		return nil, err
	}
	t := targets[0]
	m, err := survivor(ctx, snap, workers, t, strings.TrimPrefix(req.Mutant, "#"))
	if err != nil {
		return nil, err
	}
	result := &WaiveResult{Target: t, Waiver: o1.Waiver{
		Hash: m.ID.String(), Desc: m.Description, Reason: req.Reason, By: by.Author, Artifact: req.Artifact,
	}}
	err = s.Update(ctx, func(tx *store.Tx) error {
		return tx.ChangeMeta(t.Hash, func(meta *o1.Meta) {
			if standing := waiverOf(meta, m); standing != nil {
				result.Waiver, result.Existing = *standing, true
			} else {
				meta.Waivers = append(meta.Waivers, result.Waiver)
			}
		})
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// survivor returns the first mutant of t whose hash has the prefix, if it
// survives every property.
func survivor(ctx context.Context, env o1.Env, workers int, t target.Target, prefix string) (m analysis.Mutant, err error) {
	mutants, err := analysis.Mutate(ctx, eval.NewCompiler(env), t.Hash, workers)
	if err != nil {
		return m, err
	}
	i := slices.IndexFunc(mutants, func(m analysis.Mutant) bool { return strings.HasPrefix(m.ID.String(), prefix) })
	if i < 0 || prefix == "" {
		return m, fmt.Errorf("%w: no hash of a mutant of %s starts with %q; `oath mutate` lists the survivors", ErrNoSuchMutant, t.Name, prefix)
	}
	meta, err := env.Meta(t.Hash)
	m = mutants[i]
	if err == nil && m.Killed {
		err = fmt.Errorf("mutant %s is killed by %s; %w", m.ID.Short(), meta.Naming(t.Name).PropName(m.By), ErrMutantKilled)
	}
	return m, err
}
