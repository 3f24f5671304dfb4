package gotest

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/tree"
	"github.com/oath/oath/o1"
)

type testCase struct{ args, want string }

// maxCaseBytes keeps the test file small.
const maxCaseBytes = 1500

// cases has the evaluator answer up to n calls of s.
func (w *writer) cases(ctx context.Context, s Subject, typeArgs []o1.Type, signature []*gotype.Type, n int) (cases []testCase, err error) {
	params, result := signature[:len(signature)-1], signature[len(signature)-1]
	if result.Holds(gotype.Func) {
		return nil, nil
	}
	call := o1.Term(&o1.Ref{ID: s.ID, TypeArgs: typeArgs})
	for i := range params {
		call = &o1.App{Fn: call, Arg: &o1.Var{Index: len(params) - 1 - i}}
	}
	program, err := w.evaluator.Compile(call, len(params), nil)
	if err != nil {
		return nil, err
	}
	d := newDrawer(w.evaluator.Defs(), w.types.Source.Func(s.ID), binary.BigEndian.Uint64(s.ID[:]))
	for try := 0; try < 2*n && len(cases) < n; try++ {
		d.size, d.edges, d.err = 1+try%7, try%4 == 3, nil
		args := make([]eval.Value, len(params))
		for i, t := range params {
			args[i] = d.draw(t)
		}
		if d.err != nil {
			continue
		}
		value, err := w.machine.Run(ctx, program, args...)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		var c testCase
		if err == nil {
			c.want, err = d.json([]eval.Value{value}, []*gotype.Type{result})
		}
		if errors.Is(err, errUnfit) {
			c.want = "error: result out of range"
		} else if eval.IsFault(err) {
			c.want = "error: runtime error: " + err.Error()
		} else if err != nil {
			continue
		}
		c.args, err = d.json(args, params)
		if err == nil && len(c.args)+len(c.want) <= maxCaseBytes {
			c.args = "[" + c.args + "]"
			if !slices.Contains(cases, c) {
				cases = append(cases, c)
			}
		}
	}
	return cases, nil
}

// A drawer makes arguments for one function. It starts from the values that
// properties are tested on, and mixes in the function's own constants and the
// edges of int64.
type drawer struct {
	defs       o1.Defs
	random     *rand.Rand
	generators map[*gotype.Type]*gen.Generator
	numbers    []int64
	chars      []rune
	tables     map[eval.Value]*table

	size  int
	edges bool
	err   error
}

// A table is a function that answers at random, and remembers.
type table struct {
	keys    []string
	results map[string]eval.Value
}

func newDrawer(defs o1.Defs, f *tree.Func, seed uint64) *drawer {
	d := &drawer{
		defs: defs, random: rand.New(rand.NewPCG(seed, 0)), chars: []rune("ab ,0é世😀"),
		generators: map[*gotype.Type]*gen.Generator{}, tables: map[eval.Value]*table{},
	}
	seen := map[*tree.Func]bool{f: true}
	for pending, n := []*tree.Expr{f.Body}, 0; len(pending) > 0 && n < 500; pending, n = pending[1:], n+1 {
		e := pending[0]
		pending = append(pending, e.Args...)
		if e.Func != nil && !seen[e.Func] {
			seen[e.Func], pending = true, append(pending, e.Func.Body)
		}
		if text, ok := e.Const.(string); ok {
			d.chars = append(d.chars, []rune(text)...)
		} else if c, ok := e.Const.(*big.Int); ok && c.IsInt64() {
			d.numbers = append(d.numbers, c.Int64())
			if c.Int64() > 8 && c.Int64() < utf8.RuneSelf {
				d.chars = append(d.chars, rune(c.Int64()))
			}
		}
	}
	return d
}

// below uses the bits alone, as the library's other methods may change.
func (d *drawer) below(n int) int { return int(d.random.Uint64() % uint64(n)) }

func (d *drawer) draw(t *gotype.Type) eval.Value {
	if t.Kind == gotype.Func {
		calls := &table{results: map[string]eval.Value{}}
		f := d.function(t, calls, nil)
		d.tables[f] = calls
		return f
	}
	if d.generators[t] == nil && d.err == nil {
		d.generators[t], d.err = gen.NewGenerator(d.defs, []o1.Type{t.Oath()}, gen.Options{})
	}
	var values []eval.Value
	if d.err == nil {
		values, d.err = d.generators[t].Draw(d.random.Uint64(), d.size)
	}
	if d.err != nil {
		return eval.Value{}
	}
	return d.vary(values[0], t)
}

var edges = []int64{math.MaxInt64, math.MinInt64, math.MaxInt64 - 1, math.MinInt64 + 1, 1 << 62, -1 << 62, 1 << 32, 1<<31 - 1, 3037000500, -3037000500, -1}

func (d *drawer) vary(v eval.Value, t *gotype.Type) eval.Value {
	switch {
	case t.Kind == gotype.Func:
		return d.draw(t)
	case t.Kind == gotype.Int && d.edges && d.below(2) == 0:
		return eval.Int(edges[d.below(len(edges))])
	case t.Kind == gotype.Int && len(d.numbers) > 0 && d.below(4) == 0:
		return eval.Int(d.numbers[d.below(len(d.numbers))] + int64(d.below(3)-1))
	case len(v.Fields()) == 0:
		return v
	}
	fields := slices.Clone(v.Fields())
	for i, field := range fieldTypes(v, t) {
		fields[i] = d.vary(fields[i], field)
		if t.Kind == gotype.Str && i == 0 {
			fields[i] = eval.Int(int64(d.chars[d.below(len(d.chars))]))
		}
	}
	return v.WithFields(fields...)
}

func fieldTypes(v eval.Value, t *gotype.Type) []*gotype.Type {
	if t.Data == nil {
		return t.Args
	}
	_, ctor := v.Ctor()
	return t.Fields(ctor)
}

// function returns the function of type t, once it has had some arguments.
func (d *drawer) function(t *gotype.Type, calls *table, args []eval.Value) eval.Value {
	return eval.Host(func(arg eval.Value) (eval.Value, error) {
		args, last := append(slices.Clip(args), arg), len(t.Args)-1
		if len(args) < last {
			return d.function(t, calls, args), nil
		}
		if slices.ContainsFunc(t.Args[:last], func(t *gotype.Type) bool { return t.Holds(gotype.Func) }) {
			return eval.Value{}, errNoJSON
		}
		key, err := d.json(args, t.Args[:last])
		if _, known := calls.results[key]; !known && err == nil {
			calls.keys, calls.results[key] = append(calls.keys, key), d.draw(t.Args[last])
			err = d.err
		}
		return calls.results[key], err
	})
}

func (d *drawer) json(values []eval.Value, types []*gotype.Type) (string, error) {
	w := jsonWriter{tables: d.tables, Builder: new(strings.Builder)}
	w.list(values, types)
	return w.String(), w.err
}
