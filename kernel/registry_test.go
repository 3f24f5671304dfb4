package kernel_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/journaltest"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

var aliceKey, bobKey = journaltest.KeyOf("alice"), journaltest.KeyOf("bob")

// A testRegistry is a store for tests of who may bind what. Its journal must
// verify when the test ends, and agree with its names.
type testRegistry struct {
	*kernel.Kernel
	t   *testing.T
	dir string
}

func newTestRegistry(t *testing.T, rules string) *testRegistry {
	r := (&testRegistry{t: t, dir: t.TempDir()}).withSolver(nil)
	r.setRules(rules)
	t.Cleanup(func() {
		if err := journalFaults(r.Kernel); err != nil {
			t.Error(err)
		}
	})
	return r
}

func journalFaults(k *kernel.Kernel) error {
	snap, err := k.Snapshot()
	if err != nil {
		return err
	}
	bound := map[string]string{}
	report, err := k.Log(context.Background(), nil, func(r *journal.Record) error {
		if r.Transition == journal.Applied {
			bound[r.Entry.Name] = r.Entry.Hash
		}
		// Only a caller who was authenticated, and made no statement, leaves no trace of its right.
		if len(r.Warnings) > 0 && r.Statement != nil {
			return r.Warnings[0]
		}
		return nil
	})
	if err != nil {
		return err
	}
	names, err := snap.Names()
	for _, name := range names {
		if id, _ := snap.Resolve(name); id.String() != bound[name] {
			err = errors.Join(err, errors.New("the journal does not account for "+name))
		}
	}
	for _, f := range report.Findings {
		err = errors.Join(err, f)
	}
	return err
}

func (r *testRegistry) ok(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// withSolver opens the same store again, as another process would.
func (r *testRegistry) withSolver(solver smt.Solver) *testRegistry {
	k, err := kernel.Open(r.dir, kernel.Options{Solver: solver, Workers: 1})
	r.ok(err)
	return &testRegistry{Kernel: k, t: r.t, dir: r.dir}
}

func (r *testRegistry) write(path, content string) {
	r.ok(os.WriteFile(filepath.Join(r.dir, path), []byte(content), 0o666))
}

func (r *testRegistry) setRules(rules string) { r.write("policy.json", `{"rules":[`+rules+`]}`) }

func sourceOf(src string) []kernel.Source { return []kernel.Source{{Text: []byte(src)}} }

func signedBy(key journaltest.Key) kernel.Submitter { return kernel.Submitter{Key: key} }

// put submits source, and expects of its last form a status and, after a space,
// some words of the reason.
func (r *testRegistry) put(by kernel.Submitter, src, want string) kernel.PutReport {
	r.t.Helper()
	result, err := r.Put(r.t.Context(), kernel.PutRequest{Sources: sourceOf(src), Submitter: by})
	r.ok(err)
	report := result.Reports[len(result.Reports)-1]
	r.expect(&report, want)
	return report
}

func (r *testRegistry) expect(report *kernel.PutReport, want string) {
	r.t.Helper()
	status, reason, _ := strings.Cut(want, " ")
	if report == nil || string(report.Status) != status || !strings.Contains(report.Error, reason) {
		r.t.Fatalf("got %+v, want %s", report, want)
	}
}

// declare has key reserve a prefix, or with an op delegate it to or revoke it from bob.
func (r *testRegistry) declare(key journaltest.Key, op envelope.Op, pattern envelope.Pattern) {
	r.t.Helper()
	_, err := declareSigned(r.Kernel, key, op, pattern, bobKey)
	r.ok(err)
}

func declareSigned(k *kernel.Kernel, key journaltest.Key, op envelope.Op, pattern envelope.Pattern, subject journaltest.Key) (signed envelope.Signed, err error) {
	ctx, registry := context.Background(), k.As(key.Hex)
	var s envelope.Statement
	if op == "" {
		s, err = kernel.PlanReservation(ctx, registry, pattern, key.Hex)
	} else {
		s, err = kernel.PlanDelegation(ctx, registry, op, pattern, key.Hex, subject.Hex)
	}
	if err == nil {
		signed, err = envelope.Seal(key, s)
	}
	if err == nil {
		_, err = registry.Declare(ctx, signed)
	}
	return signed, err
}

// binding returns the hash that a name has, or zero.
func (r *testRegistry) binding(name string) o1.ID {
	snap, err := r.Snapshot()
	r.ok(err)
	id, _ := snap.Resolve(name)
	return id
}

func (r *testRegistry) meta(id o1.ID) *o1.Meta {
	snap, err := r.Snapshot()
	r.ok(err)
	meta, err := snap.Meta(id)
	r.ok(err)
	return meta
}

func (r *testRegistry) entry(position int64) *journal.Entry {
	audit, err := r.AuditPosition(r.t.Context(), position)
	r.ok(err)
	return audit.Entry
}
