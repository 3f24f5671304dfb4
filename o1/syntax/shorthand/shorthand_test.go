package shorthand_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/golden"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/layout"
	"github.com/oath/oath/o1/syntax/shorthand"
)

var standard = sync.OnceValue(func() *o1.Memory {
	mem := o1.NewMemory(nil)
	if _, err := syntax.Load(mem, std.Source()); err != nil {
		panic(err)
	}
	return mem
})

func load(src string) ([]*syntax.Definition, error) {
	return shorthand.Load(o1.NewMemory(standard()), src)
}

// portable returns the expansion of src, laid out.
func portable(src string) (string, error) {
	file, err := syntax.Parse("", []byte(src))
	if err == nil {
		file, err = shorthand.NewExpansion(standard()).File(file)
	}
	if err != nil {
		return "", err
	}
	return layout.Format(file)
}

func hashes(defs []*syntax.Definition) string {
	var b strings.Builder
	for _, d := range defs {
		fmt.Fprintln(&b, d.ID, d.Name)
	}
	return b.String()
}

// The names in an expansion may change, so forms.golden can be blessed. Its hashes
// may not, so forms.hashes only ever gains lines.
func TestExpansionsNeverChange(t *testing.T) {
	src := string(testenv.ReadFile(t, "testdata/forms.oath"))
	defs, err := load(src)
	if err != nil {
		t.Fatal(err)
	}
	text, err := portable(src)
	if err != nil {
		t.Fatal(err)
	}
	golden.File(t, "testdata/forms.golden", []byte(text))
	exact, err := syntax.Load(o1.NewMemory(standard()), text)
	if err != nil {
		t.Fatal(err)
	}
	frozen := string(testenv.ReadFile(t, "testdata/forms.hashes"))
	if diff := cmp.Diff(frozen, hashes(defs)) + cmp.Diff(frozen, hashes(exact)); diff != "" {
		t.Errorf("%s\nall hashes:\n%s", diff, hashes(defs))
	}
}

// TestMistakes keeps what an author is told about each program of mistakes.oath.
func TestMistakes(t *testing.T) {
	var got strings.Builder
	for src := range strings.SplitSeq(string(testenv.ReadFile(t, "testdata/mistakes.oath")), "\n---\n") {
		_, err := load(src)
		first, ok := errors.AsType[*syntax.Error](err)
		if !ok {
			t.Fatalf("%s: got %v, want a *syntax.Error", src, err)
		}
		all := []*syntax.Error{first}
		if file, _ := syntax.Parse("", []byte(src)); len(file.Forms) == 1 && !shorthand.IsAlias(file.Forms[0]) {
			all, _ = (&shorthand.Env{Env: standard()}).Diagnose(file, file.Forms[0])
		}
		for _, e := range all {
			fmt.Fprintf(&got, "[%s] %v\n%s", e.Stage, e, e.Detail())
		}
		got.WriteString("\n")
	}
	golden.File(t, "testdata/mistakes.golden", []byte(got.String()))
}
