// Package modeltest serves the tests that pin the kernel's code to its proven
// models in fixtures/models.
package modeltest

import (
	"path/filepath"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/project"
)

// Load returns the model in that folder of fixtures/models.
func Load(t testing.TB, name string) *project.Project {
	t.Helper()
	p, err := project.Load(filepath.Join(testenv.Root(t), "fixtures", "models", name))
	if err == nil {
		err = p.Err()
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Bind is [kernel.Bind] for a function of a model.
func Bind[F any](t testing.TB, model *project.Project, name string, variants ...any) F {
	t.Helper()
	f, err := kernel.Bind[F](model.Nominal, name, variants...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// A Tally counts the kinds of case that a test's inputs have reached.
type Tally map[string]int

// Require fails the test for each of the kinds that no input has reached.
func (reached Tally) Require(t testing.TB, kinds ...string) {
	t.Helper()
	if t.Failed() {
		return // shrinking has replaced the remaining inputs
	}
	t.Log(map[string]int(reached))
	for _, kind := range kinds {
		if reached[kind] == 0 {
			t.Errorf("no input reached the case %q", kind)
		}
	}
}
