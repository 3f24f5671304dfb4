package source_test

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/source"
	"pgregory.net/rapid"
)

func ExamplePrint() {
	mem := o1.NewMemory(nil)
	if _, err := syntax.Load(mem, `
		(defn rate [] [] Int 5)
		(defn price [] [(units Int)] Int (* rate units))
		(defn rate [] [] Int 7)`); err != nil {
		log.Fatal(err)
	}
	text, err := source.Print(mem, []string{"price"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
	// Output:
	// (defn rate@e5460bbdfd73 [] [] Int 5)
	//
	// (defn price [] [(units Int)] Int
	//   (* rate@e5460bbdfd73 units))
}

type failer interface{ Fatalf(string, ...any) }

func load(t failer, src string) *o1.Memory {
	mem := o1.NewMemory(nil)
	if _, err := syntax.Load(mem, src); err != nil {
		t.Fatalf("%v in\n%.5000s", err, src)
	}
	return mem
}

// roundTrip prints the given names, or all, and checks that an empty store gets
// the same hashes from the text.
func roundTrip(t failer, env o1.Env, names ...string) string {
	all, _ := env.Names()
	if names == nil {
		names = all
	}
	text, err := source.Print(env, names)
	if err != nil {
		t.Fatalf("%v", err)
	}
	again := load(t, text)
	for _, name := range all {
		want, _ := env.Resolve(name)
		got, err := again.Resolve(name)
		if got != want && (err == nil || slices.Contains(names, name)) {
			t.Fatalf("%s is #%s, want #%s, in\n%s", name, got.Short(), want.Short(), text)
		}
		if meta, err := again.Meta(got); err == nil && !slices.Contains(all, meta.Name) {
			t.Fatalf("%s would print as %s, in\n%s", name, meta.Name, text)
		}
	}
	return text
}

const library = `
	(data List [a] (Nil) (Cons a (List a)))
	(data Str [] (SNil) (SCons Int Str))
	(defn size [a] [(xs (List a))] Int 0)
	(defn total [] [(xs (List Int))] Int 0)`

func TestSpelling(t *testing.T) {
	tests := []struct{ name, typ, body, want string }{
		{"a list", "(List Int)", "(Cons [Int] 1 (Cons [Int] 2 (Nil [Int])))", "(list 1 2)"},
		{"a string", "Str", `(SCons 34 (SCons 233 (SCons 10 (SCons 92 SNil))))`, `"\"é\n\\"`},
		{"what a string cannot show", "Str", `(SCons 13 (SCons -1 (SCons 55296 "ok")))`, `(SCons 13 (SCons -1 (SCons 55296 "ok")))`},
		{"inferred type arguments", "Int", "(size [Int] (list 1))", "(size (list 1))"},
		{"needed type arguments", "Int", "(total (Nil [Int]))", "(total (Nil [Int]))"},
		{"one side of ==", "Bool", "(== (Nil [Int]) (Nil [Int]))", "(== (Nil [Int]) (Nil))"},
		{"a function as a value", "(-> (List Int) Int)", "(size [Int])", "(size [Int])"},
		{"rationals", "(List Rat)", "(list 4/2 -1/4 1/3)", "(list 2.0 -0.25 1/3)"},
		{"floats", "(List Float)", "(list -0f nanf -inff 1e21f)", "(list -0f nanf -inff 1e+21f)"},
		{"variables", "Int", "(let (a Int 1) (let (b Int a) (let (c Int a) b)))", "(let (n Int 1) (let (n2 Int n) (let (_ Int n) n2)))"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			text := roundTrip(t, load(t, library+"(defn it [] [] "+tt.typ+" "+tt.body+")"), "it")
			if want := "(defn it [] [] " + tt.typ + " " + tt.want + ")\n"; !strings.HasSuffix(text, want) {
				t.Errorf("got\n%swant\n%s", text, want)
			}
		})
	}
}

func TestAwkwardNames(t *testing.T) {
	for name, src := range map[string]string{
		"clashing constructors": `(data Valve [] (Open Int) (Shut)) (defn v [] [] Valve (Open 1))
			(data Door [] (Open) (Shut) (Ajar)) (defn both [] [] {d Door v Valve} {d Open v v})
			(defn a [] [] Valve v)`,
		"one hash, two vocabularies": "(data Door [] (Open) (Shut)) (data Access [] (Shut) (Open)) (defn d [] [] Door Open)",
		"a captured literal":         library + `(defn xs [] [] (List Int) (list 1)) (data A [] (Nil) (SNil) (Cons A A)) (defn a [] [] A (list Nil))`,
		"a superseded type":          "(data T [] (A)) (defn old [] [] T A) (data T [] (A) (B)) (defn new [] [] T (match B ((A) A) ((B) (let (x {} {}) B))))",
		"the version before":         "(defn f [] [] Int 1) (defn g [] [] Int f) (defn f [] [] Int g)",
		"a hidden function":          "(defn Z [] [] Int 1) (defn a [] [] Int Z) (data A [] (Z)) (defn b [] [] {a Int z A} {a a z Z})",
		"a function like a keyword":  "(defn not [] [(n Int)] Int ((fn [] not) n)) (defn true [] [] Int (true)) (defn f [] [] Int ((fn [] not) (true)))",
		"a type like a keyword":      "(data Int [] (I Int (Int)) (E)) (data -> [] (Arrow (Int))) (defn f [] [(i (Int))] -> (Arrow i))",
		"parameters that hide":       library + "(defn f [List List] [(total Int) (f Int) (if Int) (x Int) (x List) (_ Int) (- Int) (- Int)] Int _)",
		"a made-up name is taken":    "(defn rate [] [] Int 5) (defn p [] [] Int rate) (defn rate@e5460bbdfd73 [] [] Int 6) (defn rate [] [] Int 7)",
	} {
		t.Run(name, func(t *testing.T) {
			mem := load(t, src)
			roundTrip(t, mem)
			names, _ := mem.Names()
			for _, name := range names {
				roundTrip(t, mem, name)
			}
		})
	}
}

func TestPublishedStore(t *testing.T) { roundTrip(t, testenv.Published(t)) }

// TestRandomStores puts several programs into one store, so that names move,
// and then renames definitions and constructors so that they clash.
func TestRandomStores(t *testing.T) {
	clashing := rapid.SampledFrom(strings.Fields("A B Nil Cons SNil n x xs f Int if list true not _ - a"))
	rapid.Check(t, func(t *rapid.T) {
		mem := o1.NewMemory(nil)
		options := programs.Options{HostileNames: rapid.Bool().Draw(t, "hostile")}
		for _, p := range rapid.SliceOfN(programs.WellTyped(options), 1, 2).Draw(t, "programs") {
			defs, err := syntax.Load(o1.NewMemory(nil), p.Source())
			if err != nil {
				t.Fatal(err)
			}
			for _, d := range defs {
				for _, names := range [][]string{d.Naming.Ctors, d.Naming.Params, d.Naming.TypeVars} {
					for i := range names {
						if rapid.IntRange(0, 3).Draw(t, "rename") == 3 {
							names[i] = clashing.Draw(t, "name")
						}
					}
				}
				if rapid.IntRange(0, 3).Draw(t, "rename") == 3 && len(d.Naming.TypeVars) == 0 {
					d.Name = clashing.Draw(t, "name")
				}
				if _, err := mem.Define(d.Name, d.Def, d.Naming); err != nil {
					t.Fatal(err)
				}
			}
		}
		roundTrip(t, mem)
	})
}

func TestLongLiterals(t *testing.T) {
	long := `"` + strings.Repeat("a", syntax.MaxLiteral) + `"`
	if text := roundTrip(t, load(t, library+"(defn it [] [] Str (SCons 98 "+long+"))"), "it"); !strings.Contains(text, long) {
		t.Error("the literal is spelled out")
	}
}

func TestUnspellable(t *testing.T) {
	record := func(field string) o1.Def {
		return &o1.Data{Ctors: [][]o1.Type{{&o1.RecordType{Fields: []o1.FieldType{{Name: field, Type: o1.IntType}}}}}}
	}
	keyword := &o1.Func{TypeVars: 1, Type: o1.IntType, Body: &o1.Self{TypeArgs: []o1.Type{o1.IntType}}}
	for _, tt := range []struct {
		name   string
		def    o1.Def
		reason string
	}{
		{"T", record("first name"), `field "first name"`},
		{"T", record("12"), `field "12"`},
		{"T", record("\xff"), `field "\xff"`},
		{"two words", record("a"), "its name"},
		{"if", keyword, "cannot infer"},
	} {
		mem := o1.NewMemory(nil)
		if _, err := mem.Define(tt.name, tt.def, o1.Naming{}); err != nil {
			t.Fatal(err)
		}
		_, err := source.Print(mem, []string{tt.name})
		if e, ok := errors.AsType[*source.UnspellableError](err); !ok || !strings.Contains(e.Error(), tt.reason) {
			t.Errorf("got %v, want it to name %s", err, tt.reason)
		}
	}
	if _, err := source.Print(o1.NewMemory(nil), []string{"missing"}); !errors.Is(err, o1.ErrNotFound) {
		t.Errorf("an unbound name: got %v", err)
	}
}
