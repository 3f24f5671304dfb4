package stdproof_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/oath/oath/internal/dev/golden"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel/internal/stdproof"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// `make bless` proves what has changed in the library, and so rewrites its certs/, the index and the reports.
func TestTheLibraryShipsItsProofs(t *testing.T) {
	dir := filepath.Join(testenv.Root(t), "kernel", "std")
	p, err := project.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	stdproof.Forget(t)
	result, err := p.Test(t.Context(), project.TestOptions{Solver: z3test.Pinned(t), Effort: smt.Quick, Frozen: !golden.Blessing()})
	if err != nil || !result.OK() || len(result.Warnings) > 0 {
		t.Fatalf("%v: errors %v, warnings %v; see `oath test kernel/std`", err, result.Errors, result.Warnings)
	}
	var reports []stdproof.Report
	for _, d := range p.Definitions {
		for i := range d.Naming.Props {
			key, _ := result.Ledger.Key(p.Real, o1.PropRef{Def: d.ID, Prop: i}) // it is proven
			proof := result.Ledger.Lookup(key)
			r := stdproof.Report{Claim: key, Tier: proof.Tier().String(), Certificate: *smt.Describe(result.Ledger, proof)}
			if !r.Safety.NoFault {
				t.Errorf("%s holds only where evaluation returns: %q", proof.Name(), proof.Hazards())
			}
			for _, p := range []*smt.Proof{&r.Proof, cmp.Or(r.Safety.Proof, new(smt.Proof))} {
				p.Scripts, p.Library = nil, nil // they are long
			}
			reports = append(reports, r)
		}
	}
	golden.File(t, "reports.json", stdproof.JSONLines(t, reports))
	golden.File(t, "index.json", stdproof.Index(t, os.DirFS(filepath.Join(dir, "certs"))))
}
