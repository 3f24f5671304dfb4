package eval_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A duel runs terms on the machine and on the walker, and compares them.
type duel struct {
	t               rapid.TB
	defs            o1.Defs
	plain, observed *eval.Compiler
	machine         *eval.Machine // used throughout, as its callers use it
	pick            func(n int64) int64
}

func newDuel(t rapid.TB, defs o1.Defs, pick func(n int64) int64) *duel {
	return &duel{t, defs, eval.NewCompiler(defs), eval.NewObservedCompiler(defs), eval.NewMachine(), pick}
}

// A bout is one term with its inputs.
type bout struct {
	term   o1.Term
	self   o1.Term
	inputs []eval.Value
}

func (d *duel) compile(c *eval.Compiler, b bout) *eval.Program {
	self, err := c.CompileBody(b.self)
	if err != nil {
		d.t.Fatal(err)
	}
	p, err := c.Compile(b.term, len(b.inputs), self)
	if err != nil {
		d.t.Fatal(err)
	}
	return p
}

// within compares the outcomes under the given bounds, and returns the walker.
// It returns nil if the walker gave up.
func (d *duel) within(b bout, p *eval.Program, fuel, depth int64) *walker {
	w := &walker{defs: d.defs, fuel: fuel, depth: depth, tracing: d.machine.Observer != nil}
	want, wantErr := w.run(b.term, plain(b.inputs...), b.self)
	if _, ok := errors.AsType[eval.Error](wantErr); wantErr != nil && !ok {
		d.t.Fatalf("an accepted program is %v", wantErr)
	}
	if wantErr == tooBig {
		return nil
	}
	d.machine.Fuel, d.machine.Depth = fuel, depth
	got, err := d.machine.Run(context.Background(), p, b.inputs...)
	if err != wantErr || err == nil && got.String() != show(want) {
		d.t.Fatalf("on %v with fuel %d and depth %d: got %v, %v; want %s, %v", b.inputs, fuel, depth, got, err, show(want), wantErr)
	}
	if spent := d.machine.Spent(); err != eval.ErrDepth && spent != w.spent {
		d.t.Fatalf("on %v with fuel %d and depth %d: spent %d, want %d", b.inputs, fuel, depth, spent, w.spent)
	}
	return w
}

// fight compares a bout under ample bounds, on both sides of the fuel and the
// depth that it needs, where both run short at once, and under observation.
func (d *duel) fight(b bout) {
	const ampleFuel, ampleDepth = 2000, 300
	p := d.compile(d.plain, b)
	w := d.within(b, p, ampleFuel, ampleDepth)
	if w == nil {
		return
	}
	d.within(b, p, w.spent, w.deepest)
	d.within(b, p, w.spent-1, w.deepest)
	short := d.within(b, p, w.spent, w.deepest-1)
	d.within(b, p, short.spent, w.deepest-1)
	d.within(b, p, max(short.spent-1, 0), w.deepest-1)
	d.within(b, p, d.pick(w.spent), d.pick(w.deepest))

	if w.spent < ampleFuel/4 {
		var got tracer
		d.machine.Observer = &got
		w = d.within(b, d.compile(d.observed, b), ampleFuel, ampleDepth)
		d.machine.Observer = nil
		if !slices.Equal(got, w.trace) {
			d.t.Fatalf("observed %q, want %q", got, w.trace)
		}
	}
}

type tracer []string

func (tr *tracer) Branch(t o1.Term, arm int) { *tr = append(*tr, fmt.Sprintf("%p %d", t, arm)) }

func (tr *tracer) Operands(t *o1.Prim, x, y eval.Value) {
	text, _ := eval.Format(nil, []eval.Value{x, y}[:len(t.Args)]...)
	*tr = append(*tr, fmt.Sprintf("%p %s", t, text))
}

// function fights over f's properties, and over f applied to any number of
// arguments, with its type variables at Int.
func (d *duel) function(f *o1.Func) {
	for _, p := range f.Props {
		d.generated(bout{term: p.Body, self: f.Body}, p.Binders)
	}
	params, _ := o1.SplitArrow(o1.Subst(f.Type, slices.Repeat([]o1.Type{o1.IntType}, f.TypeVars)))
	for _, n := range []int{len(params), int(d.pick(int64(len(params))))} {
		var call o1.Term = &o1.Self{}
		for i := range n {
			call = o1.Apply(call, &o1.Var{Index: n - 1 - i})
		}
		d.generated(bout{term: call, self: f.Body}, params[:n])
	}
}

func (d *duel) generated(b bout, binders []o1.Type) {
	g, err := gen.NewGenerator(d.defs, binders, gen.Options{})
	if err != nil {
		d.t.Fatal(err)
	}
	for _, size := range []int{1, 4} {
		b.inputs, err = g.Draw(uint64(d.pick(math.MaxInt32)), size)
		if err == nil {
			d.fight(b)
		} else if _, ok := errors.AsType[*gen.NoBaseCaseError](err); !ok {
			d.t.Fatal(err)
		}
	}
}

func TestMachineAgreesWithWalker(t *testing.T) {
	sources := rapid.OneOf(programs.WellTyped(programs.Options{}), programs.NearMiss(programs.Options{}))
	rapid.Check(t, func(t *rapid.T) {
		mem := o1.NewMemory(nil)
		// What the gate accepted before any refusal must run.
		accepted, _ := syntax.Load(mem, sources.Draw(t, "program").Source())
		d := newDuel(t, mem, func(n int64) int64 { return rapid.Int64Range(0, n).Draw(t, "pick") })
		for _, def := range accepted {
			if f, ok := def.Def.(*o1.Func); ok {
				d.function(f)
			}
		}
	})
}

func TestMachineAgreesWithWalkerOnPublished(t *testing.T) {
	env := testenv.Published(t)
	names, err := env.Names()
	if err != nil {
		t.Fatal(err)
	}
	var turn int64
	d := newDuel(t, env, func(n int64) int64 { turn += 7919; return turn % (n + 1) })
	for _, name := range names {
		id, _ := env.Resolve(name)
		if f, err := o1.LookupFunc(env, id); err == nil {
			d.function(f)
		}
	}
}

// edgeInts draws integers around the sizes at which their form changes.
var edgeInts = rapid.Custom(func(t *rapid.T) *big.Int {
	n := new(big.Int).Lsh(big.NewInt(1), rapid.SampledFrom([]uint{0, 4, 15, 31, 32, 53, 62, 63, 64, 100}).Draw(t, "bits"))
	n.Add(n, big.NewInt(rapid.Int64Range(-2, 2).Draw(t, "offset")))
	if rapid.Bool().Draw(t, "negative") {
		n.Neg(n)
	}
	return n
})

func TestArithmeticAgreesWithWalker(t *testing.T) {
	shared := []o1.Op{o1.OpAdd, o1.OpSub, o1.OpMul, o1.OpDiv, o1.OpNeg, o1.OpEq, o1.OpLess, o1.OpLessEq}
	kinds := []struct {
		ops     []o1.Op
		literal func(*rapid.T) o1.Term
	}{
		{[]o1.Op{o1.OpMod, o1.OpToRat, o1.OpToFloat}, func(t *rapid.T) o1.Term {
			return &o1.Int{Value: edgeInts.Draw(t, "n")}
		}},
		{[]o1.Op{o1.OpFloor, o1.OpToFloat}, func(t *rapid.T) o1.Term {
			den := edgeInts.Filter(func(n *big.Int) bool { return n.Sign() != 0 }).Draw(t, "den")
			return &o1.Rat{Value: new(big.Rat).SetFrac(edgeInts.Draw(t, "num"), den)}
		}},
		{[]o1.Op{o1.OpFloor, o1.OpToRat, o1.OpFloatEq}, func(t *rapid.T) o1.Term {
			special := rapid.SampledFrom([]float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN(), -0.5})
			return &o1.Float{Value: rapid.OneOf(special, rapid.Float64()).Draw(t, "f")}
		}},
	}
	rapid.Check(t, func(t *rapid.T) {
		d := newDuel(t, o1.NewMemory(nil), func(n int64) int64 { return n })
		for _, kind := range slices.Repeat(kinds, 5) {
			args := []o1.Term{kind.literal(t), kind.literal(t)}
			for _, op := range append(shared, kind.ops...) {
				b := bout{term: &o1.Prim{Op: op, Args: args[:op.Arity()]}, self: &o1.Bool{}}
				p := d.compile(d.plain, b)
				d.within(b, p, 3, 2)
				// A result must also have the one form that its literal has.
				if v, err := d.machine.Run(context.Background(), p); err == nil {
					literal, _ := eval.ToTerm(nil, v, nil)
					if again, _ := eval.FromTerm(literal); !eval.Same(v, again) || v.Hash() != again.Hash() {
						t.Fatalf("%s gave a second form of %v", op, v)
					}
				}
			}
		}
	})
}
