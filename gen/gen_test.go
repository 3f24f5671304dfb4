package gen_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/internal/budget"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

const datatypes = `
(data List [a] (Nil) (Cons a (List a)))
(data Str [] (SNil) (SCons Int Str))
(data Option [a] (None) (Some a))
(data Pair [a b] (Pair a b))
(data Rose [] (Rose Int (List Rose)))
`

// load returns the datatypes with src, and the identity of its last form.
func load(t testing.TB, src string) (*o1.Memory, o1.ID) {
	t.Helper()
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, datatypes+src)
	if err != nil {
		t.Fatal(err)
	}
	return env, defs[len(defs)-1].ID
}

// draw prints the inputs of case c for the given binders.
func draw(t *testing.T, decls, binders string, c int, opts gen.Options) (string, error) {
	t.Helper()
	env, id := load(t, decls+"(defn f [] [] Int 0 (prop p ["+binders+"] true))")
	inputs, err := gen.Generate(env, id, 0, c, opts)
	if err != nil {
		return "", err
	}
	return eval.Format(env, inputs...)
}

func Example() {
	env := o1.NewMemory(nil)
	defs, _ := syntax.Load(env, `
		(defn halve [] [(n Int)] Int (/ n 2)
		  (prop of-double [(n Int)] (== (halve (* 2 n)) n))
		  (prop doubles-back [(n Int)] (== (* 2 (halve n)) n)))`)
	results, _ := gen.Verify(context.Background(), eval.NewCompiler(env), defs[0].ID, 1)
	for i, r := range results {
		fmt.Printf("%s passed %d cases\n", defs[0].Naming.Props[i], r.Passed)
		if r.Failed {
			inputs, _ := r.Counterexample(env)
			fmt.Println("counterexample:", inputs)
		}
	}
	// Output:
	// of-double passed 200 cases
	// doubles-back passed 1 cases
	// counterexample: -11
}

// The expected texts are those of the reference kernel.
func TestDrawOrder(t *testing.T) {
	env, _ := load(t, `
		(defn f [] [] Int 0
		  (prop numbers [(a Int) (b Rat) (c Float) (d Bool) (e {y Rat x Float})] false)
		  (prop functions [(f (-> Int Int)) (g (-> Int Int)) (h (-> Bool Int Int))] false)
		  (prop data [(s Str) (o (Option (List Rat)))] (match s ((SNil) true) ((SCons c r) (== r ""))))
		  (prop faults [] (== 0 (/ 1 0)))
		  (prop roses [(o (Option Rose))] true))`)
	const want = `✗ prop numbers                  FALSIFIED after 0 cases
    counterexample: -5, 7/2, 2.5f, false, {x 2.5f y -2}
✗ prop functions                FALSIFIED after 0 cases
    counterexample: <fn {2→3 1→3} else -9>, <fn x. 3*x + 3>, <fn {false→<fn x. x> true→<fn {11→-10 7→7} else 1> true→<fn {3→-9} else 0>} else <fn {-13→-15} else 15>>
✗ prop data                     FALSIFIED after 4 cases
    counterexample: (SCons -15 (SCons 3 (SCons 13 SNil))), (Some Nil)
✗ prop faults                   FALSIFIED after 0 cases
    counterexample:   (runtime error: division by zero)
✗ prop roses                    ERROR: no base-case constructor for c4cba15cab00; cannot generate finite values
`
	if got := verifyText(t, env, "f", 1); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestSizeZero(t *testing.T) {
	tests := []struct{ binder, pattern string }{
		{"(List Int)", `^Nil$`},
		{"(Option (Option Int))", `^None$`},
		{"(Option {a (-> Int (Option Int))})", `^None$`},
		{"(Pair (Pair Bool Bool) Str)", `^\(Pair \(Pair \w+ \w+\) SNil\)$`},
	}
	for _, tt := range tests {
		for c := 0; c < gen.Cases; c += 8 {
			got, err := draw(t, "", "(x "+tt.binder+")", c, gen.Options{})
			if !regexp.MustCompile(tt.pattern).MatchString(got) {
				t.Fatalf("%s: got %s, %v", tt.binder, got, err)
			}
		}
	}
}

func TestStrAlphabet(t *testing.T) {
	text := regexp.MustCompile(`^(\(SCons (97|98|32|120|121|122|33) ){0,7}SNil\)*$`)
	longest := 0
	for c := range 64 {
		got, err := draw(t, "", "(s Str)", c, gen.Options{StrAlphabet: true})
		length := strings.Count(got, "SCons")
		if !text.MatchString(got) || length > c%8 {
			t.Fatalf("case %d: got %s, %v", c, got, err)
		}
		longest = max(longest, length)
	}
	if longest < 5 {
		t.Errorf("the longest string has %d letters", longest)
	}
}

// tower declares T0 to Tn, each of which has the one before at a given type.
func tower(n int, field string) string {
	decls := "(data T0 [a] (K0 a))"
	for i := 1; i <= n; i++ {
		decls += fmt.Sprintf("(data T%d [a] (K%d %s))", i, i, strings.ReplaceAll(field, "T", fmt.Sprint("T", i-1)))
	}
	return decls
}

func TestLimits(t *testing.T) {
	wide := "(data W [a] (W" + strings.Repeat(" a", 300) + "))"
	tests := []struct{ decls, binder, what string }{
		{wide, "(W (W (W Bool)))", "a generated value"},
		{tower(19, "(T (T a))"), "(T19 Int)", "the nesting depth of a generated value"},
	}
	for _, tt := range tests {
		_, err := draw(t, tt.decls, "(x "+tt.binder+")", 0, gen.Options{})
		if limit, ok := errors.AsType[*o1.LimitError](err); !ok || limit.What != tt.what {
			t.Errorf("%s: got %v, want the limit on %s", tt.binder, err, tt.what)
		}
	}
}

func TestInputsCountAgainstABudget(t *testing.T) {
	// A (W (W Bool)) is 5 MB, so two are heavy work, and five are too many.
	for _, tt := range []struct {
		inputs, props int
		over          bool
	}{{2, 1, false}, {5, 1, true}, {2, 3, true}} {
		ctx, count, over := budget.With(t.Context(), 20<<20), tt.inputs, tt.over
		var binders string
		for i := range count {
			binders += fmt.Sprintf("(w%d (W (W Bool)))", i)
		}
		var props string
		for i := range tt.props { // a failing input is kept, unless it is too large to draw
			props += fmt.Sprintf("(prop p%d [%s] %v)", i, binders, count == 5)
		}
		env, id := load(t, "(data W [a] (W"+strings.Repeat(" a", 300)+")) (defn f [] [] Int 0 "+props+")")
		results, err := gen.Verify(ctx, eval.NewCompiler(env), id, 1)
		if errors.As(err, new(*o1.LimitError)) != over || !over && !results[0].Failed {
			t.Errorf("%d inputs: got %v", count, err)
		}
	}
}

func TestDoublingTypesAreNotUnfolded(t *testing.T) {
	decls := strings.Replace(tower(60, "(T (Pair a a))"), "(K0 a)", "(K0)", 1)
	if got, err := draw(t, decls, "(x (T60 Int))", 0, gen.Options{}); strings.Count(got, "K") != 61 {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestWorkersDoNotChangeResults(t *testing.T) {
	// Each case is slow enough for the trial to be shared out. One that fails
	// is slower still, so that later failures finish first.
	env, _ := load(t, `
		(defn fib [] [(n Int)] Int (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2))))
		  (prop holds [(n Int)] (< n (fib 16)))
		  (prop fails [(n Int) (b Bool)] (if (and b (< 17 n)) (== 0 (fib (- 61 (* 2 n)))) (< 0 (fib 19))))
		  (prop faults [(n Int) (m Int)] (< -9999 (/ (fib 18) (- (+ n m) 17)))))`)
	want := verifyText(t, env, "fib", 1)
	if strings.Count(want, "FALSIFIED") != 2 || regexp.MustCompile(`after \d cases`).MatchString(want) {
		t.Fatalf("the properties must fail late:\n%s", want)
	}
	for _, workers := range []int{2, 16} {
		if got := verifyText(t, env, "fib", workers); got != want {
			t.Errorf("%d workers:\n%swant:\n%s", workers, got, want)
		}
	}
}

func TestCasesTooLargeToShareRunAlone(t *testing.T) {
	// With 150 workers or more, each may draw under 70,000 nodes.
	env, _ := load(t, "(data W [a] (W"+strings.Repeat(" a", 300)+`))
		(defn f [] [] Int 5293 (prop p [(w (W (W Bool))) (n Int)] (< n 20)))`)
	want := verifyText(t, env, "f", 1)
	if !regexp.MustCompile(`after [234]\d cases`).MatchString(want) {
		t.Fatalf("the property must fail late: %.80s", want)
	}
	if got := verifyText(t, env, "f", gen.Cases); got != want {
		t.Errorf("got %.80s, want %.80s", got, want)
	}
}

func TestNoVerdict(t *testing.T) {
	env, id := load(t, `(defn grow [] [(x Int)] Bool (grow (* x x)) (prop p [] (grow 2)))`)
	results, err := gen.Verify(t.Context(), eval.NewCompiler(env), id, 1)
	if !errors.As(err, new(*o1.LimitError)) || results != nil {
		t.Errorf("past a limit: got %v, %v", results, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if results, err = gen.Verify(ctx, eval.NewCompiler(env), id, 1); err != context.Canceled || results != nil {
		t.Errorf("cancelled: got %v, %v", results, err)
	}
	if _, err := gen.Generate(env, id, 1, 0, gen.Options{}); !errors.Is(err, o1.ErrNotFound) {
		t.Errorf("a property that is not there: got %v", err)
	}
	if _, err := gen.NewGenerator(env, []o1.Type{o1.TypeVar(0)}, gen.Options{}); !errors.Is(err, eval.ErrIllTyped) {
		t.Errorf("a type variable: got %v", err)
	}
}
