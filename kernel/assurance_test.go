package kernel_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

const (
	// Only the extended tier takes a lambda.
	provenByExtended = `(defn f [] [(g (-> Int Int))] Int (g 1) (prop p [(x Int)] (== (f (fn [(y Int)] x)) x)))`
	vacuous          = `(defn f [] [(x Int)] Int x (prop p [(x Int)] (if (< x x) (== (f x) 7) true)))`
)

func TestEverySurfaceHasOneAssurance(t *testing.T) {
	for src, want := range map[string]kernel.Assurance{
		`(defn f [] [] Int 0)`: kernel.Asserted,
		gatedV1:                kernel.Proven,
		provenByExtended:       kernel.Proven,
		vacuous:                kernel.Tested,
		gatedFalse:             kernel.Falsified,
		gatedFaults:            kernel.Falsified,
	} {
		b, f := newProofBench(t, src), kernel.Named("f")
		before, errBefore := b.List(f)
		proved, errProve := b.Prove(t.Context(), f, kernel.ProveOptions{Effort: smt.Quick})
		listed, errList := b.List(f)
		got, errGet := b.Get(f)
		explained, errExplain := b.Explain(f)
		slice, errContext := b.Context(f, 0)
		if err := errors.Join(errBefore, errProve, errList, errGet, errExplain, errContext); err != nil {
			t.Fatal(err)
		}
		for i, assurance := range []kernel.Assurance{
			proved[0].Assurance, listed[0].Assurance, got[0].Assurance, explained[0].Assurance, explained[0].Cone.Assurance, slice.Sections[0].Assurance,
		} {
			if assurance != want {
				t.Errorf("%s: surface %d says %s, want %s", src, i, assurance, want)
			}
		}
		if !strings.HasPrefix(strings.ToLower(listed[0].Headline), string(want)) || before[0].Assurance == kernel.Proven {
			t.Errorf("%s: it is %s before any proof, and then %q", src, before[0].Assurance, listed[0].Headline)
		}
	}
}

func TestAProofThatIsCarriedForwardCounts(t *testing.T) {
	b := newProofBench(t, gatedV1)
	b.expect("f: proven", quickSpec)
	b.Kernel = openAt(t, b.dir, kernel.Options{Solver: b})
	b.interfere = func(smt.Attempt) error { return errors.New("out of memory") }
	if got := b.expect("f: aborted", kernel.ProveOptions{Effort: smt.Full, SpecOnly: true})[0]; got.Proven != 1 || got.Level != o1.Proven || !got.Props[0].Standing {
		t.Errorf("%+v", got)
	}
}

func TestAProofOutlivesItsHash(t *testing.T) {
	b := newProofBench(t, provableLists)
	b.expect("len: proven; cat: proven", quickSpec)
	b.Kernel = openAt(t, b.dir, kernel.Options{Solver: b})

	// Two obligations for each induction, and none that fails.
	expectReplay := func(src, want string, attempts int64, names ...string) {
		t.Helper()
		putText(t, b.Kernel, src)
		before := b.attempts.Load()
		b.expect(want, quickSpec, names...)
		if n := b.attempts.Load() - before; n != attempts {
			t.Errorf("%s took %d attempts, want %d", want, n, attempts)
		}
	}
	grown := strings.Replace(provableLists, "(prop non-negative", "(prop empty [] (== (len (Nil [Int])) 0)) (prop non-negative", 1)
	expectReplay(strings.NewReplacer("len", "size", "cat", "join").Replace(grown), "size: proven proven; join: proven", 5, "size", "join")

	// With no index, and another body, the earlier version of the name is tried.
	if err := os.RemoveAll(filepath.Join(b.dir, "claims")); err != nil {
		t.Fatal(err)
	}
	expectReplay(strings.Replace(provableLists, "(+ 1 (len [a] t))", "(+ (len [a] t) 1)", 1), "len: proven; cat: proven", 4, "len", "cat")
}

func TestProveOneProperty(t *testing.T) {
	b := newProofBench(t, `(defn f [] [(n Int)] Int n (prop same [(n Int)] (== (f n) n)) (prop twice [(n Int)] (== (f (f n)) n)))`)
	got := b.expect("f: proven", kernel.ProveOptions{Prop: "twice"})[0]
	if _, meta := b.meta("f"); got.Props[0].Name != "twice" || got.Assurance != kernel.Tested || len(meta.ProvenProps) != 1 {
		t.Errorf("%+v, with %v recorded", got, meta.ProvenProps)
	}
	if _, err := b.Prove(t.Context(), kernel.Named("f"), kernel.ProveOptions{Prop: "thrice"}); err == nil || !strings.Contains(err.Error(), "same, twice") {
		t.Errorf("a property that it lacks: %v", err)
	}
}

func TestPropertiesOfOneNameAreToldApart(t *testing.T) {
	b := newProofBench(t, `(defn same [] [(n Int)] Int n (prop p [(n Int)] (== (same n) n)))
		(defn f [] [(n Int)] Int (+ n n) (prop law [(n Int)] (== (f n) (* 2 n))) (prop law [(n Int)] (== (f n) (* 3 n))))`)
	hints, err := b.Hint(t.Context(), kernel.HintRequest{Name: "f", Prop: "1", Lemmas: []string{"same.p"}})
	if err != nil || hints.Hints[0].Prop != "1" {
		t.Fatalf("%+v, error %v", hints, err)
	}
	explained, err := b.Explain(kernel.Named("f"))
	if err != nil {
		t.Fatal(err)
	}
	if props := explained[0].Props; props[0].Verdict != smt.Open || props[1].Verdict != smt.Falsified || len(props[0].Hints) != 0 || len(props[1].Hints) != 1 {
		t.Errorf("%+v", props)
	}
	b.expect("f: proven falsified", quickSpec, "f")
}
