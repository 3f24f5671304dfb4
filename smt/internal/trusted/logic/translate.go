package logic

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/oath/oath/o1"
)

// A Claim is a property: Body holds for all values of Vars.
type Claim struct {
	Vars []*Term
	Body *Term
	Effects
}

// Property translates a property that does not mention "self". Its type variables
// stand for typeArgs.
func (w *World) Property(prop o1.Prop, typeArgs []*Sort) (Claim, error) {
	return guarded(w, func() Claim {
		vars := w.Params(w.sortsOf(prop.Binders, typeArgs))
		fr := &frame{World: w, typeArgs: typeArgs, fresh: len(vars)}
		body := fr.term(prop.Body, scope{vars, w.True})
		return Claim{vars, body, fr.Effects}
	})
}

// Instance translates a stored function at the given type arguments.
func (w *World) Instance(id o1.ID, typeArgs []*Sort) (*Func, error) {
	return guarded(w, func() *Func { return w.instance(id, typeArgs) })
}

// AtInt translates a stored function with Int for each of its type variables.
func (w *World) AtInt(id o1.ID) (*Func, error) {
	return guarded(w, func() *Func {
		return w.instance(id, slices.Repeat([]*Sort{w.Int}, must(o1.LookupFunc(w.defs, id)).TypeVars))
	})
}

func (w *World) instance(id o1.ID, typeArgs []*Sort) *Func {
	key := "defined " + string(id[:]) + indexKey(typeArgs)
	if f := w.funcs[key]; f != nil {
		return f
	}
	def := must(o1.LookupFunc(w.defs, id))
	if def.TypeVars != len(typeArgs) {
		unsupported("a call with the wrong number of type arguments")
	}
	params, body := o1.Params(def.Body)
	result := w.sortOf(def.Type, typeArgs)
	for range params {
		result = result.Args[1]
	}
	f := w.register(key, w.newFunc(Defined, w.sortsOf(params, typeArgs), result))
	f.ID, f.TypeArgs, f.uses = id, typeArgs, make([]use, len(params))
	fr := &frame{World: w, fn: f, typeArgs: typeArgs, fresh: len(params)}
	f.Body = fr.term(body, scope{f.Params, w.True})
	f.Effects = fr.Effects
	if len(f.Sites) > 0 {
		f.Structural = slices.IndexFunc(f.Params, func(p *Term) bool {
			return !slices.ContainsFunc(f.Sites, func(s Site) bool { return !properPart(s.Args[p.N], p) })
		})
	}
	// A call under a lambda waits, so a recursion that never ends can still return a
	// value. That one would have no size.
	if !f.Evident() && result.Lazy() {
		unsupported("a recursion that may build an endless value")
	}
	return f
}

// properPart reports whether t is a chain of fields of whole. Translation reads
// a field only where its constructor is known, so that is a smaller value.
func properPart(t, whole *Term) bool {
	return t.Op == Sel && (t.Args[0] == whole || properPart(t.Args[0], whole))
}

// A frame translates one function body or property.
type frame struct {
	*World
	Effects
	fn       *Func // nil in a property
	typeArgs []*Sort
	fresh    int // the next unused variable number
}

// A scope is what holds at one point of a body.
type scope struct {
	values []*Term // of the local variables, the innermost last
	guard  *Term   // true whenever evaluation gets here
}

func (s scope) bind(values ...*Term) scope { return scope{slices.Concat(s.values, values), s.guard} }

func (fr *frame) under(s scope, cond *Term) scope { return scope{s.values, fr.And(s.guard, cond)} }

func (fr *frame) variable(s *Sort) *Term {
	fr.fresh++
	return fr.Var(fr.fresh-1, s)
}

func (fr *frame) terms(ts []o1.Term, s scope) []*Term {
	out := make([]*Term, len(ts))
	for i, t := range ts {
		out[i] = fr.term(t, s)
	}
	return out
}

func (fr *frame) term(t o1.Term, s scope) *Term {
	fr.enter()
	defer fr.leave()
	switch t := t.(type) {
	case *o1.Var:
		value := s.values[len(s.values)-1-t.Index]
		fr.use(value).loose++
		return value
	case *o1.Bool:
		return fr.Truth(t.Value)
	case *o1.Int:
		return fr.Number(new(big.Rat).SetInt(t.Value), fr.Int)
	case *o1.Rat:
		return fr.Number(t.Value, fr.Rat)
	case *o1.Float:
		return fr.Call(fr.Opaque(fmt.Sprint(math.Float64bits(t.Value)), nil, fr.Float))
	case *o1.Lam:
		x := fr.variable(fr.sortOf(t.Param, fr.typeArgs))
		return fr.abstract(x, fr.term(t.Body, s.bind(x)))
	case *o1.Let:
		return fr.term(t.Body, s.bind(fr.term(t.Bound, s)))
	case *o1.If:
		c := fr.term(t.Cond, s)
		return fr.Ite(c, fr.term(t.Then, fr.under(s, c)), fr.term(t.Else, fr.under(s, fr.Not(c))))
	case *o1.Prim:
		args := fr.terms(t.Args, s)
		if last := args[len(args)-1]; partial(t.Op, last) {
			fr.Hazards = append(fr.Hazards, fr.Implies(s.guard, fr.defined(last)))
		}
		return fr.primitive(t.Op, args)
	case *o1.Ctor:
		data := fr.sortOf(&o1.DataType{ID: t.Data, Args: t.TypeArgs}, fr.typeArgs)
		return fr.Ctor(data.Ctors[t.Index], fr.terms(t.Args, s)...)
	case *o1.Match:
		return fr.match(t, s)
	case *o1.Record:
		return fr.record(t, s)
	case *o1.Field:
		r := fr.term(t.Record, s)
		return fr.Sel(r.Sort.Ctors[0], r.Sort.Type.(*o1.RecordType).Index(t.Name), r)
	}
	return fr.application(t, s)
}

func (fr *frame) match(t *o1.Match, s scope) *Term {
	scrutinee := fr.term(t.Scrutinee, s)
	var arms []*Term
	for i, c := range scrutinee.Sort.Ctors {
		fields := make([]*Term, len(c.Fields))
		for j := range fields {
			fields[j] = fr.Sel(c, j, scrutinee)
		}
		arms = append(arms, fr.term(t.Arms[i], fr.under(s, fr.Is(c, scrutinee)).bind(fields...)))
	}
	return fr.Case(scrutinee, arms)
}

func (fr *frame) record(t *o1.Record, s scope) *Term {
	fields := fr.terms(o1.Children(t), s)
	shape := &o1.RecordType{}
	for i, f := range t.Fields {
		shape.Fields = append(shape.Fields, o1.FieldType{Name: f.Name, Type: o1.TypeVar(i)})
	}
	return fr.Ctor(fr.sortOf(shape, Sorts(fields)).Ctors[0], fields...)
}

// application translates a function and any arguments that it is given.
func (fr *frame) application(t o1.Term, s scope) *Term {
	head, operands := o1.Spine(t)
	earlier := len(fr.sites())
	args, variables := fr.operands(operands, s)
	for len(args) > 0 {
		lam, ok := head.(*o1.Lam)
		if !ok {
			break
		}
		head, s, args = lam.Body, s.bind(args[0]), args[1:]
	}
	var value *Term
	if f := fr.named(head); f != nil {
		n := min(len(args), len(f.Params))
		if n == len(f.Params) && len(args) == len(operands) {
			fr.noteElements(f, args, variables, fr.sites()[earlier:])
			fr.noteHandedOn(f, args, operands)
		}
		value, args = fr.call(f, args[:n:n], s), args[n:]
	} else {
		value = fr.term(head, s)
		fr.noteApplied(head, value, args)
	}
	for _, a := range args {
		value = fr.Apply(value, a)
	}
	return value
}

// named returns the function that t refers to, or nil if t is no reference.
func (fr *frame) named(t o1.Term) *Func {
	switch t := t.(type) {
	case *o1.Ref:
		return fr.instance(t.ID, fr.sortsOf(t.TypeArgs, fr.typeArgs))
	case *o1.Self:
		if !slices.Equal(fr.sortsOf(t.TypeArgs, fr.typeArgs), fr.typeArgs) {
			unsupported("recursion at other type arguments")
		}
		return fr.fn
	}
	return nil
}

// call applies f, inside one lambda for each argument that is missing.
func (fr *frame) call(f *Func, args []*Term, s scope) *Term {
	if len(args) < len(f.Params) {
		x := fr.variable(f.Params[len(args)].Sort)
		return fr.abstract(x, fr.call(f, append(args, x), s))
	}
	if f == fr.fn {
		f.Sites = append(f.Sites, Site{Guard: s.guard, Args: args})
	} else if !slices.Contains(fr.Callees, f) {
		fr.Callees = append(fr.Callees, f)
	}
	return fr.Call(f, args...)
}
