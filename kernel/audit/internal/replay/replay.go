// Package replay rebuilds a dependency cone in memory, and finds out about it
// all that the rules of an audit ask. It judges nothing.
//
// From a store it takes objects, which it checks against their hashes, and the journal,
// which it verifies. The rest is advice on where to look: names for messages,
// hints, and certificates and inputs to run again.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/eval"
	"github.com/oath/oath/internal/parallel"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/binder"
	"github.com/oath/oath/kernel/internal/ownership"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
	"github.com/oath/oath/smt/cvc5"
	"github.com/oath/oath/smt/theorem"
)

// A Profile says how much to find out. Each includes those before it.
type Profile uint8

// The profiles.
const (
	Tested Profile = iota
	Total
	Proven
	Strict
)

// A Request says what to replay, and holds what the rules need of the options.
type Request struct {
	Names    []string // none for the whole store
	Profile  Profile
	MinScore float64
	Signed   bool
	Allow    []o1.Op
	// Rules say who may bind a name.
	Rules *ownership.Rules

	Effort smt.Effort
	// Checker is the solver that is believed, or else Solver is. Either may be nil.
	Solver, Checker smt.Solver
	SecondSolver    bool
	Workers         int // at least 1
	OnProgress      func(done, total int)
}

type run struct {
	Facts
	snap    *store.Snapshot
	binders *binder.Index
	members map[o1.ID]*Member
	// layers has the whole functions, each in a later layer than its callees.
	layers [][]*Member

	// spec is the empty store that the cone is replayed into. Its metadata has
	// only the verdicts that this run has reached, and ledger has its proofs.
	spec     *o1.Memory
	ledger   *theorem.Ledger
	compiler *eval.Compiler
	confiner *analysis.Confiner
	solver   *watchedSolver // the one that is believed

	progress    sync.Mutex
	done, total int
}

// Run replays what req names in snap. What goes wrong with a definition is among
// the facts, and so is the end of ctx; an error means that nothing was replayed.
func Run(ctx context.Context, snap *store.Snapshot, req Request) (*Facts, error) {
	r := &run{
		Facts: Facts{Request: req}, snap: snap, binders: binder.NewIndex(snap), members: map[o1.ID]*Member{},
		spec: o1.NewMemory(nil), ledger: theorem.NewLedger(), solver: &watchedSolver{solver: cache.Bypass(cmp.Or(req.Checker, req.Solver))},
	}
	r.compiler = eval.NewCompiler(r.spec)
	r.confiner = analysis.NewConfiner(r.spec)
	var err error
	r.Targets, err = kernel.Selection{Names: req.Names, All: len(req.Names) == 0}.Resolve(snap)
	if err != nil {
		return nil, err
	}
	if err := r.load(); err != nil {
		return nil, err
	}
	var second *cvc5.SecondOpinion
	if req.SecondSolver && r.solver.solver != nil {
		second, r.SecondMissing = cvc5.New(ctx, r.solver.solver)
	}
	if second != nil {
		r.solver.solver = second
		defer func() { r.Second = new(second.Tally()) }()
	}
	if err := r.readJournal(ctx); err != nil {
		r.Doubt = r.doubt(err)
	}
	for _, layer := range r.layers {
		each(ctx, r, layer, func(m *Member) { r.examine(ctx, m) })
	}
	r.prove(ctx)
	if req.Profile >= Strict {
		r.findHazards(ctx)
		r.findTautologies(ctx)
	}
	if ctx.Err() != nil {
		r.Doubt = r.doubt(ctx.Err())
	}
	r.SolverVersions, r.Intermediaries = r.solver.seen()
	return &r.Facts, nil
}

// each runs work on items side by side, until ctx ends.
func each[T any](ctx context.Context, r *run, items []T, work func(T)) {
	r.advance(0, len(items))
	// The only error is that of ctx, which the facts record once.
	parallel.Each(ctx, r.Workers, len(items), func(_ context.Context, i int) error {
		work(items[i])
		r.advance(1, 0)
		return nil
	})
}

func (r *run) advance(done, total int) {
	r.progress.Lock()
	defer r.progress.Unlock()
	r.done, r.total = r.done+done, r.total+total
	if r.OnProgress != nil {
		r.OnProgress(r.done, r.total)
	}
}

// phase returns what adds the progress of a part that counts its own steps.
func (r *run) phase() func(done, total int) {
	var lastDone, lastTotal int
	return func(done, total int) {
		r.advance(done-lastDone, total-lastTotal)
		lastDone, lastTotal = done, total
	}
}

// props returns every property of the cone.
func (r *run) props() (all []*Prop) {
	for _, m := range r.Members {
		all = append(all, m.Props...)
	}
	return all
}

// where returns the items that satisfy test.
func where[T any](items []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !test(item) })
}

// doubt returns what err leaves in doubt.
func (r *run) doubt(err error) *Doubt {
	_, limit := errors.AsType[*o1.LimitError](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return &Doubt{Timeout, "the time ran out"}
	case errors.Is(err, context.Canceled):
		return &Doubt{Aborted, "the audit was interrupted"}
	case limit:
		return &Doubt{Limit, err.Error()}
	case errors.Is(err, smt.ErrNoSolver):
		return &Doubt{NoSolver, err.Error()}
	}
	return &Doubt{Aborted, err.Error()}
}

// abortion returns the cause of an attempt that ended aborted with this detail.
func (r *run) abortion(ctx context.Context, detail string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err := r.solver.missing(); err != nil {
		return err
	}
	return fmt.Errorf("the solver gave no valid answer: %s", detail)
}

// changeMeta changes what env says of a member. Nothing else may be changing it.
func changeMeta(env *o1.Memory, m *Member, change func(*o1.Meta)) {
	meta, _ := env.Meta(m.Hash) // load has set it
	meta = meta.Clone()
	change(meta)
	env.SetMeta(m.Hash, meta)
}
