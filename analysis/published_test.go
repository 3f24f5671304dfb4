package analysis_test

import (
	"slices"
	"testing"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
)

// The ranking check is not this package's, so a published measure verdict
// must be one that only lacks it.
func TestPublishedTerminationAndConfinement(t *testing.T) {
	env := testenv.Published(t)
	names, _ := env.Names()
	functions := 0
	for _, name := range names {
		id, _ := env.Resolve(name)
		f, err := o1.LookupFunc(env, id)
		if err != nil {
			continue
		}
		functions++
		meta, _ := env.Meta(id)
		total, err := analysis.Termination(env, f, nil)
		if err != nil {
			t.Fatal(err)
		}
		if total.Verdict != meta.Termination && (meta.Termination != o1.Measure || !total.Unranked) {
			t.Errorf("%s: termination %+v, published %s", name, total, meta.Termination)
		}
		caps, err := analysis.Confinement(env, f)
		if err != nil {
			t.Fatal(err)
		}
		same := func(c analysis.Capability, want o1.Confinement) bool { return c.Verdict == want }
		if !slices.EqualFunc(caps, meta.Confinement, same) {
			t.Errorf("%s: confinement %+v, published %q", name, caps, meta.Confinement)
		}
	}
	if functions == 0 {
		t.Error("the published store has no functions")
	}
}
