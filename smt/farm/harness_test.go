package farm_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/oath/oath/internal/dev/testenv/natstest"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
	"github.com/oath/oath/smt/farm"
	"github.com/oath/oath/smt/z3"
)

// ackWait is short, so that a killed worker is soon missed.
const ackWait = 3 * time.Second

// TestMain makes the test binary a worker when a test asks it to be one.
func TestMain(m *testing.M) {
	url := os.Getenv("WORKER_OF")
	if url == "" {
		os.Exit(m.Run())
	}
	var solver cache.Solver = scripted{os.Getenv("WORKER_DIR"), os.Getenv("WORKER_VERSION")}
	if os.Getenv("WORKER_VERSION") == realZ3 {
		solver = z3.NewPool(z3.Options{Processes: farm.Lanes})
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	go func() {
		os.Stdin.Read(make([]byte, 1)) // returns if the test dies
		stop()
	}()
	if err := farm.Serve(ctx, farm.Server{URL: url}, solver, farm.WorkerOptions{AckWait: ackWait}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// realZ3 stands for the version of a worker that runs Z3 itself.
const realZ3 = "real"

// scripted is a solver that does what a script's first line says: "; ACT NAME".
// It notes each run in the file NAME, and its answer ends with the whole script.
type scripted struct{ dir, version string }

func task(act, name string) smt.Attempt {
	return smt.Attempt{Script: fmt.Sprintf("; %s %s\n(check-sat)\n", act, name), Rlimit: 1000}
}

func outputFor(a smt.Attempt) string {
	return "unsat\n(:rlimit 5)\n(:reason-unknown \"\")\n" + a.Script
}

func (s scripted) Version(context.Context) (string, error) { return s.version, nil }

func (s scripted) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	var act, name string
	fmt.Sscanf(a.Script, "; %s %s", &act, &name)
	if pause, err := time.ParseDuration(act); err == nil {
		time.Sleep(pause)
		return smt.Answer{Output: outputFor(a), Version: s.version}, nil
	}
	file := filepath.Join(s.dir, name)
	if f, err := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		f.WriteString("x")
		f.Close()
	}
	switch act {
	case "die":
		os.Exit(9)
	case "crash":
		return smt.Answer{}, &z3.CrashError{Status: "signal: killed"}
	case "overrun":
		return smt.Answer{}, z3.ErrWallCap
	case "stop":
		return smt.Answer{}, fmt.Errorf("after %v: %w", a.Allowance, smt.ErrOverran)
	case "allowance":
		return smt.Answer{Output: "unsat\n(:rlimit 5)\n; " + a.Allowance.String(), Version: s.version, Unrepeatable: true}, nil
	case "babble":
		return smt.Answer{Output: "(error \"no\")\nunsat\n", Version: s.version}, nil
	case "wait":
		for _, err := os.Stat(file + ".go"); err != nil; _, err = os.Stat(file + ".go") {
			if time.Sleep(10 * time.Millisecond); ctx.Err() != nil {
				return smt.Answer{}, ctx.Err()
			}
		}
	}
	return smt.Answer{Output: outputFor(a), Version: s.version}, nil
}

// A rig is a real server, with worker processes.
type rig struct {
	testing.TB
	nats   *natstest.Server
	server farm.Server
	dir    string
}

func newRig(t testing.TB) *rig {
	t.Helper()
	if t, ok := t.(*testing.T); ok {
		t.Parallel()
	}
	nats := natstest.Start(t, "-js")
	return &rig{TB: t, nats: nats, server: farm.Server{URL: nats.URL}, dir: t.TempDir()}
}

// spawn starts a worker with one slot in each lane.
func (r *rig) spawn(version string) *exec.Cmd {
	r.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), "WORKER_OF="+r.server.URL, "WORKER_DIR="+r.dir, "WORKER_VERSION="+version)
	cmd.Stderr = os.Stderr
	_, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { kill(cmd) })
	return cmd
}

func kill(cmd *exec.Cmd) {
	cmd.Process.Kill()
	cmd.Wait()
}

// worker starts a worker, and waits until the farm knows it.
func (r *rig) worker(version string) *exec.Cmd {
	r.Helper()
	cmd := r.spawn(version)
	r.until("the worker is ready", func() bool {
		for _, w := range r.status().Workers {
			if w.PID == cmd.Process.Pid {
				return true
			}
		}
		return false
	})
	return cmd
}

func (r *rig) client(opts farm.ClientOptions) *farm.Client {
	r.Helper()
	c, err := farm.Dial(r.Context(), r.server, opts)
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(func() { c.Close() })
	return c
}

// status asks again while a cluster is choosing a leader.
func (r *rig) status() (status farm.Status) {
	r.Helper()
	r.until("the farm gave its status", func() bool {
		var err error
		status, err = farm.Inspect(r.Context(), r.server)
		return err == nil
	})
	return status
}

func (r *rig) until(what string, ok func() bool) {
	r.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !ok(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("it never happened that %s", what)
		}
	}
}

// runs returns how often workers have begun the task of this name.
func (r *rig) runs(name string) int {
	data, _ := os.ReadFile(filepath.Join(r.dir, name))
	return len(data)
}

func (r *rig) wantRuns(name string, want int) {
	r.Helper()
	if got := r.runs(name); got != want {
		r.Errorf("%s ran %d times, want %d", name, got, want)
	}
}

func (r *rig) untilRuns(name string, n int) {
	r.Helper()
	r.until(fmt.Sprintf("%s began %d times", name, n), func() bool { return r.runs(name) >= n })
}

// release lets the "wait" task of this name end.
func (r *rig) release(name string) {
	r.Helper()
	if err := os.WriteFile(filepath.Join(r.dir, name+".go"), nil, 0o600); err != nil {
		r.Fatal(err)
	}
}

// solve requires that an attempt gets the scripted solver's answer.
func (r *rig) solve(c smt.Solver, a smt.Attempt) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Minute)
	defer cancel()
	if got, err := c.Solve(ctx, a); err != nil || got.Output != outputFor(a) || got.Via != r.server.URL {
		r.Errorf("%.30q: got %.80q via %q, %v", a.Script, got.Output, got.Via, err)
	}
}

func wantError(t testing.TB, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}
