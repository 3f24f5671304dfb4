package syntax_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func TestSameHash(t *testing.T) {
	tests := []struct{ name, a, b string }{
		{"binder names", "(defn f [a] [(x a)] a x)", "(defn g [b] [(y b)] b y)"},
		{"list literal", "(defn f [] [] (List Int) (list 1 2))", "(defn f [] [] (List Int) (Cons [Int] 1 (Cons [Int] 2 (Nil [Int]))))"},
		{"string literal", `(defn f [] [] Str "é\n")`, "(defn f [] [] Str (SCons 233 (SCons 10 SNil)))"},
		{"field order", "(defn f [] [] {b Int a Bool} {b 1 a true})", "(defn f [] [] {a Bool b Int} {a true b 1})"},
		{"arm order", "(defn f [] [(s Str)] Int (match s ((SCons c r) c) ((SNil) 0)))", "(defn f [] [(s Str)] Int (match s ((SNil) 0) ((SCons c _) c)))"},
		{"parameters are lambdas", "(defn f [] [(a Int) (b Int)] Int a)", "(defn f [] [] (-> Int (-> Int Int)) (fn [(a Int)] (fn [(b Int)] a)))"},
		{"calls curry", "(defn f [] [] Int (plus 1 2))", "(defn f [] [] Int (((plus []) 1) 2))"},
		{"idle brackets", "(defn f [] [] Int ((fn [] (1))))", "(defn f [] [] Int 1)"},
		{"a type in parentheses", "(defn f [] [(s (Str))] Int 1)", "(defn f [] [(s Str)] Int 1)"},
		{"the last binder wins", "(defn f [] [(x Int) (x Int)] Int x)", "(defn f [] [(x Int) (y Int)] Int y)"},
		{"the first type variable wins", "(defn f [a a] [(x a)] a x)", "(defn f [a b] [(x a)] a x)"},
		{"a primitive wins at the head", "(defn f [] [(not Bool)] Bool (not not))", "(defn f [] [(b Bool)] Bool (not b))"},
		{"true beats a local", "(defn f [] [(true Int)] Bool true)", "(defn f [] [(x Int)] Bool true)"},
		{"but not at the head", "(defn f [] [(true Int)] Int (true))", "(defn f [] [(x Int)] Int x)"},
		{"a local beats self", "(defn f [] [(f Int)] Int f)", "(defn f [] [(x Int)] Int x)"},
		{"self beats a constructor", "(defn Dot [] [] Int Dot)", "(defn f [] [] Int f)"},
		{"a constructor beats a function", "(defn Dot [] [] Int 1) (defn f [] [] Shape Dot)", "(defn f [] [] Shape (Dot))"},
		{"an earlier type captures the sugar", "(data A [] (Cons Int A) (Nil)) (defn f [] [] A (list 1))", "(data Z [] (C Int Z) (N)) (defn f [] [] Z (C 1 N))"},
		{"each alias has its constructors", "(data A [] (X) (Y)) (data B [] (Y) (Z)) (defn f [] [] A Y)", "(data A [] (X) (Y)) (data B [] (Y) (Z)) (defn f [] [] B Z)"},
	}
	env := prelude(t)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if a, b := lastID(t, env, tt.a), lastID(t, env, tt.b); a != b {
				t.Errorf("#%s and #%s", a.Short(), b.Short())
			}
		})
	}
}

func TestSourceMap(t *testing.T) {
	defs, err := syntax.Load(prelude(t), `(defn f [] [(xs (List Int))] Int
  (match xs
    ((Cons h t) (let (n Int (size t)) n))
    ((Nil) 0))
  (prop p [(a Int) (b Int)] true))`)
	if err != nil {
		t.Fatal(err)
	}
	m := defs[0].Source
	lam := defs[0].Def.(*o1.Func).Body.(*o1.Lam)
	match := lam.Body.(*o1.Match)
	let := match.Arms[1].(*o1.Let)

	// Inference has copied all of these nodes.
	if span, ok := m.Span(let.Bound); !ok || m.File.Source(span) != "(size t)" {
		t.Errorf("the call is at %q", m.File.Source(span))
	}
	if got := m.Errorf(let.Bound, "here").Error(); got != "3:29: here" {
		t.Errorf("got %s", got)
	}
	span, binders := m.Prop(0)
	got := slices.Concat(m.Binders(lam, 0), m.Binders(match, 0), m.Binders(match, 1), m.Binders(let, 0), binders)
	if strings.Join(got, " ") != "xs h t n a b" || m.File.Pos(span).Line != 5 {
		t.Errorf("binders %v, property at %v", got, m.File.Pos(span))
	}
	if span, ok := m.Span(&o1.Var{}); ok || span != m.Form.Span {
		t.Errorf("a foreign node is at %v", span)
	}
}

func TestElaborateExpr(t *testing.T) {
	env := prelude(t)
	for src, want := range map[string]string{
		"(same (list 1))": "(same [(List Int)] (Cons [Int] 1 (Nil [Int]))) : (List Int)",
		"(Nil)":           "1:1: cannot infer the type arguments of Nil",
		"plus 1 2":        "1:6: expected one expression, found 3",
		" ; nothing":      "expected an expression, found nothing",
		"(plus":           "1:1: this ( is never closed",
	} {
		var got string
		if x, err := syntax.ElaborateExpr(env, src); err != nil {
			got = err.Error()
		} else {
			p := syntax.Printer{Env: env}
			got = p.Term(x.Term) + " : " + p.Type(x.Type)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", src, got, want)
		}
	}
}

func TestPrint(t *testing.T) {
	tests := []struct{ src, want string }{
		{"(data Rose [a] (Leaf) (Node {label a} (List (Rose a))))", "data Rose [a]\n  (Leaf)\n  (Node {label a} (List (self a)))"},
		{"(defn f [a] [(n Int)] (-> (List a) Int) (size [a]))", "f : (-> Int (List a) Int)   forall a\n  = (fn [(n Int)] size [a])"},
		{"(defn f [] [(n Int)] (-> Int Int) (fn [(m Int)] (f m n)))", "f : (-> Int Int Int)\n  = (fn [(n Int) (x0 Int)] (f x0 n))"},
		{ // the binders of a call are numbered from the right
			"(defn f [] [] Int (+ (plus (let (a Int 1) a) (match Dot ((Dot) 0) ((Square s) s) ((Box w h) w))) (let (b Int 2) b)))",
			"f : Int\n  = (+ (plus (let (x3 Int 1) x3) (match Dot ((Dot) 0) ((Square x0) x0) ((Box x1 x2) x1))) (let (x4 Int 2) x4))",
		},
		{
			`(defn f [] [] Rat (. {q 0.5 s "a"} q) (prop p [(n Int)] (if true (== f f) false)))`,
			"f : Rat\n  = (. {q 1/2 s (SCons 97 SNil)} q)\n  prop p: forall [(x0 Int)]. (if true (== f f) false)",
		},
	}
	for _, tt := range tests {
		mem := prelude(t)
		defs, err := syntax.Load(mem, tt.src)
		if err != nil {
			t.Fatal(err)
		}
		d := defs[len(defs)-1]
		if got := syntax.Print(mem, d.Name, d.Def, d.Naming); got != tt.want {
			t.Errorf("got\n%s\nwant\n%s", got, tt.want)
		}
	}
}

func TestPrintSupersededReference(t *testing.T) {
	mem := o1.NewMemory(nil)
	defs, err := syntax.Load(mem, "(defn rate [] [] Int 5) (defn price [] [] Int rate) (defn rate [] [] Int 7)")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := (syntax.Printer{Env: mem}).Body(defs[1].Def.(*o1.Func).Body), "rate@"+defs[0].ID.Short(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
