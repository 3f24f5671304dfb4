// Package logic is the first-order language in which the extended tier reasons,
// and the translation of Oath into it. It is trusted.
//
// Terms have no binders and are interned, so equal terms are one pointer. A
// generic function gets one symbol for each instance. A match becomes a [Case]
// whose arms read the scrutinee's fields with [Sel]. A lambda or a partial
// application becomes a [Closure] symbol over what it captures, so a lemma
// about a higher-order function holds for all of its arguments.
//
// Every symbol denotes a total function. Where evaluation returns, the function
// agrees with it; elsewhere (a zero divisor, a field of another constructor, a
// call that diverges) its value is unspecified. So what is proved of a term
// holds wherever its evaluation returns, as in SPEC §7.
package logic

import (
	"fmt"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/sorts"
)

// A World holds the sorts, symbols and terms of one proof. It is not safe for
// concurrent use.
type World struct {
	Int, Bool, Rat, Float *Sort
	True, False           *Term

	defs     o1.Defs
	table    *sorts.Table
	admitted map[*Sort]bool
	sizes    map[*Sort]*Func
	funcs    map[string]*Func
	terms    map[uint64]*Term
	bigs     map[string]int64
	nterms   int

	// The state of the translation that [guarded] is running.
	undo  []func()
	steps int
	depth int
}

// New returns an empty World over defs.
func New(defs o1.Defs) *World {
	w := &World{
		defs:     defs,
		admitted: map[*Sort]bool{},
		sizes:    map[*Sort]*Func{},
		funcs:    map[string]*Func{},
		terms:    map[uint64]*Term{},
		bigs:     map[string]int64{},
	}
	w.Int, w.Bool, w.Rat, w.Float = sorts.Basic[IntSort], sorts.Basic[BoolSort], sorts.Basic[RatSort], sorts.Basic[FloatSort]
	w.table = sorts.NewTable(defs, func() error {
		w.steps++
		if w.steps > maxSteps {
			return errTooLarge
		}
		return nil
	})
	w.True = w.intern(Term{Op: Bool, Sort: w.Bool, N: 1})
	w.False = w.intern(Term{Op: Bool, Sort: w.Bool})
	return w
}

// NumTerms is more than the ID of every term so far.
func (w *World) NumTerms() int { return w.nterms }

// An UnsupportedError reports a construct that has no translation.
type UnsupportedError struct{ What string }

func (e *UnsupportedError) Error() string { return e.What + " is outside the extended tier" }

// Bounds on one translation. Search on anything larger would be hopeless.
const (
	maxSteps = 200_000
	maxDepth = 4_000
)

var errTooLarge = &UnsupportedError{"a program of this size"}

// A bailout carries an error up to [guarded].
type bailout struct{ err error }

func unsupported(format string, args ...any) {
	panic(bailout{&UnsupportedError{fmt.Sprintf(format, args...)}})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(bailout{err})
	}
	return v
}

// guarded runs one translation. If that fails, the sorts and functions that it
// left half built are forgotten.
func guarded[T any](w *World, build func() T) (result T, err error) {
	w.undo, w.steps, w.depth = nil, 0, 0
	defer func() {
		r := recover()
		if r == nil {
			return
		}
		b, ok := r.(bailout)
		if !ok {
			panic(r)
		}
		for _, forget := range w.undo {
			forget()
		}
		err = b.err
	}()
	return build(), nil
}

// enter charges for one level of a translation; leave ends it.
func (w *World) enter() {
	w.steps++
	w.depth++
	if w.steps > maxSteps || w.depth > maxDepth {
		panic(bailout{errTooLarge})
	}
}

func (w *World) leave() { w.depth-- }
