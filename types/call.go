package types

import "github.com/oath/oath/o1"

// reference types a Ref or Self that needs no inference. A generic function
// with no argument is never inferred, even against an expected type.
func (c *checker) reference(t o1.Term, want o1.Type) o1.Type {
	f, typeArgs := c.callee(t)
	if c.omitted(f.TypeVars, typeArgs) {
		why := newError(Ambiguous, t, "cannot infer the type arguments of a generic function that is given no argument")
		s := newSolution(f.TypeVars)
		s.match(f.Type, want)
		if s.unsolved == 0 {
			why.TypeArgs = s.types
		}
		panic(bailout{why})
	}
	c.typeArgs(t, f.TypeVars, typeArgs)
	return o1.Subst(f.Type, typeArgs)
}

func (c *checker) omitted(typeVars int, typeArgs []o1.Type) bool {
	return c.infer && typeVars > 0 && len(typeArgs) == 0
}

func (c *checker) typeArgs(at o1.Term, typeVars int, typeArgs []o1.Type) {
	if len(typeArgs) != typeVars {
		panic(reject(Malformed, at, "expected %d type arguments, got %d", typeVars, len(typeArgs)))
	}
	c.wellFormed(at, typeArgs...)
}

// call types a whole chain of applications.
func (c *checker) call(t *o1.App, want o1.Type) typed {
	if c.infer {
		head, args := o1.Spine(t)
		if f, typeArgs := c.callee(head); f != nil && c.omitted(f.TypeVars, typeArgs) {
			return c.inferCall(t, head, args, f, want)
		}
	}
	return c.meet(t, c.apply(t), want)
}

// apply types a call with nothing to infer. Its arguments must synthesize.
func (c *checker) apply(t *o1.App) typed {
	var fn typed
	if inner, ok := t.Fn.(*o1.App); ok {
		fn = c.apply(inner)
	} else {
		fn = c.synth(t.Fn, nil)
	}
	arrow, ok := fn.typ.(*o1.FunType)
	if !ok {
		panic(rejectType(NotFunction, t.Arg, fn.typ, "one argument too many: it is passed to a value of type %v, which is not a function"))
	}
	arg := c.synthAs(t.Arg, arrow.Dom)
	if fn.term != t.Fn || arg != t.Arg {
		t = &o1.App{Fn: fn.term, Arg: arg}
	}
	return typed{term: t, typ: arrow.Cod}
}

// inferCall peels one parameter type per argument from the declared type of f.
func (c *checker) inferCall(t, head o1.Term, args []o1.Term, f *o1.Func, want o1.Type) typed {
	g := &generic{term: t, head: head, args: args, result: f.Type, solution: newSolution(f.TypeVars)}
	for i := range args {
		arrow, ok := g.result.(*o1.FunType)
		if !ok {
			panic(reject(Overapplied, head, "this function takes %s, got %d", arguments(i), len(args)))
		}
		g.params, g.result = append(g.params, arrow.Dom), arrow.Cod
	}
	return c.solve(g, want)
}

// ctor types a constructor, whose arguments are always checked.
func (c *checker) ctor(t *o1.Ctor, want o1.Type) typed {
	data := c.ctorData(t)
	if c.omitted(data.TypeVars, t.TypeArgs) {
		return c.solve(genericCtor(t, data), want)
	}
	return c.explicitCtor(t, data, want)
}

// ctorData returns the datatype of t, which must be a saturated constructor of it.
func (c *checker) ctorData(t *o1.Ctor) *o1.Data {
	data := c.lookupData(t.Data)
	if t.Index < 0 || t.Index >= len(data.Ctors) {
		panic(reject(Malformed, t, "%v has no constructor %d", t.Data, t.Index))
	}
	if n := len(data.Ctors[t.Index]); n != len(t.Args) {
		panic(reject(FieldCount, t, "this constructor takes %s, got %d", arguments(n), len(t.Args)))
	}
	return data
}

func (c *checker) explicitCtor(t *o1.Ctor, data *o1.Data, want o1.Type) typed {
	c.typeArgs(t, data.TypeVars, t.TypeArgs)
	instance := c.instance(t, want)
	args := termList{terms: t.Args}
	for i, field := range data.Fields(instance, t.Index) {
		args.set(i, c.check(t.Args[i], field))
	}
	r := typed{term: t, typ: instance}
	if args.changed {
		r.term = o1.Rebuild(t, args.terms)
	}
	return r
}

// instance returns the type of t, which must be want if that is not nil.
func (c *checker) instance(t *o1.Ctor, want o1.Type) *o1.DataType {
	if want == nil {
		return &o1.DataType{ID: t.Data, Args: t.TypeArgs}
	}
	due, ok := want.(*o1.DataType)
	ok = ok && due.ID == t.Data && len(due.Args) == len(t.TypeArgs)
	for i, arg := range t.TypeArgs {
		ok = ok && c.equal(arg, due.Args[i])
	}
	if !ok {
		panic(mismatch(t, want, c.instance(t, nil)))
	}
	return due
}

func genericCtor(t *o1.Ctor, data *o1.Data) *generic {
	pattern := &o1.DataType{ID: t.Data, Args: make([]o1.Type, data.TypeVars)}
	for i := range pattern.Args {
		pattern.Args[i] = o1.TypeVar(i)
	}
	return &generic{
		term: t, head: t, args: t.Args,
		params: data.Fields(pattern, t.Index), result: pattern,
		solution: newSolution(data.TypeVars),
	}
}
