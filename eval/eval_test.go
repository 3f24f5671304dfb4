package eval_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

const library = `
(data List [a] (Nil) (Cons a (List a)))
(data Str [] (SNil) (SCons Int Str))
(data Tree [] (Leaf) (Node Tree Tree))
(data Box [] (Box Int (-> Int Int)))
(defn down [] [(n Int)] Int (if (== n 0) 0 (down (- n 1))))
(defn burn [] [(n Int)] Int
  (if (== n 0) 0 (let (s Str "abcdefghijklmnopqrstuvwxyz") (burn (- n 1)))))
(defn upto [] [(n Int)] (List Int) (if (== n 0) (Nil) (Cons n (upto (- n 1)))))
(defn fib [] [(n Int)] Int (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
(defn doubled [] [(n Int) (t Tree)] Tree (if (== n 0) t (doubled (- n 1) (Node t t))))
(defn squared [] [(n Int) (x Int)] Int (if (== n 0) x (squared (- n 1) (* x x))))
(defn churn [] [(n Int) (x Int)] Int (if (== n 0) x (churn (- n 1) (+ x 1))))
(defn climb [] [(n Int)] Int (+ 1 (climb (+ n 1))))
(defn orbit [] [(n Int) (period Int)] Int (orbit (% (+ n 1) period) period))
(defn stall [] [(xs (List Int))] Int
  (match xs ((Nil) 0) ((Cons h t) (+ (fib 15) (stall (Cons h t))))))
(defn spin [] [] Int spin)
(defn nest [] [(f (-> Int Int))] Int (nest (fn [(x Int)] (f x))))
`

func loadLibrary(t testing.TB) *o1.Memory {
	t.Helper()
	env := o1.NewMemory(nil)
	if _, err := syntax.Load(env, library); err != nil {
		t.Fatal(err)
	}
	return env
}

func term(t testing.TB, env o1.Env, src string) *syntax.Expr {
	t.Helper()
	expr, err := syntax.ElaborateExpr(env, src)
	if err != nil {
		t.Fatal(err)
	}
	return expr
}

// compile compiles src. If it is a fn, its parameters are the inputs.
func compile(t testing.TB, env o1.Env, src string) *eval.Program {
	t.Helper()
	params, body := o1.Params(term(t, env, src).Term)
	p, err := eval.NewCompiler(env).Compile(body, len(params), nil)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// outcome returns the printed value of src, or its error.
func outcome(t testing.TB, env o1.Env, src string) (string, error) {
	t.Helper()
	v, err := eval.Eval(t.Context(), env, term(t, env, src).Term)
	if err != nil {
		return "", err
	}
	return eval.Format(env, v)
}

func Example() {
	env := o1.NewMemory(nil)
	syntax.Load(env, `(data List [a] (Nil) (Cons a (List a)))`)
	for _, src := range []string{"(list (/ 1.0 3.0) 0.5)", "(/ 1 0)"} {
		expr, _ := syntax.ElaborateExpr(env, src)
		v, err := eval.Eval(context.Background(), env, expr.Term)
		if err != nil {
			fmt.Println("error:", err)
			continue
		}
		text, _ := eval.Format(env, v)
		fmt.Println(text)
	}
	// Output:
	// (Cons 1/3 (Cons 1/2 Nil))
	// error: division by zero
}

func ExampleMachine_Run() {
	x := &o1.Var{Index: 0}
	square, _ := eval.NewCompiler(nil).Compile(&o1.Prim{Op: o1.OpMul, Args: []o1.Term{x, x}}, 1, nil)
	m := eval.NewMachine()
	for _, n := range []int64{12, 1 << 40} {
		v, _ := m.Run(context.Background(), square, eval.Int(n))
		fmt.Println(v, "for", m.Spent(), "fuel")
	}
	// Output:
	// 144 for 3 fuel
	// 1208925819614629174706176 for 3 fuel
}

func TestOutcomes(t *testing.T) {
	env := loadLibrary(t)
	tests := []struct{ src, want string }{
		// The bounds, from both sides.
		{"(down 49998)", "0"},
		{"(down 49999)", "recursion too deep (likely non-termination)"},
		{"(+ 0 (neg (neg (neg (burn 30769)))))", "0"},
		{"(+ 0 (neg (neg (neg (neg (burn 30769))))))", "out of fuel (likely non-termination)"},
		// The other runtime errors.
		{"(and false (== 1 (/ 1 0)))", "division by zero"},
		{"(/ 1.0 0.0)", "division by zero"},
		{"(+ (% 1 0) (/ 1 0))", "modulo by zero"},
		{"(to-rat nanf)", "to-rat of non-finite float"},
		{"(floor -inff)", "floor of non-finite float"},
		{"(bytes-eq-ct (list 1) (list 2 256))", "byte list element out of range 0..255"},
		{"(let (b Box (Box 1 fib)) (== b b))", "equality is not defined on function values"},
		{"(== (Box 1 fib) (Box 2 fib))", "false"},
		// Numbers.
		{"{q (/ -7 2) r (% -7 2) s (floor -3.5)}", "{q -3 r -1 s -4}"},
		{"(/ -9223372036854775808 -1)", "9223372036854775808"},
		{"(list (== nanf nanf) (fp-eq nanf nanf) (== 0f -0f))", "(Cons true (Cons false (Cons false Nil)))"},
		{"{a 100000f b 1e6f c 0.00001f d -0f e (/ -1f 0f)}", "{a 100000f b 1e+06f c 1e-05f d -0f e -inff}"},
		// Captured variables, from one, two and three functions out.
		{`((fn [(a Int)] (let (b Int (* a 2)) ((fn [(c Int) (d Int)] (match (list c) ((Nil) 0) ((Cons e _)
			((fn [(f Int)] (+ f ((fn [(g Int)] (- (* (- a b) (+ d e)) (- f g))) 100))) 20)))) 3 4))) 5)`, "65"},
		// Other values.
		{`{a "hi" b {} c fib d 4/2}`, "{a (SCons 104 (SCons 105 SNil)) b {} c <fn> d 2}"},
		{"(. {a 1 b 2 c 3 d 4 e 5 f 6 g 7 h 8 i 9 j 10} i)", "9"},
		// RFC 4231, case 2, starts 5b dc.
		{`(match (hmac-sha256 (list 74 101 102 101) (list 119 104 97 116 32 100 111 32 121 97 32 119
			97 110 116 32 102 111 114 32 110 111 116 104 105 110 103 63))
			((Nil) 0) ((Cons a t) (match t ((Nil) 0) ((Cons b u) (+ (* 256 a) b)))))`, "23516"},
		// Values that share nodes are compared without being unfolded.
		{"(== (doubled 80 (Leaf)) (doubled 80 (Leaf)))", "true"},
		{"(== (Node (doubled 80 Leaf) (doubled 80 Leaf)) (Node (doubled 80 Leaf) (doubled 81 Leaf)))", "false"},
	}
	for _, tt := range tests {
		got, err := outcome(t, env, tt.src)
		if fault, ok := errors.AsType[eval.Error](err); ok {
			got = fault.Error()
		}
		if got != tt.want {
			t.Errorf("%s: got %q (%v), want %q", tt.src, got, err, tt.want)
		}
	}
}

func TestLimits(t *testing.T) {
	env := loadLibrary(t)
	tests := []struct{ src, what string }{
		{"(squared 40 2)", "an integer"},
		{"(let (x Rat (to-rat (squared 23 2))) (* x x))", "an integer"},
		{"(let (x Int (squared 23 2)) (let (y Int (* x (/ x 2))) (+ y y)))", "an integer"},
		{"(let (x Rat (/ 1.0 (to-rat (squared 23 2)))) (== 0.0 (* x x)))", "an integer"},
		{"(doubled 50 (Leaf))", "the printed value"},
	}
	for _, tt := range tests {
		_, err := outcome(t, env, tt.src)
		if limit, ok := errors.AsType[*o1.LimitError](err); !ok || limit.What != tt.what || eval.IsFault(err) {
			t.Errorf("%s: got %v, want the limit on %s", tt.src, err, tt.what)
		}
	}
}

func TestDetectLoops(t *testing.T) {
	env := loadLibrary(t)
	tests := []struct {
		src  string
		want error
	}{
		{"spin", eval.ErrLoop},
		{"(orbit 0 1)", eval.ErrLoop},
		{"(orbit -5000 700)", eval.ErrLoop},
		{"(stall (upto 5))", eval.ErrLoop},
		{"(climb 0)", eval.ErrDepth},
		{"(nest fib)", eval.ErrDepth},
		{"(orbit 0 1000000)", eval.ErrDepth},
		{"(fib 40)", eval.ErrFuel}, // repeats its calls, but none inside itself
		{"(down 10)", nil},
	}
	m := eval.NewMachine()
	m.DetectLoops = true
	for _, tt := range tests {
		_, err := m.Run(t.Context(), compile(t, env, tt.src))
		if err != tt.want || eval.IsFault(err) != (tt.want == eval.ErrLoop) {
			t.Errorf("%s: got %v, want %v", tt.src, err, tt.want)
		}
	}
}

func TestUnlimitedRunsNeedNoGoStack(t *testing.T) {
	env := loadLibrary(t)
	m := &eval.Machine{Fuel: eval.Unlimited, Depth: eval.Unlimited}
	v, err := m.Run(t.Context(), compile(t, env, "{same (== (upto 300000) (upto 300000)) xs (upto 300000)}"))
	if err != nil {
		t.Fatal(err)
	}
	text, err := eval.Format(env, v)
	if err != nil || !strings.HasPrefix(text, "{same true xs (Cons 300000 (Cons 299999 ") {
		t.Errorf("got %.50s, %v", text, err)
	}
}

func TestHostFunctionsAndCancelling(t *testing.T) {
	env := loadLibrary(t)
	ctx, cancel := context.WithCancel(t.Context())
	m := &eval.Machine{Fuel: eval.Unlimited, Depth: eval.Unlimited}
	p := compile(t, env, "(fn [(f (-> Int Int))] (orbit (f 1) 7))")

	refused := errors.New("refused")
	_, err := m.Run(ctx, p, eval.Host(func(v eval.Value) (eval.Value, error) { return v, refused }))
	if err != refused {
		t.Errorf("got %v, want the host's error", err)
	}
	_, err = m.Run(ctx, p, eval.Host(func(v eval.Value) (eval.Value, error) { cancel(); return v, nil }))
	if err != context.Canceled {
		t.Errorf("got %v, want the context's error", err)
	}
}

// keeper is an observer that keeps the first operand that it is shown.
type keeper struct{ kept *[]eval.Value }

func (keeper) Branch(o1.Term, int) {}

func (k keeper) Operands(_ *o1.Prim, x, _ eval.Value) { *k.kept = append(*k.kept, x) }

func TestValuesOutliveTheirRun(t *testing.T) {
	env := loadLibrary(t)
	var kept []eval.Value
	keep := eval.Host(func(v eval.Value) (eval.Value, error) { kept = append(kept, v); return eval.Int(0), nil })
	_, comparison := o1.Params(term(t, env, "(fn [(n Int)] (== (list n) (list 0)))").Term)
	observed, err := eval.NewObservedCompiler(env).Compile(comparison, 1, nil)
	if err != nil {
		t.Fatal(err)
	}
	m := eval.NewMachine()
	m.Observer = keeper{&kept}
	const rounds = 200
	for n := range int64(rounds) {
		v, _ := m.Run(t.Context(), compile(t, env, "(fn [(n Int)] (list n))"), eval.Int(n))
		kept = append(kept, v)
		m.Run(t.Context(), compile(t, env, "(fn [(n Int) (f (-> (List Int) Int))] (f (list n)))"), eval.Int(n), keep)
		m.Run(t.Context(), observed, eval.Int(n))
		m.Run(t.Context(), compile(t, env, "(== (upto 9) (upto 9))"))
	}
	if len(kept) != 3*rounds {
		t.Fatalf("kept %d values, want %d", len(kept), 3*rounds)
	}
	for i, v := range kept {
		if got, _ := eval.Format(env, v); got != fmt.Sprintf("(Cons %d Nil)", i/3) {
			t.Fatalf("value %d has become %s", i, got)
		}
	}
}

func TestWithSelf(t *testing.T) {
	env := loadLibrary(t)
	c := eval.NewCompiler(env)
	// ((fn [(x Int)] (self x x)) input), so that self is inside a lambda.
	x := &o1.Var{Index: 0}
	call := o1.Apply(&o1.Lam{Param: o1.IntType, Body: o1.Apply(&o1.Self{}, x, x)}, x)
	var p *eval.Program
	for _, tt := range []struct{ body, want string }{
		{"(fn [(a Int) (b Int)] (+ a b))", "10"},
		{"(fn [(a Int) (b Int)] (* a b))", "25"},
		{"(fn [(a Int)] (let (c Int 3) (fn [(b Int)] (- (* c a) b))))", "10"},
	} {
		self, err := c.CompileBody(term(t, env, tt.body).Term)
		if err != nil {
			t.Fatal(err)
		}
		if p == nil {
			p, _ = c.Compile(call, 1, self)
		}
		rebound, err := p.WithSelf(self)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := eval.NewMachine().Run(t.Context(), rebound, eval.Int(5)); got.String() != tt.want {
			t.Errorf("with %s: got %v, %v, want %s", tt.body, got, err, tt.want)
		}
	}
}

func TestCompilerIsShared(t *testing.T) {
	env := loadLibrary(t)
	c, expr := eval.NewCompiler(env), term(t, env, "(+ (fib 10) (burn 3))")
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			p, err := c.Compile(expr.Term, 0, nil)
			if err != nil {
				t.Error(err)
			} else if v, err := eval.NewMachine().Run(t.Context(), p); v.String() != "55" {
				t.Errorf("got %v, %v, want 55", v, err)
			}
		})
	}
	wg.Wait()
}

func TestBadTermsAreErrors(t *testing.T) {
	env := loadLibrary(t)
	list, _ := env.Resolve("List")
	yes := &o1.Bool{Value: true}
	tests := []struct {
		term o1.Term
		want error
	}{
		{nil, eval.ErrIllTyped},
		{&o1.Var{Index: 0}, eval.ErrIllTyped},
		{&o1.Self{}, eval.ErrIllTyped},
		{o1.Apply(yes, yes), eval.ErrIllTyped},
		{&o1.Field{Record: yes, Name: "a"}, eval.ErrIllTyped},
		{&o1.Prim{Op: o1.OpNot}, eval.ErrIllTyped},
		{&o1.Match{Data: list, Scrutinee: yes}, eval.ErrIllTyped},
		{&o1.Ref{}, o1.ErrNotFound},
		{&o1.Ctor{}, o1.ErrNotFound},
	}
	for _, tt := range tests {
		if _, err := eval.Eval(t.Context(), env, tt.term); !errors.Is(err, tt.want) {
			t.Errorf("%#v: got %v, want %v", tt.term, err, tt.want)
		}
	}
	if _, err := eval.NewMachine().Run(t.Context(), compile(t, env, "1"), eval.Int(1)); !errors.Is(err, eval.ErrIllTyped) {
		t.Errorf("an input too many: got %v", err)
	}
}

func BenchmarkRun(b *testing.B) {
	env := loadLibrary(b)
	for _, src := range []string{"(fib 20)", "(climb 0)", "(orbit 0 7)", "(== (upto 5000) (upto 5000))"} {
		b.Run(src+"/machine", func(b *testing.B) {
			p, m := compile(b, env, src), eval.NewMachine()
			for b.Loop() {
				m.Run(b.Context(), p)
			}
		})
		b.Run(src+"/walker", func(b *testing.B) {
			expr := term(b, env, src)
			for b.Loop() {
				w := walker{defs: env, fuel: eval.DefaultFuel, depth: eval.DefaultDepth}
				w.run(expr.Term, nil, nil)
			}
		})
	}
}
