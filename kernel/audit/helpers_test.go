package audit_test

import (
	"bytes"
	"context"
	"encoding/json"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

const (
	list = `(data List [a] (Nil) (Cons a (List a)))`
	// double is clean under every profile.
	double = `(defn double [] [(x Int)] Int (+ x x) (prop twice [(x Int)] (== (double x) (* 2 x))))`
	// rare passes its tests, and is false at one input.
	rare = `(defn rare [] [(x Int)] Int (if (== (* x 7919) 7821232026) 1 0) (prop zero [(x Int)] (== (rare x) 0)))`
	// broken fails its tests.
	broken = `(defn broken [] [(x Int)] Int x (prop zero [(x Int)] (== (broken x) 0)))`
	// stall never returns at one input.
	stall = `(defn stall [] [(n Int)] Int (if (== n 4242) (stall n) n))`
	// countdown is total by a measure, which takes a solver to show.
	countdown = `(defn countdown [] [(n Int)] Int (if (<= n 0) 0 (countdown (- n 1))) (prop zero [(n Int)] (== (countdown n) 0)))`
	// climb is total, but not by any measure of SPEC §6.1.1.
	climb = `(defn climb [] [(n Int)] Int (if (< n 100) (climb (+ n 1)) n) (prop high [(n Int)] (<= 100 (climb n))))`
	// twice has a property that only the extended tier can translate.
	twice = `(defn twice [] [(g (-> Int Int)) (x Int)] Int (g (g x)) (prop steps [(x Int)] (== (twice (fn [(y Int)] (+ y 1)) x) (+ x 2))))`
	// cubes is true, and beyond any prover here. Its integer quotient keeps it from
	// being read over the reals, where it is false.
	cubes = `(defn cube [] [(x Int)] Int (* x (* x x))
	  (prop fermat [(x Int) (y Int) (z Int)]
	    (if (and (< 0 (/ x 2)) (< 0 y)) (not (== (+ (cube x) (cube y)) (cube z))) true)))`
)

// A shop is a store that a test fills honestly, and then tampers with.
type shop struct {
	*kernel.Kernel
	t      *testing.T
	dir    string
	solver smt.Solver
}

func newShop(t *testing.T, sources ...string) *shop {
	s := &shop{t: t, dir: t.TempDir(), solver: z3test.Pinned(t)}
	var err error
	s.Kernel, err = kernel.Open(s.dir, kernel.Options{Solver: s.solver})
	s.ok(err)
	if len(sources) > 0 {
		s.put(kernel.Submitter{}, sources...)
	}
	return s
}

func (s *shop) ok(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shop) put(by kernel.Submitter, sources ...string) {
	s.t.Helper()
	src := []kernel.Source{{Text: []byte(strings.Join(sources, "\n"))}}
	result, err := s.Put(s.t.Context(), kernel.PutRequest{Sources: src, Submitter: by})
	s.ok(err)
	for _, r := range result.Reports {
		if !r.Bound() {
			s.t.Fatalf("not bound: %+v", r)
		}
	}
}

func (s *shop) prove() {
	s.t.Helper()
	_, err := s.Prove(s.t.Context(), kernel.Selection{All: true}, kernel.ProveOptions{Effort: smt.Quick})
	s.ok(err)
}

func (s *shop) id(name string) o1.ID {
	s.t.Helper()
	snap, err := s.Snapshot()
	s.ok(err)
	id, err := snap.Resolve(name)
	s.ok(err)
	return id
}

// edit changes a file of the store behind the kernel's back. One that is missing reads as empty.
func (s *shop) edit(rel string, change func([]byte) []byte) {
	s.t.Helper()
	path := filepath.Join(s.dir, rel)
	raw, _ := os.ReadFile(path)
	s.ok(os.MkdirAll(filepath.Dir(path), 0o755))
	os.Remove(path) // which may be read-only
	s.ok(os.WriteFile(path, change(raw), 0o644))
}

func editJSON[T any](s *shop, rel string, change func(*T)) {
	s.t.Helper()
	s.edit(rel, func(raw []byte) []byte {
		var v T
		if raw != nil {
			s.ok(json.Unmarshal(raw, &v))
		}
		change(&v)
		raw, err := json.Marshal(v)
		s.ok(err)
		return raw
	})
}

func (s *shop) editMeta(name string, change func(*o1.Meta)) {
	editJSON(s, "meta/"+s.id(name).String()+".json", change)
}

func (s *shop) editEvidence(name string, change func(*kernel.Evidence)) {
	editJSON(s, "evidence/"+s.id(name).String()+".json", func(ev *kernel.Evidence) {
		ev.Format = 1
		change(ev)
	})
}

func (s *shop) evidence(name string) *kernel.Evidence {
	var ev kernel.Evidence
	s.ok(json.Unmarshal(testenv.ReadFile(s.t, filepath.Join(s.dir, "evidence", s.id(name).String()+".json")), &ev))
	return &ev
}

// claimProven records every property of a function as proven.
func (s *shop) claimProven(name string) {
	s.editMeta(name, func(m *o1.Meta) {
		m.ProvenProps = nil
		for i := range m.PropNames {
			m.ProvenProps = append(m.ProvenProps, i)
		}
		m.Guarantee = o1.Guarantee{Level: o1.Proven, Cases: 200, Proven: len(m.PropNames)}
	})
}

// directProof is a certificate that looks as a real one does.
func directProof(lemmas ...o1.PropRef) *smt.Certificate {
	return &smt.Certificate{
		Proof: smt.Proof{
			Strategy: smt.Strategy{Kind: smt.Direct}, Method: "direct", Solver: smt.PinnedVersion, Rlimit: 30_000,
			Lemmas: lemmas, Library: lemmas,
		},
		Safety: smt.Safety{NoFault: true},
	}
}

func (s *shop) flipByte(name string) {
	s.edit("objects/"+s.id(name).String()+".bin", func(raw []byte) []byte {
		raw[len(raw)-1] ^= 1
		return raw
	})
}

func (s *shop) replaceInJournal(old, replacement string) {
	s.edit("log.jsonl", func(raw []byte) []byte { return bytes.Replace(raw, []byte(old), []byte(replacement), 1) })
}

func (s *shop) audit(opts audit.Options) *audit.Result {
	s.t.Helper()
	opts.Solver, opts.Effort = s.solver, smt.Quick
	result, err := audit.Run(s.t.Context(), s.dir, opts)
	s.ok(err)
	return result
}

// expect audits names, and compares the summary.
func (s *shop) expect(want string, profile audit.Profile, names ...string) *audit.Result {
	s.t.Helper()
	result := s.audit(audit.Options{Profile: profile, Names: names})
	if got := summary(result); got != want {
		s.t.Errorf("%s: got %q, want %q\n%+v\n%+v", profile, got, want, result.Findings, result.Gaps)
	}
	return result
}

// summary reads like "fail overclaim counterexample" or "incomplete no-solver".
func summary(r *audit.Result) string {
	words := []string{string(r.Outcome)}
	for _, f := range r.Findings {
		words = append(words, f.Rule)
	}
	for _, g := range r.Gaps {
		words = append(words, string(g.Reason))
	}
	return strings.Join(slices.Compact(words), " ")
}

type solverFunc func(context.Context, smt.Attempt) (smt.Answer, error)

func (f solverFunc) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) { return f(ctx, a) }

// relabel has the shop's solver describe itself otherwise.
func (s *shop) relabel(version, via string) {
	z3 := s.solver
	s.solver = solverFunc(func(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
		answer, err := z3.Solve(ctx, a)
		answer.Version, answer.Via = version, via
		return answer, err
	})
}

func integer(n int64) o1.Term { return &o1.Int{Value: big.NewInt(n)} }
