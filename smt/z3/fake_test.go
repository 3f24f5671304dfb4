//go:build unix

package z3_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/z3"
)

var trivial = smt.Attempt{Script: "(check-sat)", Rlimit: 1000}

// writeProgram writes a shell script, and returns its path.
func writeProgram(t *testing.T, path, body string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+body+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// fakeZ3 is a shell script that tells its version and meets each attempt with
// the given commands. It notes each start in $0.pids.
func fakeZ3(version, commands string) string {
	return fmt.Sprintf(`echo $$ >>"$0.pids"
while read -r line; do
	case "$line" in
	*:version*) echo '(:version "%s")' ;;
	*:reason-unknown*) %s ;;
	esac
done`, version, commands)
}

const saysUnsat = `printf 'unsat\n(:rlimit 5)\n(:reason-unknown "")\n'`

func fakePool(t *testing.T, opts z3.Options, commands string) (pool *z3.Pool, path string) {
	t.Helper()
	opts.Path = writeProgram(t, filepath.Join(t.TempDir(), "z3"), fakeZ3(smt.PinnedVersion, commands))
	pool = z3.NewPool(opts)
	t.Cleanup(func() { pool.Close() })
	return pool, opts.Path
}

// words returns the words of a file that may not exist.
func words(path string) []string {
	data, _ := os.ReadFile(path)
	return strings.Fields(string(data))
}

func eventually(t *testing.T, what string, ok func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !ok(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

// gone reports whether a process has ended, even if nobody has reaped it.
func gone(pid string) bool {
	n, _ := strconv.Atoi(pid)
	stat := words("/proc/" + pid + "/stat")
	return syscall.Kill(n, 0) != nil || len(stat) > 2 && stat[2] == "Z"
}

func TestMisbehaviourIsNeverEvidence(t *testing.T) {
	tests := []struct{ name, commands, want string }{
		{"crash", `echo oops >&2; kill -KILL $$`, `ended without an answer (signal: killed): "oops"`},
		{"nothing printed", `exit 0`, "ended without an answer (exit status 0)"},
		{"crash before the telemetry", `echo unknown; exit 3`, "exit status 3"},
		{"memory fails at once", `echo '(error "out of memory")' >&2; exit 101`, "out of memory"},
		{"memory fails in the search", `printf 'unknown\n(:rlimit 5)\n(:reason-unknown "memout")\n'`, "out of memory"},
		{"cancelled under budget", `printf 'unknown\n(:rlimit 999)\n(:reason-unknown "canceled")\n'`, "cancelled after 999"},
		{"error, then unsat", `echo '(error "no")'; ` + saysUnsat, "error before its verdict"},
		{"error, then a long search", `echo '(error "no")'; sleep 600`, "error before its verdict"},
		{"endless line", `cat /dev/zero`, "more than 64 MiB"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			// Only the first attempt misbehaves.
			pool, path := fakePool(t, z3.Options{}, `if [ -e "$0.once" ]; then `+saysUnsat+`; else : >"$0.once"; `+tt.commands+`; fi`)
			answer, err := pool.Solve(t.Context(), trivial)
			j := smt.Judge(trivial, answer)
			if got := fmt.Sprint(err, j.Reason); j.Finding != smt.Invalid || !strings.Contains(got, tt.want) || errors.Is(err, smt.ErrNoSolver) {
				t.Errorf("got %v, %q; want invalid, %q", j.Finding, got, tt.want)
			}
			if j := judge(t, pool, trivial); j.Finding != smt.Unsat {
				t.Errorf("the next attempt: %+v", j)
			}
			if pids := words(path + ".pids"); len(pids) != 2 || !gone(pids[0]) {
				t.Errorf("processes %v: want the first replaced by a second", pids)
			}
		})
	}
}

// Such a program would otherwise hold each attempt until the wall cap.
func TestProgramThatAwaitsTheEndOfItsInput(t *testing.T) {
	tests := []struct {
		name, program, want string
		starts              int
	}{
		{"a wrapper that reads everything first", "in=$(cat); echo \"$in\" | {\n" + fakeZ3("1.0", saysUnsat) + "\n}", "unsat <nil>", 3},
		{"only a version", fakeZ3("1.0", ":"), "invalid Z3 ended without an answer", 2},
		{"no telemetry", fakeZ3("1.0", "echo unknown"), "invalid Z3 ended without an answer", 2},
		{"no version", `echo $$ >>"$0.pids"; cat >/dev/null; echo unsat`, "invalid cannot run Z3", 2},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			path := writeProgram(t, filepath.Join(t.TempDir(), "z3"), tt.program)
			pool := z3.NewPool(z3.Options{Path: path, WallCap: time.Minute})
			defer pool.Close()
			for range 2 {
				answer, err := pool.Solve(t.Context(), trivial)
				if got := fmt.Sprint(smt.Judge(trivial, answer).Finding, err); !strings.HasPrefix(got, tt.want) {
					t.Errorf("got %q, want %q", got, tt.want)
				}
			}
			if pids := words(path + ".pids"); len(pids) != tt.starts {
				t.Errorf("%d starts, want %d", len(pids), tt.starts)
			}
		})
	}
}

func TestVerdictOutlivesACrash(t *testing.T) {
	pool, _ := fakePool(t, z3.Options{}, `echo unsat; kill -KILL $$`)
	for range 2 {
		if j := judge(t, pool, trivial); j.Finding != smt.Unsat {
			t.Errorf("got %+v", j)
		}
	}
}

func TestOneLazyProcessServesMany(t *testing.T) {
	pool, path := fakePool(t, z3.Options{}, saysUnsat)
	if _, err := pool.Solve(t.Context(), smt.Attempt{Script: "(exit)", Rlimit: 1}); !errors.Is(err, smt.ErrBadAttempt) {
		t.Errorf("got %v, want ErrBadAttempt", err)
	}
	if pids := words(path + ".pids"); len(pids) != 0 {
		t.Errorf("started %v before it was needed", pids)
	}
	if version, err := pool.Version(t.Context()); version != smt.PinnedVersion {
		t.Errorf("version %q, %v", version, err)
	}
	for range 3 {
		judge(t, pool, trivial)
	}
	pool.Close()
	if pids := words(path + ".pids"); len(pids) != 1 || !gone(pids[0]) {
		t.Errorf("processes %v: want one, ended by Close", pids)
	}
	if _, err := pool.Solve(t.Context(), trivial); !errors.Is(err, z3.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func TestEndingAnAttemptLeavesNothingRunning(t *testing.T) {
	for _, want := range []error{context.Canceled, z3.ErrClosed} {
		t.Run(want.Error(), func(t *testing.T) {
			pool, path := fakePool(t, z3.Options{}, `sleep 600 & echo $! >>"$0.pids"; wait`)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			result := make(chan error)
			go func() {
				_, err := pool.Solve(ctx, trivial)
				result <- err
			}()
			eventually(t, "the search began", func() bool { return len(words(path+".pids")) == 2 })
			if want == z3.ErrClosed {
				pool.Close()
			} else {
				cancel()
			}
			if err := <-result; !errors.Is(err, want) {
				t.Errorf("got %v", err)
			}
			for _, pid := range words(path + ".pids") {
				eventually(t, pid+" ended", func() bool { return gone(pid) })
			}
		})
	}
}

func TestWallCap(t *testing.T) {
	pool, _ := fakePool(t, z3.Options{WallCap: 20 * time.Millisecond}, "sleep 600")
	if _, err := pool.Solve(t.Context(), trivial); !errors.Is(err, z3.ErrWallCap) {
		t.Errorf("got %v, want ErrWallCap", err)
	}
}

func TestAllowance(t *testing.T) {
	pool, path := fakePool(t, z3.Options{}, `if [ -e "$0.calm" ]; then `+saysUnsat+`; else while :; do :; done; fi`)
	attempt := func(rlimit uint64, allowance time.Duration) error {
		_, err := pool.Solve(t.Context(), smt.Attempt{Script: trivial.Script, Rlimit: rlimit, Allowance: allowance})
		return err
	}
	if err := attempt(1000, 20*time.Millisecond); !errors.Is(err, smt.ErrOverran) {
		t.Fatalf("got %v, want ErrOverran", err)
	}
	writeProgram(t, path+".calm", "")
	if err := attempt(2000, time.Minute); !errors.Is(err, smt.ErrOverran) {
		t.Errorf("at a larger budget: got %v, want ErrOverran", err)
	}
	if err := errors.Join(attempt(999, time.Minute), attempt(2000, 0)); err != nil {
		t.Errorf("at a smaller budget, and with no allowance: %v", err)
	}
}

func TestZ3DiesWithItsParent(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux sees to this")
	}
	if path := os.Getenv("BE_PARENT_OF"); path != "" {
		z3.NewPool(z3.Options{Path: path}).Solve(t.Context(), trivial)
		return
	}
	_, path := fakePool(t, z3.Options{}, `echo $$ >"$0.busy"; exec sleep 600`)
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "BE_PARENT_OF="+path)
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the search began", func() bool { return len(words(path+".busy")) == 1 })
	parent.Process.Kill()
	parent.Wait()
	eventually(t, "Z3 ended", func() bool { return gone(words(path + ".busy")[0]) })
}

func TestMemoryBoundIsOptIn(t *testing.T) {
	for env, want := range map[string]string{"": "-in", "512": "-in memory_max_size=512"} {
		t.Setenv("OATH_PROVE_MEMORY_MB", env)
		pool, path := fakePool(t, z3.Options{}, `echo "$@" >"$0.args"; `+saysUnsat)
		judge(t, pool, trivial)
		if got := strings.Join(words(path+".args"), " "); got != want {
			t.Errorf("with %q the arguments are %q, want %q", env, got, want)
		}
	}
	t.Setenv("OATH_PROVE_MEMORY_MB", "2GB")
	pool, _ := fakePool(t, z3.Options{}, saysUnsat)
	if _, err := pool.Solve(t.Context(), trivial); err == nil || !strings.Contains(err.Error(), `OATH_PROVE_MEMORY_MB is "2GB"`) {
		t.Errorf("got %v", err)
	}
}

// bareMachine leaves the test with no Z3 and no installer. It returns the only
// folder on PATH, and the path of the copy that Install would make.
func bareMachine(t *testing.T) (bin, installed string) {
	bin, data := t.TempDir(), t.TempDir()
	t.Setenv("OATH_Z3", "")
	t.Setenv("PATH", bin)
	t.Setenv("XDG_DATA_HOME", data)
	return bin, filepath.Join(data, "oath", "z3-"+smt.PinnedVersion, "bin", "z3")
}

func TestFind(t *testing.T) {
	bin, installed := bareMachine(t)
	wantVersion := func(want string) {
		t.Helper()
		pool := z3.NewPool(z3.Options{})
		defer pool.Close()
		got, err := pool.Version(t.Context())
		if _, ok := errors.AsType[*z3.UnavailableError](err); ok && errors.Is(err, smt.ErrNoSolver) {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	wantVersion("Z3 is not installed: run `oath solver install`")
	writeProgram(t, filepath.Join(bin, "z3"), fakeZ3("1.0 - build hashcode f00", ":"))
	wantVersion("1.0")
	writeProgram(t, installed, fakeZ3("2.0", ":"))
	wantVersion("2.0")
	chosen := filepath.Join(t.TempDir(), "my z3")
	t.Setenv("OATH_Z3", chosen)
	wantVersion("(from OATH_Z3)")
	writeProgram(t, chosen, "echo hello; sleep 600")
	wantVersion(`it printed "hello"`)
	writeProgram(t, chosen, fakeZ3("3.0", ":"))
	wantVersion("3.0")
}
