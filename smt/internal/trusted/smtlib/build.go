// Package smtlib translates Oath terms into SMT-LIB (SPEC §7, §7.1).
//
// A [Build] is the context of one attempt. Translating a term appends to its
// declarations and axioms in the order of first touch, which the conformance
// suite pins byte for byte, so the order of evaluation in this package is part
// of its meaning. Nothing is rolled back when a translation fails.
//
// Every mode but [Canonical] is sound: sorts are keyed by type, symbols are
// legal and distinct, and what Z3 would reject or gets wrong is left out.
// Where the canonical script has none of these faults the two are the same.
package smtlib

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/solver"
	"github.com/oath/oath/smt/internal/trusted/sorts"
)

// A Mode says what a Build is for.
type Mode uint8

const (
	// Canonical gives the bytes of prove/scripts.txt, clashes and all. They
	// are for hashing, never for a solver.
	Canonical Mode = iota
	// Sound gives the scripts of proofs.
	Sound
	// Faults is Sound, and also tracks when evaluation returns.
	Faults
	// Ranking gives the obligations of §6.1.1, which have no axioms.
	Ranking
	// Unrolled inlines recursive calls a few times, looks inside lambdas and has
	// no axioms, so that a solver can find inputs. Its unsat means nothing.
	Unrolled
)

// Bounds on a translation.
const (
	// MaxScriptBytes bounds a script, and so every term in it.
	MaxScriptBytes = 64 << 20
	// maxDepth bounds nesting, counted through callees.
	maxDepth = 512
	// maxSteps bounds the nodes visited for one formula. Inlining can visit
	// exponentially many and print none of them.
	maxSteps = 1 << 22
	// maxInlined bounds the nodes of one inlined call, where treating the
	// callee as unknown will do instead.
	maxInlined = 1 << 15
	// maxUnshared is the length past which a term gets a name of its own,
	// where the bytes are not pinned.
	maxUnshared = 256
	// maxCircuits bounds the Float products and quotients of an unrolling; the
	// rest are unknown. Z3 builds a large circuit for each, outside its budget.
	maxCircuits = 6
)

// An UnsupportedError reports a construct outside the provable fragment.
type UnsupportedError struct {
	Construct string // such as "a partial application of map"
}

func (e *UnsupportedError) Error() string { return e.Construct + " is outside the provable fragment" }

func unsupported(format string, args ...any) error {
	return &UnsupportedError{Construct: fmt.Sprintf(format, args...)}
}

// IsUnsupported tells a construct that has no translation from a lookup that
// failed.
func IsUnsupported(err error) bool {
	var u *UnsupportedError
	return errors.As(err, &u)
}

func errTooLarge() error { return unsupported("a solver script over %d MiB", MaxScriptBytes>>20) }

// errIllTyped is for a term that the gate should have refused.
func errIllTyped() error { return unsupported("an ill-typed term") }

// A Program is all that a Build looks up.
type Program struct {
	Defs o1.Defs
	// Names returns a definition's name and then those of its constructors. It
	// may be nil or return nothing.
	Names func(o1.ID) []string
	// Termination returns the verdict on a recursive function, which decides
	// whether it gets its equation. The mode Ranking does not call it.
	Termination func(o1.ID) (o1.Termination, error)
	// Stop returns an error once the work is no longer wanted.
	Stop func() error
	// Shapes, if set, saves Builds over the same Defs from each walking them all.
	Shapes *sync.Map
}

// A Build accumulates the declarations and axioms of one attempt.
type Build struct {
	mode Mode
	Program
	decls []string
	// axioms are formulas, in the order appended.
	axioms []*Expr
	// Quantified reports whether an axiom or a lemma brought in a quantifier,
	// emitted or not (SPEC §7.2, script stability).
	Quantified bool
	// VariableDivisor reports whether some Int is divided by one that is no constant.
	VariableDivisor bool
	// Nonlinear reports whether a formula multiplies two numbers that are no
	// constants, or divides by one, and NonlinearAxiom whether an axiom does.
	Nonlinear, NonlinearAxiom bool
	// Squaring reports whether a defining equation recurs on a square.
	Squaring bool

	taken     map[string]bool // symbols in use
	table     *sorts.Table
	sorts     map[*sorts.Sort]*Sort
	undefined []*Sort // datatypes that wait for the rest of their cycle
	functions map[instance]*function
	helpers   map[string]bool // fixed definitions already emitted
	callees   []o1.ID         // those with an axiom
	opaque    bool
	serial    int

	depth, steps int
	unroll       int
	circuits     int
}

// New returns an empty Build.
func New(p Program, mode Mode) *Build {
	if p.Shapes == nil {
		p.Shapes = new(sync.Map)
	}
	b := &Build{
		Program:   p,
		mode:      mode,
		taken:     map[string]bool{},
		sorts:     map[*sorts.Sort]*Sort{intSort.Sort: intSort, boolSort.Sort: boolSort, realSort.Sort: realSort, floatSort.Sort: floatSort},
		functions: map[instance]*function{},
		helpers:   map[string]bool{},
	}
	b.table = sorts.NewTable(p.Defs, b.step)
	return b
}

// NewUnrolled returns an empty Build that inlines each recursive function up
// to depth times.
func NewUnrolled(p Program, depth int) *Build {
	b := New(p, Unrolled)
	b.unroll = depth
	return b
}

// Axiomatized returns the functions whose defining equations are asserted, so
// that a proof rests on their termination. One may be listed more than once.
func (b *Build) Axiomatized() []o1.ID { return b.callees }

// Exact reports whether every function symbol has its meaning, so that a model
// is a point at which the formulas really have those values.
func (b *Build) Exact() bool { return !b.opaque }

// Extent counts the declarations and axioms so far. A translation that leaves it
// the same has left no trace in the script.
func (b *Build) Extent() int { return len(b.decls) + len(b.axioms) }

// groundOnly reports whether the mode has no axioms.
func (b *Build) groundOnly() bool { return b.mode == Ranking || b.mode == Unrolled }

// step counts one unit of work.
func (b *Build) step() error {
	limit := maxSteps
	if b.mode == Unrolled {
		limit = 2 * maxInlined
	}
	b.steps++
	switch {
	case b.steps > limit:
		return errTooLarge()
	case b.steps%1024 == 1:
		return b.Stop()
	}
	return nil
}

// Declare appends constants to the declarations, ahead of any shared term that
// will mention them.
func (b *Build) Declare(consts ...*Expr) {
	for _, c := range consts {
		b.decls = append(b.decls, declareConst(c))
	}
}

// fresh declares a constant about which nothing is known.
func (b *Build) fresh(s *Sort) *Expr {
	b.serial++
	c := Symbol(fmt.Sprint("u", b.serial), s)
	b.Declare(c)
	return c
}

// share names a long term, so that using it twice does not double the script.
func (b *Build) share(e *Expr) *Expr {
	b.serial++
	name := fmt.Sprint("t", b.serial)
	b.decls = append(b.decls, fmt.Sprintf("(define-fun %s () %s %s)\n", name, e.Sort.Name, e))
	symbol := Symbol(name, e.Sort)
	symbol.named, symbol.closures = e, e.closures
	return symbol
}

// helper appends a fixed definition, the first time that it is needed.
func (b *Build) helper(text string) {
	if !b.helpers[text] {
		b.helpers[text] = true
		b.decls = append(b.decls, text)
	}
}

func declareConst(c *Expr) string {
	return "(declare-const " + c.head + " " + c.Sort.Name + ")\n"
}

// A Query is the part of a script that follows the axioms.
type Query struct {
	Lemmas []*Expr
	Consts []*Expr // symbols to declare
	Assume []*Expr
	Goal   *Expr // asserted negated
	Model  bool  // end with (get-model)
}

// Script lays out the Build and q as §7.2 has it (script stability).
func (b *Build) Script(q Query) (string, error) {
	size := q.Goal.size
	for _, d := range b.decls {
		size += len(d)
	}
	for _, group := range [][]*Expr{b.axioms, q.Lemmas, q.Assume} {
		for _, e := range group {
			size += e.size + len("(assert )\n")
		}
	}
	if size > MaxScriptBytes {
		return "", errTooLarge()
	}

	var w strings.Builder
	w.Grow(size + 64*(len(q.Consts)+1))
	assert := func(formulas ...*Expr) {
		for _, e := range formulas {
			w.WriteString("(assert ")
			e.write(&w)
			w.WriteString(")\n")
		}
	}
	for _, d := range b.decls {
		w.WriteString(d)
	}
	assert(b.axioms...)
	assert(q.Lemmas...)
	for _, c := range q.Consts {
		w.WriteString(declareConst(c))
	}
	assert(q.Assume...)
	assert(Not(q.Goal))
	if b.mode == Canonical || b.mode == Sound {
		w.WriteString("(check-sat)\n")
	} else {
		w.WriteString(solver.CheckSat + "\n")
	}
	if q.Model {
		w.WriteString(GetModel)
	}
	return w.String(), nil
}

// GetModel is the line that asks for a model after (check-sat).
const GetModel = "(get-model)\n"
