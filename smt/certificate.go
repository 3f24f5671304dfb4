package smt

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/smtlib"
)

// A Certificate records how a property was proven, and what that rests on.
type Certificate struct {
	Proof
	Safety Safety `json:"safety"`
}

// A Proof is one strategy whose obligations were all unsat.
type Proof struct {
	Strategy Strategy `json:"strategy,omitzero"`
	// Method is how reports name the strategy, such as "induction on binder 0".
	Method string `json:"method"`
	// Solver is the version of Z3.
	Solver string `json:"solver"`
	// Rlimit is the budget that each obligation had.
	Rlimit  uint64      `json:"rlimit"`
	Scripts []Discharge `json:"scripts"`
	// Lemmas are the properties that were asserted. Each was proven before this
	// one, so that the certificates of a store form no cycle.
	Lemmas []o1.PropRef `json:"lemmas,omitempty"`
	// Library has the candidate lemmas that shaped the scripts, if only by the
	// declarations that they brought in.
	Library []o1.PropRef `json:"library,omitempty"`
	// Trusts names what must be right for the proof to be, besides the lemmas.
	Trusts []string `json:"trusts"`
}

// A Discharge is one script that the solver found unsat.
type Discharge struct {
	SHA256   string `json:"sha256"`
	Consumed uint64 `json:"consumed"` // of the rlimit
}

func (p *Proof) add(r reply) {
	p.Solver = r.version
	p.Scripts = append(p.Scripts, Discharge{hex.EncodeToString(r.script[:]), r.Consumed})
	if r.version == PinnedVersion {
		p.trust("Z3 " + r.version)
	} else {
		p.trust(fmt.Sprintf("Z3 %s, which is not the pinned %s", r.version, PinnedVersion))
	}
	if r.via != "" {
		p.trust(r.via + ", which ran the solver")
	}
}

func (p *Proof) trust(what string) {
	if !slices.Contains(p.Trusts, what) {
		p.Trusts = append(p.Trusts, what)
	}
}

// proof describes a step on p, all but its answers.
func (p *problem) proof(s step) Proof {
	proof := Proof{Strategy: s.Strategy, Method: p.method(s.Strategy), Rlimit: s.rlimit}
	for _, l := range p.library {
		proof.Library = append(proof.Library, l.PropRef)
	}
	if s.Kind != LemmaFree {
		for _, l := range p.asserted {
			proof.Lemmas = append(proof.Lemmas, l.PropRef)
		}
	}
	proof.trust("the translation to SMT-LIB")
	total := p.build.Axiomatized()
	if s.Kind == Recursion {
		total = append(slices.Clone(total), p.ref.Def)
	}
	for _, id := range total {
		proof.trust("the termination of " + o1.Label(p.env, id))
	}
	return proof
}

// ErrBadCertificate matches the error of a certificate that no proof of its
// property could have, or that assumes a lemma not known to be proven.
var ErrBadCertificate = errors.New("bad certificate")

// Replay checks a certificate from anywhere: it builds the obligations of the
// recorded strategy anew, and asks each once at the recorded budget.
//
// The result is Proven, with a fresh certificate, if they are all unsat, and
// Aborted if an attempt was not valid. Any other verdict means that the
// certificate proves nothing. The fresh Safety has NoFault only if that was
// established again, in the same way.
//
// Each lemma must be among the proven properties that env records. An auditor
// records them as their own replays succeed, so that no cycle gets through.
func Replay(ctx context.Context, env o1.Env, solver Solver, goal o1.PropRef, c *Certificate) (Result, error) {
	a, run := newAsker(solver), newRunner(env)
	r, err := replay(ctx, env, &attack{asker: a, runner: run}, smtlib.Sound, goal, &c.Proof)
	if err != nil || r.verdict != Proven {
		return r, err
	}
	safety, translated, err := hazards(env, goal)
	if err != nil || safety.NoFault || !translated || c.Safety.Proof == nil {
		return r.withSafety(safety, nil), err
	}
	second, err := replay(ctx, env, &attack{asker: a, runner: run}, smtlib.Faults, goal, c.Safety.Proof)
	if err != nil {
		return Result{}, err
	}
	if second.verdict == Proven {
		safety.NoFault, safety.Proof = true, &second.Certificate.Proof
	}
	safety.Unasked = second.verdict == Aborted
	return r.withSafety(safety, second.Witness), nil
}

func replay(ctx context.Context, env o1.Env, a *attack, mode smtlib.Mode, goal o1.PropRef, proof *Proof) (Result, error) {
	if proof.Rlimit == 0 || proof.Rlimit > fullRlimit {
		return Result{}, fmt.Errorf("%w: a budget of %d", ErrBadCertificate, proof.Rlimit)
	}
	if err := checkLemmas(env, goal, proof.Lemmas); err != nil {
		return Result{}, err
	}
	var library []lemma
	for _, ref := range proof.Library {
		// One that is gone was not asserted, and cost only its declarations.
		if _, err := lookupProp(env, ref); err == nil {
			library = append(library, lemma{PropRef: ref, admitted: slices.Contains(proof.Lemmas, ref)})
		}
	}
	p, err := newProblem(env, mode, goal, library)
	if err != nil {
		return unsupportedResult(err)
	}
	if !slices.ContainsFunc(p.strategies(), proof.Strategy.equal) {
		return Result{}, fmt.Errorf("%w: the strategy %q does not apply", ErrBadCertificate, proof.Strategy.Kind)
	}
	r, err := a.run(ctx, p, []step{{Strategy: proof.Strategy, rlimit: proof.Rlimit}})
	if err != nil {
		return unsupportedResult(err)
	}
	return r, nil
}

// checkLemmas insists that each lemma is proven, and is not the goal.
func checkLemmas(env o1.Env, goal o1.PropRef, lemmas []o1.PropRef) error {
	for _, ref := range lemmas {
		proven, err := recorded(env, ref.Def)
		if err != nil {
			return err
		}
		if ref == goal || !slices.Contains(proven, ref.Prop) {
			return fmt.Errorf("%w: it assumes property %d of %s, which was not proven before it",
				ErrBadCertificate, ref.Prop, o1.Label(env, ref.Def))
		}
	}
	return nil
}

// Obligations are a proof by rules other than those of SPEC §7.2.
type Obligations struct {
	// Scripts must imply the goal, given the Lemmas, if each is unsat.
	Scripts []string
	Rlimit  uint64
	Lemmas  []o1.PropRef
	Method  string
	// Trusts names whatever derived the scripts, and what it assumed.
	Trusts []string
}

// Conclude asks the solver for each of the obligations. If all are unsat the
// goal is Proven, subject to the second question; if an attempt is not valid
// it is Aborted; and otherwise it stays Open. The certificate has no Strategy,
// so it is for the author of the obligations to replay.
func Conclude(ctx context.Context, env o1.Env, solver Solver, goal o1.PropRef, o Obligations) (Result, error) {
	if err := checkLemmas(env, goal, o.Lemmas); err != nil {
		return Result{}, err
	}
	a := newAsker(solver)
	var replies []reply
	for _, script := range o.Scripts {
		switch r := a.ask(ctx, Attempt{Script: script, Rlimit: o.Rlimit}); {
		case r.Finding == Unsat:
			replies = append(replies, r)
		case r.Finding == Invalid && ctx.Err() == nil:
			return Result{verdict: Aborted, Detail: r.Reason}, nil
		default:
			return Result{}, ctx.Err()
		}
	}
	r := proven(Proof{Method: o.Method, Rlimit: o.Rlimit, Lemmas: o.Lemmas, Trusts: slices.Clone(o.Trusts)}, replies)
	if r.verdict != Proven {
		return r, nil
	}
	safety, w, err := CheckFaults(ctx, env, solver, goal)
	return r.withSafety(safety, w), err
}
