package conform_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/oath/oath/internal/app/cli"
	"github.com/oath/oath/internal/app/conform"
	"github.com/oath/oath/internal/dev/golden"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/smt/z3"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"oath":         func() { os.Exit(cli.Main()) },
		"oath-conform": func() { os.Exit(conform.Main()) },
	})
}

// TestTranscripts runs testdata. The other kernel there is the oath command,
// behind shell scripts that give it faults.
func TestTranscripts(t *testing.T) {
	solver, err := z3.Find()
	if err != nil {
		testenv.Missing(t, "%v", err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: golden.Blessing(),
		Setup: func(env *testscript.Env) error {
			env.Setenv("OATH_CACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("OATH_Z3", solver)
			return nil
		},
	})
}
