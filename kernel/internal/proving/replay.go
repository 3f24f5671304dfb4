package proving

import (
	"context"
	"fmt"
	"slices"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/stdproof"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// Pinned returns a solver that takes an answer only from the pinned version of Z3,
// run on this machine. Any other is as good as no solver.
func Pinned(solver smt.Solver) smt.Solver { return pinned{solver} }

type pinned struct{ solver smt.Solver }

func (p pinned) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	if p.solver == nil {
		return smt.Answer{}, smt.ErrNoSolver
	}
	answer, err := p.solver.Solve(ctx, a)
	switch {
	case err == nil && answer.Via != "":
		return smt.Answer{}, fmt.Errorf("%w: the proof gate replays on this machine, and %s answered", smt.ErrNoSolver, answer.Via)
	case err == nil && answer.Version != smt.PinnedVersion:
		return smt.Answer{}, fmt.Errorf("%w: the proof gate replays on Z3 %s, and this is %s; run `oath solver install`",
			smt.ErrNoSolver, smt.PinnedVersion, answer.Version)
	}
	return answer, err
}

// A Replayer checks the certificates of the definitions in one submission. It
// believes nothing but its own ledger, and searches for no proof.
type Replayer struct {
	config    examine.Config
	ledger    *theorem.Ledger
	offered   map[theorem.Key][]*theorem.Certificate
	witnesses map[o1.ID][]bundle.Witness
}

// NewReplayer returns one that tries the offered certificates before the stored ones.
func NewReplayer(config examine.Config, offer Offer) *Replayer {
	r := &Replayer{
		config: config, ledger: theorem.NewLedger(), offered: map[theorem.Key][]*theorem.Certificate{},
		witnesses: offer.Witnesses,
	}
	for _, c := range offer.Certificates {
		if c != nil {
			r.offered[c.Claim] = append(r.offered[c.Claim], c)
		}
	}
	return r
}

// OffersTermination reports whether a certificate that the function id ends came with the submission.
func (r *Replayer) OffersTermination(defs o1.Defs, id o1.ID) bool {
	key, err := r.ledger.TerminationKey(defs, id)
	return err == nil && r.offered[key] != nil
}

// Offers reports whether some certificates came with the submission.
func (r *Replayer) Offers() bool { return len(r.offered) > 0 }

// A Replay is what came of the certificates of one function.
type Replay struct {
	Results  []prover.Result // by property
	id       o1.ID
	findings []finding
	// termination is the theorem that it ends, if a certificate has made one.
	termination *theorem.Theorem
}

// Replay checks the certificates of the function id, which env has and which has
// been tested. A missing solver leaves results aborted, and is returned as the error.
func (r *Replayer) Replay(ctx context.Context, snap *store.Snapshot, env o1.Env, id o1.ID) (*Replay, error) {
	f, err := o1.LookupFunc(env, id)
	if err != nil {
		return nil, err
	}
	a := newArchive(snap, env, r.ledger)
	req := prover.Request{ReplayOnly: true, Tested: true, Library: stdproof.Library{}, Workers: r.config.Workers}
	req.Lemmas = a.terminations(r.offered, id)
	for i := range f.Props {
		req.Goals = append(req.Goals, o1.PropRef{Def: id, Prop: i})
	}
	req.Known = func(ref o1.PropRef, key theorem.Key) (prover.Known, error) {
		known, err := a.known(ref, key)
		known.Certificates, known.Skip = slices.Concat(r.offered[key], known.Certificates), ref.Def != id
		if ref.Def == id {
			known.Inputs = append(known.Inputs, WitnessInputs(ctx, env, ref, r.witnesses[id])...)
		}
		return known, err
	}
	results, proverErr := prover.Prove(ctx, env, r.ledger, Pinned(r.config.Checker), req)
	key, err := r.ledger.TerminationKey(env, id)
	if err != nil {
		return nil, err
	}
	replay := &Replay{id: id, termination: r.ledger.Lookup(key)}
	for _, ref := range req.Goals {
		result := results[ref]
		if result.Err != nil {
			return nil, result.Err
		}
		replay.Results = append(replay.Results, result)
		if result.Verdict != smt.Proven && result.Witness == nil {
			continue
		}
		f, err := a.finding(result)
		if err != nil {
			return nil, err
		}
		replay.findings = append(replay.findings, f)
	}
	return replay, proverErr
}

// Ends reports whether the function id ends on every input, by SPEC §6.1 and the
// theorems of termination that [Replayer.Replay] has made for it.
func (r *Replayer) Ends(ctx context.Context, env o1.Env, id o1.ID) (bool, error) {
	return r.ledger.Ends(ctx, env, Pinned(r.config.Checker), id)
}

// Record writes the proofs and counterexamples to tx and to meta, which the caller
// is to store.
func (r *Replay) Record(tx *store.Tx, meta *o1.Meta) error {
	if err := keepTermination(tx, r.id, r.termination); err != nil || len(r.findings) == 0 {
		return err
	}
	return write(tx, r.id, meta, r.findings)
}
