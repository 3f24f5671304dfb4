package theorem_test

import (
	"errors"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/theorem"
)

// The checker gives an evident function its equation with no argument.
func TestOnlyStructuralRecursionIsEvident(t *testing.T) {
	for call, want := range map[string]bool{
		`(f a b)`:                true,
		`(f xs b)`:               true,
		`(f xs ys)`:              false,
		`(f b a)`:                false,
		`(+ (f a ys) (f xs b))`:  false,
		`(+ (f a ys) (f xs ys))`: false,
	} {
		p := load(t, `(defn f [] [(xs (List Int)) (ys (List Int))] Int
			(match xs ((Nil) 0) ((Cons x a) (match ys ((Nil) 0) ((Cons y b) `+call+`)))))`)
		f, err := logic.New(p.ledger.Claims()).Instance(p.id("f"), nil)
		if err != nil {
			t.Fatal(err)
		}
		if f.Evident() != want {
			t.Errorf("%s: evident is %v, want %v", call, f.Evident(), want)
		}
	}

	// Each of these two instances calls only the other, so neither has a call site.
	p := load(t, `(defn spin [a b] [(x a) (y b)] Int (+ 1 (spin [b a] y x)))`)
	w := logic.New(p.ledger.Claims())
	if _, err := w.Instance(p.id("spin"), []*logic.Sort{w.Int, w.Bool}); !errors.As(err, new(*logic.UnsupportedError)) {
		t.Errorf("recursion at swapped type arguments: got %v, want it unsupported", err)
	}
}

func TestTheCheckerDividesAsEvaluationDoes(t *testing.T) {
	solver := z3test.Solver(t)
	p := load(t, `(defn laws [] [] Bool true
		(prop truncates [(n Int)] (== (/ (neg n) 2) (neg (/ n 2))))
		(prop floors [(n Int)] (<= (* 2 (/ n 2)) n)))`)
	for name, want := range map[string]bool{"truncates": true, "floors": false} {
		_, err := p.forge(t, solver, p.key(name), func(f forger) []*check.Step {
			return steps(f.last(nil, &check.Fact{Rule: check.Arithmetic, Term: f.goal}))
		})
		if (err == nil) != want {
			t.Errorf("%s: got %v, want proven to be %v", name, err, want)
		}
	}
}

// Each tree would be accepted if its measure were judged less strictly.
func TestMeasuresThatNearlyFall(t *testing.T) {
	tests := map[string]struct {
		prop  string
		forge func(forger) []*check.Step
	}{
		// From 100 to 101 the second component falls, and from there back the first.
		"two components that take turns": {"false-small", func(f forger) []*check.Step {
			at100 := func(then, otherwise int64) *logic.Term {
				return f.Ite(f.Eq(f.n, f.Integer(100)), f.Integer(then), f.Integer(otherwise))
			}
			return steps(f.last(terms(at100(0, 1), at100(1, 0)), hypothesis(at100(101, 100))))
		}},
		"a call that falls out of the domain": {"zero", func(f forger) []*check.Step {
			return append(f.unfolding("escaping", f.Eq(f.n, f.Integer(1)), terms(f.n))[:1], f.downToZero(f.n)...)
		}},
	}
	solver, p := z3test.Solver(t), load(t, forgeable)
	for name, tt := range tests {
		if _, err := p.forge(t, solver, p.key(tt.prop), tt.forge); !errors.Is(err, theorem.ErrNotUnsat) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
