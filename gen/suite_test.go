package gen_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// verifyText verifies a function and reports as the verify fixtures do.
func verifyText(t *testing.T, env o1.Env, name string, workers int) string {
	t.Helper()
	id, err := env.Resolve(name)
	if err != nil {
		t.Fatal(err)
	}
	meta, err := env.Meta(id)
	if err != nil {
		t.Fatal(err)
	}
	results, err := gen.Verify(t.Context(), eval.NewCompiler(env), id, workers)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for i, r := range results {
		switch {
		case r.OK():
			fmt.Fprintf(&text, "✓ prop %-24s passed %d cases\n", meta.PropName(i), r.Passed)
		case r.Failed:
			inputs, err := r.Counterexample(env)
			if err != nil {
				t.Fatal(err)
			}
			fmt.Fprintf(&text, "✗ prop %-24s FALSIFIED after %d cases\n    counterexample: %s\n", meta.PropName(i), r.Passed, inputs)
		default:
			fmt.Fprintf(&text, "✗ prop %-24s ERROR: %v\n", meta.PropName(i), r.NoBaseCase)
		}
	}
	return text.String()
}

func checkVerifyFixtures(t *testing.T, env o1.Env, folder string, want int) {
	files, err := filepath.Glob(filepath.Join(folder, "*.txt"))
	if err != nil || len(files) != want {
		t.Fatalf("found %d fixtures, want %d (%v)", len(files), want, err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".txt")
		if got, want := verifyText(t, env, name, 2), string(testenv.ReadFile(t, file)); got != want {
			t.Errorf("%s:\n%swant:\n%s", name, got, want)
		}
	}
}

func TestPublishedFixtures(t *testing.T) {
	checkVerifyFixtures(t, testenv.Published(t), testenv.Suite(t, "fixtures", "verify"), 146)
}

func TestLaterFixtures(t *testing.T) {
	env := testenv.Published(t)
	for _, file := range testenv.CorpusFiles(t, "later") {
		if _, err := syntax.Load(env, string(testenv.ReadFile(t, file))); err != nil {
			t.Fatal(err)
		}
	}
	checkVerifyFixtures(t, env, testenv.Suite(t, "later", "verify"), 2)
}

func BenchmarkVerifyPublished(b *testing.B) {
	env := testenv.Published(b)
	names, err := env.Names()
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		c := eval.NewCompiler(env)
		for _, name := range names {
			id, _ := env.Resolve(name)
			if _, err := o1.LookupFunc(env, id); err != nil {
				continue
			}
			if _, err := gen.Verify(b.Context(), c, id, 1); err != nil {
				b.Fatal(err)
			}
		}
	}
}
