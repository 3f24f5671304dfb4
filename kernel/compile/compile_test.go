package compile

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/kernel/project"
)

func fromText(t *testing.T, text string, opts Options) (*Package, error) {
	t.Helper()
	src, err := FromProject(project.LoadSources(project.Source{Path: "test.oath", Text: []byte(text)}))
	must(t, err)
	if opts.Main == "" {
		opts.Package = "generated"
	}
	return Generate(t.Context(), src, opts)
}

// The tests in testdata/boundary call the generated package as a user would.
func TestBoundary(t *testing.T) {
	text := string(testenv.ReadFile(t, "testdata/boundary/boundary.oath"))
	pkg, err := fromText(t, text, Options{})
	must(t, err)
	again, err := fromText(t, text, Options{})
	must(t, err)
	if !maps.EqualFunc(pkg.Files, again.Files, slices.Equal) {
		t.Error("a second run gave other bytes")
	}
	for _, want := range []string{
		"// What a line costs.\n", "//\t(prop of-none [(price Cents)]\n", pkg.Functions[0].Hash.String(),
		"func Cost(line Line) (result Cents, err error)",
	} {
		if !strings.Contains(string(pkg.Files[codeFile]), want) {
			t.Errorf("the output lacks %q", want)
		}
	}
	// Lower limits spare the tests from filling gigabytes.
	lower := strings.NewReplacer("oathMaxBytes = 1 << 30", "oathMaxBytes = 1 << 27", "oathMaxStacks = 256", "oathMaxStacks = 96")
	pkg.Files[supportFile] = []byte(lower.Replace(string(pkg.Files[supportFile])))
	dir := newModule(t)
	must(t, pkg.Write(dir, false))
	write(t, filepath.Join(dir, "use_test.go"), string(testenv.ReadFile(t, "testdata/boundary/use_test.go")))
	testenv.Run(t, dir, nil, "go", "test", "-vet=all")
}

func TestNamesAndTextStayText(t *testing.T) {
	pkg, err := fromText(t, `
; go:build ignore
;+build ignore
; `+"\u202e\ufeff\f\u2028"+`package main
(data T1 [] (Some) (err) (*/))
(data func [] (type {- Int a,b Int MarshalJSON Int a`+"`"+`b Int}) (T2 T1))
(data Option [] (None) (func))
(defn len [] [(len Int) (int64 Int) (c Int) (oath-add Int) (fmt func) (名前 Str) (result Option)] Int (+ len int64 c oath-add))
(defn ErrFault [] [] Str "*/ `+"`"+` \" \n")
(defn init [] [] Int 1 (prop %d [] true) (prop %s [] true))`, Options{})
	must(t, err)
	dir := newModule(t)
	must(t, pkg.Write(dir, false))
	testenv.Run(t, dir, nil, "go", "test", "-vet=all", "-gcflags=-N -l")
}

func TestRefusals(t *testing.T) {
	const liar = `(defn liar [] [] Int 1 (prop is-two [] (== liar 2))) (defn user [] [] Int liar) (defn honest [] [] Int 2)`
	_, err := fromText(t, liar, Options{Export: []string{"user"}})
	if refusal, ok := errors.AsType[*FalsifiedError](err); !ok || refusal.Name != "liar" {
		t.Errorf("got %v, want that liar is falsified", err)
	}
	_, err = fromText(t, liar, Options{Export: []string{"honest"}})
	must(t, err)
	for text, want := range map[string]string{
		`(defn a-b [] [] Int 1) (defn a_b [] [] Int 2)`:                         "the function a-b and the function a_b would both be AB",
		`(data a-b [] (X)) (data AB [] (Y)) (defn f [] [(x a-b) (y AB)] Int 1)`: "the type AB and the type a-b would both be AB",
		`(data Lone [] (Lone))`: "there is no function",
		`(defn free [] [(n Int)] Bool (> n 5000) (prop from [(cents Int)] (implies (>= cents 5000) (free cents))))`: "from fails on cents = 5000",
	} {
		if _, err := fromText(t, text, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestFunctionMain(t *testing.T) {
	pkg, err := fromText(t, `(defn show [] [(io {env (-> Str Str) readfile (-> Str Str)}) (args (List Str))] Str
  (str-join "," (Cons ((. io env) "GREETING") (map (fn [(path Str)] ((. io readfile) path)) args))))`, Options{Main: "show"})
	must(t, err)
	if !slices.Equal(pkg.Needs, []string{"env", "readfile"}) {
		t.Errorf("it needs %v", pkg.Needs)
	}
	dir := newModule(t)
	must(t, pkg.Write(dir, false))
	write(t, filepath.Join(dir, "note"), "caf\xe9")
	if got := testenv.Run(t, dir, []string{"GREETING=hi"}, "go", "run", ".", "note", "missing"); got != "hi,caf\xe9,\n" {
		t.Errorf("it printed %q", got)
	}
}

func TestWriteAndStale(t *testing.T) {
	program, err := fromText(t, `(defn echo [] [(args (List Str))] Str (str-join " " args))`, Options{Main: "echo"})
	must(t, err)
	library, err := fromText(t, `(defn one [] [] Int 1)`, Options{})
	must(t, err)
	dir := t.TempDir()
	wantStale := func(n int) {
		t.Helper()
		if stale, err := library.Stale(dir); err != nil || len(stale) != n {
			t.Errorf("stale files are %v, error %v; want %d", stale, err, n)
		}
	}
	must(t, program.Write(dir, false))
	wantStale(4)
	must(t, library.Write(dir, false))
	wantStale(0)
	if name, err := PackageName(dir); name != "generated" {
		t.Errorf("the package is %q, error %v", name, err)
	}
	write(t, filepath.Join(dir, codeFile), "package mine\n")
	if library.Write(dir, false) == nil {
		t.Error("it replaced a file that it did not write")
	}
	wantStale(1)
}

// Each of these would give exponential or quadratic output if nothing limited it.
func TestOutputGrowsLinearly(t *testing.T) {
	chain := func(first, next string) func(int) string {
		return func(n int) string {
			text := first
			for i := range n {
				text += strings.NewReplacer("THIS", fmt.Sprint("f", i+1), "LAST", fmt.Sprint("f", i)).Replace(next)
			}
			return text
		}
	}
	nest := func(open, end string) func(int) string {
		return func(n int) string {
			return "(defn f [] [(x Int)] Int " + strings.Repeat(open, 4*n) + "x" + strings.Repeat(end, 4*n) + ")"
		}
	}
	for name, source := range map[string]func(int) string{
		"calls":   chain(`(defn f0 [] [(x Int)] Int (+ x 1))`, `(defn THIS [] [(x Int)] Int (LAST (LAST x)))`),
		"lambdas": chain(`(defn f0 [] [(g (-> Int Int)) (x Int)] Int (g x))`, `(defn THIS [] [(g (-> Int Int)) (x Int)] Int (LAST (fn [(y Int)] (g (LAST g y))) x))`),
		"types":   chain(`(defn f0 [a] [(x a)] Bool (== x x))`, `(defn THIS [a] [(x a)] Bool (and (LAST (list x)) (LAST (Some x))))`),
		"lists":   chain(`(defn f0 [] [(xs (List Int))] (List Int) xs)`, `(defn THIS [] [(xs (List Int))] (List Int) (map abs (append (LAST xs) (LAST (drop 1 xs)))))`),
		"nesting": nest("(+ 1 (if (< (* x x) (% x 7)) (/ 7 x) ", "))"),
	} {
		size := func(n int) int {
			src, err := FromProject(project.LoadSources(project.Source{Path: "test.oath", Text: []byte(source(n))}))
			must(t, err)
			pkg, err := generate(t.Context(), src, src.own, Options{Package: "generated"})
			must(t, err)
			return strings.Count(string(pkg.Files[codeFile]), "\n")
		}
		small, large := size(12), size(36)
		if large > 5*small {
			t.Errorf("%s: three times the source gave %d lines, from %d", name, large, small)
		}
	}
}
