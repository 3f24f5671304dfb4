package layout_test

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/internal/dev/golden"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/layout"
	"pgregory.net/rapid"
)

func ExampleFormat() {
	file, err := syntax.Parse("", []byte(`( defn double [ ] [(n Int)] Int (+ n n) ; cheaper than *
	(prop even [(n Int)] (== (% (double n) 2) 0)) )`))
	if err != nil {
		log.Fatal(err)
	}
	text, err := layout.Format(file)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
	// Output:
	// (defn double [] [(n Int)] Int
	//   (+ n n) ; cheaper than *
	//   (prop even [(n Int)] (== (% (double n) 2) 0)))
}

// tokens lists the brackets, atoms, strings and comments of a file, in order.
func tokens(file *syntax.File) []string {
	spans := slices.Clone(file.Comments)
	var walk func(forms []*syntax.Form)
	walk = func(forms []*syntax.Form) {
		for _, f := range forms {
			if f.Kind == syntax.Atom || f.Kind == syntax.String {
				spans = append(spans, f.Span)
				continue
			}
			spans = append(spans, syntax.Span{Start: f.Start, End: f.Start + 1}, syntax.Span{Start: f.End - 1, End: f.End})
			walk(f.Items)
		}
	}
	walk(file.Forms)
	slices.SortFunc(spans, func(a, b syntax.Span) int { return int(a.Start - b.Start) })
	texts := make([]string, len(spans))
	for i, s := range spans {
		texts[i] = strings.TrimRight(file.Source(s), " \t\r")
	}
	return texts
}

type failer interface{ Fatalf(string, ...any) }

// format checks that the layout of file has the same tokens, and is its own layout.
func format(t failer, file *syntax.File) string {
	once, err := layout.Format(file)
	if err != nil {
		t.Fatalf("%v", err)
	}
	again, err := syntax.Parse("", []byte(once))
	if err != nil {
		t.Fatalf("%v in\n%s", err, once)
	}
	if !slices.Equal(tokens(file), tokens(again)) {
		t.Fatalf("the tokens changed:\n%s", once)
	}
	if twice, _ := layout.Format(again); twice != once {
		t.Fatalf("once:\n%s\ntwice:\n%s", once, twice)
	}
	return once
}

func parse(t failer, src []byte) *syntax.File {
	file, err := syntax.Parse("", src)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return file
}

func TestLayout(t *testing.T) {
	golden.File(t, "testdata/untidy.golden", []byte(format(t, parse(t, testenv.ReadFile(t, "testdata/untidy.oath")))))
}

func TestSuite(t *testing.T) {
	for _, path := range append(testenv.CorpusFiles(t, "corpus"), testenv.CorpusFiles(t, "later")...) {
		format(t, parse(t, testenv.ReadFile(t, path)))
	}
}

func TestLineEnds(t *testing.T) {
	got := format(t, parse(t, []byte("\uFEFF; a\r\n(defn s [] [] Str \"x\r\ny\")\r\n")))
	if want := "; a\n(defn s [] [] Str\n  \"x\r\ny\")\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommentsAnywhere(t *testing.T) {
	gaps := rapid.SampledFrom([]string{" ", " ", " ", " ", " ", " ", "\n", "\n\n\n", "\t", " ; after (\n", "\n; above \"\r\n", "\n\n;\n\n"})
	rapid.Check(t, func(t *rapid.T) {
		var src strings.Builder
		for _, token := range tokens(parse(t, []byte(programs.WellTyped(programs.Options{}).Draw(t, "program").Source()))) {
			src.WriteString(token + gaps.Draw(t, "gap"))
		}
		format(t, parse(t, []byte(src.String())))
	})
}

func TestDeepNesting(t *testing.T) {
	nested := []byte(strings.Repeat("(+ 1 ", syntax.MaxNesting) + strings.Repeat(")", syntax.MaxNesting))
	if text, err := layout.Format(parse(t, nested)); err != nil || strings.Count(text, "1") != syntax.MaxNesting {
		t.Errorf("got %d bytes, %v", len(text), err)
	}
	_, err := layout.Format(parse(t, []byte(strings.Repeat("(f ", 50)+strings.Repeat("(x)", 400_000)+strings.Repeat(")", 50))))
	if _, ok := errors.AsType[*o1.LimitError](err); !ok {
		t.Errorf("a layout too long to read back: got %v", err)
	}
}

func FuzzFormat(f *testing.F) {
	f.Add(testenv.ReadFile(f, "testdata/untidy.oath"))
	for _, src := range []string{"", ";", "(;\n)", "(let ;\n)", "{a ;\n b\n\n;\n}", " \uFEFFa", "(defn)", `a"b"c`} {
		f.Add([]byte(src))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		if file, err := syntax.Parse("", src); err == nil && len(src) < 1<<16 {
			format(t, file)
		}
	})
}
