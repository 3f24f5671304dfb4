package guide_test

import (
	"flag"
	"path/filepath"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/guide"
	"github.com/oath/oath/smt/theorem"
)

var whole = flag.Bool("whole", false, "prove every property of every shared program, which takes minutes")

// Without -whole, only the guided properties of one program are proven.
func TestPrograms(t *testing.T) {
	names := []string{"authz"}
	if *whole {
		names = append(names, "billing", "codec", "leftpad", "trees")
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			proofs, _ := filepath.Glob("testdata/programs/" + name + ".proof")
			proveAll(t, *whole, append(proofs, testenv.Shared(t, "programs", name+".oath"))...)
		})
	}
}

// Without -whole, their certificates are replayed.
func TestExamples(t *testing.T) {
	const dir = "../../examples/proofs"
	if *whole {
		proveAll(t, true, dir)
	}
	p, err := project.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	result, err := p.Test(t.Context(), project.TestOptions{Solver: z3test.Pinned(t), Frozen: true})
	if err != nil || !result.OK() || len(result.Guidance) == 0 {
		t.Errorf("%v: run oath test on %s", err, dir)
	}
}

func proveAll(t *testing.T, unguided bool, paths ...string) {
	p, err := project.Load(paths...)
	if err != nil || p.Err() != nil {
		t.Fatal(err, p.Err())
	}
	var sources []guide.Source
	for _, s := range p.Proofs {
		sources = append(sources, guide.Source(s))
	}
	library := func(name string) bool { return p.Lookup(name) == nil || p.Lookup(name).Origin != project.Own }
	g := guide.Read(guide.Program{Env: p.Real, Library: library}, sources...)
	var req guide.Request
	req.Goals = g.Subjects()
	if unguided {
		req.Goals = nil
		for _, d := range p.Definitions {
			for i := range d.Naming.Props {
				req.Goals = append(req.Goals, o1.PropRef{Def: d.ID, Prop: i})
			}
		}
	}
	report, err := g.Prove(t.Context(), theorem.NewLedger(), z3test.Pinned(t), req)
	if err != nil || len(g.Errors) > 0 || len(req.Goals) == 0 {
		t.Fatal(err, g.Errors)
	}
	for _, out := range report.Outcomes {
		if out.Verdict != smt.Proven {
			t.Error(out)
		}
	}
	for _, ref := range req.Goals {
		if r := report.Results[ref]; !r.Proven() {
			t.Errorf("property %d of %s is %s", ref.Prop, o1.Label(p.Real, ref.Def), r.Verdict)
		}
	}
	t.Logf("%d properties, %d forms", len(req.Goals), len(report.Outcomes))
}
