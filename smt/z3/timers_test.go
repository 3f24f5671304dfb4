//go:build unix

package z3_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/z3"
)

// starved returns a pool whose Z3 runs as on a machine under heavy load: it is
// suspended for all but about a hundredth of its first three seconds.
func starved(t *testing.T) *z3.Pool {
	real, err := z3.Find()
	if err != nil {
		t.Fatal(err)
	}
	wrapper := fmt.Sprintf(`(sleep 0.05; for i in 1 2 3 4 5 6; do kill -STOP $$; sleep 0.5; kill -CONT $$; sleep 0.005; done) </dev/null >/dev/null 2>&1 &
exec %q "$@"`, real)
	pool := z3.NewPool(z3.Options{Path: writeProgram(t, filepath.Join(t.TempDir(), "z3"), wrapper)})
	t.Cleanup(func() { pool.Close() })
	return pool
}

func TestLoadChangesNoAnswer(t *testing.T) {
	idle := z3test.Pinned(t)
	const inequality = `(declare-const a Int) (declare-const b Int) (declare-const c Int) (declare-const d Int)
(assert (< (+ (* a a a a) (* b b b b) (* c c c c) (* d d d d)) (* 4 a b c d)))
`
	const withFunction = "(declare-fun f (Int) Int) (assert (< (f 0) (f 1)))\n" + inequality
	for name, tt := range map[string]struct {
		script string
		timed  bool
	}{
		"the default strategy, on arithmetic": {inequality + "(check-sat)", true},
		"the default strategy, on the rest":   {withFunction + "(check-sat)", false},
		"our strategy":                        {inequality + smt.CheckSat, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := smt.Attempt{Script: tt.script, Rlimit: 1_000_000}
			got, err := starved(t).Solve(t.Context(), a)
			if tt.timed {
				if !errors.Is(err, smt.ErrOverran) {
					t.Errorf("got %+v, %v; want ErrOverran", got, err)
				}
				return
			}
			want := judge(t, idle, a)
			if j := smt.Judge(a, got); err != nil || got.Unrepeatable || j.Finding != want.Finding || j.Finding == smt.Invalid {
				t.Errorf("got %+v, %v; want %+v", got, err, want)
			}
		})
	}
}

func TestAVerdictAfterATimerIsUnrepeatable(t *testing.T) {
	t.Parallel()
	const saysTimed = `printf 'unknown\n(:rlimit 5)\n(:reason-unknown "fail-if tactic")\n'`
	pool, _ := fakePool(t, z3.Options{}, `if [ -e "$0.once" ]; then `+saysTimed+`; else : >"$0.once"; sleep 2.1; `+saysUnsat+`; fi`)
	answer, err := pool.Solve(t.Context(), trivial)
	if err != nil || !answer.Unrepeatable || smt.Judge(trivial, answer).Finding != smt.Unsat {
		t.Errorf("got %+v, %v", answer, err)
	}
}
