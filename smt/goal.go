package smt

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/solver"
	"github.com/oath/oath/smt/theorem"
)

// A Goal is the work on one property, for a scheduler to drive. It remembers the
// solver's answers, so trying again at a larger budget repeats nothing. Its methods
// add nothing to the ledger, and may not run at the same time.
type Goal struct {
	env    o1.Env
	ledger *theorem.Ledger
	solver Solver
	runner *runner

	ref   o1.PropRef
	key   theorem.Key
	prop  o1.Prop // in its bare form
	owner o1.ID   // the bare form of the function that has it
}

// NewGoal returns the goal of proving a property.
func NewGoal(env o1.Env, l *theorem.Ledger, s Solver, ref o1.PropRef) (g *Goal, err error) {
	g = &Goal{env: env, ledger: l, solver: solver.NewMemo(s), runner: newRunner(env), ref: ref}
	g.key, err = l.Key(env, ref)
	if err != nil {
		return nil, err
	}
	g.owner, err = l.Claims().Strip(env, ref.Def)
	if err != nil {
		return nil, err
	}
	stated, err := l.Claims().Claim(g.key)
	g.prop = stated.Prop
	return g, err
}

// Test runs the cases of SPEC §4. The verdict is Falsified or Open.
func (g *Goal) Test(ctx context.Context) (Result, error) { return g.runner.test(ctx, g.env, g.ref) }

// Lemmas returns those that SPEC §7.2 admits among the ledger's theorems of tier
// Spec: the goal's siblings, the relevant ones of its dependencies, and its hints.
func (g *Goal) Lemmas() ([]*theorem.Theorem, error) {
	candidates, err := g.candidates(func(o1.PropRef) bool { return false })
	var admitted []*theorem.Theorem
	for _, c := range candidates {
		if t := g.ledger.Lookup(c.Claim); !c.Unused && !slices.Contains(admitted, t) {
			admitted = append(admitted, t)
		}
	}
	return admitted, err
}

// candidates returns the library of §7.2, of the theorems of tier Spec that are not withdrawn.
func (g *Goal) candidates(withdrawn func(o1.PropRef) bool) ([]theorem.Citation, error) {
	library, err := lemmasFor(g.env, g.ref, func(ref o1.PropRef) bool {
		key, err := g.ledger.Key(g.env, ref)
		t := g.ledger.Lookup(key)
		return err == nil && t != nil && t.Tier() == theorem.Spec && !withdrawn(ref)
	})
	var all []theorem.Citation
	for _, l := range library {
		key, _ := g.ledger.Key(g.env, l.PropRef)
		all = append(all, theorem.Citation{Claim: key, Hinted: l.hinted, Unused: !l.admitted || key == g.key})
	}
	return all, err
}

// Try gives each strategy of SPEC §7.2 one budget, with the given lemmas and no
// others. A proof is followed by [Goal.AskFaults].
func (g *Goal) Try(ctx context.Context, rlimit uint64, lemmas []*theorem.Theorem) (Result, error) {
	found, err := g.attempt(ctx, smtlib.Sound, nil, g.cite(lemmas), uniform(rlimit))
	if err != nil || found.proof == nil {
		return found.Result, err
	}
	return g.conclude(ctx, found, lemmas)
}

// cite leaves out the lemmas that no script can assert.
func (g *Goal) cite(lemmas []*theorem.Theorem) (library []theorem.Citation) {
	hinted := map[theorem.Key]bool{}
	if meta, err := g.env.Meta(g.ref.Def); err == nil && len(lemmas) > 0 && len(meta.Hints[g.ref.Prop]) > 0 {
		candidates, _ := lemmasFor(g.env, g.ref, func(o1.PropRef) bool { return true }) // only a report depends on it
		for _, l := range candidates {
			key, _ := g.ledger.Key(g.env, l.PropRef)
			hinted[key] = l.hinted
		}
	}
	seen := map[theorem.Key]bool{g.key: true}
	for _, t := range lemmas {
		if !seen[t.Key()] && t.Certificate().Terminates.IsZero() {
			library, seen[t.Key()] = append(library, theorem.Citation{Claim: t.Key(), Hinted: hinted[t.Key()]}), true
		}
	}
	return library
}

// conclude has a proof checked, and asks the second question.
func (g *Goal) conclude(ctx context.Context, found outcome, lemmas []*theorem.Theorem) (Result, error) {
	return g.Check(ctx, &theorem.Certificate{
		Format: theorem.Format, Name: propose.PropName(g.env, g.ref), Claim: g.key,
		Proof: *found.proof, Names: found.names, Unasked: true,
	}, lemmas...)
}

// namer returns one for the goal and a library, which keeps the names that given has.
func (g *Goal) namer(given *theorem.Theorem, library []theorem.Citation) *propose.Namer {
	var used map[o1.ID][]string
	if given != nil {
		used = given.Certificate().Names
	}
	n := propose.NewNamer(g.env, g.ledger, used)
	n.FromProps(g.ref)
	for _, cited := range library {
		if t := g.ledger.Lookup(cited.Claim); t != nil {
			n.FromLemmas(t)
		} else {
			n.FromProps(g.ledger.Props(cited.Claim)...)
		}
	}
	return n
}

// failure turns the errors that are verdicts into those.
func failure(err error) (Result, error) {
	if u, ok := errors.AsType[*UnsupportedError](err); ok {
		return Result{verdict: Unsupported, Detail: u.Construct}, nil
	}
	if a, ok := errors.AsType[*theorem.AbortedError](err); ok {
		return Result{verdict: Aborted, Detail: a.Error(), Stopped: errors.Is(a, ErrOverran)}, nil
	}
	return Result{}, err
}

// Check is [theorem.Check] and then [Goal.AskFaults], with a verdict in place of
// the errors that are one. It is Open if the solver does not accept an obligation.
func (g *Goal) Check(ctx context.Context, c *theorem.Certificate, lemmas ...*theorem.Theorem) (Result, error) {
	t, err := theorem.Check(ctx, g.env, g.ledger, g.solver, c)
	if errors.Is(err, theorem.ErrNotUnsat) {
		return Result{}, nil
	} else if err != nil {
		return failure(err)
	}
	return g.AskFaults(ctx, t, lemmas)
}
