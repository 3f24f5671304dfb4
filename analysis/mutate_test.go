package analysis_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/eval"
	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
)

func ExampleMutate() {
	env := o1.NewMemory(nil)
	defs, _ := syntax.Load(env, `
		(defn larger [] [(a Int) (b Int)] Int (if (< a b) b a)
		  (prop bounds [(a Int) (b Int)] (and (<= a (larger a b)) (<= b (larger a b)))))`)
	mutants, _ := analysis.Mutate(context.Background(), eval.NewCompiler(env), defs[0].ID, 1)
	for _, m := range mutants {
		fmt.Printf("%s: killed %v\n", m.Description, m.Killed)
	}
	// Output:
	// swapped if branches: killed true
	// < → <=: killed false
	// swapped operands of <: killed true
}

// mutateLast describes the mutants of the last form of src.
func mutateLast(t *testing.T, src string) (lines []string) {
	t.Helper()
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, src)
	if err != nil {
		t.Fatal(err)
	}
	mutants, err := analysis.Mutate(t.Context(), eval.NewCompiler(env), defs[len(defs)-1].ID, 4)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range mutants {
		line := m.Description
		if m.Limit != nil {
			line += ": " + m.Limit.What
		}
		if m.Killed {
			line += fmt.Sprint(": by ", m.By)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestMutants(t *testing.T) {
	tests := []struct {
		name, src string
		want      []string
	}{
		{"no properties", `(defn f [] [(x Int)] Int (+ x 1))`, nil},
		{"nothing to change", `(defn f [] [(x Rat)] Rat (neg 2.5) (prop p [] true))`, nil},
		{"duplicates and the original are skipped",
			`(defn f [] [(x Int)] Int (% (- x x) 1) (prop p [] true))`,
			[]string{"% → /", "swapped operands of %", "- → +", "literal 1 → 2", "literal 1 → 0"}},
		{"the first property to fail kills",
			`(defn f [] [] Int 5 (prop above [] (< 0 f)) (prop exact [] (== f 5)))`,
			[]string{"literal 5 → 6: by 1", "literal 5 → 4: by 1", "literal 5 → 0: by 0"}},
		{"a non-finite literal changes nothing",
			`(defn f [] [] Float (* inff -0f) (prop p [] (== f nanf)))`,
			[]string{"* → +: by 0"}},
		{"a generation error kills",
			`(data S [] (S S)) (defn f [] [(b Bool)] Bool (and b b) (prop p [(s S)] true))`,
			[]string{"and → or: by 0"}},
		{"a partial call forgets to recurse",
			`(data N [] (Z) (S N))
			 (defn f [] [(g (-> N Bool)) (n N)] Bool (match n ((Z) (g n)) ((S m) (f g m))) (prop p [] true))`,
			[]string{"match collapsed to arm 0", "recursive call → its argument 0"}},
		{"a mutant past a limit is killed",
			`(defn grow [] [(x Int)] Int (grow (* x x)))
			 (defn f [] [(x Int)] Int (if true x (grow x)) (prop p [] (== 2 (f 2))))`,
			[]string{"swapped if branches: an integer: by 0"}},
	}
	for _, tt := range tests {
		if diff := cmp.Diff(tt.want, mutateLast(t, tt.src)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", tt.name, diff)
		}
	}
}

// changes lists what SPEC §6.3 puts in place of t itself, well typed or not.
func changes(defs o1.Defs, t o1.Term) (terms []o1.Term) {
	swap := func(i, j int) {
		kids := o1.Children(t)
		kids[i], kids[j] = kids[j], kids[i]
		terms = append(terms, o1.Rebuild(t, kids))
	}
	switch t := t.(type) {
	case *o1.Prim:
		others := map[o1.Op]o1.Op{"+": "-", "-": "+", "*": "+", "/": "*", "%": "/", "<": "<=", "<=": "<", "and": "or", "or": "and"}
		if op, ok := others[t.Op]; ok {
			terms = append(terms, &o1.Prim{Op: op, Args: t.Args})
		}
		if slices.Contains([]o1.Op{"-", "/", "%", "<", "<="}, t.Op) {
			swap(0, 1)
		}
	case *o1.Int:
		for _, delta := range []*big.Int{big.NewInt(-1), big.NewInt(1), t.Value} {
			terms = append(terms, &o1.Int{Value: new(big.Int).Sub(t.Value, delta)})
		}
	case *o1.If:
		swap(1, 2)
	case *o1.App:
		if inner, ok := t.Fn.(*o1.App); ok {
			terms = append(terms, o1.Apply(inner.Fn, t.Arg, inner.Arg))
		}
		head, args := o1.Spine(t)
		if _, ok := head.(*o1.Self); ok {
			terms = append(terms, args...)
		}
	case *o1.Ctor:
		for i := 1; i < len(t.Args); i++ {
			swap(i-1, i)
		}
	case *o1.Match:
		for i := range t.Arms {
			for j := i + 1; j < len(t.Arms); j++ {
				swap(1+i, 1+j)
			}
		}
		data, _ := o1.LookupData(defs, t.Data)
		for i, fields := range data.Ctors {
			if len(fields) == 0 {
				terms = append(terms, t.Arms[i])
			}
		}
	}
	return terms
}

// variants lists t with each change at each of its nodes.
func variants(defs o1.Defs, t o1.Term) []o1.Term {
	terms := changes(defs, t)
	for i, kid := range o1.Children(t) {
		for _, variant := range variants(defs, kid) {
			kids := o1.Children(t)
			kids[i] = variant
			terms = append(terms, o1.Rebuild(t, kids))
		}
	}
	return terms
}

// A fate is what became of a mutant: the property that killed it, or -1.
type fate struct {
	ID o1.ID
	By int
}

// plainMutate is SPEC §6.3 with no shortcuts: every variant goes through the
// whole gate, is stored, and has its properties compiled afresh.
func plainMutate(t *rapid.T, env *o1.Memory, def *syntax.Definition) (fates []fate) {
	f, c := *def.Def.(*o1.Func), eval.NewCompiler(env)
	seen := map[o1.ID]bool{def.ID: true}
	for _, f.Body = range variants(env, f.Body) {
		mutant := f
		id, _ := o1.Hash(&mutant)
		if types.Check(env, &mutant) != nil || seen[id] {
			continue
		}
		seen[id] = true
		env.SetDef(id, &mutant)
		self, _ := c.Function(id)
		i := -1
		fates = append(fates, fate{id, slices.IndexFunc(f.Props, func(prop o1.Prop) bool {
			i++
			p, err := gen.Prepare(c, prop, self, gen.Options{})
			if err != nil {
				t.Fatal(err)
			}
			result, err := p.Test(t.Context(), gen.Trial{Owner: id, Index: i, Cases: 60, Fuel: 500_000})
			return err != nil || !result.OK()
		})})
	}
	return fates
}

func TestShortcutsChangeNoFate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		env := o1.NewMemory(nil)
		defs, err := syntax.Load(env, programs.WellTyped(programs.Options{Without: programs.Runaway}).Draw(t, "program").Source())
		if err != nil {
			t.Fatal(err)
		}
		def := defs[len(defs)-1]
		if f, ok := def.Def.(*o1.Func); !ok || len(f.Props) == 0 {
			return
		}
		mutants, err := analysis.Mutate(t.Context(), eval.NewCompiler(env), def.ID, 3)
		if err != nil {
			t.Fatal(err)
		}
		var got []fate
		for _, m := range mutants {
			id, _ := o1.Hash(m.Func())
			if id != m.ID {
				t.Fatalf("%s: Func hashes to %v, not %v", m.Description, id, m.ID)
			}
			if !m.Killed {
				m.By = -1
			}
			got = append(got, fate{id, m.By})
		}
		if diff := cmp.Diff(plainMutate(t, env, def), got); diff != "" {
			t.Fatalf("%s (-want +got):\n%s", def.Name, diff)
		}
	})
}

// Listing the swaps of a match must not copy its arms for each.
func TestAMutantWaitsInConstantMemory(t *testing.T) {
	bytesPerSwap := func(n int) uint64 {
		var ctors, arms strings.Builder
		for i := range n {
			fmt.Fprintf(&ctors, "(C%d)", i)
			fmt.Fprintf(&arms, "((C%d) true)", i)
		}
		env := o1.NewMemory(nil)
		defs, err := syntax.Load(env, fmt.Sprintf("(data E [] %s) (defn f [] [(e E)] Bool (match e %s) (prop p [] (f C0)))", &ctors, &arms))
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := analysis.Mutate(ctx, eval.NewCompiler(env), defs[1].ID, 1); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return (after.TotalAlloc - before.TotalAlloc) / uint64(n*n/2)
	}
	if narrow, wide := bytesPerSwap(100), bytesPerSwap(400); wide > 2*narrow {
		t.Errorf("a swap takes %d bytes among 100 arms, and %d among 400", narrow, wide)
	}
}

func TestCross(t *testing.T) {
	env := o1.NewMemory(nil)
	_, err := syntax.Load(env, `
		(data Unit [] (Unit))
		(defn sum [] [(x Int)] Int (+ x x) (prop even [(x Int)] (== 0 (% (sum x) 2))))
		(defn product [] [] (-> Int Int) (let (k Int 2) (fn [(x Int)] (* k x)))
		  (prop twice [(x Int)] (== (product x) (+ x x))))
		(defn fourfold [] [(x Int)] Int (* 4 x))
		(defn other [] [(x Rat)] Rat x)
		(defn phantom [a] [(x Int)] Int x)`)
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct {
		a, b  string
		agree bool
		err   error
	}{
		{"sum", "product", true, nil},
		{"sum", "fourfold", true, nil},
		{"product", "fourfold", false, nil},
		{"fourfold", "product", false, nil},
		{a: "sum", b: "sum", err: analysis.ErrSameDefinition},
		{a: "sum", b: "Unit", err: analysis.ErrNotFunctions},
		{a: "sum", b: "other", err: analysis.ErrSignaturesDiffer},
		{a: "sum", b: "phantom", err: analysis.ErrSignaturesDiffer},
	}
	for _, tt := range tests {
		a, _ := env.Resolve(tt.a)
		b, _ := env.Resolve(tt.b)
		check, err := analysis.Cross(t.Context(), eval.NewCompiler(env), a, b, 1)
		if !errors.Is(err, tt.err) || err == nil && check.Agree() != tt.agree {
			t.Errorf("%s and %s: got %+v, %v", tt.a, tt.b, check, err)
		}
	}
}
