package kernel_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
)

func openAt(t *testing.T, dir string, opts kernel.Options) *kernel.Kernel {
	t.Helper()
	k, err := kernel.Open(dir, opts)
	if err != nil {
		t.Fatal(err)
	}
	return k
}

func putText(t *testing.T, k *kernel.Kernel, src string) []kernel.PutReport {
	t.Helper()
	result, err := k.Put(t.Context(), kernel.PutRequest{Sources: []kernel.Source{{Text: []byte(src)}}})
	if err != nil {
		t.Fatal(err)
	}
	return result.Reports
}

// editMeta changes a stored record behind the kernel's back.
func editMeta(t *testing.T, dir string, id o1.ID, change func(*o1.Meta)) {
	t.Helper()
	path := filepath.Join(dir, "meta", id.String()+".json")
	var meta o1.Meta
	if err := json.Unmarshal(testenv.ReadFile(t, path), &meta); err != nil {
		t.Fatal(err)
	}
	change(&meta)
	raw, err := json.Marshal(meta)
	if err == nil {
		err = os.WriteFile(path, raw, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestPutAndVerifyKeepProofsUnlessFalsified(t *testing.T) {
	const tested = "tested (200 cases per property)"
	tests := []struct {
		name, second string
		level        o1.Level
		proven       []int
		want         string
	}{
		{"all proven", "true", o1.Proven, []int{0, 1}, "PROVEN (all 2 properties, Z3 over unbounded ints)"},
		{"partly proven", "true", o1.Tested, []int{1}, tested + ", 1 proven"},
		{"a level that its indices do not bear out", "true", o1.Proven, []int{0}, tested + ", 1 proven"},
		{"falsified", "false", o1.Proven, []int{0, 1}, "FALSIFIED: b"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			dir := t.TempDir()
			k := openAt(t, dir, kernel.Options{})
			src := "(defn f [] [] Int 1 (prop a [] true) (prop b [] " + tt.second + "))"
			id := putText(t, k, src)[0].Hash
			claim := func(m *o1.Meta) { m.Guarantee, m.ProvenProps = o1.Guarantee{Level: tt.level}, tt.proven }

			editMeta(t, dir, id, claim)
			again := putText(t, k, src)[0]
			if again.Guarantee != tt.want {
				t.Errorf("after put: %s", again.Guarantee)
			}
			if warned := len(again.Warnings) > 0; warned != (tt.second == "false") {
				t.Errorf("warnings: %v", again.Warnings)
			}

			editMeta(t, dir, id, claim)
			if _, err := k.Verify(t.Context(), kernel.Named("f"), kernel.VerifyOptions{}); err != nil {
				t.Fatal(err)
			}
			if infos, err := k.List(kernel.Named("f")); err != nil || infos[0].Guarantee != tt.want {
				t.Errorf("after verify: %+v (%v)", infos, err)
			}
		})
	}
}

func TestMeasureVerdictsWithAndWithoutASolver(t *testing.T) {
	const (
		down   = "(defn down [] [(n Int)] Int (if (<= n 0) 0 (down (- n 1))))"
		middle = "(defn middle [] [] Int (down 3))"
		top    = "(defn top [] [] Int (+ middle 1))"
	)
	dir := t.TempDir()
	without, with := openAt(t, dir, kernel.Options{}), openAt(t, dir, kernel.Options{Solver: z3test.Solver(t)})
	expect := func(when string, want ...o1.Termination) {
		t.Helper()
		infos, err := without.List(kernel.Selection{All: true})
		if err != nil {
			t.Fatal(err)
		}
		var got []o1.Termination
		for _, info := range infos {
			got = append(got, info.Termination)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", when, diff)
		}
	}
	putText(t, without, down+middle)
	expect("with no solver", o1.Unknown, o1.Unknown)
	putText(t, with, top)
	expect("once a caller is put with one", o1.Measure, o1.Nonrecursive, o1.Nonrecursive)
	putText(t, without, down+middle+top)
	expect("put again with none", o1.Measure, o1.Nonrecursive, o1.Nonrecursive)
}

func TestFormsAfterABlockedOneSeeTheOldBinding(t *testing.T) {
	dir := t.TempDir()
	k := openAt(t, dir, kernel.Options{})
	putText(t, k, "(defn rate [] [] Int 5)")
	policy := `{"rules":[{"names":["*"],"forbid_falsified":true}]}`
	if err := os.WriteFile(filepath.Join(dir, "policy.json"), []byte(policy), 0o644); err != nil {
		t.Fatal(err)
	}
	// price would be rejected on the new rate, and is fine on the old.
	reports := putText(t, k, `
		(defn rate [] [] Int 7 (prop no [] false))
		(defn double [] [] Int (* 2 rate))
		(defn rate [] [] Bool true (prop no [] false))
		(defn price [] [] Int (+ double rate))`)
	var statuses []journal.Status
	for _, r := range reports {
		statuses = append(statuses, r.Status)
	}
	if diff := cmp.Diff([]journal.Status{journal.Blocked, journal.Accepted, journal.Blocked, journal.Accepted}, statuses); diff != "" {
		t.Error(diff)
	}
	if got, err := k.Eval(t.Context(), "price"); err != nil || got.Value != "15" {
		t.Errorf("price = %+v (%v), want 15", got, err)
	}
}

func TestSelection(t *testing.T) {
	k := openAt(t, t.TempDir(), kernel.Options{})
	reports := putText(t, k, "(data Unit [] (U)) (defn one [] [] Int 1) (defn uno [] [] Int 1) (defn limit [] [] Int 2) (defn limit [] [] Int 3)")
	one, old := reports[1].Hash, reports[3].Hash
	snap, err := k.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	superseded := kernel.Target{Name: "limit@" + old.Short(), Hash: old}
	for name, want := range map[string]kernel.Target{
		"one":             {Name: "one", Hash: one},
		one.Short()[:6]:   {Name: "uno", Hash: one},
		"#" + old.Short(): superseded,
		superseded.Name:   superseded,
	} {
		if got, err := kernel.Named(name).Resolve(snap); err != nil || got[0] != want {
			t.Errorf("%s selects %v (%v), want %v", name, got, err, want)
		}
	}
	if got, err := (kernel.Selection{All: true}).Funcs(snap); err != nil || len(got) != 3 {
		t.Errorf("all functions: %v (%v)", got, err)
	}
	if _, err := kernel.Named("Unit").Funcs(snap); !errors.Is(err, kernel.ErrNotFunction) {
		t.Errorf("a named datatype: %v", err)
	}
	_, err = kernel.Named("limti").Resolve(snap)
	if unknown, ok := errors.AsType[*kernel.UnknownNameError](err); !ok || unknown.Near != "limit" || !errors.Is(err, o1.ErrNotFound) {
		t.Errorf("a misspelt name: %v", err)
	}
}

func TestAnAmbiguousPrefixSelectsNothing(t *testing.T) {
	k := openAt(t, t.TempDir(), kernel.Options{})
	seen := map[string]int{}
	for n := 0; ; n++ {
		id, err := o1.Hash(&o1.Data{TypeVars: n, Ctors: [][]o1.Type{{}}})
		if err != nil {
			t.Fatal(err)
		}
		prefix := id.String()[:4]
		m, clash := seen[prefix]
		if seen[prefix] = n; !clash {
			continue
		}
		putText(t, k, fmt.Sprintf("(data A [%s] (A)) (data B [%s] (B))", strings.Repeat("a ", m), strings.Repeat("a ", n)))
		if got, err := k.List(kernel.Named(prefix)); err == nil || !strings.Contains(err.Error(), "2 hashes start with") {
			t.Errorf("got %v, %v", got, err)
		}
		return
	}
}
