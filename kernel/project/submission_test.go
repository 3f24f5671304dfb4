package project_test

import (
	"bytes"
	"encoding/json"
	"math/big"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

const (
	totals = `
(defn total [] [(xs (List Int))] Int (add-up 0 xs)
  (prop is-sum [(xs (List Int))] (== (total xs) (sum xs))))
(defn add-up [] [(acc Int) (xs (List Int))] Int
  (match xs ((Nil) acc) ((Cons x rest) (add-up (+ acc x) rest))))
(defn double [] [(x Int)] Int (+ x x)
  (prop even [(x Int)] (== (double x) (* 2 x))))
(defn later [] [(x Int)] Int (double x)
  (prop about-double [(x Int)] (== (- (double x) x) x)))`
	// The second proof uses a property of a function that comes after its own.
	totalsProof = `
(defn shifted [] [(acc Int) (xs (List Int))] Int (+ acc (sum xs)))
(lemma shifts [] [(acc Int) (xs (List Int))] (== (add-up acc xs) (shifted acc xs))
  (match xs ((Nil) auto) ((Cons x rest) (use (shifts (+ acc x) rest)))))
(proof total.is-sum [xs] (use (shifts 0 xs)))
(proof double.even [x] (do (hide double) (use (later.about-double x))))`
)

func (w *workspace) put(k *kernel.Kernel) *kernel.SubmitResult {
	w.Helper()
	p, err := project.Load(w.dir)
	if err != nil {
		w.Fatal(err)
	}
	result, err := p.Put(w.Context(), k, kernel.Submitter{})
	if err != nil {
		w.Fatal(err)
	}
	return result
}

func putSource(t *testing.T, k *kernel.Kernel, src string) {
	t.Helper()
	if _, err := k.Put(t.Context(), kernel.PutRequest{Sources: []kernel.Source{{Text: []byte(src)}}}); err != nil {
		t.Fatal(err)
	}
}

func wantValue(t *testing.T, k *kernel.Kernel, expr, want string) {
	t.Helper()
	if got, err := k.Eval(t.Context(), expr); err != nil || got.Value != want {
		t.Errorf("%s is %+v (%v), want %s", expr, got, err, want)
	}
}

func statuses(reports []kernel.PutReport) (text string) {
	for _, r := range reports {
		text += r.Name + ":" + string(r.Status) + " "
	}
	return strings.TrimSpace(text)
}

func TestGuidedProofsTravelWithNoProofFile(t *testing.T) {
	w := newWorkspace(t, "a.oath", totals, "a.proof", totalsProof)
	w.want(project.TestOptions{})
	first, err := kernel.Open(t.TempDir(), kernel.Options{Solver: w})
	if err != nil {
		t.Fatal(err)
	}
	if r := w.put(first); r.Proven != 3 || r.Properties != 3 || len(r.Warnings) > 0 {
		t.Fatalf("got %+v", r.Adoption)
	}
	for _, name := range []string{"total", "double"} {
		b, err := first.Export(name)
		if err != nil {
			t.Fatal(err)
		}
		if cs := b.Root().Certificates; len(cs) != 1 || len(cs[0].With) == 0 {
			t.Errorf("%s travels with %+v", name, cs)
		}
		second, err := kernel.Open(t.TempDir(), kernel.Options{Solver: w})
		if err != nil {
			t.Fatal(err)
		}
		if r, err := second.Import(t.Context(), kernel.ImportRequest{Bundle: b}); err != nil || len(r.Warnings) > 0 {
			t.Fatalf("%s: %+v, %v", name, r, err)
		}
		for _, k := range []*kernel.Kernel{first, second} {
			r, err := audit.Run(t.Context(), k.Dir(), audit.Options{Names: []string{name}, Profile: audit.Proven, Solver: w})
			if err != nil || r.Outcome != audit.Pass {
				t.Errorf("%s: %+v, %v", name, r, err)
			}
		}
	}
}

func TestABundleOffersItsCertificatesToAProject(t *testing.T) {
	upstream := newWorkspace(t, "a.oath", totals, "a.proof", totalsProof)
	upstream.want(project.TestOptions{})
	k := kernel.OpenMemory(kernel.Options{Solver: upstream})
	upstream.put(k)
	b, err := k.Export("total")
	var archive bytes.Buffer
	if err == nil {
		err = b.Write(&archive)
	}
	if err != nil {
		t.Fatal(err)
	}
	p := project.LoadSources(project.Source{Path: "total.oathpkg", Text: archive.Bytes()},
		project.Source{Path: "a.oath", Text: []byte("(defn three [] [] Int (total (list 1 2)))")})
	there := kernel.OpenMemory(kernel.Options{Solver: upstream})
	if _, err := p.Put(t.Context(), there, kernel.Submitter{}); err != nil {
		t.Fatal(err)
	}
	again, err := there.Export("total")
	if err != nil || len(again.Root().Certificates) != 1 {
		t.Errorf("the dependency came with no proof (%v)", err)
	}
}

func TestACertificateForAnotherClaimProvesNothing(t *testing.T) {
	w := newWorkspace(t, "a.oath", "(defn f [] [(x Int)] Int x (prop p [(x Int)] (== (f x) x)))")
	w.want(project.TestOptions{})
	p, _ := project.Load(w.dir)
	honest, _, _ := p.Submission()
	p = project.LoadSources(project.Source{Path: "a.oath", Text: []byte("(defn f [] [(x Int)] Int (if (== (* 3 x) 2962962) 0 x) (prop p [(x Int)] (== (f x) x)))")})
	s, _, err := p.Submission()
	if err != nil {
		t.Fatal(err)
	}
	forged := *honest.Certificates[0]
	forged.Claim, _ = theorem.NewLedger().Key(p.Real, o1.PropRef{Def: s.Own[0].ID})
	s.Certificates = append(s.Certificates, &forged)
	r, err := kernel.OpenMemory(kernel.Options{Solver: w}).Submit(t.Context(), s, kernel.Submitter{})
	if err != nil || r.Proven != 0 || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0].Message, "f.p proves nothing") {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestTheLibraryTakesNoNameAndIsHeldUpByNone(t *testing.T) {
	k := kernel.OpenMemory(kernel.Options{})
	putSource(t, k, "(defn sum [] [(x Int)] Int 7) (data Seq [] (Nil) (Cons Bool))")
	w := &workspace{TB: t, dir: t.TempDir()}
	w.write("a.oath", "(defn six [] [] Int (sum (list 1 2 3)))")
	if r := w.put(k); statuses(r.Reports) != "six:accepted" || slices.ContainsFunc(r.Library, func(r kernel.PutReport) bool { return r.Bound() && r.Kind == journal.KindData }) {
		t.Errorf("got %s, with %s", statuses(r.Reports), statuses(r.Library))
	}
	wantValue(t, k, "(+ six (sum 0))", "13")
	wantValue(t, k, "(Cons true)", "(Cons true)")
	if again := w.put(k); len(again.Library) > 0 {
		t.Errorf("a second put journals %s", statuses(again.Library))
	}
}

func TestWhatAProjectHidesGetsNoName(t *testing.T) {
	k := kernel.OpenMemory(kernel.Options{})
	w := &workspace{TB: t, dir: t.TempDir()}
	w.write("a.oath", `
(data Tri [] (None) (Half) (Whole))
(defn append [] [] Int 1)
(defn two [] [] Int (length (reverse (list 1 2))))
(defn found [] [] (Option Int) (Some 1))`)
	r := w.put(k)
	if got := statuses(r.Library); !strings.Contains(got, "Option:blocked") || !strings.Contains(got, "append:blocked") || !strings.Contains(got, "reverse:accepted") {
		t.Errorf("the library is %s", got)
	}
	wantValue(t, k, "(match (None) ((None) (+ append two)) ((Half) 0) ((Whole) 0))", "3")
}

func TestWhatUsesABlockedPartIsBlocked(t *testing.T) {
	k := kernel.OpenMemory(kernel.Options{})
	putSource(t, k, "(data Vote [] (Deny) (Allow))")
	w := &workspace{TB: t, dir: t.TempDir()}
	w.write("a.oath", "(defn outer [] [] Bool (== gate gate)) (defn gate [] [] Decision (Deny)) (data Decision [] (Allow) (Deny)) (defn one [] [] Int 1)")
	if got := statuses(w.put(k).Reports); got != "Decision:blocked gate:blocked outer:blocked one:accepted" {
		t.Errorf("got %s", got)
	}
}

// The JSON form has no source, as at a registry.
func TestConstructorsChangePlacesWithAllOfAProject(t *testing.T) {
	k := kernel.OpenMemory(kernel.Options{})
	for _, ctors := range []string{"(Allow) (Deny)", "(Deny) (Allow)", "(Allow) (Deny)"} {
		p := project.LoadSources(project.Source{Path: "a.oath", Text: []byte("(defn gate [] [] Decision (Deny)) (data Decision [] " + ctors + ")")})
		s, _, _ := p.Submission()
		raw, err := json.Marshal(s)
		if err != nil {
			t.Fatal(err)
		}
		var sent kernel.Submission
		if err := json.Unmarshal(raw, &sent); err != nil {
			t.Fatal(err)
		}
		if r, err := k.Submit(t.Context(), &sent, kernel.Submitter{}); err != nil || statuses(r.Reports) != "Decision:accepted gate:accepted" {
			t.Fatalf("%s: %+v, %v", ctors, r, err)
		}
		wantValue(t, k, "gate", "Deny")
	}
}

const (
	halving = `
(defn parcels [] [(loads (List Int))] (List Int)
  (match loads ((Nil) loads)
    ((Cons kg rest) (if (<= kg 20) (Cons kg (parcels rest)) (parcels (Cons (/ kg 2) (Cons (- kg (/ kg 2)) rest)))))))`
	halvingProof = `
(defn work [] [(loads (List Int))] Int (match loads ((Nil) 0) ((Cons kg rest) (+ (max 1 (- (* 2 kg) 1)) (work rest)))))
(terminates parcels (decreases (work loads)))`
)

func TestRequireTotalBelievesNoCertificateThatItHasNotReplayed(t *testing.T) {
	w := newWorkspace(t, "a.oath", halving, "a.proof", halvingProof)
	w.want(usual)
	p, _ := project.Load(w.dir)
	honest, _, _ := p.Submission()
	at := slices.IndexFunc(honest.Certificates, func(c *theorem.Certificate) bool { return !c.Terminates.IsZero() })

	p = project.LoadSources(project.Source{Path: "a.oath", Text: []byte(strings.Replace(halving, "(/ kg 2) (Cons", "kg (Cons", 1))})
	endless, _, _ := p.Submission()
	ledger, forged := theorem.NewLedger(), *honest.Certificates[at]
	forged.Claim, _ = ledger.TerminationKey(p.Real, endless.Own[0].ID)
	forged.Terminates, _ = ledger.Claims().Strip(p.Real, endless.Own[0].ID)
	endless.Certificates = append(endless.Certificates, honest.Certificates[at], &forged)

	for _, tt := range []struct {
		s      *kernel.Submission
		solver smt.Solver
		want   string
	}{{honest, w, "parcels:accepted"}, {honest, nil, "parcels:blocked"}, {endless, w, "parcels:blocked"}} {
		store := &workspace{TB: t, dir: t.TempDir()}
		store.write("policy.json", `{"rules": [{"names": ["parcels"], "require_total": true}]}`)
		k, err := kernel.Open(store.dir, kernel.Options{Solver: tt.solver})
		if err != nil {
			t.Fatal(err)
		}
		if r, err := k.Submit(t.Context(), tt.s, kernel.Submitter{}); err != nil || statuses(r.Reports) != tt.want {
			t.Errorf("got %s (%v), want %s", statuses(r.Reports), err, tt.want)
		}
	}
}

func TestOnlyAWitnessThatMeetsItsGuardIsKept(t *testing.T) {
	p := project.LoadSources(project.Source{Path: "a.oath", Text: []byte("(defn f [] [(x Int)] Int x (prop p [(x Int)] (implies (== (* 3 x) 2962962) (> (f x) 0))))")},
		project.Source{Path: "a.proof", Text: []byte("(witness f.p 987654)")})
	s, _, _ := p.Submission()
	good := s.Own[0].Witnesses
	wrongType, _ := o1.Encode(&o1.Func{Type: o1.BoolType, Body: &o1.Bool{}})
	misses, _ := o1.Encode(&o1.Func{Type: o1.IntType, Body: &o1.Int{Value: big.NewInt(1)}})
	s.Own[0].Witnesses = append([]bundle.Witness{
		{}, {Prop: -1}, {Prop: 7, Inputs: good[0].Inputs}, {Inputs: [][]byte{{1}}}, {Inputs: [][]byte{wrongType}}, {Inputs: [][]byte{misses}},
	}, good...)
	raw, _ := json.Marshal(s)
	var sent kernel.Submission
	if err := json.Unmarshal(raw, &sent); err != nil {
		t.Fatal(err)
	}
	k := kernel.OpenMemory(kernel.Options{})
	if _, err := k.Submit(t.Context(), &sent, kernel.Submitter{}); err != nil {
		t.Fatal(err)
	}
	if b, err := k.Export("f"); err != nil || !reflect.DeepEqual(b.Root().Witnesses, good) {
		t.Errorf("got %+v, %v", b, err)
	}
}

func TestALemmaIsJudgedAgainWhenADependencyWithNoPropertiesChanges(t *testing.T) {
	w := newWorkspace(t, "a.oath", "(defn one [] [] Int 1)", "a.proof", "(lemma grows [] [(x Int)] (< x (next x)))")
	os.Mkdir(filepath.Join(w.dir, "deps"), 0o777)
	pin := func(body string) {
		k := kernel.OpenMemory(kernel.Options{})
		putSource(t, k, "(defn next [] [(x Int)] Int "+body+")")
		b, _ := k.Export("next")
		var archive bytes.Buffer
		if err := b.Write(&archive); err != nil {
			t.Fatal(err)
		}
		w.write("deps/next.oathpkg", archive.String())
	}
	pin("(+ x 1)")
	w.want(usual)
	pin("(- x 1)")
	w.want(usual, "grows")
}
