package prover

import (
	"cmp"
	"errors"
	"slices"

	"github.com/oath/oath/gen"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// A goal is the state of the work on one property.
type goal struct {
	job   *job
	ref   o1.PropRef
	key   theorem.Key
	known Known
	hints []*goal
	// wanted is set if the request names it, and repeated if an earlier job has
	// the same claim.
	wanted, repeated bool
	// needed is set once a wanted goal may rest on it. Until then it is left alone.
	needed bool
	// shelved is set if the library proves it, and not by SPEC §7. Searches get it among
	// the laws, so it is needed only if it is wanted or cited.
	shelved bool

	// certificates are yet to be replayed, and stale ones to be adapted.
	certificates, stale []*theorem.Certificate
	rejected            []error

	theorem *theorem.Theorem
	// withdrawn is set if the fixpoint of SPEC §7.2 did not find its proof again.
	withdrawn bool
	// examined is the last theorem of which it was asked whether it can fault.
	examined *theorem.Theorem
	guard    guardState

	test    *gen.Result
	witness *smt.Witness
	foundBy theorem.Tier

	// spec and extended are how the last search of each tier failed.
	spec, extended failure
	// doubt is why a replay, or a question about the theorem, got no answer.
	doubt    string
	searched string
	failedAt []smt.Effort // those at which the extended tier has failed in this run
	err      error

	// solver searches for it: the run's, until the checker rejects what that found.
	solver *stickySolver
	tries  map[*method]try
	bySpec *smt.Goal // keeps the solver's answers while budgets rise
	news   bool      // since it was last reported
}

// A failure is the outcome of a search that found neither proof nor witness.
type failure struct {
	verdict smt.Verdict
	detail  string
	stuck   *smt.Case
}

func (r *run) newGoal(j *job, i int) (g *goal, err error) {
	g = &goal{job: j, ref: o1.PropRef{Def: j.id, Prop: i}, solver: r.solver, tries: map[*method]try{}}
	g.key, err = r.ledger.Key(r.env, g.ref)
	if err == nil && r.Known != nil {
		g.known, err = r.Known(g.ref, g.key)
	}
	if err != nil {
		return nil, err
	}
	g.searched = g.known.Searched
	if t := r.lemma(g); t != nil && g.known.Skip {
		g.examined, g.guard = t, guardMet
	}
	for _, c := range g.known.Certificates {
		switch {
		case c == nil:
		case c.Claim == g.key:
			g.certificates = append(g.certificates, c)
		case !r.ReplayOnly:
			g.stale = append(g.stale, c)
		}
	}
	r.shelve(g)
	return g, nil
}

func (g *goal) prop() o1.Prop { return g.job.def.Props[g.ref.Prop] }

// ended reports whether g is known to be false in the model of SPEC §7, or cannot
// be worked on. One that faults may still be proven there.
func (g *goal) ended() bool {
	refuted := g.witness != nil && g.witness.Fault == nil
	return g.err != nil || g.known.False || g.test != nil || refuted || g.spec.verdict == smt.RealWitness
}

// lemma returns the theorem by which others may assume g, or nil.
func (r *run) lemma(g *goal) *theorem.Theorem {
	t := r.ledger.Lookup(g.key)
	if t == nil || g.withdrawn || g.shelved && !g.needed || r.SpecOnly && t.Tier() != theorem.Spec {
		return nil
	}
	return t
}

// undecided reports whether g has neither a theorem nor a witness.
func (g *goal) undecided() bool { return g.theorem == nil && g.witness == nil }

// doubted notes a solver that gave no valid answer, and returns any other error.
func (g *goal) doubted(err error) error {
	if _, aborted := errors.AsType[*theorem.AbortedError](err); !aborted {
		return err
	}
	g.doubt = err.Error()
	return nil
}

// result sums up g. A counterexample outranks any proof.
func (r *run) result(g *goal, final bool) Result {
	result := Result{
		Prop: g.ref, Key: g.key, Test: g.test, Witness: g.witness, FoundBy: g.foundBy,
		Rejected: g.rejected, Searched: g.searched, Err: g.err,
		Final: final || !r.awaitsTermination(g) && !slices.ContainsFunc(r.methods, func(m *method) bool { return m.mayWant(g) }),
	}
	if !g.ended() {
		result.Theorem = g.theorem
	}
	switch {
	case g.test != nil:
		result.Verdict = smt.Falsified
	case g.witness != nil:
		result.Verdict = g.witness.Verdict()
	case g.err != nil:
		result.Verdict, result.Detail = smt.Aborted, g.err.Error()
	case g.doubt != "":
		result.Verdict, result.Detail = smt.Aborted, g.doubt
	case g.known.Untested && (result.Theorem == nil || !result.Theorem.NoFault()):
		result.Theorem, result.Detail = nil, "its test cases could not be generated, or ran out of fuel or depth"
		if f := r.failure(g); f.verdict == smt.Aborted {
			result.Verdict, result.Detail = f.verdict, f.detail
		}
	case result.Theorem == nil:
		f := r.failure(g)
		result.Verdict, result.Detail, result.Stuck = f.verdict, f.detail, f.stuck
	case !g.unexamined():
		result.Verdict, result.Vacuous, result.Unwitnessed = smt.Proven, g.guard == guardNever, g.guard != guardMet
	}
	return result
}

// failure sums up the searches on a goal that none of them decided.
func (r *run) failure(g *goal) failure {
	spec, extended := g.spec, g.extended
	switch {
	case spec.verdict == smt.Aborted || spec.verdict == smt.RealWitness:
		return spec
	case extended.verdict == smt.Aborted || extended.verdict == smt.RealWitness:
		return extended
	case spec.verdict == smt.Unsupported && !r.SpecOnly && extended.verdict != smt.Unsupported:
		return failure{detail: "only the extended tier takes " + spec.detail}
	}
	spec.detail = cmp.Or(spec.detail, extended.detail)
	return spec
}
