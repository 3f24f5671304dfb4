// Package types is the gate: no definition is stored until it passes (SPEC §2).
//
// [Check] judges a definition whose type arguments are all written, as they
// are in an object. [Infer] also accepts omitted ones and returns a copy with
// them filled in (SPEC §2.1). [InferTerm] and [TypeOf] do the same for a term.
//
// Each node is visited once, and no input is ever changed. A refusal is an
// [*Error], a [*o1.LimitError], or the error of a lookup that failed.
package types

import (
	"slices"

	"github.com/oath/oath/o1"
)

// Check reports whether d passes the gate as it stands. An omitted type
// argument is an error.
func Check(defs o1.Defs, d o1.Def) (err error) {
	c := checker{defs: defs}
	defer catch(&err)
	c.def(d)
	return nil
}

// Infer fills in the type arguments that d omits. The result passes [Check],
// has the same shape as d, and shares the parts that needed nothing.
func Infer(defs o1.Defs, d o1.Def) (full o1.Def, err error) {
	c := checker{defs: defs, infer: true}
	defer catch(&err)
	return c.def(d), nil
}

// Diagnose is [Infer] for an author who wants every mistake at once. It goes on
// past a term that is refused wherever the type due there is known, and returns
// at most limit errors.
func Diagnose(defs o1.Defs, d o1.Def, limit int) (errs []error) {
	c := checker{defs: defs, infer: true, tolerance: limit - 1}
	last := func() (err error) {
		defer catch(&err)
		c.def(d)
		return nil
	}()
	if last != nil {
		return append(c.tolerated, last)
	}
	return c.tolerated
}

// InferTerm synthesizes the type of a closed term, and returns the term with
// its omitted type arguments filled in.
func InferTerm(defs o1.Defs, t o1.Term) (full o1.Term, typ o1.Type, err error) {
	return InferIn(defs, Scope{}, t, nil)
}

// InferIn is [InferTerm] for a term with free variables. If want is not nil,
// the term is checked against it.
func InferIn(defs o1.Defs, in Scope, t o1.Term, want o1.Type) (full o1.Term, typ o1.Type, err error) {
	c := in.checker(defs)
	c.infer = true
	defer catch(&err)
	if want != nil {
		return c.check(t, want), want, nil
	}
	r := c.synth(t, nil)
	return r.term, r.typ, nil
}

// A Scope is the place where a term stands.
type Scope struct {
	Self     *o1.Func  // the enclosing function, or nil
	TypeVars int       // how many are in scope, if more than those of Self
	Locals   []o1.Type // outermost first, so the last is variable 0
}

func (in Scope) checker(defs o1.Defs) checker {
	c := checker{defs: defs, self: in.Self, typeVars: in.TypeVars, locals: slices.Clip(in.Locals)}
	if in.Self != nil {
		c.typeVars = max(c.typeVars, in.Self.TypeVars)
	}
	return c
}

// TypeOf returns the type of t, whose type arguments are all written. It
// checks the whole of t, so its cost is linear in the size of t.
func TypeOf(defs o1.Defs, in Scope, t o1.Term) (typ o1.Type, err error) {
	c := in.checker(defs)
	defer catch(&err)
	return c.synth(t, nil).typ, nil
}

// A checker holds the state of one judgement.
type checker struct {
	defs  o1.Defs
	infer bool // whether type arguments may be omitted

	tolerance int // how many more refusals to note and go past
	tolerated []error
	guards    int // how many calls of tolerate are under way

	self     *o1.Func
	typeVars int       // how many type variables are in scope
	locals   []o1.Type // the last is variable 0

	lastID   o1.ID // a literal asks for one datatype once per element
	lastData *o1.Data

	inferredBytes int                 // encoded size of what inference has added
	equalPairs    map[[2]o1.Type]bool // large types already compared
	hasArrow      map[o1.Type]bool    // large types already searched
	dataHasArrow  map[o1.ID]bool
}

// A bailout carries the first error to the entry point, so that the rules can
// be written as the specification states them.
type bailout struct{ err error }

func catch(err *error) { *err = errorOf(recover()) }

func errorOf(recovered any) error {
	switch r := recovered.(type) {
	case nil:
		return nil
	case bailout:
		return r.err
	}
	panic(recovered)
}

// maxGuards keeps the stack that tolerate takes off the deepest terms, which
// need all there is. A refusal down there ends the term at this depth.
const maxGuards = 10_000

func (c *checker) tolerant() bool { return c.tolerance > 0 && c.guards < maxGuards }

// tolerate runs step, which checks t against want. After a refusal it goes on
// as if t had that type, if the checker may still do so.
func (c *checker) tolerate(t o1.Term, want o1.Type, step func() typed) (r typed) {
	locals := len(c.locals)
	c.guards++
	defer func() {
		c.guards--
		if c.tolerance <= 0 {
			return
		}
		if err := errorOf(recover()); err != nil {
			c.tolerance, c.tolerated, c.locals = c.tolerance-1, append(c.tolerated, err), c.locals[:locals]
			r = typed{term: t, typ: want}
		}
	}()
	return step()
}

func (c *checker) def(d o1.Def) o1.Def {
	switch d := d.(type) {
	case *o1.Data:
		if d != nil {
			c.data(d)
			return d
		}
	case *o1.Func:
		if d != nil {
			return c.function(d)
		}
	}
	panic(reject(Malformed, nil, "missing definition"))
}

// function checks the body against the declared type, and each property
// against Bool.
func (c *checker) function(f *o1.Func) *o1.Func {
	c.self, c.typeVars, c.locals = f, f.TypeVars, make([]o1.Type, 0, 16)
	c.wellFormed(nil, f.Type)
	body := c.check(f.Body, f.Type)

	var props []o1.Prop
	c.typeVars = 0 // a property is about concrete types only
	for _, p := range f.Props {
		c.wellFormed(nil, p.Binders...)
		c.locals = append(c.locals[:0], p.Binders...)
		p.Body = c.check(p.Body, o1.BoolType)
		if c.infer {
			props = append(props, p)
		}
	}
	if !c.infer {
		return f
	}
	return &o1.Func{TypeVars: f.TypeVars, Type: f.Type, Body: body, Props: props}
}

func (c *checker) lookupData(id o1.ID) *o1.Data {
	if c.lastData == nil || c.lastID != id {
		d, err := o1.LookupData(c.defs, id)
		if err != nil {
			panic(bailout{err})
		}
		c.lastID, c.lastData = id, d
	}
	return c.lastData
}

// callee returns the function that a Ref or Self names, with the type
// arguments written there. For any other term it returns nil.
func (c *checker) callee(t o1.Term) (*o1.Func, []o1.Type) {
	switch t := t.(type) {
	case *o1.Ref:
		f, err := o1.LookupFunc(c.defs, t.ID)
		if err != nil {
			panic(bailout{err})
		}
		return f, t.TypeArgs
	case *o1.Self:
		if c.self == nil {
			panic(reject(Malformed, t, "self outside a function"))
		}
		return c.self, t.TypeArgs
	}
	return nil, nil
}
