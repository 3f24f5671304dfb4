package eval_test

import (
	"errors"
	"testing"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

func TestNativeFunctions(t *testing.T) {
	env := loadLibrary(t)
	at7 := compile(t, env, "(fn [(f (-> Int Int))] (f 7))")
	entry := func(key, result int64) eval.Entry { return eval.Entry{Key: eval.Int(key), Result: eval.Int(result)} }
	tests := []struct {
		f          eval.Value
		text, want string
	}{
		{eval.Identity(), "<fn x. x>", "7"},
		{eval.Affine(2, -9), "<fn x. 2*x + -9>", "5"},
		{eval.Constant(eval.Int(3)), "<fn _. 3>", "3"},
		{eval.Table([]eval.Entry{entry(1, 2), entry(7, 8), entry(7, 9)}, eval.Int(0)), "<fn {1→2 7→8 7→9} else 0>", "8"},
		{eval.Table([]eval.Entry{entry(1, 2)}, eval.Int(0)), "<fn {1→2} else 0>", "0"},
	}
	for _, tt := range tests {
		got, err := eval.NewMachine().Run(t.Context(), at7, tt.f)
		if tt.f.String() != tt.text || got.String() != tt.want || err != nil {
			t.Errorf("%v gave %v, %v; want %s to give %s", tt.f, got, err, tt.text, tt.want)
		}
	}
}

func TestComparingFunctions(t *testing.T) {
	env := loadLibrary(t)
	adder := compile(t, env, "(fn [(n Int)] (. {f (fn [(x Int)] (+ x n))} f))")
	add := func(n int64) eval.Value {
		v, _ := eval.NewMachine().Run(t.Context(), adder, eval.Int(n))
		return v
	}
	tests := []struct {
		x, y eval.Value
		same bool
		err  error
	}{
		{add(1), add(1), true, eval.ErrFunctionEqual},
		{add(1), add(2), false, eval.ErrFunctionEqual},
		{eval.Affine(1, 2), eval.Affine(1, 2), true, eval.ErrFunctionEqual},
		{eval.Affine(1, 2), eval.Identity(), false, eval.ErrFunctionEqual},
		{add(1), eval.Identity(), false, nil},
	}
	for _, tt := range tests {
		if equal, err := eval.Equal(tt.x, tt.y); equal || err != tt.err {
			t.Errorf("Equal(%v, %v) = %v, %v, want the error %v", tt.x, tt.y, equal, err, tt.err)
		}
		if same := eval.Same(tt.x, tt.y); same != tt.same || same != (tt.x.Hash() == tt.y.Hash()) {
			t.Errorf("Same(%v, %v) = %v, with hashes %x and %x", tt.x, tt.y, same, tt.x.Hash(), tt.y.Hash())
		}
	}
}

func TestLiterals(t *testing.T) {
	env := loadLibrary(t)
	quote := func(src string) (eval.Value, o1.Term, error) {
		expr := term(t, env, src)
		v, err := eval.Eval(t.Context(), env, expr.Term)
		if err != nil {
			t.Fatal(err)
		}
		literal, err := eval.ToTerm(env, v, expr.Type)
		return v, literal, err
	}

	v, literal, err := quote(`(list {a (upto 2) b "x" c (squared 7 3) d -1/3 e nanf f true g (Nil [Rat])})`)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := types.TypeOf(env, types.Scope{}, literal); err != nil {
		t.Errorf("the literal is ill typed: %v", err)
	}
	if back, ok := eval.FromTerm(literal); !ok || !eval.Same(back, v) || back.Hash() != v.Hash() {
		t.Errorf("got back %v, want %v", back, v)
	}
	if _, ok := eval.FromTerm(term(t, env, "(list (+ 1 2))").Term); ok {
		t.Error("a sum was read as a literal")
	}
	if _, err := eval.ToTerm(env, v, o1.IntType); !errors.Is(err, eval.ErrIllTyped) {
		t.Errorf("at the wrong type: got %v", err)
	}
	if _, _, err := quote("(Box 1 fib)"); err != eval.ErrNotLiteral {
		t.Errorf("a function: got %v", err)
	}
	if _, _, err := quote("(doubled 50 Leaf)"); !errors.As(err, new(*o1.LimitError)) {
		t.Errorf("a huge tree: got %v", err)
	}
}
