package types

import (
	"slices"

	"github.com/oath/oath/o1"
)

// A typed is the outcome of visiting a term: the term with its type arguments
// filled in and its type, or else the term as given and a pending.
type typed struct {
	term    o1.Term
	typ     o1.Type
	pending *pending
}

// A pending is a term that does not synthesize but may yet check, such as
// (Nil). SPEC §2.1 tries to synthesize an argument and then checks it. Keeping
// the first attempt's work here gives the same answers in one visit, because a
// term that synthesizes has only that type, and any other failure is final.
type pending struct {
	why    *Error
	finish func(want o1.Type) typed
}

// visit checks t against want or, if want is nil, tries to synthesize its
// type. Only then can the outcome be pending.
func (c *checker) visit(t o1.Term, want o1.Type) typed {
	if c.tolerant() && want != nil {
		return c.tolerate(t, want, func() typed { return c.rule(t, want) })
	}
	return c.rule(t, want)
}

func (c *checker) rule(t o1.Term, want o1.Type) typed {
	switch t := t.(type) {
	case *o1.Lam:
		return c.lam(t, want)
	case *o1.Let:
		return c.let(t, want)
	case *o1.If:
		return c.conditional(t, want)
	case *o1.Match:
		return c.match(t, want)
	case *o1.App:
		return c.call(t, want)
	case *o1.Ctor:
		return c.ctor(t, want)
	case *o1.Prim:
		return c.meet(t, c.prim(t), want)
	case *o1.Record:
		return c.meet(t, c.record(t, want), want)
	case *o1.Field:
		return c.meet(t, c.field(t), want)
	}
	return c.meet(t, typed{term: t, typ: c.leaf(t, want)}, want)
}

// check is CHECK mode.
func (c *checker) check(t o1.Term, want o1.Type) o1.Term { return c.visit(t, want).term }

// synth is SYNTHESIZE mode, in a place that passes no type down. If the caller
// knows which type is due there, a refusal can say what to write.
func (c *checker) synth(t o1.Term, due o1.Type) typed {
	r := c.visit(t, nil)
	if r.pending != nil {
		panic(c.ambiguous(r.pending, due))
	}
	return r
}

// synthAs requires t to synthesize exactly the type want.
func (c *checker) synthAs(t o1.Term, want o1.Type) o1.Term {
	if c.tolerant() {
		return c.tolerate(t, want, func() typed { return c.meet(t, c.synth(t, want), want) }).term
	}
	return c.meet(t, c.synth(t, want), want).term
}

func (c *checker) ambiguous(p *pending, due o1.Type) bailout {
	if due != nil {
		// Finishing records in p.why the type arguments that fit. If none do,
		// the mismatch that it reports is the more useful error.
		p.finish(due)
	}
	return bailout{p.why}
}

// meet checks r, the outcome of visiting t, against want, if that is not nil.
func (c *checker) meet(t o1.Term, r typed, want o1.Type) typed {
	switch {
	case want == nil:
	case r.pending != nil:
		return r.pending.finish(want)
	case !c.equal(r.typ, want):
		panic(mismatch(t, want, r.typ))
	}
	return r
}

// postpone makes t wait for an expected type, and why is the error if none comes.
func postpone(t o1.Term, why *Error, finish func(want o1.Type) typed) typed {
	return typed{term: t, pending: &pending{why: why, finish: finish}}
}

func (c *checker) leaf(t o1.Term, want o1.Type) o1.Type {
	switch t := t.(type) {
	case *o1.Var:
		if t.Index < 0 || t.Index >= len(c.locals) {
			panic(reject(Malformed, t, "variable %d is not in scope", t.Index))
		}
		return c.locals[len(c.locals)-1-t.Index]
	case *o1.Int:
		return o1.IntType
	case *o1.Rat:
		return o1.RatType
	case *o1.Float:
		return o1.FloatType
	case *o1.Bool:
		return o1.BoolType
	case *o1.Ref, *o1.Self:
		return c.reference(t, want)
	}
	panic(reject(Malformed, nil, "missing term"))
}

// under visits t with more variables in scope, the first outermost.
func (c *checker) under(t o1.Term, want o1.Type, vars ...o1.Type) typed {
	n := len(c.locals)
	c.locals = append(c.locals, vars...)
	r := c.visit(t, want)
	c.locals = c.locals[:n]
	return r
}

// codomain returns what a lambda's body must be for it to have type want, or
// nil if it cannot have that type.
func (c *checker) codomain(t *o1.Lam, want o1.Type) o1.Type {
	if f, ok := want.(*o1.FunType); ok && c.equal(f.Dom, t.Param) {
		return f.Cod
	}
	return nil
}

func (c *checker) lam(t *o1.Lam, want o1.Type) typed {
	c.wellFormed(t, t.Param)
	return c.finishLam(t, c.under(t.Body, c.codomain(t, want), t.Param), want)
}

func (c *checker) finishLam(t *o1.Lam, body typed, want o1.Type) typed {
	if want == nil && body.pending != nil {
		return postpone(t, body.pending.why, func(want o1.Type) typed { return c.finishLam(t, body, want) })
	}
	if want == nil {
		want = &o1.FunType{Dom: t.Param, Cod: body.typ}
	}
	cod := c.codomain(t, want)
	switch {
	case cod == nil && body.pending != nil:
		panic(rejectType(Mismatch, t, t.Param, "expected %[2]v, got a function of %[1]v", want))
	case cod == nil:
		panic(mismatch(t, want, &o1.FunType{Dom: t.Param, Cod: body.typ}))
	}
	if full := c.meet(t.Body, body, cod).term; full != t.Body {
		t = &o1.Lam{Param: t.Param, Body: full}
	}
	return typed{term: t, typ: want}
}

// let checks the bound term against its annotation only in CHECK mode. In
// SYNTHESIZE mode that term must synthesize.
func (c *checker) let(t *o1.Let, want o1.Type) typed {
	c.wellFormed(t, t.Type)
	var due o1.Type
	if want != nil {
		due = t.Type
	}
	bound := c.visit(t.Bound, due)
	if want == nil && bound.pending == nil {
		c.meet(t.Bound, bound, t.Type)
	}
	return c.finishLet(t, bound, c.under(t.Body, want, t.Type), want)
}

func (c *checker) finishLet(t *o1.Let, bound, body typed, want o1.Type) typed {
	if p := firstPending(bound, body); want == nil && p != nil {
		return postpone(t, p.why, func(want o1.Type) typed { return c.finishLet(t, bound, body, want) })
	}
	fullBound, fullBody := c.meet(t.Bound, bound, t.Type), c.meet(t.Body, body, want)
	if fullBound.term != t.Bound || fullBody.term != t.Body {
		t = &o1.Let{Type: t.Type, Bound: fullBound.term, Body: fullBody.term}
	}
	return typed{term: t, typ: fullBody.typ}
}

func firstPending(rs ...typed) *pending {
	for _, r := range rs {
		if r.pending != nil {
			return r.pending
		}
	}
	return nil
}

func (c *checker) conditional(t *o1.If, want o1.Type) typed {
	cond := c.synthAs(t.Cond, o1.BoolType)
	return c.finishIf(t, cond, c.visit(t.Then, want), c.visit(t.Else, want), want)
}

func (c *checker) finishIf(t *o1.If, cond o1.Term, then, els typed, want o1.Type) typed {
	if want == nil {
		if p := firstPending(then, els); p != nil {
			return postpone(t, p.why, func(want o1.Type) typed { return c.finishIf(t, cond, then, els, want) })
		}
		want = then.typ
	}
	a, b := c.meet(t.Then, then, want).term, c.meet(t.Else, els, want).term
	if cond != t.Cond || a != t.Then || b != t.Else {
		t = &o1.If{Cond: cond, Then: a, Else: b}
	}
	return typed{term: t, typ: want}
}

func (c *checker) match(t *o1.Match, want o1.Type) typed {
	scrutinee := c.synth(t.Scrutinee, nil)
	instance, ok := scrutinee.typ.(*o1.DataType)
	if !ok || instance.ID != t.Data {
		panic(rejectType(WrongScrutinee, t.Scrutinee, scrutinee.typ, "this has type %v, but the arms of the match are for %v", t.Data))
	}
	data := c.lookupData(t.Data)
	if len(t.Arms) != len(data.Ctors) || len(t.Arms) == 0 {
		panic(reject(Malformed, t, "match on %v has %d arms for %d constructors", t.Data, len(t.Arms), len(data.Ctors)))
	}
	arms := make([]typed, len(t.Arms))
	for i, arm := range t.Arms {
		arms[i] = c.under(arm, want, data.Fields(instance, i)...)
	}
	return c.finishMatch(t, scrutinee.term, arms, want)
}

func (c *checker) finishMatch(t *o1.Match, scrutinee o1.Term, arms []typed, want o1.Type) typed {
	if want == nil {
		if p := firstPending(arms...); p != nil {
			return postpone(t, p.why, func(want o1.Type) typed { return c.finishMatch(t, scrutinee, arms, want) })
		}
		want = arms[0].typ
	}
	full := termList{terms: t.Arms}
	for i, arm := range arms {
		full.set(i, c.meet(t.Arms[i], arm, want).term)
	}
	if full.changed || scrutinee != t.Scrutinee {
		t = &o1.Match{Data: t.Data, Scrutinee: scrutinee, Arms: full.terms}
	}
	return typed{term: t, typ: want}
}

// A termList is a node's list of children, copied when one first changes.
type termList struct {
	terms   []o1.Term
	changed bool
}

func (l *termList) set(i int, t o1.Term) {
	if l.terms[i] == t {
		return
	}
	if !l.changed {
		l.terms, l.changed = slices.Clone(l.terms), true
	}
	l.terms[i] = t
}

// record synthesizes every field, even where a record type is expected.
func (c *checker) record(t *o1.Record, want o1.Type) typed {
	fields := make([]o1.FieldType, len(t.Fields))
	values := termList{terms: o1.Children(t)}
	for i, f := range t.Fields {
		if i > 0 && t.Fields[i-1].Name >= f.Name {
			panic(reject(Malformed, t, "record fields are not in ascending order"))
		}
		value := c.synth(f.Value, fieldType(want, f.Name))
		fields[i] = o1.FieldType{Name: f.Name, Type: value.typ}
		values.set(i, value.term)
	}
	r := typed{term: t, typ: &o1.RecordType{Fields: fields}}
	if values.changed {
		r.term = o1.Rebuild(t, values.terms)
	}
	return r
}

// fieldType returns the type of a field of record, or nil if it has none.
func fieldType(record o1.Type, name string) o1.Type {
	if r, ok := record.(*o1.RecordType); ok {
		if i := r.Index(name); i >= 0 {
			return r.Fields[i].Type
		}
	}
	return nil
}

func (c *checker) field(t *o1.Field) typed {
	record := c.synth(t.Record, nil)
	typ := fieldType(record.typ, t.Name)
	if typ == nil {
		panic(rejectType(NoField, t, record.typ, "%v has no field %s", t.Name))
	}
	if record.term != t.Record {
		t = &o1.Field{Record: record.term, Name: t.Name}
	}
	return typed{term: t, typ: typ}
}
