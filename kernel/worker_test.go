package kernel_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/internal/journaltest"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

var (
	gatedV1, gatedV2 = twiceAs("(+ x x)", doubles), twiceAs("(* x 2)", doubles)
	// These pass their tests, and go wrong only far from any test case.
	gatedFalse  = twiceAs("(if (== x 987654) 1 (+ x x))", doubles)
	gatedFaults = twiceAs("(/ 1 (- x 987654))", "(== (f x) (f x))")
)

func newGate(t *testing.T) *testRegistry {
	return newTestRegistry(t, `{"names":["*"],"require_proven":true}`).withSolver(z3test.Pinned(t))
}

// work makes one pass, and expects its decisions in order.
func (r *testRegistry) work(opts kernel.WorkerOptions, want ...string) []kernel.JobResult {
	r.t.Helper()
	results, err := r.WorkQueue(r.t.Context(), opts)
	r.ok(err)
	if len(results) != len(want) {
		r.t.Fatalf("got %+v, want %q", results, want)
	}
	for i, result := range results {
		r.expect(result.Put, want[i])
	}
	return results
}

func (r *testRegistry) expectQueue(files int) {
	r.t.Helper()
	if left, _ := os.ReadDir(filepath.Join(r.dir, "proofq")); len(left) != files {
		r.t.Fatalf("the queue holds %v, want %d files", left, files)
	}
}

// An interposedSolver does something before each attempt, which may fail it.
type interposedSolver struct {
	smt.Solver
	before func() error
}

func (s interposedSolver) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	if err := s.before(); err != nil {
		return smt.Answer{}, err
	}
	return s.Solver.Solve(ctx, a)
}

// meanwhile returns a worker that runs f once, in the middle of its first proof.
func (r *testRegistry) meanwhile(f func()) *testRegistry {
	once := sync.OnceFunc(f)
	return r.withSolver(interposedSolver{z3test.Pinned(r.t), func() error { once(); return nil }})
}

func TestTheWorkerBindsWithTheAuthorsStatement(t *testing.T) {
	r, worker := newGate(t), journaltest.KeyOf("worker")
	pending := r.put(kernel.Submitter{Key: aliceKey, License: "MIT", Context: "ctx"}, gatedV1, "pending")
	r.expectQueue(1)
	r.work(kernel.WorkerOptions{Key: worker}, "accepted")
	r.expectQueue(0)

	proof, binding := r.entry(2), r.entry(3)
	if proof.Kind != journal.KindProve || proof.Author != worker.Hex || !strings.HasPrefix(proof.Guarantee, "PROVEN") {
		t.Errorf("the proof is journaled as %s", proof.Line())
	}
	if binding.Kind != journal.KindPut || binding.Transition != journal.Applied || binding.Author != aliceKey.Hex ||
		binding.Context != "ctx" || binding.Pubkey != worker.Hex || binding.Publication().License != "MIT" {
		t.Errorf("the binding is journaled as %s", binding.Line())
	}
	if head, _ := r.Head("f"); head != (envelope.Head{Parent: pending.Hash.String(), ParentRev: "1"}) {
		t.Errorf("the head is %v", head)
	}
	r.put(signedBy(aliceKey), gatedV1, "accepted") // proven already, so it does not wait
}

func TestTheWorkerBlocksWhatIsNotProven(t *testing.T) {
	for name, src := range map[string]string{"refuted": gatedFalse, "faults": gatedFaults} {
		t.Run(name, func(t *testing.T) {
			r := newGate(t)
			r.put(kernel.Submitter{}, src, "pending")
			r.work(kernel.WorkerOptions{}, "blocked 987654")
			r.expectQueue(0)
			r.put(kernel.Submitter{}, src, "blocked 987654")
		})
	}
	t.Run("open", func(t *testing.T) {
		r := newGate(t)
		r.put(kernel.Submitter{}, gatedV1, "pending")
		exhausted := cannedSolver("unknown\n(:rlimit 999999999)\n(:reason-unknown \"canceled\")\n")
		r.withSolver(exhausted).work(kernel.WorkerOptions{}, "blocked p is open")
	})
}

type cannedSolver string

func (s cannedSolver) Solve(context.Context, smt.Attempt) (smt.Answer, error) {
	return smt.Answer{Output: string(s), Version: smt.PinnedVersion}, nil
}

func TestAProofOnRecordAloneWaitsForTheWorker(t *testing.T) {
	r := newGate(t)
	id := r.put(kernel.Submitter{}, gatedFalse, "pending").Hash
	r.write("meta/"+id.String()+".json", `{"name":"f","guarantee":{"level":"proven","cases":200,"proven":1},"proven_props":[0]}`)
	r.put(kernel.Submitter{}, gatedFalse, "pending")
	r.work(kernel.WorkerOptions{}, "blocked")
}

func TestAnInterruptedProofIsRetried(t *testing.T) {
	r := newGate(t)
	r.put(kernel.Submitter{}, gatedV1, "pending")

	crashing := r.withSolver(interposedSolver{before: func() error { return errors.New("out of memory") }})
	if results, err := crashing.WorkQueue(t.Context(), kernel.WorkerOptions{}); err != nil || !results[0].Retry {
		t.Errorf("a crash gives %+v, %v", results, err)
	}
	if _, err := r.withSolver(nil).WorkQueue(t.Context(), kernel.WorkerOptions{}); !errors.Is(err, smt.ErrNoSolver) {
		t.Errorf("no solver gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := r.meanwhile(cancel).WorkQueue(ctx, kernel.WorkerOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupt gives %v", err)
	}
	if position := r.work(kernel.WorkerOptions{}, "accepted")[0].Put.JournalPosition; position != 3 {
		t.Errorf("the binding is entry %d, so a failed try was journaled", position)
	}
}

func TestALaterPutIsNeverUndone(t *testing.T) {
	alice, opts := signedBy(aliceKey), kernel.WorkerOptions{}
	expectBinding := func(r *testRegistry, want o1.ID) {
		t.Helper()
		if r.expectQueue(0); r.binding("f") != want {
			t.Errorf("f is %v, want %v", r.binding("f"), want)
		}
	}
	t.Run("both wait", func(t *testing.T) {
		r := newGate(t)
		r.put(alice, gatedV1, "pending")
		later := r.put(alice, gatedV2, "pending")
		r.work(opts, "accepted", "blocked overtaken")
		expectBinding(r, later.Hash)
	})
	t.Run("the later one fails", func(t *testing.T) {
		r := newGate(t)
		earlier := r.put(alice, gatedV1, "pending")
		r.put(alice, gatedFalse, "pending")
		r.work(opts, "blocked", "accepted")
		expectBinding(r, earlier.Hash)
	})
	t.Run("the later one comes during the proof", func(t *testing.T) {
		r := newGate(t)
		r.put(alice, gatedV1, "pending")
		var later kernel.PutReport
		r.meanwhile(func() { later = r.put(alice, gatedV2, "pending") }).work(opts)
		r.work(opts, "accepted", "blocked overtaken")
		expectBinding(r, later.Hash)
	})
	t.Run("the name moves during the proof", func(t *testing.T) {
		r := newGate(t)
		r.put(kernel.Submitter{}, gatedV1, "pending")
		var later kernel.PutReport
		r.meanwhile(func() {
			r.setRules("")
			later = r.put(kernel.Submitter{}, gatedV2, "accepted")
		}).work(opts, "blocked overtaken")
		expectBinding(r, later.Hash)
	})
}

func TestTheWorkerChecksAuthorityAndPolicyAgain(t *testing.T) {
	r := newGate(t)
	r.declare(aliceKey, "", "a/*")
	r.declare(aliceKey, envelope.Grant, "a/*")
	r.put(signedBy(bobKey), "(defn a/id [] [(x Int)] Int x (prop p [(x Int)] (== (a/id x) x)))", "pending")
	// Not even the holder's own key, in the worker's hands, stands in for bob's.
	r.meanwhile(func() { r.declare(aliceKey, envelope.Revoke, "a/*") }).work(kernel.WorkerOptions{Key: aliceKey}, "blocked RES-GOVERNS-BINDING")

	r.put(kernel.Submitter{}, twiceAs("(+ x x)", isEven), "pending")
	r.setRules(`{"names":["*"],"require_proven":true,"min_mutation_score":1}`)
	r.work(kernel.WorkerOptions{}, "blocked min_mutation_score")
}

func TestOneObjectWaitsForTwoNames(t *testing.T) {
	r := newGate(t)
	const form = "(defn %[1]s [] [(x Int)] Int x (prop of-%[1]s [(x Int)] (== (%[1]s x) x)))"
	id := r.put(kernel.Submitter{}, fmt.Sprintf(form, "f")+fmt.Sprintf(form, "g"), "pending").Hash
	r.work(kernel.WorkerOptions{}, "accepted", "accepted")
	if r.binding("f") != id || r.binding("g") != id || r.meta(id).Naming("g").Props[0] != "of-g" {
		t.Errorf("f is %v and g is %v, with %+v", r.binding("f"), r.binding("g"), r.meta(id))
	}
}

func TestLeases(t *testing.T) {
	r := newGate(t)
	lease := filepath.Join(r.dir, "proofq", r.put(kernel.Submitter{}, gatedV1, "pending").Hash.String()+".lease")
	r.meanwhile(func() {
		r.work(kernel.WorkerOptions{}) // held, so there is nothing to do
		r.ok(os.Chtimes(lease, time.Time{}, time.Now().Add(-2*kernel.DefaultLease)))
		r.work(kernel.WorkerOptions{}, "accepted") // expired, so it is taken over
	}).work(kernel.WorkerOptions{}) // and the first worker finds its job gone
	r.expectQueue(0)
}

func TestJobsOfOtherOrigins(t *testing.T) {
	r := newGate(t)
	id := r.put(kernel.Submitter{}, gatedV1, "pending").Hash
	r.write("proofq/"+id.String()+".job", `{"hash":"`+id.String()+`","name":"f","submitter":"ann","enqueued":"","gate":true}`)
	r.write("proofq/torn.job", `{"ha`)
	results, err := r.WorkQueue(t.Context(), kernel.WorkerOptions{})
	if err == nil || !strings.Contains(err.Error(), "torn.job") || len(results) != 1 || r.binding("f") != id {
		t.Errorf("got %+v, %v", results, err)
	}
	r.expectQueue(1)
}
