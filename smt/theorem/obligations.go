package theorem

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/solver"
	"github.com/oath/oath/smt/internal/trusted/strategy"
)

// strategy checks a proof by SPEC §7.2: of prop or, in the mode Faults, that
// evaluating it returns.
func (k *checker) strategy(ctx context.Context, t *Theorem, mode smtlib.Mode, prop o1.Prop, proof *Proof) (a Account, err error) {
	goal := strategy.Goal{Program: k.program(ctx, t, mode), Mode: mode, Prop: prop, Along: proof.Along}
	hinted := false
	for _, cited := range proof.Lemmas {
		if !cited.Unused {
			lemma, err := k.lemma(cited)
			if err != nil {
				return a, err
			}
			a.Lemmas, hinted = append(a.Lemmas, lemma), hinted || cited.Hinted
		}
		stated, err := k.ledger.claims.Claim(cited.Claim)
		if err == nil {
			goal.Library = append(goal.Library, strategy.Lemma{Prop: stated.AtInt(), Admitted: !cited.Unused})
		} else if !cited.Unused {
			return a, err
		}
	}
	p, err := strategy.New(goal)
	if err != nil {
		return a, err
	}
	p, obligations, err := p.Obligations(proof.Strategy)
	if err != nil {
		return a, k.unlessStopped(err)
	}
	a.Method = strategyName(proof, goal.Program, hinted)
	a.trust("the translation to SMT-LIB")
	for _, id := range append(slices.Clone(p.Build.Axiomatized()), proof.Along) {
		if !id.IsZero() {
			a.trust("the termination of " + goal.Program.Label(id))
		}
	}
	for _, o := range obligations {
		script, err := p.Script(o)
		if err == nil {
			err = k.discharge(ctx, &a, proof, script)
		}
		if err != nil {
			return a, k.unlessStopped(err)
		}
	}
	return a, nil
}

// unlessStopped excuses a proof that fails while some function lacks its equation
// only because the solver was stopped.
func (k *checker) unlessStopped(err error) error {
	if k.stopped && (errors.Is(err, ErrNotUnsat) || errors.Is(err, strategy.ErrInapplicable)) {
		return &AbortedError{solver.ErrOverran}
	}
	return err
}

// tree checks a proof of prop by the extended tier's rules. It reports whether
// that shows every function in reach to end.
func (k *checker) tree(ctx context.Context, t *Theorem, prop o1.Prop) (ends bool, err error) {
	c, w := t.certificate, logic.New(t.claims)
	steps, err := check.Decode(w, c.Tree)
	if err != nil {
		return false, err
	}
	goal, err := w.Property(prop, nil)
	if err == nil && !c.Terminates.IsZero() {
		goal.Callees = make([]*logic.Func, 1)
		goal.Callees[0], err = w.AtInt(c.Terminates)
	}
	if err != nil {
		return false, err
	}
	obligations, err := check.Check(ctx, w, t.claims, goal, steps)
	if err != nil {
		return false, err
	}
	t.proof.Method = treeName(steps)
	for _, key := range obligations.Assumed {
		i := slices.IndexFunc(c.Lemmas, func(cited Citation) bool { return cited.Claim == key })
		if i < 0 {
			return false, &MissingLemmaError{Key: key}
		}
		lemma, err := k.lemma(c.Lemmas[i])
		if err != nil {
			return false, err
		}
		t.proof.Lemmas = append(t.proof.Lemmas, lemma)
	}
	t.proof.trust("the extended tier's translation and proof checker")
	for _, script := range obligations.Scripts {
		if err := k.discharge(ctx, &t.proof, &c.Proof, script); err != nil {
			return false, err
		}
	}
	mayNotEnd := func(f *logic.Func) bool { return f.Kind != logic.Defined || !k.ledger.proven(f.ID).Total() }
	t.total, t.noFault = obligations.Total, obligations.Safe && !slices.ContainsFunc(obligations.Unargued, mayNotEnd)
	return obligations.Ends, nil
}

// discharge insists that the solver finds a script unsat.
func (k *checker) discharge(ctx context.Context, a *Account, proof *Proof, script string) error {
	if proof.Rlimit == 0 || proof.Rlimit > solver.MaxRlimit {
		return fmt.Errorf("a budget of %d", proof.Rlimit)
	}
	if proof.Plain {
		script = strings.Replace(script, solver.CheckSat, "(check-sat)", 1)
	}
	attempt := solver.Attempt{Script: script, Rlimit: proof.Rlimit}
	answer, err := k.solver.Solve(ctx, attempt)
	if err != nil {
		return aborted(ctx, err)
	}
	judgement := solver.Judge(attempt, answer)
	if judgement.Finding == solver.Invalid {
		return aborted(ctx, errors.New(judgement.Reason))
	}
	if judgement.Finding != solver.Unsat {
		return ErrNotUnsat
	}
	a.Solver = answer.Version
	a.Scripts = append(a.Scripts, Discharge{fmt.Sprintf("%x", sha256.Sum256([]byte(script))), judgement.Consumed})
	if answer.Version == solver.PinnedVersion {
		a.trust("Z3 " + answer.Version)
	} else {
		a.trust(fmt.Sprintf("Z3 %s, which is not the pinned %s", answer.Version, solver.PinnedVersion))
	}
	if answer.Via != "" {
		a.trust(answer.Via + ", which ran the solver")
	}
	return nil
}

func (a *Account) trust(what string) {
	if !slices.Contains(a.Trusts, what) {
		a.Trusts = append(a.Trusts, what)
	}
}
