package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/oath/oath/internal/app/cli"
	"github.com/oath/oath/internal/dev/golden"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/smt/z3"
)

// TestMain puts an oath command on PATH, for transcripts and for tests that
// start real processes.
func TestMain(m *testing.M) {
	// What `oath build` makes here is a copy of this test binary.
	if exit, ran := cli.RunAttached(); ran {
		os.Exit(exit)
	}
	testscript.Main(m, map[string]func(){"oath": func() { os.Exit(cli.Main()) }})
}

// TestTranscripts runs testdata/script. Each script has a store and a solver
// cache of its own, and these commands beside testscript's:
//
//	exits N ARGS...   run oath, and require exit code N
//	cpstore FROM TO   copy a folder, and make the copy writable
//	registry ARGS...  run oath serve --http, and set $URL
//	canned FILE       answer every request with a file, and set $URL
//	aslocal ARGS...   require the same of $URL as of the store ./theirs
//	needs z3          use the solver; without this there is none
//	needs suite       set $SUITE and $SHARED
//	needs PROGRAM     set ${PROGRAM} to its path
func TestTranscripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", "script"),
		UpdateScripts: golden.Blessing(),
		Setup: func(env *testscript.Env) error {
			env.Setenv("OATH_CACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("OATH_Z3", filepath.Join(env.WorkDir, "no-z3"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("STORES", filepath.Join(testenv.Root(t), "internal", "app", "cli", "testdata", "stores"))
			env.Values[testingKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "needs": needs, "cpstore": cpstore, "registry": registry, "canned": canned, "aslocal": asLocal},
	})
}

type testingKey struct{}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec("oath", args[1:]...)
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

func needs(ts *testscript.TestScript, _ bool, args []string) {
	t := ts.Value(testingKey{}).(testing.TB)
	for _, what := range args {
		switch what {
		case "z3":
			path, err := z3.Find()
			if err != nil {
				testenv.Missing(t, "%v", err)
			}
			ts.Setenv("OATH_Z3", path)
		case "suite":
			ts.Setenv("SUITE", testenv.Suite(t))
			ts.Setenv("SHARED", testenv.Shared(t))
		default:
			ts.Setenv(what, testenv.Program(t, what))
		}
	}
}

func cpstore(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}
