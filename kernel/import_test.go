package kernel_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/o1"
)

func TestImportBelievesNothing(t *testing.T) {
	sender := openAt(t, t.TempDir(), kernel.Options{})
	putText(t, sender, "(defn one [] [] Int 1) (defn two [] [] Int (+ one one) (prop odd [] (== (% two 2) 1)))")
	b, err := sender.Export("two")
	if err != nil {
		t.Fatal(err)
	}
	b.Members[1].Claim = "PROVEN (all 1 properties, Z3 over unbounded ints)"
	result, err := openAt(t, t.TempDir(), kernel.Options{}).Import(t.Context(), kernel.ImportRequest{Bundle: b})
	if err != nil {
		t.Fatal(err)
	}
	if r := result.Reports[1]; r.Status != journal.Blocked || r.Guarantee != "FALSIFIED: odd" {
		t.Errorf("a false claim: %+v", r)
	}

	// An ill-typed root keeps even its sound dependency out.
	b.Members[1].Def = &o1.Func{Type: o1.BoolType, Body: &o1.Ref{ID: b.Members[0].ID}}
	k := openAt(t, t.TempDir(), kernel.Options{})
	if _, err := k.Import(t.Context(), kernel.ImportRequest{Bundle: b}); !errors.As(err, new(*bundle.Error)) {
		t.Errorf("an ill-typed member: %v", err)
	}
	snap, err := k.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	if objects, err := snap.Objects(); err != nil || len(objects) > 0 {
		t.Errorf("stored %v (%v)", objects, err)
	}
	if history, err := snap.History("two"); err != nil || len(history) != 1 || history[0].Status != journal.Rejected {
		t.Errorf("journaled %v (%v)", history, err)
	}
}

// The reference kernel marks no member as superseded.
func TestImportPrefersTheVersionThatTheRootUses(t *testing.T) {
	for n := range 8 { // so that the hashes come in either order
		sender := openAt(t, t.TempDir(), kernel.Options{})
		putText(t, sender, fmt.Sprintf(`(defn rate [] [] Int %d) (defn old [] [] Int (+ rate 0))
			(defn rate [] [] Int 100) (defn both [] [] Int (+ old rate))`, n))
		b, err := sender.Export("both")
		if err != nil {
			t.Fatal(err)
		}
		for i := range b.Members {
			b.Members[i].Superseded = false
		}
		k := openAt(t, t.TempDir(), kernel.Options{})
		if _, err := k.Import(t.Context(), kernel.ImportRequest{Bundle: b}); err != nil {
			t.Fatal(err)
		}
		if got, err := k.Eval(t.Context(), "rate"); err != nil || got.Value != "100" {
			t.Errorf("after %d, rate is %v (%v), want 100", n, got, err)
		}
	}
}
