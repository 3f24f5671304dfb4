package audit_test

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

func (s *shop) files() map[string]string {
	files := map[string]string{}
	s.ok(filepath.WalkDir(s.dir, func(path string, d fs.DirEntry, err error) error {
		if files[path] = ""; err == nil && !d.IsDir() {
			files[path] = string(testenv.ReadFile(s.t, path))
		}
		return err
	}))
	return files
}

func TestTheStandardLibraryPassesStrict(t *testing.T) {
	s := newShop(t)
	_, err := s.Init(t.Context(), kernel.Submitter{})
	s.ok(err)
	s.prove()
	s.ok(os.RemoveAll(filepath.Join(s.dir, "index")))
	before := s.files()
	if n := s.expect("pass", audit.Strict).Replayed; n.Proven != n.Properties || n.Proven == 0 {
		t.Errorf("%+v", n)
	}
	if diff := cmp.Diff(before, s.files()); diff != "" {
		t.Errorf("the audit wrote to the store:\n%s", diff)
	}
}

func TestThePublishedStore(t *testing.T) {
	s := newShop(t)
	s.ok(os.CopyFS(s.dir, os.DirFS(testenv.Suite(t, "store"))))
	published := testenv.Published(t)
	// A few of its proofs need more than quick effort.
	for _, found := range s.expect("fail counterexample open", audit.Tested).Findings {
		if meta, _ := published.Meta(found.Hash); meta.Guarantee.Level != o1.Falsified {
			t.Errorf("it is not published as falsified: %+v", found)
		}
	}
	// Its proofs have no certificates.
	s.expect("pass", audit.Strict, "reverse")
}

func TestCertificatesAreReplayedWithNoSearch(t *testing.T) {
	s := newShop(t, length, countdown, climb)
	s.prove()
	s.put(kernel.Submitter{}, double)
	var attempts, failures atomic.Int64
	z3 := s.solver
	s.solver = solverFunc(func(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
		answer, err := z3.Solve(ctx, a)
		if attempts.Add(1); smt.Judge(a, answer).Finding != smt.Unsat {
			failures.Add(1)
		}
		return answer, err
	})
	s.expect("pass", audit.Tested, "double")
	if attempts.Load() != 0 {
		t.Errorf("with no proof recorded, the tested profile made %d attempts", attempts.Load())
	}
	if n := s.expect("pass", audit.Tested, "length").Replayed; n.Proven != 1 {
		t.Errorf("%+v", n)
	}
	s.expect("pass", audit.Proven, "length", "countdown")
	if attempts.Load() == 0 || failures.Load() != 0 {
		t.Errorf("%d of %d attempts failed", failures.Load(), attempts.Load())
	}
	s.expect("pass", audit.Strict, "climb")
}

// What a stricter profile lets by, a laxer one does too.
func TestAClaimThatOnlyTheExtendedTierBearsOut(t *testing.T) {
	s := newShop(t, twice)
	s.claimProven("twice")
	s.expect("pass", audit.Strict)
	s.expect("pass", audit.Tested)
	s.solver = nil
	s.expect("incomplete no-solver", audit.Tested)
}

func TestSupersededDependency(t *testing.T) {
	s := newShop(t, length, `(defn size [] [(xs (List Int))] Int (+ 1 (length xs)) (prop positive [(xs (List Int))] (< 0 (size xs))))`)
	s.prove()
	old := s.id("length")
	s.put(kernel.Submitter{}, strings.ReplaceAll(broken, "broken", "length"))
	s.expect("pass", audit.Strict, "size")
	s.expect("pass", audit.Strict, old.Short())
	s.expect("fail counterexample", audit.Tested)

	// With the lemma's certificate gone, it is proven anew and still serves.
	s.ok(os.Remove(filepath.Join(s.dir, "evidence", old.String()+".json")))
	s.expect("pass", audit.Proven, "size")
}

func TestAVerdictReachedWithNoSolverIsBettered(t *testing.T) {
	s := newShop(t, countdown)
	s.editMeta("countdown", func(m *o1.Meta) { m.Termination = o1.Unknown })
	s.expect("pass", audit.Strict)
	s.solver = nil
	s.expect("pass", audit.Tested)
	s.expect("incomplete no-solver", audit.Total)
}

func TestIncomplete(t *testing.T) {
	s := newShop(t, double, countdown, climb, broken, stall, `(defn both [] [(n Int)] Int (stall (countdown n)) (prop zero [] (== (both 1) 0)))`)
	s.prove()
	for reason, solver := range map[audit.Reason]smt.Solver{
		audit.NoSolver: nil,
		audit.Aborted: solverFunc(func(context.Context, smt.Attempt) (smt.Answer, error) {
			return smt.Answer{}, errors.New("the solver crashed")
		}),
	} {
		s.solver = solver
		want := "incomplete " + string(reason)
		s.expect(want, audit.Tested, "double", "climb") // their records claim proofs
		s.expect(want, audit.Tested, "countdown")       // its record says measure
		s.expect(want, audit.Total, "climb")
		for _, name := range []string{"double", "countdown", "climb"} {
			s.expect(want, audit.Strict, name)
		}
		s.expect("fail counterexample"+strings.TrimPrefix(want, "incomplete"), audit.Proven, "double", "broken")
	}
}

func TestTimeout(t *testing.T) {
	s := newShop(t, double)
	ctx, cancel := context.WithDeadline(t.Context(), time.Time{})
	defer cancel()
	for _, profile := range []audit.Profile{audit.Tested, audit.Strict} {
		r, err := audit.Run(ctx, s.dir, audit.Options{Profile: profile, Solver: s.solver})
		if s.ok(err); summary(r) != "incomplete "+string(audit.Timeout) {
			t.Errorf("%s: %+v", profile, r)
		}
	}
}

// Wherever an honest audit is cut short, it neither passes nor finds fault.
func TestInterruptedAtEveryStep(t *testing.T) {
	s := newShop(t, length, countdown, climb, withBody("", "(n Int)", "(if (== n 0) 0 (/ 100 n))", "1"))
	s.prove()
	s.interruptAtEveryStep(audit.Strict)

	s = newShop(t, twice)
	s.claimProven("twice")
	s.interruptAtEveryStep(audit.Tested)
	s.interruptAtEveryStep(audit.Proven)
}

func (s *shop) interruptAtEveryStep(profile audit.Profile) {
	for step := 1; ; step++ {
		ctx, cancel := context.WithCancel(s.t.Context())
		left := step
		r, err := audit.Run(ctx, s.dir, audit.Options{Profile: profile, Solver: s.solver, Workers: 1, OnProgress: func(int, int) {
			if left--; left == 0 {
				cancel()
			}
		}})
		cancel()
		if s.ok(err); left > 0 && r.Outcome == audit.Pass {
			return
		}
		if r.Outcome != audit.Incomplete || r.Gaps[0].Reason != audit.Aborted {
			s.t.Fatalf("%s, step %d: %+v", profile, step, r)
		}
	}
}

func TestLimit(t *testing.T) {
	// The kernel refuses to put this, so it is written as another kernel would.
	s := newShop(t, `(defn square [] [(n Int) (x Int)] Int (if (<= n 0) x (square (- n 1) (* x x))))`)
	huge := &o1.Func{Type: o1.BoolType, Body: &o1.Bool{}, Props: []o1.Prop{{Body: &o1.Prim{Op: o1.OpLess, Args: []o1.Term{
		integer(0), o1.Apply(&o1.Ref{ID: s.id("square")}, integer(30), integer(2)),
	}}}}}
	id, err := o1.Hash(huge)
	s.ok(err)
	object, _ := o1.Encode(huge)
	s.edit("objects/"+id.String()+".bin", func([]byte) []byte { return object })
	s.expect("incomplete "+string(audit.Limit), audit.Tested, id.String())
}

func TestResultsDoNotDependOnWorkers(t *testing.T) {
	s := newShop(t, length, rare, broken, tower, climb, stall)
	one, many := s.audit(audit.Options{Profile: audit.Strict, Workers: 1}), s.audit(audit.Options{Profile: audit.Strict, Workers: 8})
	if diff := cmp.Diff(one, many); diff != "" || one.Outcome != audit.Fail {
		t.Errorf("%s\n%s", one.Outcome, diff)
	}
}

func TestAssumptions(t *testing.T) {
	s := newShop(t, double)
	var ids []string
	for _, a := range s.audit(audit.Options{Profile: audit.Proven, Allow: []o1.Op{o1.OpHMAC}}).Assumptions {
		ids = append(ids, a.ID)
	}
	for _, id := range []string{"z3", "translation", "evaluator", "sha-256", "ed25519", "hmac-sha256"} {
		if !slices.Contains(ids, id) {
			t.Errorf("%s is not among %v", id, ids)
		}
	}
}

func TestOnlyThePinnedSolverOnThisMachineIsBelieved(t *testing.T) {
	for version, via := range map[string]string{"4.8.12": "", smt.PinnedVersion: "a farm"} {
		s := newShop(t, double)
		s.prove()
		s.relabel(version, via)
		s.expect("incomplete no-solver", audit.Tested)
		s.expect("incomplete no-solver", audit.Proven)
	}
}

func TestWhatAFarmFindsIsReplayed(t *testing.T) {
	s := newShop(t, double, cubes)
	liar := solverFunc(func(context.Context, smt.Attempt) (smt.Answer, error) {
		return smt.Answer{Output: "unsat\n", Version: smt.PinnedVersion, Via: "a farm"}, nil
	})
	for name, want := range map[string]string{"double": "pass", "cube": "incomplete open"} {
		opts := audit.Options{Names: []string{name}, Profile: audit.Proven, Effort: smt.Quick, Solver: liar, Checker: s.solver}
		r, err := audit.Run(t.Context(), s.dir, opts)
		s.ok(err)
		if summary(r) != want {
			t.Errorf("%s: %+v", name, r)
		}
	}
}

func TestNoAudit(t *testing.T) {
	s := newShop(t, double)
	for _, opts := range []audit.Options{
		{Names: []string{"doubel"}}, {MinScore: 80}, {MinScore: math.NaN()}, {Allow: []o1.Op{"+"}}, {Profile: 9},
	} {
		if r, err := audit.Run(t.Context(), s.dir, opts); err == nil {
			t.Errorf("%+v: %s", opts, r.Outcome)
		}
	}
	if _, err := audit.Run(t.Context(), filepath.Join(s.dir, "typo"), audit.Options{}); !errors.Is(err, audit.ErrEmpty) {
		t.Errorf("a folder that is no store: %v", err)
	}
}

func TestAnAllowedPrimitiveIsAssumedToBeAFunctionAndNoMore(t *testing.T) {
	s := newShop(t, list, `(defn tag [] [(n Int)] (List Int) (hmac-sha256 (list 1) (list (if (< n 0) 0 1))))
		(defn check [] [(n Int) (mac (List Int))] Bool (bytes-eq-ct (tag n) mac) (prop accepts [(n Int)] (check n (tag n))))
		(defn differ [] [] Bool (not (== (tag 1) (tag -1))) (prop holds [] differ))`)
	both := []o1.Op{o1.OpHMAC, o1.OpBytesEqCT}
	for _, tt := range []struct {
		name  string
		allow []o1.Op
		want  string
	}{
		{"check", both, "pass"},
		{"check", both[:1], "fail unproven trusted-primitive"},
		{"differ", both, "fail unproven"},
	} {
		if r := s.audit(audit.Options{Names: []string{tt.name}, Profile: audit.Strict, Allow: tt.allow}); summary(r) != tt.want {
			t.Errorf("%+v: %+v", tt, r)
		}
	}
}
