// Package soundness holds a prover to the evaluator: whatever it calls proven
// must survive a search far wider than the cases of SPEC §4.
package soundness

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/eval"
	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

// A Prover works on the properties of one function, whose dependencies it has
// been given before. It may record its proofs in env.
type Prover func(ctx context.Context, env *o1.Memory, id o1.ID) (map[int]smt.Result, error)

// Check runs prove on generated programs with hostile names. It fails if a
// proof is contradicted by the evaluator, if a script is refused, or if under a
// fifth of the properties are proven, for then it has tested too little.
func Check(t *testing.T, solver smt.Solver, prove Prover) {
	tally := map[smt.Verdict]int{}
	total := 0
	rapid.Check(t, func(rt *rapid.T) {
		program := programs.WellTyped(programs.Options{HostileNames: true, Without: programs.Crypto}).Draw(rt, "program")
		env, defs, err := Load(t.Context(), solver, program.Source())
		if err != nil {
			rt.Fatal(err)
		}
		for _, d := range defs {
			if _, ok := d.Def.(*o1.Func); !ok {
				continue
			}
			results, err := prove(t.Context(), env, d.ID)
			if err != nil {
				rt.Fatalf("%s: %v", d.Name, err)
			}
			for i, r := range results {
				total++
				tally[r.Verdict()]++
				if err := audit(t.Context(), env, o1.PropRef{Def: d.ID, Prop: i}, r); err != nil {
					rt.Fatalf("property %d of %s is %s, but %v", i, d.Name, r.Verdict(), err)
				}
			}
		}
	})
	t.Logf("of %d properties: %v", total, tally)
	if 5*tally[smt.Proven] < total || total == 0 {
		t.Errorf("only %d of %d properties were proven", tally[smt.Proven], total)
	}
}

// Load defines a program in memory, with its termination verdicts.
func Load(ctx context.Context, solver smt.Solver, src string) (*o1.Memory, []*syntax.Definition, error) {
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, src)
	if err != nil {
		return nil, nil, err
	}
	for _, d := range defs {
		f, ok := d.Def.(*o1.Func)
		if !ok {
			continue
		}
		totality, err := analysis.Termination(env, f, func(f *o1.Func) (bool, error) { return smt.Ranks(ctx, env, solver, f) })
		if err != nil {
			return nil, nil, err
		}
		meta, err := env.Meta(d.ID)
		if err != nil {
			return nil, nil, err
		}
		meta = meta.Clone()
		meta.Termination = totality.Verdict
		env.SetMeta(d.ID, meta)
	}
	return env, defs, nil
}

func audit(ctx context.Context, env o1.Env, ref o1.PropRef, r smt.Result) error {
	switch {
	case r.Verdict() == smt.Aborted:
		return fmt.Errorf("no script should be refused: %s", r.Detail)
	case r.Certificate == nil:
		return nil
	}
	return Search(ctx, env, ref, r.Certificate.Safety.NoFault)
}

const (
	searchCases = 1000
	searchFuel  = 20_000
)

// Search returns an error that shows an input on which a property is false, or
// with noFault, on which it faults. Its numbers are drawn from the program's own
// literals and from the edges of each type.
func Search(ctx context.Context, env o1.Env, ref o1.PropRef, noFault bool) error {
	f, err := o1.LookupFunc(env, ref.Def)
	if err != nil {
		return err
	}
	prop := f.Props[ref.Prop]
	compiler := eval.NewCompiler(env)
	self, err := compiler.Function(ref.Def)
	if err != nil {
		return err
	}
	program, err := compiler.Compile(prop.Body, len(prop.Binders), self)
	if err != nil {
		return err
	}
	generator, err := gen.NewGenerator(env, prop.Binders, gen.Options{})
	if err != nil {
		return err
	}
	far, err := farValues(env, ref.Def)
	if err != nil {
		return err
	}
	machine := eval.NewMachine()
	machine.Fuel, machine.DetectLoops = searchFuel, true
	for c := range searchCases {
		inputs, err := generator.Draw(far.Uint64(), c%6)
		if err != nil {
			continue
		}
		for i := range inputs {
			inputs[i] = far.widen(inputs[i])
		}
		holds, err := machine.Run(ctx, program, inputs...)
		if err == nil && !holds.Bool() || noFault && eval.IsFault(err) {
			return fmt.Errorf("it fails on %v (error: %v)", inputs, err)
		}
		if len(inputs) == 0 {
			break
		}
	}
	return nil
}

// A pool replaces small numbers by far ones.
type pool struct {
	*rand.Rand
	byKind map[eval.Kind][]eval.Value
}

func farValues(env o1.Env, id o1.ID) (*pool, error) {
	p := &pool{rand.New(rand.NewPCG(1, 2)), map[eval.Kind][]eval.Value{}}
	add := func(r *big.Rat) {
		f, _ := r.Float64()
		for _, v := range []eval.Value{eval.BigInt(r.Num()), eval.Rat(r), eval.Float(f)} {
			p.byKind[v.Kind()] = append(p.byKind[v.Kind()], v)
		}
	}
	around := func(r *big.Rat) {
		add(new(big.Rat).Neg(r))
		for _, d := range []int64{-1, 0, 0, 1} {
			add(new(big.Rat).Add(r, big.NewRat(d, 1)))
		}
	}
	around(new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), 1100)))
	around(big.NewRat(math.MaxInt64, 1))
	around(big.NewRat(1, 1000))
	cone, err := o1.Cone(env, id)
	if err != nil {
		return nil, err
	}
	literal := func(t o1.Term) bool {
		switch t := t.(type) {
		case *o1.Int:
			around(new(big.Rat).SetInt(t.Value))
		case *o1.Rat:
			around(t.Value)
		case *o1.Float:
			p.byKind[eval.FloatKind] = append(p.byKind[eval.FloatKind], eval.Float(t.Value))
		}
		return true
	}
	for _, member := range cone {
		if f, err := o1.LookupFunc(env, member); err == nil {
			o1.Inspect(f.Body, literal)
			for _, prop := range f.Props {
				o1.Inspect(prop.Body, literal)
			}
		}
	}
	return p, nil
}

func (p *pool) widen(v eval.Value) eval.Value {
	if far := p.byKind[v.Kind()]; len(far) > 0 && p.IntN(3) > 0 {
		return far[p.IntN(len(far))]
	}
	if len(v.Fields()) == 0 {
		return v
	}
	var fields []eval.Value
	for _, f := range v.Fields() {
		fields = append(fields, p.widen(f))
	}
	return v.WithFields(fields...)
}
