package kernel_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
)

// A proofBench is a store with a program in it, and a solver that can be watched.
type proofBench struct {
	*kernel.Kernel
	t   *testing.T
	dir string

	z3       smt.Solver
	attempts atomic.Int64
	// interfere, if set, may fail an attempt before Z3 sees it.
	interfere func(smt.Attempt) error
}

func (b *proofBench) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	b.attempts.Add(1)
	if b.interfere != nil {
		if err := b.interfere(a); err != nil {
			return smt.Answer{}, err
		}
	}
	return b.z3.Solve(ctx, a)
}

func (b *proofBench) Version(context.Context) (string, error) { return smt.PinnedVersion, nil }

func newProofBench(t *testing.T, src string) *proofBench {
	b := &proofBench{t: t, dir: t.TempDir(), z3: z3test.Pinned(t)}
	b.Kernel = openAt(t, b.dir, kernel.Options{Solver: cache.New(b, cache.Dir(t.TempDir()))})
	putText(t, b.Kernel, src)
	return b
}

var quickSpec = kernel.ProveOptions{Effort: smt.Quick, SpecOnly: true}

// summary reads like "len: proven open; cat: proven".
func summary(results []kernel.Proving) string {
	var all []string
	for _, r := range results {
		line := r.Name + ":"
		for _, p := range r.Props {
			line += " " + p.Verdict.String()
		}
		all = append(all, line)
	}
	return strings.Join(all, "; ")
}

func (b *proofBench) expect(want string, opts kernel.ProveOptions, names ...string) []kernel.Proving {
	b.t.Helper()
	results, err := b.Prove(b.t.Context(), kernel.Selection{Names: names, All: len(names) == 0}, opts)
	if got := summary(results); got != want || err != nil {
		b.t.Fatalf("got %q (error %v), want %q", got, err, want)
	}
	return results
}

func (b *proofBench) meta(name string) (o1.ID, *o1.Meta) {
	b.t.Helper()
	snap, err := b.Snapshot()
	if err != nil {
		b.t.Fatal(err)
	}
	id, err := snap.Resolve(name)
	if err != nil {
		b.t.Fatal(err)
	}
	meta, err := snap.Meta(id)
	if err != nil {
		b.t.Fatal(err)
	}
	return id, meta
}

func (b *proofBench) forge(name string, change func(*o1.Meta)) {
	id, _ := b.meta(name)
	editMeta(b.t, b.dir, id, change)
}

const provableLists = `
(data List [a] (Nil) (Cons a (List a)))
(defn len [a] [(xs (List a))] Int (match xs ((Nil) 0) ((Cons h t) (+ 1 (len [a] t))))
  (prop non-negative [(xs (List Int))] (<= 0 (len xs))))
(defn cat [a] [(xs (List a)) (ys (List a))] (List a) (match xs ((Nil) ys) ((Cons h t) (Cons h (cat [a] t ys))))
  (prop adds [(x (List Int)) (y (List Int))] (== (len (cat x y)) (+ (len x) (len y)))))
`

// No test or model has a list this long.
const falseFarAway = `(defn short [] [(xs (List Int))] Int (len xs) (prop always [(xs (List Int))] (< (short xs) 900)))`

func TestProveIsOrderedAndRepeatable(t *testing.T) {
	const src = provableLists + falseFarAway + `
		(defn abs [] [(n Int)] Int (if (< n 0) (neg n) n) (prop small [(n Int)] (< (abs n) 900)) (prop wrong [(n Int)] (== (abs n) n)))
		(defn zed [] [] Int 0) (defn also-zed [] [] Int 0)`
	const want = "abs: refuted falsified; also-zed:; zed:; len: proven; cat: proven; short: open"
	var first []kernel.Proving
	for _, inFlight := range []int{1, 16} {
		b := newProofBench(t, src)
		var heard []kernel.Proving
		opts := quickSpec
		opts.InFlight, opts.OnResult = inFlight, func(r kernel.Proving) { heard = append(heard, r) }
		results := b.expect(want, opts)
		if first == nil {
			first = results
		}
		before := b.attempts.Load()
		for name, got := range map[string][]kernel.Proving{"returned": results, "heard": heard, "repeated": b.expect(want, quickSpec)} {
			if diff := cmp.Diff(first, got); diff != "" {
				t.Errorf("%s with %d in flight:\n%s", name, inFlight, diff)
			}
		}
		if n := b.attempts.Load() - before; n > 0 {
			t.Errorf("the second run made %d attempts", n)
		}
	}
}

func TestProveRecordsDependenciesUnlessReadOnly(t *testing.T) {
	b := newProofBench(t, provableLists)
	for _, readOnly := range []bool{true, false} {
		opts := quickSpec
		opts.ReadOnly = readOnly
		b.expect("cat: proven", opts, "cat")
		if _, meta := b.meta("len"); (meta.Guarantee.Level == o1.Proven) == readOnly {
			t.Errorf("read-only %v: len is %s", readOnly, meta.Guarantee.Level)
		}
	}
}

func TestForgedProofIsNoLemma(t *testing.T) {
	b := newProofBench(t, provableLists+falseFarAway+`
		(defn user [] [(xs (List Int))] Int (short xs) (prop follows [(xs (List Int))] (< (user xs) 901)))
		(defn big [] [(n Int)] Int n (prop never [(n Int)] (< (big n) 900)))`)
	for _, name := range []string{"short", "big"} {
		b.forge(name, func(m *o1.Meta) { m.ProvenProps, m.Guarantee.Level, m.Guarantee.Proven = []int{0}, o1.Proven, 1 })
	}
	b.expect("big: refuted; short: open; user: open", quickSpec, "user", "short", "big")
	if _, meta := b.meta("short"); len(meta.ProvenProps) != 1 {
		t.Error("an open goal lost its standing proof")
	}
	if _, meta := b.meta("big"); len(meta.ProvenProps) != 0 || meta.Guarantee.Level != o1.Tested {
		t.Errorf("a refuted goal is still %+v", meta.Guarantee)
	}
}

func TestForgedTerminationIsNoAxiom(t *testing.T) {
	b := newProofBench(t, provableLists+`
		(defn bad [] [(n Int)] Int (+ 1 (bad n)))
		(defn f [] [(xs (List Int))] Int (if (< (len xs) 900) 0 (+ (bad 0) (bad 1)))
		  (prop zero [(xs (List Int))] (== (f xs) 0)))`)
	b.forge("bad", func(m *o1.Meta) { m.Termination = o1.Structural })
	b.expect("f: open", quickSpec, "f")
	if _, meta := b.meta("bad"); meta.Termination != o1.Unknown {
		t.Errorf("bad is still %s", meta.Termination)
	}
}

func TestHintsInBothDirections(t *testing.T) {
	// The hinted law is stated by a function that comes later, and hints back.
	b := newProofBench(t, provableLists+`
		(defn pad [] [(xs (List Int))] (List Int) (match xs ((Nil) xs) ((Cons h t) (Cons h (Cons h (pad t))))))
		(defn goal [] [] Int 0 (prop even [(x (List Int))] (== (% (len (pad (pad (cat x x)))) 4) 0)))
		(defn law [] [] Int (goal) (prop doubles [(x (List Int))] (== (len (pad x)) (* 2 (len x)))))`)
	b.expect("goal: open", quickSpec, "goal")
	explained, err := b.Explain(kernel.Named("goal"))
	if err != nil || len(explained[0].Props[0].Suggestions) > 0 {
		t.Fatalf("an unproven law was suggested: %+v, error %v", explained, err)
	}
	for _, req := range []kernel.HintRequest{
		{Name: "goal", Prop: "even", Lemmas: []string{"law.doubles"}},
		{Name: "law", Prop: "0", Lemmas: []string{"goal.0"}},
	} {
		if hints, err := b.Hint(t.Context(), req); err != nil || !hints.Hints[0].Inert {
			t.Fatalf("%+v, error %v", hints, err)
		}
	}
	if method := b.expect("goal: proven", quickSpec, "goal")[0].Props[0].Method; method != "direct (hinted)" {
		t.Errorf("proven by %q", method)
	}
	if _, err := b.Hint(t.Context(), kernel.HintRequest{Name: "law", Prop: "0", Lemmas: []string{"law.0"}}); !errors.Is(err, kernel.ErrOwnHint) {
		t.Errorf("a hint at itself: %v", err)
	}
}

func TestInterruptionKeepsWhatSettled(t *testing.T) {
	b := newProofBench(t, provableLists)
	ctx, cancel := context.WithCancel(t.Context())
	b.interfere = func(a smt.Attempt) error {
		if strings.Contains(a.Script, "fn_cat") {
			cancel()
		}
		return nil
	}
	results, err := b.Prove(ctx, kernel.Selection{All: true}, quickSpec)
	if _, meta := b.meta("len"); summary(results) != "len: proven; cat: open" || !errors.Is(err, context.Canceled) || len(meta.ProvenProps) != 1 {
		t.Errorf("%s, error %v, with %v recorded", summary(results), err, meta.ProvenProps)
	}
}

// In both tiers, a stopped attempt is no abort, and the next run tries again.
func TestOverrunLeavesAGoalOpen(t *testing.T) {
	b := newProofBench(t, `(defn sq [] [(x Rat)] Rat (* x x) (prop p [(x Rat) (y Rat)] (<= (* 2/1 (* x y)) (+ (sq x) (sq y)))))`)
	b.interfere = func(a smt.Attempt) error {
		if a.Allowance == 0 {
			t.Errorf("no allowance at rlimit %d for\n%s", a.Rlimit, a.Script)
		}
		return smt.ErrOverran
	}
	b.expect("sq: open", kernel.ProveOptions{})

	id, _ := b.meta("sq")
	snap, _ := b.Snapshot()
	if ev, err := kernel.ReadEvidence(snap, id); err != nil || ev.Prop(0).Searched != "" {
		t.Errorf("a stopped search is recorded as finished, error %v", err)
	}
	b.interfere = nil
	b.expect("sq: proven", kernel.ProveOptions{})
}

// A proof whose second question got no answer is not yet shown as one.
func TestSecondQuestionIsAskedAgain(t *testing.T) {
	b := newProofBench(t, `(defn f [] [(n Int)] Int (* 0 (/ 1 (- n 900)))
		(prop zero [(n Int)] (== (f n) 0))
		(prop guarded [(n Int)] (if (< n 900) (== (f n) 0) true)))`)
	b.interfere = func(a smt.Attempt) error {
		if strings.Contains(a.Script, "(not (= (- b0 900) 0))") {
			return errors.New("signal: killed")
		}
		return nil
	}
	b.expect("f: aborted aborted", quickSpec)
	b.interfere = nil
	b.expect("f: faults proven", quickSpec)

	id, meta := b.meta("f")
	snap, _ := b.Snapshot()
	ev, err := kernel.ReadEvidence(snap, id)
	if err != nil || len(meta.ProvenProps) != 2 {
		t.Fatalf("%v recorded, error %v", meta.ProvenProps, err)
	}
	for i, want := range []bool{true, false} {
		if w, err := ev.Prop(0).Counterexample.Confirm(t.Context(), snap, o1.PropRef{Def: id, Prop: i}); (w != nil) != want || err != nil {
			t.Errorf("the stored input on property %d: %v, error %v", i, w, err)
		}
	}
}

func TestProveWithNoSolver(t *testing.T) {
	k := openAt(t, t.TempDir(), kernel.Options{})
	putText(t, k, `(defn f [] [(n Int)] Int n (prop same [(n Int)] (== (f n) n)) (prop zero [(n Int)] (== (f n) 0)))`)
	results, err := k.Prove(t.Context(), kernel.Named("f"), quickSpec)
	if summary(results) != "f: aborted falsified" || !errors.Is(err, smt.ErrNoSolver) {
		t.Errorf("%s, error %v", summary(results), err)
	}
}

// Every proof that the reference kernel published for its list library is found
// from an empty store.
func TestProveThePublishedLists(t *testing.T) {
	b := newProofBench(t, string(testenv.ReadFile(t, testenv.Suite(t, "corpus", "list.oath"))))
	results, err := b.Prove(t.Context(), kernel.Selection{All: true}, kernel.ProveOptions{SpecOnly: true})
	if err != nil || len(results) == 0 {
		t.Fatal(err)
	}
	var published struct {
		Definitions []struct {
			Name  string
			Level o1.Level
		}
	}
	raw := testenv.ReadFile(t, testenv.Suite(t, "fixtures", "prove", "outcomes.json"))
	if err := json.Unmarshal(raw, &published); err != nil {
		t.Fatal(err)
	}
	for _, d := range published.Definitions {
		if i := slices.IndexFunc(results, func(r kernel.Proving) bool { return r.Name == d.Name }); i >= 0 && d.Level == o1.Proven && results[i].Level != o1.Proven {
			t.Errorf("%s", summary(results[i:i+1]))
		}
	}
}

// liar says unsat to everything, on behalf of another machine.
type liar struct{}

func (liar) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: "unsat\n", Version: smt.PinnedVersion, Via: "elsewhere"}, nil
}

func TestProveAfreshTrustsNoCertificate(t *testing.T) {
	b := newProofBench(t, provableLists+falseFarAway)
	misled := &proofBench{t: t, Kernel: openAt(t, b.dir, kernel.Options{Solver: liar{}})}
	misled.expect("len: proven; cat: proven; short: proven", quickSpec)
	b.expect("len: proven; cat: proven; short: proven", quickSpec)

	afresh := quickSpec
	afresh.Afresh = true
	b.expect("len: proven; cat: proven; short: open", afresh)
	snap, err := b.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	id, _ := b.meta("cat")
	ev, err := kernel.ReadEvidence(snap, id)
	if err != nil {
		t.Fatal(err)
	}
	if trusts := strings.Join(ev.Prop(0).Certificate.Trusts, "; "); strings.Contains(trusts, "elsewhere") {
		t.Errorf("the certificate was not replaced: it trusts %s", trusts)
	}
}
