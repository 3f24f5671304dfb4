package kernel_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

// exploredStore returns a kernel on a new store that holds the given sources, put
// one after another.
func exploredStore(t *testing.T, sources ...string) (*kernel.Kernel, string) {
	t.Helper()
	dir := t.TempDir()
	k, err := kernel.Open(dir, kernel.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, src := range sources {
		if _, err := k.Put(t.Context(), kernel.PutRequest{Sources: []kernel.Source{{Text: []byte(src)}}}); err != nil {
			t.Fatal(err)
		}
	}
	return k, dir
}

const cappedAtAMillion = `(defn capped [] [(n Int)] Bool (< n 1000000)
	(prop always [(amount Int)] (if (< 50 amount) (capped amount) true)))`

func TestExploreReadOnly(t *testing.T) {
	k, dir := exploredStore(t, cappedAtAMillion)
	for _, readOnly := range []bool{true, false} {
		found, err := k.Explore(t.Context(), kernel.Named("capped"), kernel.ExploreOptions{ReadOnly: readOnly, Witnesses: []string{"51"}})
		if err != nil || found[0].Props[0].Verdict != smt.Refuted {
			t.Fatalf("got %+v, %v", found, err)
		}
		_, err = os.Stat(filepath.Join(dir, "evidence", found[0].Hash.String()+".json"))
		if errors.Is(err, fs.ErrNotExist) != readOnly {
			t.Errorf("ReadOnly is %t, and the evidence file: %v", readOnly, err)
		}
	}
}

func TestExploreRefusesAFalseWitness(t *testing.T) {
	k, _ := exploredStore(t, cappedAtAMillion)
	if _, err := k.Explore(t.Context(), kernel.Named("capped"), kernel.ExploreOptions{Witnesses: []string{"50"}}); !errors.Is(err, kernel.ErrNoWitness) {
		t.Errorf("got %v", err)
	}
}

func TestLatestBinderNamesWin(t *testing.T) {
	renamed := `(defn capped [] [(n Int)] Bool (< n 1000000) (prop always [(cents Int)] (if (< 50 cents) (capped cents) true)))`
	k, dir := exploredStore(t, cappedAtAMillion, renamed, `(defn other [] [] Int 0 (prop p [(n Int)] (== n n)))`)
	if err := os.WriteFile(filepath.Join(dir, "binders", "damaged.json"), []byte("{"), 0o666); err != nil {
		t.Fatal(err)
	}
	found, err := k.Explore(t.Context(), kernel.Named("capped"), kernel.ExploreOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if got := found[0].Props[0].Shrunk.String(); got != "cents = 1000000" {
		t.Errorf("got %s", got)
	}
}

// No function that the property calls builds a Chain, and no search finds its sums.
func TestExploreBuildsWithOtherFunctions(t *testing.T) {
	const chain = `(data Chain [] (Start) (Link Int Int Int Chain))
		(defn seal [] [(n Int) (c Chain)] Int
			(match c ((Start) 1) ((Link m _ _ _) (% (* (+ n 77777) (* (+ m 99991) (+ n 12345))) 1000000007))))
		(defn sealed [] [(c Chain)] Int
			(match c ((Start) 0) ((Link n a b rest) (if (== (% (* a b) 1000000007) (seal n rest)) (+ 1 (sealed rest)) -1000)))
			(prop short [(c Chain)] (if (< 9 (sealed c)) (== c (Start)) true)))`
	const extend = `(defn extend [] [(c Chain) (n Int)] Chain (Link n 1 (seal n c) c))`
	for want, sources := range map[smt.Verdict][]string{smt.Open: {chain}, smt.Refuted: {chain, extend}} {
		k, _ := exploredStore(t, sources...)
		found, err := k.Explore(t.Context(), kernel.Named("sealed"), kernel.ExploreOptions{Cases: 1500})
		if err != nil || found[0].Props[0].Verdict != want {
			t.Errorf("got %+v, %v; want %v", found, err, want)
		}
	}
}

func TestExploreAsksTheSolverForSeeds(t *testing.T) {
	const src = `(defn f [] [] Int 0 (prop p [(a Int) (b Int) (c Int) (n Int)]
		(if (and (== (+ (* 1009 a) (* 2003 b)) (+ c 77777777)) (and (== (% a 8191) 4097) (and (== (% b 7919) 6000) (== (% c 104729) 99999))))
			(< n 5) true)))`
	for want, solver := range map[smt.Verdict]smt.Solver{smt.Open: nil, smt.Refuted: z3test.Solver(t)} {
		k := kernel.OpenMemory(kernel.Options{Solver: solver})
		if _, err := k.Put(t.Context(), kernel.PutRequest{Sources: []kernel.Source{{Text: []byte(src)}}}); err != nil {
			t.Fatal(err)
		}
		found, err := k.Explore(t.Context(), kernel.Named("f"), kernel.ExploreOptions{Cases: 2000})
		if err != nil || found[0].Props[0].Verdict != want {
			t.Errorf("got %+v, %v; want %v", found, err, want)
		}
	}
}
