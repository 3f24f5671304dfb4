package farm_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/farm"
)

// patient outlasts the slowest machine's restarts.
var patient = farm.ClientOptions{Patience: 2 * time.Minute}

func TestKilledWorkerLosesNothing(t *testing.T) {
	r := newRig(t)
	first := r.worker(smt.PinnedVersion)
	c := r.client(patient)
	var wg sync.WaitGroup
	wg.Go(func() { r.solve(c, task("wait", "a")) })
	r.untilRuns("a", 1)
	kill(first)
	r.release("a")
	r.spawn(smt.PinnedVersion)
	wg.Wait()
	r.wantRuns("a", 2)
}

func TestStoppedWorkersDoNotCountAgainstAnAttempt(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be interrupted here")
	}
	r := newRig(t)
	worker := r.worker(smt.PinnedVersion)
	c := r.client(patient)
	var wg sync.WaitGroup
	wg.Go(func() { r.solve(c, task("wait", "a")) })
	for n := range 4 {
		r.untilRuns("a", n+1)
		worker.Process.Signal(os.Interrupt)
		if err := worker.Wait(); err != nil {
			t.Errorf("the worker ended with %v", err)
		}
		worker = r.spawn(smt.PinnedVersion)
	}
	r.release("a")
	wg.Wait()
}

func TestAttemptThatKillsItsWorkersIsAborted(t *testing.T) {
	r := newRig(t)
	for range 4 {
		r.worker(smt.PinnedVersion)
	}
	c := r.client(patient)
	_, err := c.Solve(t.Context(), task("die", "a"))
	wantError(t, err, "3 workers in turn were lost")
	r.wantRuns("a", 3)
	r.solve(c, task("answer", "b"))
	r.until("the queue is empty", func() bool { s := r.status(); return s.Queued+s.Running == 0 })
}

func TestRestartedServerLosesNothing(t *testing.T) {
	for _, storage := range []string{"kept", "lost"} {
		t.Run("storage "+storage, func(t *testing.T) {
			r := newRig(t)
			r.worker(smt.PinnedVersion)
			c := r.client(patient)
			var wg sync.WaitGroup
			wg.Go(func() { r.solve(c, task("wait", "running")) })
			r.untilRuns("running", 1)
			for i := range 5 {
				wg.Go(func() { r.solve(c, task("answer", fmt.Sprint("queued", i))) })
			}
			r.until("five wait", func() bool { return r.status().Queued == 5 })

			r.nats.Kill()
			r.release("running") // it ends with nobody to tell
			wg.Go(func() { r.solve(c, task("answer", "late")) })
			if storage == "lost" {
				r.nats.Dir = t.TempDir()
			}
			r.nats.Resume()
			wg.Wait()
		})
	}
}

func TestCancelledClientLosesNothing(t *testing.T) {
	r := newRig(t)
	r.worker(smt.PinnedVersion)
	c := r.client(patient)
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() {
		_, err := c.Solve(ctx, task("wait", "a"))
		result <- err
	}()
	r.untilRuns("a", 1)
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	c.Close()
	r.release("a")
	r.solve(r.client(patient), task("wait", "a"))
	r.wantRuns("a", 1)
}

func TestFarmThatGoesForGood(t *testing.T) {
	for lost, want := range map[string]string{"server": "connection to the server is lost", "worker": "no worker"} {
		t.Run(lost, func(t *testing.T) {
			r := newRig(t)
			worker := r.worker(smt.PinnedVersion)
			c := r.client(farm.ClientOptions{Patience: 4 * time.Second})
			result := make(chan error)
			go func() {
				_, err := c.Solve(t.Context(), task("wait", "a"))
				result <- err
			}()
			r.untilRuns("a", 1)
			if lost == "server" {
				r.nats.Kill()
			} else {
				kill(worker)
			}
			wantError(t, <-result, want)
		})
	}
}
