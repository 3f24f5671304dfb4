package reader

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/oath/oath/internal/app/cli"
	"github.com/oath/oath/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"oath": func() { os.Exit(cli.Main()) }})
}

// TestFreshStore has oath write a store with one of everything, which the
// reader must accept, and must refuse after each damage of its self-test.
func TestFreshStore(t *testing.T) { run(t, "fresh") }

// TestPublishedStore checks the reader itself, on another kernel's store.
func TestPublishedStore(t *testing.T) { run(t, "published", "SUITE="+testenv.Suite(t)) }

func run(t *testing.T, script string, vars ...string) {
	python, root := testenv.Program(t, "python3"), testenv.Root(t)
	reader := filepath.Join(root, "internal", "dev", "reader", "reader.py")
	testenv.ReadFile(t, reader) // so that an edit to it is not answered from the test cache
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", script+".txtar")},
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, vars...)
			env.Setenv("ROOT", root)
			env.Setenv("PYTHON", python)
			env.Setenv("READER", reader)
			env.Setenv("OATH_Z3", filepath.Join(env.WorkDir, "no-z3"))
			return nil
		},
	})
}
