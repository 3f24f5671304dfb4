package kernel_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

// A meddler is a solver that has no answers, and acts when it is first asked:
// that is after a change has been planned on a snapshot, and before the lock.
type meddler func()

func (m meddler) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	m()
	return smt.Answer{}, smt.ErrNoSolver
}

func TestUpdateYieldsToAWriterThatGotThereFirst(t *testing.T) {
	for name, edit := range map[string]string{
		"the caller moved": "(defn down [] [(n Int)] Int 42)",
		"the callee moved": "(defn step [] [] Int 3)",
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			rival := openAt(t, dir, kernel.Options{})
			putText(t, rival, `
				(defn step [] [] Int 1)
				(defn down [] [(n Int)] Int (if (<= n 0) 0 (down (- n step))))
				(defn step [] [] Int 2)`)
			var want []kernel.Info
			k := openAt(t, dir, kernel.Options{Solver: meddler(sync.OnceFunc(func() {
				putText(t, rival, edit)
				want, _ = rival.List(kernel.Named("down"))
			}))})
			if _, err := k.Update(t.Context(), kernel.UpdateRequest{Selection: kernel.Named("step")}); !errors.Is(err, kernel.ErrConflict) {
				t.Fatalf("got %v, want ErrConflict", err)
			}
			if got, err := k.List(kernel.Named("down")); err != nil || got[0].Hash != want[0].Hash {
				t.Errorf("down moved to %v (%v)", got, err)
			}
		})
	}
}

func TestAnotherKeysUserDoesNotStopAnUpdate(t *testing.T) {
	r, alice := newTestRegistry(t, ""), signedBy(aliceKey)
	r.putAll(alice, constantNamed("rate", 1)+"(defn price [] [] Int (+ rate 10))", "accepted accepted")
	r.put(signedBy(bobKey), "(defn fee [] [] Int (+ rate price))", "accepted")
	r.put(alice, constantNamed("rate", 2), "accepted")
	result, err := r.Update(t.Context(), kernel.UpdateRequest{Selection: kernel.Named("rate")})
	r.ok(err)
	r.wantStatuses(result.Reports, "blocked blocked") // with no key, nothing is passed over
	result, err = r.Update(t.Context(), kernel.UpdateRequest{Selection: kernel.Named("rate"), Submitter: alice})
	if err != nil || !result.Moved || len(result.Warnings) != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
	r.evaluates("{fee fee price price}", "{fee 12 price 12} : {fee Int price Int}")
}
