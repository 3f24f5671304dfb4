package project_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/smt"
)

// A workspace is a project on disk, with a cache and a solver that counts its attempts.
type workspace struct {
	testing.TB
	dir, cache string
	solver     smt.Solver
	attempts   atomic.Int64
}

func newWorkspace(t testing.TB, files ...string) *workspace {
	w := &workspace{TB: t, dir: t.TempDir(), cache: t.TempDir(), solver: z3test.Pinned(t)}
	for i := 0; i < len(files); i += 2 {
		w.write(files[i], files[i+1])
	}
	return w
}

func (w *workspace) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	w.attempts.Add(1)
	return w.solver.Solve(ctx, a)
}

func (w *workspace) write(name, content string) {
	if err := os.WriteFile(filepath.Join(w.dir, name), []byte(content), 0o666); err != nil {
		w.Fatal(err)
	}
}

func (w *workspace) read(name string) string {
	return string(testenv.ReadFile(w, filepath.Join(w.dir, name)))
}

// certs returns the files of certs/ that start with prefix, as paths in the project.
func (w *workspace) certs(prefix string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(w.dir, "certs"))
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), prefix) {
			names = append(names, "certs/"+e.Name())
		}
	}
	return names
}

func (w *workspace) run(ctx context.Context, opts project.TestOptions) (*project.Result, error) {
	p, err := project.Load(w.dir)
	if err != nil {
		w.Fatal(err)
	}
	opts.Solver, opts.CacheDir, opts.Effort = w, w.cache, smt.Quick
	return p.Test(ctx, opts)
}

// want tests the project, and requires that just the named properties and lemmas fail.
func (w *workspace) want(opts project.TestOptions, failing ...string) *project.Result {
	w.Helper()
	result, err := w.run(w.Context(), opts)
	if err != nil || len(result.Errors) > 0 {
		w.Fatal(err, result.Errors)
	}
	var got []string
	for _, f := range result.Functions {
		for _, p := range f.Props {
			if !p.OK() {
				got = append(got, f.Name+"."+p.Name)
			}
		}
	}
	for _, o := range result.Unproven() {
		got = append(got, o.Name)
	}
	if !slices.Equal(got, failing) || result.OK() != (len(failing) == 0) {
		w.Fatalf("%q fail, want %q: %+v", got, failing, result.Functions)
	}
	return result
}

func (w *workspace) wantNoSolver() {
	w.Helper()
	before := w.attempts.Load()
	if r := w.want(usual); w.attempts.Load() != before || r.Written+r.Removed > 0 {
		w.Errorf("with nothing changed: %d attempts, %d files written, %d removed", w.attempts.Load()-before, r.Written, r.Removed)
	}
}

var usual, frozen = project.TestOptions{}, project.TestOptions{Frozen: true}

const never901 = `(defn double [] [(n Int)] Int (+ n n) (prop never [(n Int)] (!= (double n) 901)))`

// The second property needs the first as a lemma.
const withLemma = `
(defn size [] [(xs (List Int))] Int (match xs ((Nil) 0) ((Cons _ rest) (+ 3 (size rest))))
  (prop natural [(xs (List Int))] (>= (size xs) 0)))
(defn pages [] [(xs (List Int))] Int (+ 1 (size (reverse xs)))
  (prop some [(xs (List Int))] (> (pages xs) 0)))`

func TestAFileThatIsNotItsCertificateIsNamedAndProvesNothing(t *testing.T) {
	for name, damage := range map[string]func(good string) string{
		"cut short":  func(good string) string { return good[:len(good)/2] },
		"empty":      func(string) string { return "" },
		"edited":     func(good string) string { return strings.Replace(good, "format", "formed", 1) },
		"conflicted": func(good string) string { return "<<<<<<< ours\n" + good + "=======\n" + good + ">>>>>>> theirs\n" },
		"not text":   func(string) string { return "\xff\x00\xfe" },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, "a.oath", never901)
			w.want(usual)
			cert := w.certs("")[0]
			good := w.read(cert)
			w.write(cert, damage(good))
			w.write("certs/notes.txt", "mine")
			warnings := fmt.Sprint(w.want(frozen, "double.never").Warnings)
			if !strings.Contains(warnings, cert) || !strings.Contains(warnings, "notes.txt") {
				t.Errorf("the warnings are %s", warnings)
			}
			w.want(usual)
			if w.read(cert) != good || w.read("certs/notes.txt") != "mine" {
				t.Errorf("certs/ has %q", w.certs(""))
			}
		})
	}
}

func TestNoCertificateOrCacheGetsAFalseClaimPastAFrozenRun(t *testing.T) {
	w := newWorkspace(t, "a.oath", never901)
	w.want(usual)
	w.write("a.oath", strings.Replace(never901, "901", "900", 1))
	w.want(frozen, "double.never")

	// The old argument, in a sound file, for the new claim.
	forged := project.Forge(t, w.dir)
	warnings := fmt.Sprint(w.want(frozen, "double.never").Warnings)
	if !strings.Contains(warnings, forged) {
		t.Errorf("the warnings are %s", warnings)
	}
	w.want(usual, "double.never")

	// And a cache that says that it was checked.
	project.ForgeMemo(t, w.dir, w.cache, project.Forge(t, w.dir))
	w.want(usual)
	w.want(frozen, "double.never")
}

// A lyingFarm finds every script unsatisfiable.
type lyingFarm struct{}

func (lyingFarm) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: "unsat\n", Version: smt.PinnedVersion, Via: "a farm"}, nil
}

func TestAFarmsWordIsNotRemembered(t *testing.T) {
	w := newWorkspace(t, "a.oath", never901)
	w.want(usual)
	w.write("a.oath", strings.Replace(never901, "901", "900", 1))
	project.Forge(t, w.dir)
	local := w.solver
	w.solver = lyingFarm{}
	w.want(usual)
	w.solver = local
	w.want(usual, "double.never")
}

func TestTheCacheNeverPassesWhatAFrozenRunWouldNot(t *testing.T) {
	for name, change := range map[string]func(*workspace){
		"the lemma's certificate is deleted": func(w *workspace) { os.Remove(filepath.Join(w.dir, w.certs("size.")[0])) },
		"the lemma is deleted": func(w *workspace) {
			w.write("a.oath", strings.Replace(withLemma, "(prop natural [(xs (List Int))] (>= (size xs) 0))", "", 1))
		},
		"a body changes": func(w *workspace) {
			w.write("a.oath", strings.Replace(withLemma, "(+ 3 (size rest))", "(+ 2 (size rest))", 1))
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, "a.oath", withLemma)
			w.want(usual)
			w.wantNoSolver()
			change(w)
			if result, _ := w.run(t.Context(), frozen); result.OK() {
				t.Fatal("the change cost no proof")
			}
			w.want(usual)
			w.want(frozen)
			w.wantNoSolver()
		})
	}
}

func TestAFailingPropertyKeepsItsLastCertificate(t *testing.T) {
	w := newWorkspace(t, "a.oath", never901)
	w.want(usual)
	w.write("a.oath", strings.Replace(never901, "(+ n n)", "(+ n 1)", 1))
	w.want(usual, "double.never")
	w.write("a.oath", never901)
	w.want(frozen)

	w.write("a.oath", "(defn double [] [(n Int)] Int (+ n n))")
	if result := w.want(usual); result.Removed != 1 || len(w.certs("")) != 0 {
		t.Errorf("certs/ has %q", w.certs(""))
	}
}

func TestARenamedPropertyRenamesItsCertificate(t *testing.T) {
	w := newWorkspace(t, "a.oath", withLemma)
	w.want(usual)
	w.write("a.oath", strings.ReplaceAll(withLemma, "size", "tally"))
	w.want(frozen)
	w.want(usual)
	if len(w.certs("tally.natural.")) != 1 || len(w.certs("")) != 2 {
		t.Errorf("certs/ has %q", w.certs(""))
	}
	w.want(frozen)
}

func TestAnInterruptedRunKeepsWhatItHadProven(t *testing.T) {
	w := newWorkspace(t, "a.oath", withLemma)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := w.run(ctx, project.TestOptions{OnResult: func(_ string, p project.Property) {
		if p.Proven() {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	w.want(frozen, "pages.some")
}

func TestRunsAtOnceAgree(t *testing.T) {
	w := newWorkspace(t, "a.oath", withLemma)
	w.want(usual)
	w.write("a.oath", strings.Replace(withLemma, "(+ 3 (size rest))", "(+ 2 (size rest))", 1))
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if result, err := w.run(t.Context(), usual); err != nil || !result.OK() || len(result.Warnings) > 0 {
				t.Errorf("%v: %+v", err, result)
			}
		})
	}
	runs.Wait()
	w.want(frozen)
	if len(w.certs("")) != 2 {
		t.Errorf("certs/ has %q", w.certs(""))
	}
}

func TestProofFiles(t *testing.T) {
	const source = `
(defn add-up [] [(acc Int) (xs (List Int))] Int (match xs ((Nil) acc) ((Cons x rest) (add-up (+ acc x) rest))))
(defn total [] [(xs (List Int))] Int (add-up 0 xs)
  (prop is-sum [(xs (List Int))] (== (total xs) (sum xs)))
  (prop never [(n Int)] (!= (total (list n n)) 901)))`
	const proof = `
(lemma shifts [] [(acc Int) (xs (List Int))] (== (add-up acc xs) (+ acc (sum xs)))
  (match xs ((Nil) auto) ((Cons x rest) (use (shifts (+ acc x) rest)))))
(proof total.is-sum [xs] (use (shifts 0 xs)))
(tested total.never "it is plain")`
	w := newWorkspace(t, "a.oath", source, "a.proof", proof)
	f := w.want(usual).Functions[1]
	if f.Assurance != "tested" || f.Props[0].Tier != "guided" || *f.Props[1].Excused != "it is plain" {
		t.Errorf("%+v", f)
	}
	w.wantNoSolver()
	w.want(frozen)

	os.Remove(filepath.Join(w.dir, w.certs("shifts.")[0]))
	w.want(frozen, "total.is-sum", "shifts")
	w.want(usual)

	w.write("a.proof", proof+"(lemma wrong [] [(n Int)] (< n 9))")
	w.want(usual, "wrong")
	w.write("a.proof", proof)
	w.write("a.oath", strings.Replace(source, "901", "900", 1))
	w.want(usual, "total.never")
	w.want(frozen, "total.never")
}

func TestALawOfTheLibraryNeedsNoCertificateInTheProject(t *testing.T) {
	w := newWorkspace(t, "a.oath", `(defn pages [] [(xs (List Int))] Int (+ 1 (length xs)) (prop some [(xs (List Int))] (> (pages xs) 0)))`)
	if lemmas := w.want(usual).Ledger.Theorems(); len(lemmas) < 2 || len(w.certs("")) != 1 {
		t.Errorf("%d theorems, and certs/ has %q", len(lemmas), w.certs(""))
	}
	w.want(frozen)
	w.wantNoSolver()
}
