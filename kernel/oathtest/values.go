package oathtest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"

	"pgregory.net/rapid"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/kernel/internal/call"
	"github.com/oath/oath/o1"
)

// Values returns a generator of the Oath type typ, such as "(List Line)", as values
// of T. With [Where], a value that misses the guard gives way to one of those with
// which a search met it, so a guard such as "(is-sorted it)" still gets long lists.
func Values[T any](t TB, m *Model, typ string, opts ...Option) *rapid.Generator[T] {
	t.Helper()
	g, err := m.newGenerator(typ, reflect.TypeFor[T](), newOptions(opts))
	if err != nil {
		t.Fatalf("values of %s: %v", typ, err)
	}
	return rapid.Custom(func(t *rapid.T) (value T) {
		reflect.ValueOf(&value).Elem().Set(g.next(t))
		return value
	})
}

type generator struct {
	plan   *call.Plan
	guard  *eval.Program
	sample []eval.Value // that meet the guard, the simplest first
}

func (m *Model) newGenerator(typ string, goType reflect.Type, o options) (*generator, error) {
	file, form, err := parseForm(typ)
	if err != nil {
		return nil, err
	}
	t, err := m.env.Type(file, form, nil)
	if err != nil {
		return nil, err
	}
	g := &generator{}
	g.plan, err = call.NewPlanner(m.env, o1.Naming{}, o.variants...).Plan("the value", t, goType)
	if err != nil {
		return nil, err
	}
	if !ends(g.plan, nil) {
		return nil, errors.New("it has no finite value")
	}
	guard, err := m.guard(o.where, []string{"it"}, []o1.Type{t})
	if always, ok := guard.(*o1.Bool); ok && always.Value || err != nil {
		return g, err
	}
	g.guard, err = eval.NewCompiler(m.env).Compile(guard, 1, nil)
	if err != nil {
		return nil, err
	}
	return g, g.findSample(m, t, guard, o)
}

func (g *generator) findSample(m *Model, t o1.Type, guard o1.Term, o options) error {
	fits := eval.Host(func(v eval.Value) (eval.Value, error) {
		_, err := g.plan.ToGo(context.Background(), v)
		return eval.Bool(err == nil), nil
	})
	itFits := &o1.App{Fn: &o1.Var{Index: 1}, Arg: &o1.Var{}}
	defs, ref, err := m.pose(o1.Prop{Binders: []o1.Type{&o1.FunType{Dom: t, Cod: o1.BoolType}, t}, Body: provided(guard, provided(itFits, guard))})
	if err != nil {
		return err
	}
	o.search.Fixed, o.search.Builders = []eval.Value{fits}, m.builders()
	inputs, err := explore.Sample(context.Background(), defs, ref, o.search)
	if err != nil {
		return err
	}
	if len(inputs) == 0 {
		return fmt.Errorf("a search found none that meets the guard %s", o.where)
	}
	g.sample, err = m.evalAll(slices.Concat(inputs...))
	return err
}

// maxSize bounds the length of a list, and the number of a tree's inner nodes.
const maxSize = 64

func (g *generator) next(t *rapid.T) reflect.Value {
	ctx := context.Background()
	drawn := draw(t, g.plan, rapid.IntRange(0, maxSize).Draw(t, "size"), nil)
	if g.guard == nil {
		return drawn
	}
	// Most of the drawn values that meet a guard are small, so half come from the sample.
	if v, err := g.plan.FromGo(ctx, drawn); err == nil && !rapid.Bool().Draw(t, "sampled") {
		if met, _ := eval.NewMachine().Run(ctx, g.guard, v); met.Bool() {
			return drawn
		}
	}
	sampled, _ := g.plan.ToGo(ctx, rapid.SampledFrom(g.sample).Draw(t, "sample")) // it has fitted before
	return sampled
}

// ends reports whether p has a finite value that holds none of the open plans.
func ends(p *call.Plan, open []*call.Plan) bool {
	inner := append(slices.Clip(open), p)
	partEnds := func(part *call.Plan) bool { return ends(part, inner) }
	switch {
	case slices.Contains(open, p) && p.Kind != call.List && p.Kind != call.Option:
		return false
	case p.Kind == call.Sum || p.Kind == call.Result:
		return slices.ContainsFunc(p.Parts, partEnds)
	case p.Kind == call.Struct:
		return !slices.ContainsFunc(p.Parts, func(part *call.Plan) bool { return !partEnds(part) })
	case p.Kind == call.Function:
		return partEnds(p.Parts[len(p.Parts)-1])
	}
	return true
}

// draw returns a value of p. Once size is used up, open holds the plans whose values
// it is inside since then, and it enters none of them again.
func draw(t *rapid.T, p *call.Plan, size int, open []*call.Plan) reflect.Value {
	v := reflect.New(p.Go).Elem()
	if size == 0 {
		open = append(slices.Clip(open), p)
	}
	switch p.Kind {
	case call.List:
		if size > 0 && ends(p.Parts[0], nil) {
			length := rapid.IntRange(0, size).Draw(t, "length")
			for range length {
				v = reflect.Append(v, draw(t, p.Parts[0], (size-1)/length, nil))
			}
		}
	case call.Struct:
		fields := v
		if p.Go.Kind() == reflect.Pointer {
			v = reflect.New(p.Go.Elem()).Convert(p.Go)
			fields = v.Elem()
		}
		for i, part := range p.Parts {
			fields.Field(p.Fields[i]).Set(draw(t, part, size, open))
		}
	case call.Sum:
		part := p.Parts[drawPart(t, p, open)]
		v.Set(draw(t, part, max(size-1, 0)/max(len(part.Parts)-1, 2), open))
	case call.Result:
		i := drawPart(t, p, open)
		v.Field(p.Fields[i]).Set(draw(t, p.Parts[i], size/2, open))
		v.Field(p.Fields[2]).SetBool(i == 0)
	case call.Option:
		if ends(p.Parts[0], open) && rapid.Bool().Draw(t, "some") {
			setSome(p, v, draw(t, p.Parts[0], size/2, open))
		}
	case call.Function:
		v.Set(drawFunction(t, p, size, open))
	default:
		drawScalar(t, p, v)
	}
	return v
}

// drawPart picks an alternative that has a value.
func drawPart(t *rapid.T, p *call.Plan, open []*call.Plan) int {
	var possible []int
	for i, part := range p.Parts {
		if ends(part, open) {
			possible = append(possible, i)
		}
	}
	return rapid.SampledFrom(possible).Draw(t, "constructor")
}

func setSome(p *call.Plan, option, content reflect.Value) {
	switch {
	case p.Fields != nil:
		option.Field(p.Fields[0]).Set(content)
		option.Field(p.Fields[1]).SetBool(true)
	case content.Type() == p.Go:
		option.Set(content)
	default:
		option.Set(reflect.New(content.Type()))
		option.Elem().Set(content)
	}
}

// drawFunction returns one that picks from a few results by its arguments.
func drawFunction(t *rapid.T, p *call.Plan, size int, open []*call.Plan) reflect.Value {
	params := p.Parts[:len(p.Parts)-1]
	results := make([]reflect.Value, rapid.IntRange(1, 4).Draw(t, "results"))
	for i := range results {
		results[i] = draw(t, p.Parts[len(params)], size/len(results)/2, open)
	}
	return reflect.MakeFunc(p.Go, func(args []reflect.Value) []reflect.Value {
		var hash uint64
		for i, arg := range args[len(args)-len(params):] {
			v, _ := params[i].FromGo(context.Background(), arg) // any result will do for a bad one
			hash = 31*hash + v.Hash()
		}
		out := []reflect.Value{results[hash%uint64(len(results))]}
		if p.Go.NumOut() == 2 {
			out = append(out, reflect.Zero(p.Go.Out(1)))
		}
		return out
	})
}

func drawScalar(t *rapid.T, p *call.Plan, v reflect.Value) {
	switch {
	case p.Kind == call.Bool:
		v.SetBool(rapid.Bool().Draw(t, "bool"))
	case p.Kind == call.Str:
		v.SetString(rapid.String().Draw(t, "string"))
	case p.Kind == call.Float:
		v.SetFloat(rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.NaN()})).Draw(t, "float"))
	case p.Kind == call.Rat:
		v.Set(reflect.ValueOf(big.NewRat(rapid.Int64().Draw(t, "numerator"), rapid.Int64Min(1).Draw(t, "denominator"))))
	case p.Kind == call.Enum:
		v.Set(reflect.ValueOf(rapid.IntRange(0, p.Constructors()-1).Draw(t, "constructor")).Convert(p.Go))
	case v.CanInt():
		most := int64(math.MaxInt64) >> (64 - p.Go.Bits())
		v.SetInt(rapid.Int64Range(-most-1, most).Draw(t, "int"))
	case v.CanUint():
		v.SetUint(rapid.Uint64Max(math.MaxUint64>>(64-p.Go.Bits())).Draw(t, "int"))
	default:
		n := big.NewInt(rapid.Int64().Draw(t, "int"))
		v.Set(reflect.ValueOf(n.Lsh(n, rapid.SampledFrom([]uint{0, 0, 1, 64}).Draw(t, "shift"))))
	}
}
