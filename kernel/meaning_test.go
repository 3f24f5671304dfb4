package kernel_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/o1/syntax"
)

const (
	decision = "(data Decision [] (Allow) (Deny))"
	swapped  = "(data Decision [] (Deny) (Allow))"
	gateDef  = "(defn gate [] [(n Int)] Decision (if (< n 0) (Deny) (Allow)))"
	outerDef = "(defn outer [] [] Decision (gate -1))"
)

var nobody kernel.Submitter

// putAll puts source, and wants the statuses of its reports, joined by spaces.
func (r *testRegistry) putAll(by kernel.Submitter, src, want string) {
	r.t.Helper()
	result, err := r.Put(r.t.Context(), kernel.PutRequest{Sources: sourceOf(src), Submitter: by})
	r.ok(err)
	r.wantStatuses(result.Reports, want)
}

func (r *testRegistry) wantStatuses(reports []kernel.PutReport, want string) {
	r.t.Helper()
	var got []string
	for _, report := range reports {
		got = append(got, string(report.Status))
	}
	if strings.Join(got, " ") != want {
		r.t.Fatalf("got %v, want %s, in %+v", got, want, reports)
	}
}

// evaluates wants expr to print as "VALUE : TYPE".
func (r *testRegistry) evaluates(expr, want string) {
	r.t.Helper()
	got, err := r.Eval(r.t.Context(), expr)
	if err != nil || got.Value+" : "+got.Type != want {
		r.t.Errorf("%s is %+v (%v), want %s", expr, got, err, want)
	}
}

func exported(t *testing.T, src, root string) *bundle.Bundle {
	t.Helper()
	sender := openAt(t, t.TempDir(), kernel.Options{})
	putText(t, sender, src)
	b, err := sender.Export(root)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestAWordIsTakenOnlyFromWhatTheSubmitterCouldBind(t *testing.T) {
	alice, bob := signedBy(aliceKey), signedBy(bobKey)
	r := newTestRegistry(t, "")
	r.declare(aliceKey, "", "alice/*")
	r.putAll(alice, decision+gateDef, "accepted accepted")
	old := r.put(alice, constantNamed("rate", 1), "accepted").Hash
	r.put(alice, constantNamed("rate", 2), "accepted")
	for _, tt := range []struct{ what, src string }{
		{"a constructor", "(data Access [] (Allow) (Deny) (Ask))"},
		{"a constructor, by a twin that could change later", "(data Access [] (Allow) (Deny))"},
		{"a function", "(data Zoo [] (rate) (Other Int))"},
		{"a name under a reservation", "(data Zoo [] (alice/later) (Other Int))"},
		{"a word of shorthand", "(defn > [] [(a Int) (b Int)] Bool (< a b))"},
		{"the list of a pattern", "(data Zoo [] (list Int Int))"},
		{"a hash", constantNamed("rate@"+old.Short(), 3)},
	} {
		t.Log(tt.what)
		r.put(bob, tt.src, "blocked would take")
		r.put(nobody, tt.src, "blocked would take")
	}
	r.evaluates("(== (gate rate) (Allow))", "true : Bool")
	r.evaluates("rate@"+old.Short(), "1 : Int")

	r.put(bob, "(data Verdict [] (Allow) (Deny) (Ask))", "accepted") // it sorts later
	r.put(bob, "(data Zoo [] (Decision Int))", "accepted")           // a type is no value
	r.put(bob, "(data Yard [] (n) (Fence Int))", "accepted")
	r.evaluates("(match 7 (0 0) (n n))", "7 : Int")
	r.put(alice, "(data Access [] (Allow Int))", "accepted")

	// Within one put, a constructor that its holder gives up goes back to the next.
	r.putAll(bob, "(data B [] (Go Bool)) (data D [] (Go Rat))", "accepted accepted")
	r.put(alice, "(data C [] (Go Float))", "accepted")
	r.putAll(bob, "(data A [] (Go Bool Bool)) (data A [] (Stop)) (data B [] (Halt)) (data A [] (Go Bool))", "accepted accepted accepted blocked")
}

func TestAStrangersCopyChangesNothingButItsOwnName(t *testing.T) {
	r := newTestRegistry(t, "")
	r.putAll(signedBy(aliceKey), decision+gateDef, "accepted accepted")
	before := r.meta(r.binding("gate"))
	r.putAll(signedBy(bobKey), "(data Colour [] (Red) (Green)) (defn copy [] [(m Int)] Colour (if (< m 0) (Green) (Red)))", "accepted accepted")
	r.evaluates("(gate -1)", "Deny : Decision")
	r.evaluates("(copy -1)", "Green : Colour")
	r.evaluates("{c (Red)}", "{c Red} : {c Colour}")
	if b, err := r.Export("copy"); err != nil || b.Members[0].Name != "Colour" {
		t.Errorf("the copy is exported with %+v (%v)", b.Members[0], err)
	}
	falsified := r.put(signedBy(bobKey), "(defn red [] [] Colour (Red) (prop p [(c Colour)] (== c red)))", "falsified")
	if replay := falsified.Props[0].Shrunk.Replay; !strings.Contains(replay, "(Green)") {
		t.Errorf("its counterexample is shown as %s", replay)
	}
	after := r.meta(r.binding("copy")).Clone()
	if params := after.Aliases["copy"].Params; !slices.Equal(params, []string{"m"}) {
		t.Errorf("the copy's parameters are %v", params)
	}
	after.Aliases = nil
	if diff := cmp.Diff(before, after); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyTheOwnerRemovesHintsAtARegistry(t *testing.T) {
	r := newTestRegistry(t, "")
	r.put(signedBy(aliceKey), gatedV1, "accepted")
	r.put(signedBy(bobKey), strings.NewReplacer("defn f", "defn copy", "(f ", "(copy ").Replace(gatedV1), "accepted")
	for caller, refused := range map[string]bool{aliceKey.Hex: false, bobKey.Hex: true, "": true} {
		_, err := r.Hint(t.Context(), kernel.HintRequest{Name: "copy", Remove: true, Caller: &kernel.Submitter{Principal: caller}})
		if refused != (err != nil) {
			t.Errorf("%.8q: %v", caller, err)
		}
	}
}

func TestARefusedVocabularyHasNoClaim(t *testing.T) {
	r := newTestRegistry(t, "")
	r.declare(bobKey, "", "bob/*")
	r.put(nobody, "(data bob/T [] (Deny) (Allow))", "blocked")
	r.putAll(signedBy(aliceKey), decision+gateDef, "accepted accepted")
	r.putAll(signedBy(aliceKey), decision+"(data Twin [] (Allow) (Deny))", "accepted accepted")
	r.evaluates("(== (gate -1) (Deny))", "true : Bool")
}

func TestConstructorsChangePlacesOnlyWithAllTheirUsers(t *testing.T) {
	const passes = "(defn passes [] [(d Decision)] Decision d)"
	for _, tt := range []struct{ what, src, want string }{
		{"alone", swapped, "blocked"},
		{"under another name", "(data Choice [] (Deny) (Allow))", "blocked"},
		{"one of them", "(data Decision [] (Deny) (Other))", "blocked"},
		{"without a caller", swapped + gateDef, "blocked accepted"},
		{"after their users", gateDef + outerDef + swapped, "accepted accepted blocked"},
		{"with a caller of the old version", swapped + outerDef + gateDef, "blocked accepted accepted"},
		{"with a user that is blocked", swapped + gateDef + "(defn outer [] [] Decision (gate -1) (prop p [] false))", "blocked accepted blocked"},
		{"with all", swapped + gateDef + outerDef, "accepted accepted accepted"},
		{"with all, across batches", "(defn bad [] [] Int 1 (prop p [] false)) (data Junk [] (J Int))" + swapped + gateDef + outerDef, "blocked accepted accepted accepted accepted"},
	} {
		t.Run(tt.what, func(t *testing.T) {
			r := newTestRegistry(t, `{"names":["*"],"forbid_falsified":true}`)
			r.putAll(nobody, decision+gateDef+outerDef+passes, "accepted accepted accepted accepted")
			r.putAll(nobody, tt.src, tt.want)
			r.evaluates("(gate -1)", "Deny : Decision")
			r.evaluates("(== (passes outer) (Deny))", "true : Bool")
		})
	}
}

func TestCheckWarnsOfConstructorsThatChangePlaces(t *testing.T) {
	r := newTestRegistry(t, "")
	r.put(nobody, decision, "accepted")
	for src, want := range map[string]int{decision: 0, swapped: 1} {
		result, err := r.Check(t.Context(), sourceOf(src)...)
		if err != nil || len(result.Reports[0].Warnings) != want {
			t.Errorf("%s: got %+v, %v", src, result, err)
		}
	}
}

func TestAnOlderVersionDoesNotOutliveItsConstructorsOrder(t *testing.T) {
	t.Run("revert", func(t *testing.T) {
		r := newTestRegistry(t, "")
		r.putAll(nobody, decision+gateDef+constantNamed("n", 1), "accepted accepted accepted")
		r.putAll(nobody, swapped+gateDef+constantNamed("n", 2), "accepted accepted accepted")
		result, err := r.Revert(t.Context(), kernel.RevertRequest{Names: []string{"gate", "n"}})
		r.ok(err)
		r.wantStatuses(result.Reports, "blocked accepted")
		r.evaluates("(gate -1)", "Deny : Decision")

		r.write("reordered.json", "{")
		_, err = r.Revert(t.Context(), kernel.RevertRequest{Names: []string{"gate"}})
		if report, _ := kernel.Fsck(t.Context(), r.dir); err == nil || len(report.Problems) != 1 {
			t.Errorf("with its record damaged, revert gives %v and fsck %+v", err, report)
		}
	})
	t.Run("a name that waits for a proof", func(t *testing.T) {
		r := newGate(t)
		r.setRules(`{"names":["f"],"require_proven":true}`)
		r.put(nobody, decision, "accepted")
		r.put(nobody, "(defn f [] [] Decision (Deny) (prop p [] (== f (Deny))))", "pending")
		r.put(nobody, swapped, "accepted")
		r.work(kernel.WorkerOptions{}, "blocked changed places")
	})
	t.Run("a put that is overtaken", func(t *testing.T) {
		r := newTestRegistry(t, "")
		r.put(nobody, decision, "accepted")
		slow := r.withSolver(meddler(func() { r.put(nobody, swapped, "accepted") }))
		const counts = "(defn down [] [(n Int)] Decision (if (<= n 0) (Deny) (down (- n 1))))"
		if _, err := slow.Put(t.Context(), kernel.PutRequest{Sources: sourceOf(counts)}); !errors.Is(err, kernel.ErrConflict) {
			t.Errorf("got %v, want a conflict", err)
		}
	})
}

func TestAnImportChangesNoMeaning(t *testing.T) {
	for _, tt := range []struct{ what, src, root, want string }{
		{"a constructor", "(data Access [] (Allow) (Deny) (Ask)) (defn ask [] [] Access (Ask))", "ask", "blocked accepted"},
		{"a function", "(data Wrap [] (gate Int))", "Wrap", "blocked"},
		{"how values print", "(data Colour [] (Red) (Green)) (defn red [] [] Colour (Red))", "red", "accepted accepted"},
		{"a copy", decision + strings.Replace(gateDef, "gate", "copy", 1), "copy", "accepted"},
		{"the order of constructors", swapped + "(defn no [] [] Decision (Deny)) (defn top [] [] Decision no)", "top", "blocked blocked blocked"},
		{"an order that does not matter", swapped + "(defn same [] [(d Decision)] Decision d)", "same", "blocked accepted"},
	} {
		t.Run(tt.what, func(t *testing.T) {
			r := newTestRegistry(t, "")
			r.putAll(kernel.Submitter{Author: "ann"}, decision+gateDef, "accepted accepted")
			stored := func() (all []any) {
				for _, name := range []string{"Decision", "gate"} {
					meta := r.meta(r.binding(name)).Clone()
					meta.Aliases = nil
					all = append(all, meta)
				}
				return all
			}
			before := stored()
			result, err := r.Import(t.Context(), kernel.ImportRequest{Bundle: exported(t, tt.src, tt.root)})
			r.ok(err)
			r.wantStatuses(result.Reports, tt.want)
			r.evaluates("(if (== (gate 1) (Allow)) (gate -1) (Allow))", "Deny : Decision")
			if diff := cmp.Diff(before, stored()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestInitChangesNoMeaning(t *testing.T) {
	r := newTestRegistry(t, "")
	r.putAll(nobody, "(data Status [] (Ok) (Failed Int)) (data Perhaps [a] (Nothing) (Just a))", "accepted accepted")
	result, err := r.Init(t.Context(), nobody)
	r.ok(err)
	if want := []string{"Result", "is-ok", "result-map", "result-then"}; !slices.Equal(result.Skipped, want) {
		t.Errorf("skipped %v, want %v", result.Skipped, want)
	}
	r.evaluates("(Ok)", "Ok : Status")
	r.evaluates("(Just 1)", "(Just 1) : (Perhaps Int)")
}

func TestTextThatDidNotParseIsNotStored(t *testing.T) {
	const secret = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQ"
	r := newTestRegistry(t, "")
	sources := []string{
		secret + "\n",
		"-----BEGIN-" + secret + " KEY-----\n" + secret + "\n-----END KEY-----\n",
		`{"` + secret + `": {"principal": "me"}}`,
		`"` + secret + `"`,
		"(token " + secret + ")",
		"(" + secret + ")",
		"(defn f [] [] Int “" + secret + "”",
		constantNamed("fine", 1) + secret,
		"(defn f [] [] Int 1 " + secret + ")",
		"\xff" + secret,
	}
	for _, src := range sources {
		if _, err := r.Put(t.Context(), kernel.PutRequest{Sources: sourceOf(src)}); err == nil {
			t.Errorf("%q was put", src)
		}
	}
	_, err := r.Put(t.Context(), kernel.PutRequest{Sources: sourceOf(secret)})
	if shown, ok := errors.AsType[*syntax.Error](err); !ok || strings.Contains(shown.Error()+shown.Detail(), secret[:8]) {
		t.Errorf("a key file is shown as %v", err)
	}
	_, err = r.Import(t.Context(), kernel.ImportRequest{
		Bundle: exported(t, constantNamed("g", 2), "g"), From: fmt.Sprintf("https://me:%s@example.com/g.oathpkg?token=%[1]s", secret),
	})
	r.ok(err)
	r.ok(fs.WalkDir(os.DirFS(r.dir), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && strings.Contains(string(testenv.ReadFile(t, filepath.Join(r.dir, path))), secret[:8]) {
			t.Errorf("%s holds the secret", path)
		}
		return err
	}))
	if e := r.entry(1); e.Status != journal.Rejected || e.Error != "1:1: the text is not a definition" {
		t.Errorf("the first attempt is journaled as %s", e.Line())
	}
}
