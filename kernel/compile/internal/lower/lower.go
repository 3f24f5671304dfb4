// Package lower turns functions into [ir], by running them on unknown inputs.
//
// What is known while it runs leaves no trace: types are fixed, small functions
// and lambdas are inlined, records are taken apart, and a function that is given
// a known lambda is specialised to it. What it cannot express, or could only at
// great length, becomes a Retry, so the interpreter sees to it.
package lower

import (
	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
	"github.com/oath/oath/kernel/compile/internal/tree"
)

// The limits that keep the output linear in the source, and Go's compiler quick.
const (
	inlineSize   = 160    // of a function that is inlined, in nodes
	crowded      = 1500   // steps, after which a function inlines no more
	maxSteps     = 40_000 // for one function
	maxBranching = 1000   // nested branches
	stepsPerNode = 100    // for the program, for each node of the source that it reaches
)

// A Lowerer makes the functions of one program.
type Lowerer struct {
	*ir.Program

	specialised map[string]*ir.Func
	constants   map[*tree.Func]int // how many copies are specialised to constants
	equalities  map[*gotype.Type]*ir.Func
	funded      map[any]bool
	queue       []func()
	budget      int
}

// New returns a Lowerer for a new program.
func New(types *gotype.Set) *Lowerer {
	return &Lowerer{
		Program:     &ir.Program{Types: types},
		specialised: map[string]*ir.Func{}, constants: map[*tree.Func]int{},
		equalities: map[*gotype.Type]*ir.Func{}, funded: map[any]bool{}, budget: maxSteps,
	}
}

// Entry adds an entry that applies f, in the given instance, to a whole value
// of each of the types params.
func (l *Lowerer) Entry(f *tree.Func, in *gotype.Instance, params []*gotype.Type, result *gotype.Type) *ir.Func {
	entry := &ir.Func{Name: f.Name, Results: []*gotype.Type{result}, Structural: true, Boxed: true}
	for i, t := range params {
		entry.Params = append(entry.Params, &ir.Var{Type: t})
		if i < len(f.Params) {
			entry.Params[i].Name = f.Params[i].Name
		}
	}
	l.budget += stepsPerNode * 20
	l.define(entry, nil, func(b *builder) []*ir.Var {
		// A function that leaves the call needs the interpreter when it fails.
		if result.Holds(gotype.Func) || leaks(params) {
			panic(unsupported{})
		}
		var args []*value
		for _, p := range entry.Params {
			b.check(whole(p))
			args = append(args, whole(b.pure(ir.Keep, p.Type, p)))
		}
		v := b.apply(b.partial(&closure{fn: f, in: in}, nil), args)
		leaves := b.flatten(v, nil)
		for i, leaf := range leaves {
			leaves[i] = b.pure(ir.Copy, leaf.Type, leaf)
		}
		return []*ir.Var{b.box(unflatten(result, &leaves))}
	})
	for len(l.queue) > 0 {
		next := l.queue[0]
		l.queue = l.queue[1:]
		next()
	}
	l.Entries = append(l.Entries, entry)
	return entry
}

// leaks reports whether one of the caller's functions takes a function.
func leaks(params []*gotype.Type) bool {
	for _, t := range gotype.Reach(nil, params...) {
		for i := 0; t.Kind == gotype.Func && i < len(t.Args)-1; i++ {
			if t.Args[i].Holds(gotype.Func) {
				return true
			}
		}
	}
	return false
}

// fund adds to the budget for a function or datatype of the source, when it is
// first reached. An instance earns nothing, as there may be no end of those.
func (l *Lowerer) fund(source any, nodes int) {
	if !l.funded[source] {
		l.funded[source], l.budget = true, l.budget+stepsPerNode*nodes
	}
}

// unsupported is the panic that leaves a whole function to the interpreter.
type unsupported struct{}

// define has body fill in f, in its turn.
func (l *Lowerer) define(f *ir.Func, from *origin, body func(*builder) []*ir.Var) {
	l.queue = append(l.queue, func() {
		defer func() {
			switch r := recover().(type) {
			case nil:
			case unsupported, gotype.TooLarge:
				f.Body = &ir.Block{}
				f.Body.Out = f.Body.Add(&ir.Stmt{Op: ir.Retry}, f.Results...)
			default:
				panic(r)
			}
		}()
		f.Body = &ir.Block{}
		b := &builder{Lowerer: l, origin: from, block: f.Body, known: map[any]*value{}}
		f.Body.Out = body(b)
	})
}
