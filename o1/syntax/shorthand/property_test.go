package shorthand_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// drawConstant returns the definition of an Int with much shorthand in it.
func drawConstant(t *rapid.T, name string) (src string, value int) {
	e := drawer{T: t, depth: 4}.let("Int")
	return fmt.Sprintf("(defn %s [] [] Int %s)\n", name, e.src), e.run(nil).(int)
}

func TestShorthandMeansWhatItSays(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		src, want := drawConstant(t, "f")
		mem := o1.NewMemory(standard())
		defs, err := shorthand.Load(mem, modelPrelude+src)
		if err != nil {
			t.Fatalf("%v in\n%s", err, src)
		}
		value, err := eval.Eval(t.Context(), mem, &o1.Ref{ID: defs[0].ID})
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := eval.Format(mem, value); got != fmt.Sprint(want) {
			t.Errorf("%s is %s, want %d", src, got, want)
		}
		samePortable(t, modelPrelude+src, defs)
	})
}

// samePortable requires the expansion of src to give defs in the exact language.
func samePortable(t interface{ Fatalf(string, ...any) }, src string, defs []*syntax.Definition) {
	text, err := portable(src)
	if err != nil {
		t.Fatalf("%v in\n%s", err, src)
	}
	exact, err := syntax.Load(o1.NewMemory(standard()), text)
	if err != nil || hashes(exact) != hashes(defs) {
		t.Fatalf("%s\nexpands to\n%s\nwhich gives %v and\n%swant\n%s", src, text, err, hashes(exact), hashes(defs))
	}
}

func TestTheReferenceKernelGivesTheSameHashes(t *testing.T) {
	reference := os.Getenv("OATH_REFERENCE")
	if reference == "" {
		t.Skip("OATH_REFERENCE names no binary of the reference kernel")
	}
	src := string(testenv.ReadFile(t, "testdata/forms.oath")) + modelPrelude
	for i := range 300 {
		src += rapid.Custom(func(t *rapid.T) string {
			src, _ := drawConstant(t, fmt.Sprint("drawn-", i))
			return src
		}).Example(i)
	}
	defs, err := load(src)
	text, portableErr := portable(src)
	dir := t.TempDir()
	path := filepath.Join(dir, "all.oath")
	if err := errors.Join(err, portableErr, os.WriteFile(path, []byte(std.Source()+text), 0o666)); err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, dir, []string{"OATH_STORE=" + filepath.Join(dir, "store")}, reference, "put", path)
	names := string(testenv.ReadFile(t, filepath.Join(dir, "store", "names.json")))
	for _, d := range defs {
		if !strings.Contains(names, fmt.Sprintf("%q: %q", d.Name, d.ID)) {
			t.Errorf("the reference kernel does not give %s the hash %s", d.Name, d.ID.Short())
		}
	}
}

func TestMissingAndUnreachableArmsAreExactlyTheErrors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := rapid.SampledFrom(modelTypes).Draw(t, "type")
		open, arms, unreachable := universe(typ, patternDepth), "", false
		for i := range rapid.IntRange(1, 4).Draw(t, "arms") {
			p := drawPattern(t, typ, patternDepth, map[string]string{})
			if i == 0 && p.isTrap() {
				t.Skip()
			}
			before := len(open)
			open = slices.DeleteFunc(open, func(v any) bool { return p.fits(v, variables{}) })
			arms, unreachable = arms+"("+p.src+" 0)", unreachable || len(open) == before
		}
		_, err := load(fmt.Sprintf("%s(defn f [] [(v %s)] Int (match v %s))", modelPrelude, typ, arms))
		message := fmt.Sprint(err)
		switch {
		case strings.Contains(message, "no arm for") && len(open) > 0:
		case (strings.Contains(message, "never reached") || strings.Contains(message, "two arms")) && unreachable:
		case err != nil || unreachable || len(open) > 0:
			t.Errorf("%s gives %v; uncovered: %v; an arm is unreachable: %v", arms, err, open, unreachable)
		}
	})
}

// sameAsExact requires source that SPEC §1.4 accepts to keep its hashes.
func sameAsExact(t interface{ Fatalf(string, ...any) }, under o1.Env, src string) {
	exact, _ := syntax.Load(o1.NewMemory(under), src)
	defs, err := shorthand.Load(o1.NewMemory(under), src)
	if !strings.HasPrefix(hashes(defs), hashes(exact)) {
		t.Fatalf("%s\ngives %v and\n%swant\n%s", src, err, hashes(defs), hashes(exact))
	}
}

func TestExactSourceKeepsItsHashes(t *testing.T) {
	var corpus strings.Builder
	for _, path := range slices.Concat(testenv.CorpusFiles(t, "corpus"), testenv.CorpusFiles(t, "later")) {
		corpus.Write(testenv.ReadFile(t, path))
	}
	sameAsExact(t, nil, corpus.String())
	sameAsExact(t, standard(), `(defn with [] [(a Int)] Int a) (data T [] (cond Int) (else)) (defn > [] [] Int (with >))
(defn f [] [(implies (-> Int T)) (!= Int)] T (match (implies !=) ((cond _) (cond _)) ((else) else)))`)
	rapid.Check(t, func(t *rapid.T) {
		sameAsExact(t, nil, programs.NearMiss(programs.Options{HostileNames: true}).Draw(t, "program").Source())
	})
}

func FuzzExpand(f *testing.F) {
	for _, path := range []string{"testdata/forms.oath", "testdata/mistakes.oath"} {
		for src := range strings.SplitSeq(strings.ReplaceAll(string(testenv.ReadFile(f, path)), "---", ""), "\n\n") {
			f.Add("(type Cents Int) (type Line {qty Int note (Option Str)}) (data Shape [] (Dot) (Circle Int) (Box Int Int))" + src)
		}
	}
	f.Fuzz(func(t *testing.T, src string) {
		sameAsExact(t, standard(), src)
		defs, err := load(src)
		if err == nil {
			if _, err := portable(src); !strings.Contains(fmt.Sprint(err), "means something else here") {
				samePortable(t, src, defs)
			}
		} else if mistake, ok := errors.AsType[*syntax.Error](err); !ok || strings.Contains(mistake.Message, "(mistake") && !strings.Contains(src, "(mistake") {
			t.Errorf("got %v, want an error in the author's terms", err)
		}
		if file, _, err := syntax.Salvage("", []byte(src)); err == nil {
			for _, form := range file.Forms {
				(&shorthand.Env{Env: standard()}).Diagnose(file, form)
			}
		}
	})
}
