package oathtest

import (
	"cmp"
	"testing"

	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/smt/z3"
)

// Frozen does what `oath test --frozen` does for a project, with a subtest for each
// property. It replays the certificates on the pinned Z3, searches for no proof, and
// writes nothing. Without that Z3 it fails.
func Frozen(t *testing.T, paths ...string) {
	t.Helper()
	p := Load(t, paths...).project
	pool := z3.NewPool(z3.Options{})
	defer pool.Close()
	result, err := p.Test(t.Context(), project.TestOptions{Solver: pool, Frozen: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, mistake := range result.Errors {
		t.Error(mistake)
	}
	for _, o := range result.Unproven() {
		t.Errorf("%v: %s %s is %v", o.Pos, o.Kind, o.Name, o.Verdict)
	}
	for _, f := range result.Functions {
		for _, prop := range f.Props {
			t.Run(f.Name+"."+prop.Name, func(t *testing.T) {
				if !prop.OK() {
					t.Errorf("%v: %v: %s", prop.Pos, prop.Verdict, whyNot(prop))
				}
			})
		}
	}
}

func whyNot(p project.Property) string {
	if p.Shrunk != nil {
		return cmp.Or(p.Shrunk.String(), "it takes no input")
	}
	return cmp.Or(p.Counterexample, p.Detail, "run `oath test`, and commit certs/")
}
