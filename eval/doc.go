// Package eval runs terms and prints their values (SPEC §3).
//
// [Eval] evaluates one closed term and [Format] prints the result. To run a
// term on many inputs, turn it into a [Program] with a [Compiler], which
// compiles each definition once and may be shared, and run that on a
// [Machine], of which each goroutine needs its own.
//
// Fuel, depth, the order in which they run out and the text of every [Error]
// are normative, and are exactly those of a walk over the term. The machine
// keeps its own stack, so no program overflows Go's. Work that is too large to
// finish ends in a [*o1.LimitError], which says nothing about the program. A run
// with limited fuel may hold a gigabyte of values.
//
// Terms must have passed the gate of SPEC §2, and inputs must have the types
// that the term gives them. Otherwise the result is an error or meaningless.
//
// # Shortcuts
//
// None changes a result, and tests compare each with a plain walk. A definition becomes
// register code. Fuel and depth are summed when compiled and paid at calls, joins and
// faults; if one runs out, the steps are replayed to see which was first. After much
// work on large numbers a machine keeps only their sign, size and a residue, and runs
// again exactly if it needs more.
package eval

import (
	"context"

	"github.com/oath/oath/o1"
)

// Eval evaluates the closed term t within [DefaultFuel] and [DefaultDepth].
func Eval(ctx context.Context, defs o1.Defs, t o1.Term) (Value, error) {
	p, err := NewCompiler(defs).Compile(t, 0, nil)
	if err != nil {
		return Value{}, err
	}
	return NewMachine().Run(ctx, p)
}
