package trial

import (
	"testing"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/internal/work"
)

// Each claim compares something computed from x, and is false only where x is 2.
func TestAComputedValueIsNotTakenForItsInput(t *testing.T) {
	for _, claim := range []string{
		`(not (== (+ x 1) 3))`,
		`(not (== (if (< 1 x) (* x x) 0) 4))`,
		`(not (== (if (< 1 x) (list x) (Nil [Int])) (list 2)))`,
	} {
		env := o1.NewMemory(nil)
		defs, err := syntax.Load(env, `(data List [a] (Nil) (Cons a (List a))) (defn f [] [] Int 0 (prop p [(x Int)] `+claim+`))`)
		if err != nil {
			t.Fatal(err)
		}
		w := logic.New(env)
		c, err := w.Property(defs[1].Def.(*o1.Func).Props[0], nil)
		if err != nil {
			t.Fatal(err)
		}
		m := NewMachine(w, work.New(t.Context(), 100_000), c.Body)
		if in := m.exhaustive(compile(c.Body, c.Vars), c.Vars, testFuel); len(in) != 1 || in[0].N != 2 {
			t.Errorf("%s: found %v, want x = 2", claim, in)
		}
	}
}
