package eval

import (
	"slices"

	"github.com/oath/oath/o1"
)

// value compiles t and returns where its value is.
func (b *builder) value(t o1.Term, depth, free int32) place {
	switch t.(type) {
	case *o1.If, *o1.Match, *o1.Let:
		return b.joined(t, depth, free)
	case *o1.App, *o1.Ref, *o1.Self:
		return b.call(t, depth, free)
	}
	b.enter(depth)
	switch t := t.(type) {
	case *o1.Var:
		return b.lookup(len(b.scope)-1-t.Index, free)
	case *o1.Lam:
		return b.lambda(t, free)
	case *o1.Prim:
		return b.primitive(t, depth, free)
	case *o1.Ctor:
		return b.construct(b.datatype(t.Data).New(t.Index), t.Args, depth, free)
	case *o1.Record:
		return b.construct(shapeOf(t).New(), o1.Children(t), depth, free)
	case *o1.Field:
		record := b.slotOf(b.value(t.Record, depth+1, free), free)
		return b.assign(instr{op: opSelect, a: free, b: record, c: b.note(t)})
	}
	if v, ok := scalar(t); ok {
		return known(v)
	}
	return b.illTyped("missing term")
}

// operands compiles the children of a node from left to right, giving each a
// slot of its own from free on, and appends their places to buf.
func (b *builder) operands(buf []place, terms []o1.Term, depth, free int32) []place {
	for i, t := range terms {
		buf = append(buf, b.value(t, depth+1, free+int32(i)))
	}
	return buf
}

// construct builds a value like empty, with the given fields. One whose fields
// are constants, such as a string, is built now.
func (b *builder) construct(empty Value, terms []o1.Term, depth, free int32) place {
	if len(terms) == 0 {
		return known(empty)
	}
	fields := b.operands(make([]place, 0, 2), terms, depth, free)
	switch {
	case !slices.ContainsFunc(fields, func(p place) bool { return p.slot != inline }):
		values := make([]Value, 0, 2)
		for _, p := range fields {
			values = append(values, p.value)
		}
		return known(empty.WithFields(values...))
	case len(fields) == 2:
		return b.assign(instr{op: opPair, a: free, b: b.slotOf(fields[0], free), c: b.slotOf(fields[1], free+1), k: empty})
	}
	b.storeAll(fields, free)
	return b.assign(instr{op: opNew, a: free, b: int32(len(fields)), k: empty})
}

func (b *builder) lambda(t *o1.Lam, free int32) place {
	params, body := o1.Params(t)
	c := newCode(len(params))
	c.local = true
	b.storeAll(b.build(c, body), free)
	in := instr{op: opNew, a: free, b: c.captures}
	in.link(c)
	return b.assign(in)
}

// call compiles a head applied to any number of arguments.
func (b *builder) call(t o1.Term, depth, free int32) place {
	head, args := o1.Spine(t)
	for range args {
		b.enter(depth)
		depth++
	}
	// From here on, depth is that of the term whose value f is.
	var f place
	switch head.(type) {
	case *o1.Ref, *o1.Self:
		var taken int
		f, taken = b.definition(head, args, depth, free)
		args, depth = args[taken:], depth-int32(taken)
	default:
		f = b.value(head, depth, free)
	}
	for _, arg := range args {
		b.store(b.value(arg, depth, free+1), free+1)
		b.application()
		depth--
		f = b.assign(instr{op: opApply, a: free, b: b.slotOf(f, free), c: depth})
	}
	return f
}

// definition compiles a ref or self. If args are enough for all of its
// parameters it takes that many, and bills the closures that would be built
// between them without building any.
func (b *builder) definition(head o1.Term, args []o1.Term, depth, free int32) (result place, taken int) {
	in, callee := instr{op: opNew, a: free, self: true}, b.self
	if ref, ok := head.(*o1.Ref); ok {
		in.self, callee = false, b.function(ref.ID)
	} else if callee == nil {
		return b.illTyped("self outside a definition"), 0
	}
	in.link(callee)
	b.enter(depth)
	if len(args) < int(callee.arity) {
		b.enter(depth + 1) // the first lambda
		return b.assign(in), 0
	}
	for i, arg := range args[:callee.arity] {
		b.enter(depth + 1) // the lambda that takes arg
		slot := free + int32(i)
		b.store(b.value(arg, depth, slot), slot)
		b.application()
		depth--
	}
	in.op, in.c = opCall, depth
	return b.assign(in), int(callee.arity)
}

func (b *builder) primitive(t *o1.Prim, depth, free int32) place {
	if len(t.Args) == 0 || len(t.Args) != t.Op.Arity() {
		return b.illTyped("malformed primitive")
	}
	args := b.operands(make([]place, 0, 2), t.Args, depth, free)
	op := opcode(slices.Index(operators[:opPrim], t.Op))
	logical := op == opAnd || op == opOr || op == opNot
	if !logical && (b.observed || op > opPrim) {
		b.storeAll(args, free)
		if b.observed {
			b.emit(instr{op: opObserve, a: free, c: b.note(t)})
		}
		return b.assign(instr{op: opPrim, a: free, c: b.note(t)})
	}
	if op == opNot {
		return b.assign(instr{op: opNot, a: free, b: b.slotOf(args[0], free)})
	}
	in := b.binary(op, args[0], args[1], free)
	in.a = free
	return b.assign(in)
}

// binary returns an instruction that has x and y as its operands B and C.
func (b *builder) binary(op opcode, x, y place, free int32) instr {
	if x.slot == inline && (op == opAdd || op == opMul) {
		x, y = inSlot(b.slotOf(y, free+1)), x // only C can be a constant
	}
	left := b.slotOf(x, free)
	y = b.direct(y, free+1)
	return instr{op: op, b: left, c: y.slot, k: y.value}
}
