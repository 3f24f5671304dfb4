package smt

import (
	"context"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/theorem"
)

// AskFaults asks the second question about a theorem of the goal: can evaluating
// it meet a zero divisor, narrow a non-finite float, compare functions, or call
// something that never returns? SPEC §7 models none of those.
//
// The verdict is Faults if the evaluator sees that happen, Aborted if the question
// was cut short, and else Proven. The result has t or a theorem that says more,
// also where there is an error. Besides lemmas it may use those of [Goal.Lemmas].
func (g *Goal) AskFaults(ctx context.Context, t *theorem.Theorem, lemmas []*theorem.Theorem) (Result, error) {
	if t.Key() != g.key {
		return Result{}, ErrBadCertificate
	}
	if t.NoFault() {
		return g.result(Proven, t), nil
	}
	unasked := g.result(Aborted, t)
	unasked.Detail = "no answer to whether evaluation can fault"
	admitted, err := g.Lemmas()
	if err != nil {
		return unasked, err
	}
	seen := map[*theorem.Theorem]bool{}
	library := g.cite(slices.DeleteFunc(slices.Concat(admitted, lemmas), func(l *theorem.Theorem) bool {
		return l.Tier() > t.Tier() || restsOn(l, g.key, seen)
	}))
	found, err := g.searchFaults(ctx, t, library)
	switch {
	case found.Witness != nil && found.Witness.Fault == nil:
		return found.Result, nil // the proof was wrong, and is dropped
	case found.Witness != nil:
		faults := g.result(Faults, t)
		faults.Witness = found.Witness
		return faults, nil
	case err != nil || found.verdict == Aborted:
		return unasked, err
	}
	c := t.Certificate()
	c.Faults, c.Unasked = found.proof, false
	if found.proof != nil {
		c.Names = found.names
	}
	t, err = theorem.Check(ctx, g.env, g.ledger, g.solver, c)
	if err != nil {
		_, err = failure(err)
		return unasked, err
	}
	return g.result(Proven, t), nil
}

// searchFaults looks for a proof that evaluation returns, and for an input on
// which it does not.
func (g *Goal) searchFaults(ctx context.Context, t *theorem.Theorem, library []theorem.Citation) (outcome, error) {
	settled := func(o outcome) bool { return o.proof != nil || o.Witness != nil }
	first, err := g.attempt(ctx, smtlib.Faults, t, library, uniform(smallRlimit))
	if err != nil || settled(first) {
		return first, err
	}
	if first.verdict == Unsupported {
		// A probe looks inside lambdas, where no proof of §7 can.
		if _, run, err := g.unrolled(ctx, 2).RunOnConstants(g.prop); err != nil || len(run.Hazards) == 0 {
			return outcome{}, ctx.Err()
		}
	}
	probed, err := g.Probe(ctx)
	if err != nil || probed.Witness != nil || first.verdict == Unsupported {
		return outcome{Result: probed}, err
	}
	last, err := g.attempt(ctx, smtlib.Faults, t, library, uniform(quickRlimit))
	if !settled(last) && (first.verdict == Aborted || probed.verdict == Aborted) {
		last.verdict = Aborted
	}
	return last, err
}

// restsOn reports whether a claim is among the lemmas of t, however deep.
func restsOn(t *theorem.Theorem, key theorem.Key, known map[*theorem.Theorem]bool) bool {
	rests, ok := known[t]
	if !ok {
		rests = t.Key() == key || slices.ContainsFunc(t.Lemmas(), func(l *theorem.Theorem) bool { return restsOn(l, key, known) })
		known[t] = rests
	}
	return rests
}

// result is the only maker of a Result with a theorem.
func (g *Goal) result(v Verdict, t *theorem.Theorem) Result {
	r := Result{verdict: v, Theorem: t, Certificate: Describe(g.ledger, t)}
	r.Certificate.Safety.Unasked = v == Aborted
	return r
}
