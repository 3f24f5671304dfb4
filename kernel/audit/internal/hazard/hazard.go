// Package hazard finds the places where evaluating a definition can raise a
// runtime error (SPEC §3), and states the safety of each as a property.
//
// A place is judged under the guards of its own function, for every input. If
// all the places of a cone are safe in that sense, no call into it can fault.
package hazard

import (
	"math"
	"math/big"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// A Kind is a way to fail.
type Kind string

// The kinds, as reports name them.
const (
	Division   Kind = "a division by zero"
	Modulo     Kind = "a modulo by zero"
	Narrowing  Kind = "narrowing a float that is not finite"
	Comparison Kind = "a comparison of functions"
)

// A Site is one place that may fail.
type Site struct {
	Kind Kind
	// Prop is the property that it stands in, or [InBody].
	Prop int
	// Term is the operation itself.
	Term o1.Term

	path *step
	safe o1.Term // in the scope of Term
}

// InBody is the Prop of a site in a function's body.
const InBody = -1

// A Finder finds sites. It must be shown each function after its callees.
type Finder struct {
	defs o1.Defs
	// compared has the type variables whose values a generic function compares.
	// That fails only at some instances, so it is charged to whoever picks one.
	compared      map[o1.ID]map[o1.TypeVar]bool
	holdsFunction map[o1.ID]bool // by datatype
}

// NewFinder returns a Finder for the definitions in defs.
func NewFinder(defs o1.Defs) *Finder {
	return &Finder{defs: defs, compared: map[o1.ID]map[o1.TypeVar]bool{}, holdsFunction: map[o1.ID]bool{}}
}

// Sites returns the sites in the body and the properties of f, whose hash is id.
func (fd *Finder) Sites(id o1.ID, f *o1.Func) ([]Site, error) {
	w := &walker{Finder: fd, id: id, self: f, prop: InBody}
	fd.compared[id] = map[o1.TypeVar]bool{}
	// A self-call may hand one type variable on as another.
	for known := -1; known < len(fd.compared[id]) && w.err == nil; {
		known, w.sites = len(fd.compared[id]), nil
		w.walk(f.Body, scope{})
	}
	for i, p := range f.Props {
		w.prop = i
		w.walk(lambda(p.Binders, p.Body), scope{})
	}
	return w.sites, w.err
}

// A scope is a place in a term: what is bound there, and how evaluation gets there.
type scope struct {
	locals []o1.Type
	path   *step
}

// enter returns the scope of child number i of t, which binds the given types.
func (sc scope) enter(t o1.Term, i int, binds ...o1.Type) scope {
	return scope{append(sc.locals, binds...), &step{sc.path, t, i, len(sc.locals)}}
}

type walker struct {
	*Finder
	id    o1.ID
	self  *o1.Func
	prop  int
	sites []Site
	err   error // the first; the walk does nothing after it
}

func (w *walker) walk(t o1.Term, sc scope) {
	if w.err != nil {
		return
	}
	switch t := t.(type) {
	case *o1.Lam:
		w.walk(t.Body, sc.enter(t, 0, t.Param))
	case *o1.Let:
		w.walk(t.Bound, sc)
		w.walk(t.Body, sc.enter(t, 1, t.Type))
	case *o1.If:
		w.walk(t.Cond, sc)
		w.walk(t.Then, sc.enter(t, 1))
		w.walk(t.Else, sc.enter(t, 2))
	case *o1.Match:
		w.walk(t.Scrutinee, sc)
		w.arms(t, sc)
	case *o1.App, *o1.Ref, *o1.Self:
		w.call(t, sc)
	case *o1.Prim:
		// Neither operand of and or or guards the other: both are evaluated.
		w.walkAll(t.Args, sc)
		w.prim(t, sc)
	default:
		w.walkAll(o1.Children(t), sc)
	}
}

func (w *walker) walkAll(ts []o1.Term, sc scope) {
	for _, t := range ts {
		w.walk(t, sc)
	}
}

func (w *walker) arms(t *o1.Match, sc scope) {
	instance, ok := w.typeOf(t.Scrutinee, sc).(*o1.DataType)
	if data := w.data(t.Data); ok && data != nil {
		for i, arm := range t.Arms {
			w.walk(arm, sc.enter(t, 1+i, data.Fields(instance, i)...))
		}
	}
}

func (w *walker) call(t o1.Term, sc scope) {
	head, args := o1.Spine(t)
	w.walkAll(args, sc)
	callee := w.id
	switch head := head.(type) {
	case *o1.Ref:
		callee = head.ID
	case *o1.Self:
	default:
		w.walk(head, sc)
		return
	}
	var compared []o1.Type
	for i, arg := range o1.Annotations(head) {
		if w.compared[callee][o1.TypeVar(i)] {
			compared = append(compared, arg)
		}
	}
	w.comparison(t, sc, compared...)
}

func (w *walker) prim(t *o1.Prim, sc scope) {
	switch t.Op {
	case o1.OpEq:
		w.comparison(t, sc, w.typeOf(t.Args[0], sc))
	case o1.OpDiv:
		w.division(Division, t, sc)
	case o1.OpMod:
		w.division(Modulo, t, sc)
	case o1.OpFloor, o1.OpToRat:
		if x := t.Args[0]; w.typeOf(x, sc) == o1.FloatType {
			w.add(Narrowing, t, sc, prim(o1.OpAnd,
				prim(o1.OpLess, &o1.Float{Value: math.Inf(-1)}, x), prim(o1.OpLess, x, &o1.Float{Value: math.Inf(1)})))
		}
	}
}

func (w *walker) division(kind Kind, t *o1.Prim, sc scope) {
	var zero o1.Term
	switch divisor := t.Args[1]; w.typeOf(divisor, sc) {
	case o1.IntType:
		if literal, ok := divisor.(*o1.Int); !ok || literal.Value.Sign() == 0 {
			zero = &o1.Int{Value: new(big.Int)}
		}
	case o1.RatType:
		if literal, ok := divisor.(*o1.Rat); !ok || literal.Value.Sign() == 0 {
			zero = &o1.Rat{Value: new(big.Rat)}
		}
	}
	if zero != nil { // a Float divides by zero without fault
		w.add(kind, t, sc, prim(o1.OpNot, prim(o1.OpEq, t.Args[1], zero)))
	}
}

// comparison notes that t compares values of the given types.
func (w *walker) comparison(t o1.Term, sc scope, compared ...o1.Type) {
	if w.reachFunction(compared, w.compared[w.id], map[o1.Type]bool{}) {
		w.add(Comparison, t, sc, &o1.Let{Type: w.typeOf(t, sc), Bound: t, Body: truth})
	}
}

// reachFunction reports whether a value of one of ts may hold a function, and
// adds to vars the type variables on which that also depends.
func (w *walker) reachFunction(ts []o1.Type, vars map[o1.TypeVar]bool, seen map[o1.Type]bool) (found bool) {
	for _, t := range ts {
		if t == nil || seen[t] {
			continue
		}
		seen[t] = true
		switch t := t.(type) {
		case *o1.FunType:
			found = true
		case o1.TypeVar:
			vars[t] = true
		case *o1.DataType:
			found = w.dataHoldsFunction(t.ID) || found
		}
		found = w.reachFunction(o1.TypeChildren(t), vars, seen) || found
	}
	return found
}

func (w *walker) dataHoldsFunction(id o1.ID) bool {
	if _, known := w.holdsFunction[id]; !known {
		if data := w.data(id); data != nil {
			w.holdsFunction[id] = w.reachFunction(slices.Concat(data.Ctors...), map[o1.TypeVar]bool{}, map[o1.Type]bool{})
		}
	}
	return w.holdsFunction[id]
}

func (w *walker) add(kind Kind, t o1.Term, sc scope, safe o1.Term) {
	w.sites = append(w.sites, Site{Kind: kind, Prop: w.prop, Term: t, path: sc.path, safe: safe})
}

func (w *walker) typeOf(t o1.Term, sc scope) (typ o1.Type) {
	if w.err == nil {
		typ, w.err = types.TypeOf(w.defs, types.Scope{Self: w.self, Locals: sc.locals}, t)
	}
	return typ
}

func (w *walker) data(id o1.ID) (data *o1.Data) {
	if w.err == nil {
		data, w.err = o1.LookupData(w.defs, id)
	}
	return data
}
