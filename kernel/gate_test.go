package kernel_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
	"github.com/oath/oath/smt/theorem"
)

// prove proves a definition that waits at the gate, as anyone with the store might.
func (r *testRegistry) prove(id o1.ID, want smt.Verdict) {
	r.t.Helper()
	results, err := r.Prove(r.t.Context(), kernel.Named(id.String()), quickSpec)
	if r.ok(err); results[0].Props[0].Verdict != want {
		r.t.Fatalf("%+v", results)
	}
}

func TestTheGateBelievesNoCopiedRecord(t *testing.T) {
	r := newGate(t)
	good, bad := r.put(kernel.Submitter{}, gatedV1, "pending").Hash, r.put(kernel.Submitter{}, gatedFalse, "pending").Hash
	r.prove(good, smt.Proven)
	for _, folder := range []string{"meta", "evidence"} {
		r.write(folder+"/"+bad.String()+".json", string(testenv.ReadFile(t, filepath.Join(r.dir, folder, good.String()+".json"))))
	}
	r.put(kernel.Submitter{}, gatedFalse, "pending")
	r.work(kernel.WorkerOptions{}, "blocked 987654", "accepted")
}

// A versioned solver can stand behind a cache.
type versioned struct{ smt.Solver }

func (versioned) Version(context.Context) (string, error) { return smt.PinnedVersion, nil }

func TestTheGateBelievesNoCache(t *testing.T) {
	r, answers := newGate(t), cache.Dir(t.TempDir())
	for _, src := range []string{gatedV1, gatedFalse} {
		id := r.put(kernel.Submitter{}, src, "pending").Hash
		r.withSolver(cache.New(versioned{cannedSolver("unsat\n(:rlimit 100)\n(:reason-unknown \"\")\n")}, answers)).prove(id, smt.Proven)
	}
	misled := r.withSolver(cache.New(versioned{z3test.Pinned(t)}, answers))
	misled.put(kernel.Submitter{}, gatedFalse, "pending")
	misled.work(kernel.WorkerOptions{}, "blocked 987654", "accepted")
}

// An elsewhere solver is right, and is not the pinned one on this machine.
type elsewhere struct {
	smt.Solver
	version, via string
}

func (s elsewhere) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	answer, err := s.Solver.Solve(ctx, a)
	answer.Version, answer.Via = s.version, s.via
	return answer, err
}

func TestTheGateBelievesNoOtherSolver(t *testing.T) {
	for _, solver := range []elsewhere{{z3test.Pinned(t), "4.8.12", ""}, {z3test.Pinned(t), smt.PinnedVersion, "a farm"}} {
		r := newGate(t).withSolver(solver)
		r.prove(r.put(kernel.Submitter{}, gatedV1, "pending").Hash, smt.Proven)
		r.put(kernel.Submitter{}, gatedV1, "pending")
		if _, err := r.WorkQueue(t.Context(), kernel.WorkerOptions{}); !errors.Is(err, smt.ErrNoSolver) {
			t.Errorf("%+v: %v", solver, err)
		}
		r.withSolver(solver.Solver).put(kernel.Submitter{}, gatedV1, "accepted")
	}
}

func TestTheGateRefusesAVacuousProperty(t *testing.T) {
	r := newGate(t)
	id := r.put(kernel.Submitter{}, vacuous, "pending").Hash
	r.work(kernel.WorkerOptions{}, "blocked vacuous")
	r.put(kernel.Submitter{}, vacuous, "blocked vacuous")
	if level := r.meta(id).Guarantee.Level; level != o1.Proven {
		t.Errorf("SPEC §7 proves it, and the level is %s", level)
	}
}

func TestAcceptExtendedProofs(t *testing.T) {
	r := newGate(t)
	r.put(kernel.Submitter{}, provenByExtended, "pending")
	r.work(kernel.WorkerOptions{Effort: smt.Quick}, "blocked accept_extended_proofs")
	r.setRules(`{"names":["*"],"require_proven":true,"accept_extended_proofs":true}`)
	r.put(kernel.Submitter{}, provenByExtended, "accepted")
}

func TestCertificatesComeWithASubmission(t *testing.T) {
	author := newProofBench(t, provableLists)
	author.expect("len: proven; cat: proven", quickSpec)
	snap, _ := author.Snapshot()
	var certificates []*theorem.Certificate
	for _, name := range []string{"len", "cat"} {
		id, _ := author.meta(name)
		ev, err := kernel.ReadEvidence(snap, id)
		if err != nil {
			t.Fatal(err)
		}
		certificates = append(certificates, ev.Prop(0).Proof)
	}
	forged := *certificates[1]
	forged.Strategy = smt.Strategy{Kind: smt.Direct}

	for _, tt := range []struct {
		rules   string
		offered []*theorem.Certificate
		want    string
		level   o1.Level
	}{
		{"", certificates, "accepted", o1.Proven},
		{"", []*theorem.Certificate{&forged}, "accepted", o1.Tested},
		{`{"names":["cat"],"require_proven":true}`, certificates, "accepted", o1.Proven},
		{`{"names":["cat"],"require_proven":true}`, []*theorem.Certificate{&forged}, "pending", o1.Tested},
	} {
		r := newTestRegistry(t, tt.rules).withSolver(author.z3)
		result, err := r.Put(t.Context(), kernel.PutRequest{Sources: sourceOf(provableLists), Certificates: tt.offered})
		r.ok(err)
		cat := result.Reports[2]
		r.expect(&cat, tt.want)
		_, missing := os.Stat(filepath.Join(r.dir, "evidence", cat.Hash.String()+".json"))
		if level := r.meta(cat.Hash).Guarantee.Level; level != tt.level || (missing == nil) != (level == o1.Proven) {
			t.Errorf("%+v: the level is %s, and its evidence: %v", tt, level, missing)
		}
	}
}
