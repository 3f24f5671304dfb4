package tree

import (
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/o1"
)

// A converter turns the terms of one definition or property into expressions.
type converter struct {
	*Program
	self     *Func
	selfType o1.Type
	typeArgs []o1.Type // the definition's own type variables
	frame    *frame
	scope    []*binding // innermost last

	selfArity int
	calls     []*Expr       // of self
	reads     map[*Expr]int // which parameter of self a Local is, from 1
}

// A frame is a function that is being converted.
type frame struct {
	fn       *Func
	captured []*binding
	slots    map[*binding]int // of captured
}

type binding struct {
	name  string
	typ   o1.Type
	owner *frame
	slot  int
}

func (p *Program) definition(name string, paramNames []string, def *o1.Func) *Func {
	f := &Func{Name: name}
	c := converter{Program: p, self: f, selfType: def.Type}
	for i := range def.TypeVars {
		c.typeArgs = append(c.typeArgs, o1.TypeVar(i))
	}
	params, body := o1.Params(def.Body)
	c.selfArity, c.reads = len(params), map[*Expr]int{}
	c.function(f, params, paramNames, body)
	f.Recursive = len(c.calls) > 0
	for i := range f.Params {
		f.Params[i].Fixed = !slices.ContainsFunc(c.calls, func(call *Expr) bool {
			return i >= len(call.Args) || c.reads[call.Args[i]] != i+1
		})
	}
	p.useNative(f)
	return f
}

// Property returns property i of the function id, as a function of its binders.
func (p *Program) Property(id o1.ID, i int, name string) *Func {
	def, f := p.defs[id], &Func{Name: name}
	c := converter{Program: p, self: p.funcs[id], selfType: def.Type}
	c.function(f, def.Props[i].Binders, nil, def.Props[i].Body)
	return f
}

// function fills in f, and returns what it captures.
func (c *converter) function(f *Func, params []o1.Type, names []string, body o1.Term) []*binding {
	outer, depth := c.frame, len(c.scope)
	c.frame = &frame{fn: f, slots: map[*binding]int{}}
	var own []Param
	for i, t := range params {
		name := ""
		if i < len(names) {
			name = names[i]
		}
		own = append(own, Param{Name: name, Type: t, Slot: c.bind(name, t)})
	}
	f.Body = c.term(body)
	f.Result = f.Body.Type
	captured := c.frame.captured
	for _, b := range captured {
		f.Params = append(f.Params, Param{Name: b.name, Type: b.typ, Slot: c.frame.slots[b]})
	}
	f.Params = append(f.Params, own...)
	c.frame, c.scope = outer, c.scope[:depth]
	return captured
}

func (c *converter) newSlot() int {
	c.frame.fn.Slots++
	return c.frame.fn.Slots - 1
}

func (c *converter) bind(name string, t o1.Type) int {
	b := &binding{name: name, typ: t, owner: c.frame, slot: c.newSlot()}
	c.scope = append(c.scope, b)
	return b.slot
}

// local reads b, capturing it if it belongs to an enclosing function.
func (c *converter) local(b *binding) *Expr {
	slot, known := c.frame.slots[b]
	if b.owner == c.frame {
		slot = b.slot
	} else if !known {
		slot = c.newSlot()
		c.frame.slots[b], c.frame.captured = slot, append(c.frame.captured, b)
	}
	e := &Expr{Kind: Local, Type: b.typ, N: slot}
	if b.owner.fn == c.self && b.slot < c.selfArity {
		c.reads[e] = b.slot + 1
	}
	return e
}

func (c *converter) terms(ts ...o1.Term) []*Expr {
	es := make([]*Expr, len(ts))
	for i, t := range ts {
		es[i] = c.term(t)
	}
	return es
}

// maxSize keeps sizes, which can double with each definition, from wrapping.
const maxSize = 1 << 20

func (c *converter) grow(n int) { c.frame.fn.Size = min(c.frame.fn.Size+n, maxSize) }

func (c *converter) term(t o1.Term) *Expr {
	c.grow(1)
	c.frame.fn.Own++
	switch t := t.(type) {
	case *o1.Var:
		return c.local(c.scope[len(c.scope)-1-t.Index])
	case *o1.Int:
		return &Expr{Kind: Const, Type: o1.IntType, Const: t.Value}
	case *o1.Rat:
		return &Expr{Kind: Const, Type: o1.RatType, Const: t.Value}
	case *o1.Float:
		return &Expr{Kind: Const, Type: o1.FloatType, Const: t.Value}
	case *o1.Bool:
		return &Expr{Kind: Const, Type: o1.BoolType, Const: t.Value}
	case *o1.Lam:
		return c.lambda(t)
	case *o1.App:
		return c.apply(t)
	case *o1.Ref:
		f := c.funcs[t.ID]
		if !f.Recursive {
			c.grow(f.Size)
		}
		return &Expr{Kind: Partial, Type: o1.Subst(c.defs[t.ID].Type, t.TypeArgs), Func: f, TypeArgs: t.TypeArgs}
	case *o1.Self:
		c.calls = append(c.calls, &Expr{Kind: Partial, Type: o1.Subst(c.selfType, t.TypeArgs), Func: c.self, TypeArgs: t.TypeArgs})
		return c.calls[len(c.calls)-1]
	case *o1.Let:
		bound := c.term(t.Bound)
		slot := c.bind("", t.Type)
		body := c.term(t.Body)
		c.scope = c.scope[:len(c.scope)-1]
		return &Expr{Kind: Let, Type: body.Type, N: slot, Args: []*Expr{bound, body}}
	case *o1.If:
		args := c.terms(t.Cond, t.Then, t.Else)
		return &Expr{Kind: If, Type: args[1].Type, Args: args}
	case *o1.Prim:
		args := c.terms(t.Args...)
		return &Expr{Kind: Prim, Type: resultOf(t.Op, args[0].Type), Op: t.Op, Args: args}
	case *o1.Ctor:
		return c.ctor(t)
	case *o1.Match:
		return c.match(t)
	case *o1.Record:
		typ, args := &o1.RecordType{}, c.terms(o1.Children(t)...)
		for i, f := range t.Fields {
			typ.Fields = append(typ.Fields, o1.FieldType{Name: f.Name, Type: args[i].Type})
		}
		return &Expr{Kind: Record, Type: typ, Args: args}
	}
	field := t.(*o1.Field)
	args := c.terms(field.Record)
	record := args[0].Type.(*o1.RecordType)
	i := record.Index(field.Name)
	return &Expr{Kind: Field, Type: record.Fields[i].Type, N: i, Args: args}
}

func resultOf(op o1.Op, operand o1.Type) o1.Type {
	switch op {
	case o1.OpEq, o1.OpLess, o1.OpLessEq, o1.OpFloatEq, o1.OpBytesEqCT:
		return o1.BoolType
	case o1.OpToRat:
		return o1.RatType
	case o1.OpToFloat:
		return o1.FloatType
	case o1.OpFloor:
		return o1.IntType
	}
	return operand
}

func (c *converter) lambda(t *o1.Lam) *Expr {
	f := &Func{Name: c.frame.fn.Name}
	params, body := o1.Params(t)
	captured := c.function(f, params, nil, body)
	c.grow(f.Size)
	e := &Expr{Kind: Partial, Type: o1.Arrow(params, f.Result), Func: f, TypeArgs: c.typeArgs}
	for _, b := range captured {
		e.Args = append(e.Args, c.local(b))
	}
	return e
}

// apply gives a named function as many arguments as it takes at once. That
// keeps the order of evaluation, since nothing runs until the last has come.
func (c *converter) apply(t *o1.App) *Expr {
	head, args := o1.Spine(t)
	e := c.term(head)
	for _, arg := range args {
		if e.Kind != Apply && (e.Kind != Partial || len(e.Args) == c.arity(e.Func)) {
			e = &Expr{Kind: Apply, Type: e.Type, Args: []*Expr{e}}
		}
		e.Type, e.Args = e.Type.(*o1.FunType).Cod, append(e.Args, c.term(arg))
	}
	return e
}

func (c *converter) arity(f *Func) int {
	if f == c.self && f.Body == nil {
		return c.selfArity
	}
	return len(f.Params)
}

func (c *converter) ctor(t *o1.Ctor) *Expr {
	data, typ := c.datas[t.Data], &o1.DataType{ID: t.Data, Args: t.TypeArgs}
	if !data.IsSequence() || t.Index == 0 {
		return &Expr{Kind: Ctor, Type: typ, N: t.Index, Args: c.terms(t.Args...)}
	}
	e, rest := &Expr{Kind: Cons, Type: typ}, o1.Term(t)
	for cell, ok := t, true; ok && cell.Index == 1; cell, ok = rest.(*o1.Ctor) {
		e.Args, rest = append(e.Args, c.term(cell.Args[0])), cell.Args[1]
	}
	if _, ends := rest.(*o1.Ctor); ends && data.Form == boundary.Str {
		if text, ok := literal(e.Args); ok {
			c.frame.fn.Size -= min(len(e.Args), c.frame.fn.Size)
			return &Expr{Kind: Const, Type: typ, Const: text}
		}
	}
	e.Args = append(e.Args, c.term(rest))
	return e
}

// literal returns the text of elements, if each is a constant and a character.
func literal(elements []*Expr) (string, bool) {
	var text []byte
	for _, e := range elements {
		n, ok := e.Const.(*big.Int)
		if !ok || n.BitLen() > 21 || !utf8.ValidRune(rune(n.Int64())) {
			return "", false
		}
		text = utf8.AppendRune(text, rune(n.Int64()))
	}
	return string(text), true
}

func (c *converter) match(t *o1.Match) *Expr {
	e := &Expr{Kind: Match, Args: c.terms(t.Scrutinee)}
	depth := len(c.scope)
	for i, arm := range t.Arms {
		e.Binds = append(e.Binds, c.frame.fn.Slots)
		for _, field := range c.datas[t.Data].Fields(e.Args[0].Type.(*o1.DataType), i) {
			c.bind("", field)
		}
		e.Args, c.scope = append(e.Args, c.term(arm)), c.scope[:depth]
	}
	e.Type = e.Args[1].Type
	return e
}
