package project_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
)

// loadTexts loads texts as the files a.oath, b.oath and so on.
func loadTexts(texts ...string) *project.Project {
	var sources []project.Source
	for i, text := range texts {
		sources = append(sources, project.Source{Path: string(rune('a'+i)) + ".oath", Text: []byte(text)})
	}
	return project.LoadSources(sources...)
}

// outline lists what is sound, then what is wrong, then what that cost.
func outline(p *project.Project) string {
	var names []string
	for _, d := range p.Definitions {
		names = append(names, d.Name)
	}
	lines := []string{strings.Join(names, " ")}
	for _, err := range p.Errors {
		lines = append(lines, err.Error())
	}
	for _, s := range p.Skipped {
		lines = append(lines, s.Name+" needs "+s.Needs)
	}
	return strings.Join(lines, "\n")
}

func hashesOf(p *project.Project) map[string]o1.ID {
	ids := map[string]o1.ID{}
	for _, d := range p.Definitions {
		ids[d.Name] = d.ID
	}
	return ids
}

// checkViews requires both views to hold well-typed definitions and no other.
func checkViews(t interface{ Errorf(string, ...any) }, p *project.Project) {
	for _, d := range p.Definitions {
		if id, err := o1.Hash(d.Def); err != nil || id != d.ID || p.Lookup(d.Name) != d || p.ByNominal(d.Nominal.ID) != d {
			t.Errorf("%s is not found by its name and identities (%v)", d.Name, err)
		}
		if real, nominal := types.Check(p.Real, d.Def), types.Check(p.Nominal, d.Nominal.Def); real != nil || nominal != nil {
			t.Errorf("%s: real view: %v; nominal view: %v", d.Name, real, nominal)
		}
	}
	real, _ := p.Real.Names()
	nominal, _ := p.Nominal.Names()
	if !slices.Equal(real, nominal) || len(p.Real.Aliases) != len(p.Nominal.Aliases) {
		t.Errorf("the views have different names:\n%s", cmp.Diff(real, nominal))
	}
}

func TestLoad(t *testing.T) {
	tests := []struct {
		name  string
		files []string
		want  string
	}{
		{"any order", []string{"(defn f [] [] Int (g (T 1)))", "(defn g [] [(t T)] N 1) (type N Int) (data T [] (T N))"}, "T g f"},
		{"a variable is no use of a function", []string{
			"(defn f [] [(g Int)] Int (match (Some g) ((Some h) h) (_ (. {h 1} h)))) (defn g [] [] Int (f 1)) (defn h [] [] Int (f (. (with {g 1} g 2) g)))",
		}, "f g h"},
		{"own names win wherever they stand", []string{"(defn f [] [] Bool (length 1)) (defn length [] [(n Int)] Bool true)"}, "length f"},
		{"own constructors win", []string{
			"(defn f [] [(o (Option Int))] Perm (match o ((Some 1) (Read)) (_ (None)))) (data Perm [] (None) (Read))",
		}, "Perm f"},
		{"an own function hides a standard constructor", []string{"(defn f [] [] Int (Ok 1)) (defn Ok [] [(n Int)] Int n)"}, "Ok f"},
		{"an own word is no shorthand", []string{"(defn f [] [] Int (with g 1)) (defn with [] [(a Int) (b Int)] Int a) (defn g [] [] Int 1)"}, "with g f"},
		{"a copy of List is List", []string{"(defn f [] [] Int (length (list 1))) (data List [a] (Nil) (Cons a (List a)))"}, "List f"},
		{"a literal uses its constructors", []string{`(defn f [] [] Text "a") (data Text [] (SNil) (SCons Int Text))`}, "Text f"},
		{"one shape, two types", []string{"(data Usd [] (Usd Int)) (data Eur [] (Eur Int))\n(defn f [] [(e (List Eur))] (List Usd) e)"},
			"Usd Eur\na.oath:2:40: expected (List Usd), got (List Eur)"},
		{"one function, two types", []string{
			"(data Usd [] (Usd Int)) (data Eur [] (Eur Int)) (defn usd [] [] Usd (Usd 1)) (defn eur [] [] Eur (Eur 1))\n(defn f [] [] Usd eur)",
		}, "Usd Eur usd eur\na.oath:2:19: expected Usd, got Eur"},
		{"the shape of a standard type", []string{"(data Ids [] (End) (Id Int Ids))\n(defn f [] [] Int (str-len (End)))"},
			"Ids\na.oath:2:28: expected Str, got Ids"},
		{"a cycle", []string{"(defn f [] [] Int g) (defn ok [] [] Int 1)", "(defn g [] [] Int h)\n(defn h [] [] Int f)"},
			"ok\nb.oath:2:19: h uses f (a.oath:1:1), which uses g (b.oath:1:1), which uses h\ng needs h\nf needs h"},
		{"an alias of itself", []string{"(type T (List T)) (defn f [] [(t T)] Int 1)"}, "\na.oath:1:15: the alias T mentions itself\nf needs T"},
		{"a name twice", []string{"(defn f [] [] Int 1) (defn g [] [] Int f)", "(type f Int)"},
			"\nb.oath:1:7: f is defined twice: here and at a.oath:1:7\ng needs f"},
		{"a constructor twice", []string{"(data A [] (X))", "(data B [] (Y) (X))"},
			"\nb.oath:1:17: X is defined twice: here and at a.oath:1:13\nA needs B"},
		{"callers are checked against a signature", []string{"(defn f [] [(n Int)] Int true)\n(defn g [] [] Int (f 1))\n(defn h [] [] Bool (f 1))\n(defn i [] [] Int g)"},
			"\na.oath:1:26: expected Int, got Bool\na.oath:3:20: expected Bool, got Int\ng needs f\ni needs f"},
		{"a broken name does not fall back on the library", []string{"(defn abs [] [(n Nat)] Int n) (defn f [] [] Int (abs 1))"},
			"\na.oath:1:18: unknown type Nat\nf needs abs"},
		{"users of a broken type have only their own mistakes", []string{"(data T [] (T Nat))\n(defn f [] [(t T)] Int (match t ((T 0) 1) (_ 2)))\n(defn g [] [(t T)] Int oops)"},
			"\na.oath:1:15: unknown type Nat\na.oath:3:24: unknown name oops\nf needs T"},
		{"brackets that do not pair up", []string{"(defn f [] [] Int (+ 1 2)\n(type N Int)\n(defn g [] [] N 1)\n(defn h [] [] Int f)", "\xff"},
			"g\na.oath:1:1: this ( is never closed\nb.oath:1:1: line 1 is not valid UTF-8; save the file as UTF-8\nh needs f"},
		{"stray words", []string{"// a comment here\n(defn f [] [] Int 1)"}, "f\na.oath:1:1: expected (data ...) or (defn ...), found //"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			p := loadTexts(tt.files...)
			if diff := cmp.Diff(tt.want, outline(p)); diff != "" {
				t.Error(diff)
			}
			checkViews(t, p)
		})
	}
}

func TestDefinitionsKeepWhatWasWritten(t *testing.T) {
	const text = "; Not this.\n\n;; Doubles it,\n; exactly.\n(defn twice [] [(n Cents)] Cents (let (m Cents n) (+ m m))\n  (prop grows [(k Cents)] (implies (> k 0) (> (twice k) k)))) ; nor this\n(type Cents Int)\n"
	for name, saved := range map[string]string{"LF": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "BOM": "\uFEFF" + text} {
		p := loadTexts(saved)
		d := p.Lookup("twice")
		if d == nil {
			t.Fatalf("%s: %v", name, p.Err())
		}
		for _, view := range []*syntax.Definition{d.Definition, d.Nominal} {
			span, binders := view.Source.Prop(0)
			let := view.Def.(*o1.Func).Body.(*o1.Lam).Body
			got := fmt.Sprintf("%v %q %v %v %v %s %q", d.Pos, d.Comment, view.Source.File.Pos(span), binders, view.Source.Binders(let, 0), d.Form.Items[4].Text, p.Aliases[0].Comment)
			if want := `a.oath:5:1 "Doubles it,\nexactly." a.oath:6:3 [k] [m] Cents ""`; got != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
}

func TestRealProgramsHaveTheHashesThatPutGives(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "programs"), "*.oath"))
	if len(paths) == 0 {
		t.Fatal("there are no programs")
	}
	for _, path := range paths {
		p, err := project.Load(path)
		if err != nil || p.Err() != nil {
			t.Fatal(err, p.Err())
		}
		checkViews(t, p)
		put, err := syntax.Load(o1.NewMemory(nil), std.Source()+string(testenv.ReadFile(t, path)))
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range put[len(put)-len(p.Definitions):] {
			if got := p.Lookup(d.Name).ID; got != d.ID {
				t.Errorf("%s: %s has hash %s, want %s", path, d.Name, got.Short(), d.ID.Short())
			}
		}
	}
}

func TestOrderMeansNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source := programs.WellTyped(programs.Options{}).Draw(t, "program").Source()
		forms := rapid.Permutation(slices.Collect(strings.Lines(source))).Draw(t, "order")
		cut := rapid.IntRange(0, len(forms)).Draw(t, "cut")
		inOrder, shuffled := loadTexts(source), loadTexts(strings.Join(forms[:cut], ""), strings.Join(forms[cut:], ""))
		checkViews(t, shuffled)
		if !maps.Equal(hashesOf(inOrder), hashesOf(shuffled)) || len(shuffled.Definitions) == 0 {
			t.Errorf("in order:\n%s\nshuffled:\n%s", outline(inOrder), outline(shuffled))
		}
	})
}

func TestACommentThatHidesALineIsAMistake(t *testing.T) {
	p := loadTexts("; one\r(defn one [] [] Int 1 (prop is-two [] (== one 2)))\r", "; two\r\n(defn two [] [] Int 2)\r\n")
	want := "two\na.oath:1:6: a lone carriage return (CR) does not end a comment, so what follows it is ignored"
	if got := outline(p); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
