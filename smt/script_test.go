package smt_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// corpus returns the published store with the three termination verdicts that
// Int division changes.
func corpus(t testing.TB) *o1.Memory {
	env := testenv.Published(t)
	for name, verdict := range map[string]o1.Termination{"show-nat": o1.Measure, "show-int": o1.Nonrecursive, "circle": o1.Nonrecursive} {
		changeMeta(env, must(env.Resolve(name)), func(m *o1.Meta) { m.Termination = verdict })
	}
	return env
}

// rows returns the fields of each line of a table in the suite.
func rows(t testing.TB, path ...string) (all [][]string) {
	for line := range strings.Lines(string(testenv.ReadFile(t, testenv.Suite(t, path...)))) {
		if !strings.HasPrefix(line, "#") {
			all = append(all, strings.Fields(line))
		}
	}
	return all
}

func propRef(env o1.Env, name, index string) o1.PropRef {
	return o1.PropRef{Def: must(env.Resolve(name)), Prop: must(strconv.Atoi(index))}
}

func TestScriptHashes(t *testing.T) {
	env := corpus(t)
	table := rows(t, "expected", "scripts.txt")
	if len(table) == 0 {
		t.Fatal("no rows")
	}
	for _, row := range table {
		script, err := smt.Script(env, propRef(env, row[0], row[1]))
		if got := fmt.Sprintf("%x", sha256.Sum256([]byte(script))); err != nil || got != row[2] {
			t.Errorf("%s %s: hash %.12s, want %.12s (error %v)", row[0], row[1], got, row[2], err)
		}
	}
}

func TestFullScripts(t *testing.T) {
	env := corpus(t)
	dir := testenv.Suite(t, "fixtures", "prove", "scripts")
	for _, file := range must(os.ReadDir(dir)) {
		stem := strings.TrimSuffix(file.Name(), ".smt2")
		cut := strings.LastIndex(stem, "-")
		got := must(smt.Script(env, propRef(env, stem[:cut], stem[cut+1:])))
		if diff := cmp.Diff(string(testenv.ReadFile(t, filepath.Join(dir, file.Name()))), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", stem, diff)
		}
	}
}

func TestRanksOnTheCorpus(t *testing.T) {
	env, solver := corpus(t), z3test.Solver(t)
	for _, name := range must(env.Names()) {
		id := must(env.Resolve(name))
		f, ok := must(env.Def(id)).(*o1.Func)
		if !ok {
			continue
		}
		got := must(analysis.Termination(env, f, func(f *o1.Func) (bool, error) { return smt.Ranks(t.Context(), env, solver, f) }))
		if want := must(env.Meta(id)).Termination; got.Verdict != want {
			t.Errorf("%s: %s, want %s", name, got.Verdict, want)
		}
	}
}

// The canonical script keeps what the solver could not be given.
func TestScriptKeepsFaultyBytes(t *testing.T) {
	env := load(t, nil, `(data Set [] (A)) (defn f [] [] {} {}
		(prop p [(s Set) (n Int)] (and (== (f) {}) (< 0f (to-float n)))))`)
	script := must(smt.Script(env, propRef(env, "f", "0")))
	for _, want := range []string{"(declare-const b0 Set)", "(= (mk_Rec ) (mk_Rec ))", "((_ to_fp 11 53) RNE (to_real b1))"} {
		if !strings.Contains(script, want) {
			t.Errorf("no %s in\n%s", want, script)
		}
	}
}
