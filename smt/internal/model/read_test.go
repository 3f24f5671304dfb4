package model

import (
	"testing"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/types"
)

// binders returns one constant b0, b1, … of each kind of sort.
func binders(t testing.TB) (*o1.Memory, []*smtlib.Expr) {
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, `(data Stack [] (Push Int Stack) (Empty))
		(defn f [] [] Int 0 (prop p [(a Int) (b Rat) (c Float) (d Stack) (e (-> Int Bool)) (r {on Bool})] true))`)
	if err != nil {
		t.Fatal(err)
	}
	sorts, err := smtlib.New(smtlib.Program{Defs: env, Stop: t.Context().Err, Names: func(id o1.ID) []string {
		meta, _ := env.Meta(id)
		return append([]string{meta.Name}, meta.CtorNames...)
	}}, smtlib.Sound).Sorts(defs[1].Def.(*o1.Func).Props[0].Binders)
	if err != nil {
		t.Fatal(err)
	}
	return env, smtlib.Symbols("b", sorts)
}

var models = []struct {
	binder     int
	text, want string
}{
	{0, `((define-fun b0 () Int (- 12)))`, "-12"},
	{0, `(error "no model")`, "0"},
	{0, `((define-fun b0 () Int (let ((a!1 (- 3))) a!1)))`, "-3"},
	{1, `((define-fun b1 () Real (- (/ 1.0 4.0))))`, "-1/4"},
	{2, `((define-fun b2 () Float64 (fp #b1 #b01111111111 #x8000000000000)))`, "-1.5f"},
	{2, `((define-fun b2 () Float64 (_ -oo 11 53)))`, "-inff"},
	{3, `((define-fun b3 () Stack (let ((a!1 (Push_Stack 2 (as Empty_Stack Stack)))) (Push_Stack 1 a!1))))`, "(Push 1 (Push 2 Empty))"},
	{3, `()`, "Empty"},
	{4, `((define-fun b4 () (Array Int Bool) (store ((as const (Array Int Bool)) true) 3 false)))`, "(fn [(x0 Int)] (if (== x0 3) false true))"},
	{4, `((define-fun b4 () (Array Int Bool) (lambda ((x!1 Int)) (not (<= x!1 2)))))`, "(fn [(x0 Int)] (not (<= x0 2)))"},
	{4, `((define-fun b4 () (Array Int Bool) (_ as-array k!0)) (define-fun k!0 ((x!0 Int)) Bool (= x!0 5)))`, "(fn [(x0 Int)] (== x0 5))"},
	{5, `((define-fun b5 () Rec_on_Bool (mk_Rec_on_Bool true)))`, "{on true}"},
}

func TestModelTerms(t *testing.T) {
	env, consts := binders(t)
	for _, tt := range models {
		terms, ok := Read(tt.text).Terms(consts)
		if !ok {
			t.Fatalf("%s: too large", tt.text)
		}
		if got := (syntax.Printer{Env: env}).Term(terms[tt.binder]); got != tt.want {
			t.Errorf("%s: got %s, want %s", tt.text, got, tt.want)
		}
	}
}

// Whatever a solver prints, the terms read from it have the binders' types.
func FuzzModel(f *testing.F) {
	for _, tt := range models {
		f.Add(tt.text)
	}
	f.Add(`((define-fun b3 () Stack (Push_Stack 1 b3)))`)
	f.Add(`((define-fun b0 () Int (+ b0 b0)) (define-fun b4 () A (store b4 1 true)))`)
	env, consts := binders(f)
	f.Fuzz(func(t *testing.T, text string) {
		terms, ok := Read(text).Terms(consts)
		for i := 0; ok && i < len(terms); i++ {
			if got, err := types.TypeOf(env, types.Scope{}, terms[i]); err != nil || !o1.EqualTypes(got, consts[i].Sort.Type) {
				t.Errorf("b%d has type %v, error %v", i, got, err)
			}
		}
	})
}
