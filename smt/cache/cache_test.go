package cache

import (
	"bytes"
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
	"testing/synctest"
	"time"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/smt"
)

// scripted gives one answer to everything, and counts how often.
type scripted struct {
	answer smt.Answer
	err    error
	gate   chan struct{} // if not nil, an attempt waits for it
	calls  atomic.Int64
}

func says(output string) *scripted {
	return &scripted{answer: smt.Answer{Output: output, Version: smt.PinnedVersion}}
}

func (s *scripted) Version(context.Context) (string, error) { return s.answer.Version, nil }

func (s *scripted) Solve(ctx context.Context, _ smt.Attempt) (smt.Answer, error) {
	s.calls.Add(1)
	if s.gate != nil {
		select {
		case <-s.gate:
		case <-ctx.Done():
			return smt.Answer{}, ctx.Err()
		}
	}
	return s.answer, s.err
}

func printed(verdict string, consumed int, reason string) string {
	return fmt.Sprintf("%s\n(:rlimit %d)\n(:reason-unknown %q)\n", verdict, consumed, reason)
}

var (
	attempt    = smt.Attempt{Script: "(check-sat)", Rlimit: 1000}
	sat, unsat = printed("sat", 5, ""), printed("unsat", 5, "")
)

// hits reports whether a new Cache over dir answers a without its solver.
func hits(t *testing.T, dir Dir, s *scripted, a smt.Attempt) bool {
	t.Helper()
	before := s.calls.Load()
	if got, err := New(s, dir).Solve(t.Context(), a); err != s.err || err == nil && got != s.answer {
		t.Fatalf("got %+v, %v; want %+v, %v", got, err, s.answer, s.err)
	}
	return s.calls.Load() == before
}

func TestReuseRule(t *testing.T) {
	tests := []struct {
		name, output string // at a budget of 1000
		hit, miss    []uint64
	}{
		{"decided within the budget", printed("unsat", 400, ""), []uint64{401, 1000, 9000}, []uint64{400}},
		{"gave up within the budget", printed("unknown", 400, "incomplete"), []uint64{401, 9000}, []uint64{400}},
		{"decided past the budget", printed("unsat", 1000, ""), []uint64{1000}, []uint64{999, 9000}},
		{"decided and cut short", "sat\n", nil, []uint64{1000}},
		{"exhausted", printed("unknown", 1005, "canceled"), []uint64{1, 1000}, []uint64{1001}},
		{"cancelled", printed("unknown", 999, "canceled"), nil, []uint64{1, 1000}},
		{"out of memory", printed("unknown", 5, "memout"), nil, []uint64{1000}},
		{"error, then unsat", "(error \"x\")\n" + printed("unsat", 5, ""), nil, []uint64{1000}},
	}
	for _, tt := range tests {
		for _, budget := range slices.Concat(tt.hit, tt.miss) {
			dir, s := Dir(t.TempDir()), says(tt.output)
			hits(t, dir, s, attempt)
			want := slices.Contains(tt.hit, budget)
			if got := hits(t, dir, s, smt.Attempt{Script: attempt.Script, Rlimit: budget}); got != want {
				t.Errorf("%s, asked at %d: hit is %v, want %v", tt.name, budget, got, want)
			}
		}
	}
}

func TestWhatIsNotKept(t *testing.T) {
	crashed, stopped, remote, invalid := says(unsat), says(""), says(unsat), says("")
	stopped.err = smt.ErrOverran
	crashed.err = errors.New("crash")
	remote.answer.Via = "a farm"
	timed := says(unsat)
	timed.answer.Unrepeatable = true
	for _, s := range []*scripted{crashed, stopped, remote, invalid, timed} {
		dir := t.TempDir()
		hits(t, Dir(dir), s, attempt)
		if files, _ := os.ReadDir(dir); len(files) > 0 {
			t.Errorf("%+v, %v was written down", s.answer, s.err)
		}
	}
}

func TestKeyedByVersionAndScript(t *testing.T) {
	dir, s := Dir(t.TempDir()), says(unsat)
	hits(t, dir, s, attempt)
	if hits(t, dir, s, smt.Attempt{Script: attempt.Script + " ", Rlimit: attempt.Rlimit}) {
		t.Error("another script hit")
	}
	s.answer.Version = "4.8.12"
	if hits(t, dir, s, attempt) {
		t.Error("another version hit")
	}
}

func TestDamageIsAMissAndHeals(t *testing.T) {
	key := keyOf(smt.PinnedVersion, attempt.Script)
	good := record{attempt.Rlimit, sat}.encode(key)
	for name, data := range map[string][]byte{
		"empty":            nil,
		"torn":             good[:len(good)-2],
		"edited":           bytes.Replace(good, []byte("sat"), []byte("unsat"), 1),
		"another script's": record{attempt.Rlimit, unsat}.encode(keyOf(smt.PinnedVersion, "")),
	} {
		dir, s := Dir(t.TempDir()), says(sat)
		dir.Append(t.Context(), key, data)
		if first, second := hits(t, dir, s, attempt), hits(t, dir, s, attempt); first || !second {
			t.Errorf("%s: hits are %v then %v, want false then true", name, first, second)
		}
	}
}

func TestUnwritableFolder(t *testing.T) {
	file := filepath.Join(t.TempDir(), "a file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s := says(unsat)
	hits(t, Dir(file), s, attempt)
	if hits(t, Dir(file), s, attempt) {
		t.Error("a hit with nowhere to keep it")
	}
}

func TestWritersSharingAFileLoseNothing(t *testing.T) {
	dir, key := Dir(t.TempDir()), keyOf("", "")
	var wg sync.WaitGroup
	for i := range uint64(50) {
		wg.Go(func() { dir.Append(t.Context(), key, record{i, unsat}.encode(key)) })
	}
	wg.Wait()
	if n := len(decode(key, dir.Load(t.Context(), key))); n != 50 {
		t.Errorf("%d of 50 records survive", n)
	}
}

func TestEqualAttemptsRunOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := says(unsat)
		s.gate = make(chan struct{})
		c := New(s, nil)
		ctx, cancel := context.WithCancel(t.Context())
		go c.Solve(ctx, attempt)
		synctest.Wait()
		var wg sync.WaitGroup
		for range 5 {
			wg.Go(func() {
				if got, err := c.Solve(t.Context(), attempt); got != s.answer || err != nil {
					t.Errorf("got %+v, %v", got, err)
				}
			})
		}
		synctest.Wait()
		if n := s.calls.Load(); n != 1 {
			t.Errorf("six equal attempts ran %d times", n)
		}
		cancel() // one of the other five takes over
		synctest.Wait()
		close(s.gate)
		wg.Wait()
		if n := s.calls.Load(); n != 2 {
			t.Errorf("after the first was cancelled they had run %d times, want 2", n)
		}
	})
}

func TestWarmFindingsEqualColdOnes(t *testing.T) {
	pool := z3test.Pinned(t)
	c := New(pool, Dir(t.TempDir()))
	files, _ := filepath.Glob(filepath.Join(testenv.Suite(t, "fixtures", "prove", "scripts"), "*"))
	if len(files) == 0 {
		t.Fatal("no scripts in the suite")
	}
	judge := func(s smt.Solver, a smt.Attempt) smt.Judgement {
		answer, err := s.Solve(t.Context(), a)
		if err != nil {
			t.Fatal(err)
		}
		j := smt.Judge(a, answer)
		if j.Finding == smt.Exhausted { // where it stopped depends on the budget
			return smt.Judgement{Finding: smt.Exhausted}
		}
		return j
	}
	for _, file := range files {
		for _, budget := range []uint64{15_000, 300, 30_000, 2000} {
			a := smt.Attempt{Script: string(testenv.ReadFile(t, file)), Rlimit: budget}
			if warm, cold := judge(c, a), judge(pool, a); warm != cold {
				t.Errorf("%s at %d: warm %+v, cold %+v", filepath.Base(file), budget, warm, cold)
			}
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add(uint64(1000), "sat\n(\"\\ \xff)\r\n", []byte("\n00 1 \"torn"))
	f.Fuzz(func(t *testing.T, rlimit uint64, output string, junk []byte) {
		r := record{rlimit, output}
		if got := decode("k", append(junk, r.encode("k")...)); len(got) == 0 || got[len(got)-1] != r {
			t.Errorf("%+v after %q decodes as %+v", r, junk, got)
		}
	})
}

func TestAFullFolderForgetsItsOldestAnswers(t *testing.T) {
	dir := Dir(t.TempDir())
	key := func(n int) string { return fmt.Sprintf("aa1%061x", n) }
	for n := range maxFiles + 1 {
		dir.Append(t.Context(), key(n), []byte("x"))
	}
	if err := os.Chtimes(dir.file(key(7)), time.Time{}, time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	dir.Append(t.Context(), "aa"+strings.Repeat("0", 62), []byte("x"))
	for n := range maxFiles + 1 {
		if kept := len(dir.Load(t.Context(), key(n))) > 0; kept == (n == 7) {
			t.Errorf("answer %d kept: %v", n, kept)
		}
	}
}
