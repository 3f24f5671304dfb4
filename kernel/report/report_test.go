package report_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/report"
	"github.com/oath/oath/smt"
)

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, opts kernel.Options) *kernel.Kernel {
	k, err := kernel.Open(t.TempDir(), opts)
	ok(t, err)
	return k
}

func put(t testing.TB, k *kernel.Kernel, by kernel.Submitter, src string) {
	t.Helper()
	result, err := k.Put(t.Context(), kernel.PutRequest{Sources: []kernel.Source{{Text: []byte(src)}}, Submitter: by})
	ok(t, err)
	for _, r := range result.Reports {
		if !r.Bound() {
			t.Fatalf("not bound: %+v", r)
		}
	}
}

// writePage returns the path of a report on the names, or on the whole store.
func writePage(t testing.TB, k *kernel.Kernel, names ...string) string {
	t.Helper()
	r, err := report.Build(t.Context(), k, kernel.Selection{Names: names, All: len(names) == 0}, report.Options{})
	ok(t, err)
	var page bytes.Buffer
	ok(t, r.WriteHTML(&page))
	path := filepath.Join(t.TempDir(), "report.html")
	ok(t, os.WriteFile(path, page.Bytes(), 0o644))
	return path
}

// graph returns the DOT form of a report on one name.
func graph(t *testing.T, k *kernel.Kernel, name string) string {
	t.Helper()
	r, err := report.Build(t.Context(), k, kernel.Named(name), report.Options{GraphOnly: true})
	ok(t, err)
	if r.WriteHTML(io.Discard) == nil {
		t.Error("a page was written with no details")
	}
	var dot strings.Builder
	ok(t, r.WriteDOT(&dot))
	return dot.String()
}

// thousand is the source of 1,000 functions, each of which calls two before it.
func thousand() string {
	var src strings.Builder
	for i := range 1000 {
		body := fmt.Sprintf("(+ x %d)", i)
		if i >= 40 {
			body = fmt.Sprintf("(if (< x %d) (step-%d x) (step-%d x))", i, i*7%(i-20), i*13%(i/2))
		}
		fmt.Fprintf(&src, "(defn step-%d [] [(x Int)] Int %s (prop keeps-up [] (<= 0 (step-%[1]d 0))))\n", i, body)
	}
	return src.String()
}

func BenchmarkThousand(b *testing.B) {
	k := open(b, kernel.Options{})
	put(b, k, kernel.Submitter{}, thousand())
	for b.Loop() {
		writePage(b, k)
	}
}

func TestDOT(t *testing.T) {
	k := open(t, kernel.Options{})
	put(t, k, kernel.Submitter{}, `(defn a\N&lt [] [] Int 1) (defn user [] [] Int a\N&lt (prop one [] (== user 1))) (defn a\N&lt [] [] Int 2)`)
	dot := graph(t, k, "user")
	for _, want := range []string{`n0 [label="a\\N&amp;lt@`, `\n○ asserted, weakest link"`, "n1 -> n0;"} {
		if !strings.Contains(dot, want) {
			t.Errorf("%s is not in\n%s", want, dot)
		}
	}
}

func TestAnExtendedProofIsNoWeakLink(t *testing.T) {
	k := open(t, kernel.Options{Solver: z3test.Pinned(t)})
	put(t, k, kernel.Submitter{}, `(defn climb [] [(n Int)] Int (if (< n 100) (climb (+ n 1)) n) (prop high [(n Int)] (<= 100 (climb n))))
		(defn user [] [(n Int)] Int (climb n) (prop top [] (== (user 100) 100)))`)
	_, err := k.Prove(t.Context(), kernel.Named("climb"), kernel.ProveOptions{Effort: smt.Quick})
	ok(t, err)
	if dot := graph(t, k, "user"); !strings.Contains(dot, `climb\n✓ proven"`) || !strings.Contains(dot, `user\n◐ tested, weakest link`) {
		t.Error(dot)
	}
	if dot := graph(t, k, "climb"); strings.Contains(dot, "weakest") {
		t.Error(dot)
	}
}

func TestNothingToReport(t *testing.T) {
	if _, err := report.Build(t.Context(), open(t, kernel.Options{}), kernel.Selection{All: true}, report.Options{}); !errors.Is(err, report.ErrEmpty) {
		t.Errorf("got %v", err)
	}
}

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "store")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	k, err := kernel.Open(dir, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := k.Put(ctx, kernel.PutRequest{Sources: []kernel.Source{{Text: []byte(`
		(defn half [] [(x Int)] Int (/ x 2))
		(defn quarter [] [(x Int)] Int (half (half x)) (prop of-eight [] (== (quarter 8) 2)))`)}}}); err != nil {
		log.Fatal(err)
	}

	r, err := report.Build(ctx, k, kernel.Named("quarter"), report.Options{GraphOnly: true})
	if err != nil {
		log.Fatal(err)
	}
	r.WriteDOT(os.Stdout)
	// Output:
	// digraph oath {
	//   node [shape=box, style="rounded,filled", fontname="sans-serif"];
	//   n0 [label="half\n○ asserted, weakest link", fillcolor="#eceef1", penwidth=3];
	//   n1 [label="quarter\n◐ tested", fillcolor="#fdf0cd", penwidth=1];
	//   n1 -> n0;
	// }
}
