package guide

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/oath/oath/internal/dev/golden"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

func TestFeedback(t *testing.T) {
	g := read(program(t, ""), string(testenv.ReadFile(t, "testdata/feedback.proof")))
	golden.File(t, "testdata/feedback.txt", []byte(transcript(g, quickly(t, g, z3test.Pinned(t), Request{}))))
}

// A counter counts the attempts that it passes on.
type counter struct {
	smt.Solver
	attempts atomic.Int64
}

func (c *counter) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	c.attempts.Add(1)
	return c.Solver.Solve(ctx, a)
}

func TestAFalseLemmaCostsNoSolverTime(t *testing.T) {
	solver := &counter{Solver: z3test.Solver(t)}
	report := quickly(t, read(program(t, ""), `(lemma small [] [(xs (List Int))] (< (sum xs) 1000))`), solver, Request{})
	if out := report.Outcomes[0]; out.Verdict != smt.Refuted || !strings.Contains(out.String(), "xs = (list 1000)") || solver.attempts.Load() > 0 {
		t.Errorf("after %d attempts: %s", solver.attempts.Load(), out)
	}
}

func allProven(t *testing.T, g *Guide, report Report) {
	t.Helper()
	for _, out := range report.Outcomes {
		if out.Verdict != smt.Proven || len(g.Errors) > 0 {
			t.Fatal(transcript(g, report))
		}
	}
}

func TestCertificatesReplayWithNoSearch(t *testing.T) {
	solver, p := z3test.Pinned(t), program(t, "")
	g := read(p, rightProofs)
	first := quickly(t, g, solver, Request{})
	allProven(t, g, first)
	var again Request
	proven := first.Results[prop(t, p, "add-up.is-sum")].Theorem
	for _, out := range first.Outcomes {
		if out.Kind != Proof {
			again.Lemmas = append(again.Lemmas, out.Theorem.Certificate())
		}
	}
	again.ReplayOnly, again.Known = true, func(o1.PropRef, theorem.Key) (prover.Known, error) {
		return prover.Known{Certificates: []*theorem.Certificate{proven.Certificate()}}, nil
	}
	// Another lemma, other names and another order change nothing.
	g = read(p, strings.NewReplacer("shifts", "moves", "tri", "triangle").Replace(rightProofs))
	allProven(t, g, quickly(t, g, solver, again))
	again.Lemmas = nil
	if report := quickly(t, g, solver, again); report.Results[g.Subjects()[0]].Proven() || proven.Tier() != theorem.Guided {
		t.Errorf("a proof of tier %s stands with no certificate for its lemma", proven.Tier())
	}
}

func TestAStandaloneCertificateNeedsNoProofFile(t *testing.T) {
	solver, p := z3test.Pinned(t), program(t, "")
	g := read(p, `
		(proof add-up.is-sum [xs] (use (by-ghost 0 xs) (agree (Wrap xs))))
		(lemma by-ghost [] [(n Int) (xs (List Int))] (== (add-up n xs) (+ n (total (Wrap xs)))))
		(lemma agree [] [(w Wrapped)] (== (total w) (match w ((Wrap xs) (sum xs)))) (match w ((Wrap (Cons x xs)) (do (decreases (size w)) (use (agree (Wrap xs))))) (_ auto)))
		(terminates total (decreases (size w)))
		(defn size [] [(w Wrapped)] Int (match w ((Wrap xs) (len xs))))
		(defn total [] [(w Wrapped)] Int (match w ((Wrap (Cons x xs)) (+ x (total (Wrap xs)))) (_ 0)))
		(data Wrapped [] (Wrap (List Int)))`)
	report := quickly(t, g, solver, Request{})
	allProven(t, g, report)
	goal, c, l := prop(t, p, "add-up.is-sum"), new(theorem.Certificate), theorem.NewLedger()
	stored, _ := json.Marshal(report.Results[goal].Theorem.Standalone())
	key, _ := l.Key(p.Env, goal)
	json.Unmarshal(stored, c)
	if proven, err := theorem.Check(t.Context(), p.Env, l, solver, c); err != nil || proven.Key() != key || proven.Tier() != theorem.Guided {
		t.Errorf("%v, with %d lemmas carried", err, len(c.With))
	}
}

func TestWrongGuidanceLosesNoProof(t *testing.T) {
	p := program(t, "")
	report := quickly(t, read(p, `(proof sum.of-cat [xs ys] (use (sum.of-cat ys xs)))`), z3test.Pinned(t), Request{})
	if out := report.Outcomes[0]; len(out.Failures) == 0 || out.Verdict != smt.Open || !report.Results[prop(t, p, "sum.of-cat")].Proven() {
		t.Errorf("%s%+v", out, report.Results)
	}
}

func TestATestedPropertyIsNotProven(t *testing.T) {
	p := program(t, "")
	report := quickly(t, read(p, `(tested sum.of-cat "later")`), z3test.Pinned(t), Request{})
	if r := report.Results[prop(t, p, "sum.of-cat")]; r.Theorem != nil || report.Outcomes[0].Reason != "later" {
		t.Errorf("%s%+v", report.Outcomes[0], r)
	}
}

func TestALemmaIsOfferedToEveryGoalAtAnyType(t *testing.T) {
	p := program(t, `(defn twice [] [(bs (List Bool))] (List Bool) (cat bs bs) (prop doubles [(bs (List Bool))] (== (len (twice bs)) (* 2 (len bs)))))`)
	g, goal := read(p, `(lemma adds [a] [(xs (List a)) (ys (List a))] (== (len (cat xs ys)) (+ (len xs) (len ys))))`), prop(t, p, "twice.doubles")
	report, err := g.Prove(t.Context(), theorem.NewLedger(), z3test.Pinned(t), Request{Request: prover.Request{Goals: []o1.PropRef{goal}, Effort: smt.Quick}})
	if proven := report.Results[goal].Theorem; err != nil || proven == nil || len(proven.Lemmas()) != 1 || proven.Lemmas()[0] != report.Outcomes[0].Theorem {
		t.Errorf("%v: %+v", err, report.Results[goal])
	}
}

// With a memo, a step that has not changed puts no question to the solver.
func TestAnEditRepeatsOnlyItsOwnStep(t *testing.T) {
	const proof = `(lemma l [] [(m Int) (n Int)] (<= (* 2 m n) (+ (* m m) (* n n))) (if (< m n) auto (have %s)))`
	p, attempts := program(t, ""), map[bool]int64{}
	for _, shared := range []bool{false, true} {
		memo := new(Memo)
		quickly(t, read(p, strings.Replace(proof, "%s", "(== m m)", 1)), z3test.Pinned(t), Request{Memo: memo})
		if !shared {
			memo = nil
		}
		solver := &counter{Solver: z3test.Pinned(t)}
		g := read(p, strings.Replace(proof, "%s", "(== n n)", 1))
		r := g.newRun(theorem.NewLedger(), solver, Request{Memo: memo})
		if d, err := r.draft(t.Context(), r.active[0], 0); err != nil || d.certificate == nil {
			t.Fatal(err, d.failures)
		}
		attempts[shared] = solver.attempts.Load()
	}
	if attempts[true] >= attempts[false] {
		t.Errorf("%d attempts with a memo, and %d with none", attempts[true], attempts[false])
	}
}

func TestASuggestionPastes(t *testing.T) {
	p := program(t, `
		(defn rising [] [(xs (List Int))] Bool (match xs ((Nil) true) ((Cons x rest) (match rest ((Nil) true) ((Cons y more) (and (<= x (+ y 1)) (rising rest)))))))
		(defn sort [] [(xs (List Int))] (List Int)
		  (match xs ((Nil) xs) ((Cons p rest) (cat (sort (keep (fn [(x Int)] (< x p)) rest)) (Cons p (sort (keep (fn [(x Int)] (<= p x)) rest))))))
		  (prop sorts [(list-in (List Int))] (rising (sort list-in))))`)
	solver := z3test.Pinned(t)
	text, err := read(p, "").Suggest(t.Context(), theorem.NewLedger(), solver, prop(t, p, "sort.sorts"), []string{"list-in"})
	if err != nil {
		t.Fatal(err)
	}
	golden.File(t, "testdata/suggestion.txt", []byte(text))
	g := read(p, text)
	r := g.newRun(theorem.NewLedger(), solver, Request{Request: prover.Request{Goals: g.Subjects(), Effort: smt.Quick}})
	if len(g.Errors) > 0 {
		t.Fatal(g.Errors)
	}
	if d, err := r.draft(t.Context(), r.active[0], 0); err != nil || len(d.failures) != 1 || d.failures[0].descent {
		t.Errorf("%v: %v", err, d.failures)
	}
}

func TestTheLemmaThatWouldDoPastes(t *testing.T) {
	const ghost = `(defn down [] [(n Int)] Int (if (<= n 0) 0 (+ 2 (down (- n 1)))))`
	const proof = `(lemma l [] [(a Int) (b Int)] (<= 0 (+ (down a) (down b) (len (list a)))) (do (hide down) (if (< a b) auto auto)))`
	solver, p := z3test.Pinned(t), program(t, "")
	out := quickly(t, read(p, ghost+proof), solver, Request{}).Outcomes[0]
	if len(out.Failures) == 0 || out.Failures[0].Lemma == "" {
		t.Fatal(out)
	}
	g := read(p, ghost+out.Failures[0].Lemma+proof)
	allProven(t, g, quickly(t, g, solver, Request{}))
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	g := read(program(t, ""), rightProofs)
	report, err := g.Prove(ctx, theorem.NewLedger(), z3test.Solver(t), Request{OnOutcome: func(*Outcome) { cancel() }})
	if last := report.Outcomes[len(report.Outcomes)-1]; err != context.Canceled || last.Verdict != smt.Open || last.Failures != nil {
		t.Errorf("%v, and %s", err, last)
	}
}

func TestWithNoSolver(t *testing.T) {
	report, _ := read(program(t, ""), rightProofs).Prove(t.Context(), theorem.NewLedger(), nil, Request{})
	for _, out := range report.Outcomes {
		if out.Verdict == smt.Proven || out.Verdict == smt.Open && out.Waits == nil {
			t.Error(out)
		}
	}
}

// The proof needs neither the equation of gaps nor its divisor, and the termination
// argument has to wait for a property.
func TestAGuidedProofRulesOutFaults(t *testing.T) {
	const src = `
		(defn turn [] [(n Int)] Int (if (== (% n 2) 0) (+ n 5) (- n 7))
		  (prop falls [(n Int)] (implies (<= 10 n) (< (- (turn n) (* 6 (% (turn n) 2))) (- n (* 6 (% n 2)))))))
		(defn gaps [] [(n Int)] Int (if (< n 10) 0 (+ (/ 60 n) (gaps (turn n)))))
		(defn twice [] [(n Int)] Int (+ (gaps n) (gaps n))
		  (prop doubles [(n Int)] (== (twice n) (* 2 (gaps n)))))`
	p := program(t, src)
	g := read(p, `
		(terminates gaps (decreases (- n (* 6 (% n 2)))) (use (turn.falls n)))
		(proof twice.doubles [n] (hide gaps))`)
	report := quickly(t, g, z3test.Pinned(t), Request{})
	allProven(t, g, report)
	if proven := report.Results[prop(t, p, "twice.doubles")].Theorem; !proven.NoFault() {
		t.Errorf("it holds only where evaluation returns: %v", proven.Hazards())
	}
}
