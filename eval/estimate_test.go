package eval_test

import (
	"fmt"
	"math/big"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A numberType is what a test needs to write arithmetic on Int or Rat.
type numberType struct {
	name, fromInt, start string
	ops, ends            []string
}

var numberTypes = []numberType{
	{"Int", "%s", "x y", []string{"+", "-", "*", "/", "neg", "%"},
		[]string{"(< 0.0 (to-rat a))", "(< (% a 4) (% b -10))", "(== (% a 3) (% (neg b) 3))", "(bytes-eq-ct (list (% a 7)) (list 1))"}},
	{"Rat", "(to-rat %s)", "(/ (to-rat x) 7.0) (/ (to-rat x) (to-rat y))", []string{"+", "-", "*", "/", "neg"},
		[]string{"(< 0 (floor a))"}},
}

// formula draws arithmetic on a, b and small numbers.
func (n numberType) formula(t *rapid.T, depth int) string {
	switch rapid.IntRange(0, 1+2*depth).Draw(t, "form") {
	case 0:
		return rapid.SampledFrom([]string{"a", "b"}).Draw(t, "variable")
	case 1:
		return fmt.Sprintf(n.fromInt, rapid.SampledFrom([]string{"2", "-3", "1", "-1", "0", "255", "n"}).Draw(t, "number"))
	}
	op, x := rapid.SampledFrom(n.ops).Draw(t, "op"), n.formula(t, depth-1)
	if op == "neg" {
		return "(neg " + x + ")"
	}
	return "(" + op + " " + x + " " + n.formula(t, depth-1) + ")"
}

// nearPowers draws integers of much the same size, near powers of two, where a
// bound that is out by one shows.
var nearPowers = rapid.Custom(func(t *rapid.T) eval.Value {
	n := big.NewInt(rapid.SampledFrom([]int64{1, -1, 2, -2, 3, -3, 4, 8, -8, 1 << 20}).Draw(t, "factor"))
	return eval.BigInt(n.Lsh(n, 520).Add(n, big.NewInt(rapid.Int64Range(-1, 1).Draw(t, "offset"))))
})

func TestEstimatesChangeNothing(t *testing.T) {
	// One sum with the wide number is work enough for estimating to start.
	const template = `
		(data List [a] (Nil) (Cons a (List a)))
		(defn loop [] [(n Int) (a NUM) (b NUM) (f (-> NUM NUM))] Bool
		  (if (== n 0) END (if GUARD (== n 1) (loop (- n 1) NEXT f))))
		(defn main [] [(wide Int) (x Int) (y Int) (f (-> NUM NUM))] Bool
		  (let (work Int (+ 1 wide)) (loop STEPS START f)))`
	wide := eval.BigInt(new(big.Int).Lsh(big.NewInt(1), 1<<20))
	rapid.Check(t, func(t *rapid.T) {
		for _, n := range slices.Repeat(numberTypes, 5) {
			draw := func() string { return n.formula(t, 2) }
			comparison := fmt.Sprintf("(%s %s %s)", rapid.SampledFrom([]string{"<", "<=", "=="}).Draw(t, "order"), draw(), draw())
			ends := append([]string{comparison, comparison, "(== (list a) (list b))", "(== (f (- a a)) (f (- b b)))", "true"}, n.ends...)
			env := o1.NewMemory(nil)
			defs, err := syntax.Load(env, strings.NewReplacer(
				"NUM", n.name, "START", n.start, "NEXT", draw()+" "+draw(),
				"STEPS", fmt.Sprint(rapid.IntRange(0, 3).Draw(t, "steps")),
				"END", rapid.SampledFrom(ends).Draw(t, "end"),
				"GUARD", rapid.SampledFrom([]string{"false", comparison}).Draw(t, "guard"),
			).Replace(template))
			if err != nil {
				t.Fatal(err)
			}
			f := eval.Affine(2, 1)
			if n.name == "Rat" {
				f = eval.Table([]eval.Entry{{Key: eval.Fraction(0, 1), Result: eval.Fraction(1, 2)}}, eval.Fraction(3, 1))
			}
			main := defs[2].Def.(*o1.Func).Body
			_, body := o1.Params(main)
			b := bout{body, main, []eval.Value{wide, nearPowers.Draw(t, "x"), nearPowers.Draw(t, "y"), f}}
			d := newDuel(t, env, nil)
			d.within(b, d.compile(d.plain, b), 1000, 100)
		}
	})
}

func TestRunawaysDoNotComputeTheirNumbers(t *testing.T) {
	env := loadLibrary(t)
	_, err := syntax.Load(env, `
		(defn digits [] [(n Int)] (List Int) (if (< n 10) (list n) (Cons (% n 10) (digits (* n 1000)))))
		(defn odd-steps [] [(n Int)] Int (if (== (% n 2) 0) 0 (+ 1 (odd-steps (+ (* 301 n) 2)))))
		(defn newton [] [(x Rat)] Rat (newton (/ (+ x (/ 2.0 x)) 2.0)))
		(defn harmonic [] [(n Int) (sum Rat)] Rat (harmonic (+ n 1) (+ sum (/ 1.0 (to-rat n)))))`)
	if err != nil {
		t.Fatal(err)
	}
	for _, src := range []string{"(digits 10)", "(newton 1.0)", "(odd-steps -7)", "(harmonic 1 0.0)"} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := outcome(t, env, src)
		runtime.ReadMemStats(&after)
		// Computing them would take gigabytes.
		if allocated := after.TotalAlloc - before.TotalAlloc; err != eval.ErrDepth || allocated > 50<<20 {
			t.Errorf("%s: got %v after %d bytes", src, err, allocated)
		}
	}
}

func TestHostIsCalledOnce(t *testing.T) {
	env := loadLibrary(t)
	var got []int
	host := eval.Host(func(v eval.Value) (eval.Value, error) {
		got = append(got, v.BigInt().BitLen())
		return v, nil
	})
	for _, src := range []string{"(+ (f 1) (squared 22 2))", "(f (squared 22 2))"} {
		v, err := eval.NewMachine().Run(t.Context(), compile(t, env, "(fn [(f (-> Int Int))] "+src+")"), host)
		if err != nil || v.BigInt().BitLen() != 1<<22+1 {
			t.Errorf("%s: got %d bits, %v", src, v.BigInt().BitLen(), err)
		}
	}
	if want := []int{1, 1<<22 + 1}; !slices.Equal(got, want) {
		t.Errorf("the host saw %v bits, want %v", got, want)
	}
}
