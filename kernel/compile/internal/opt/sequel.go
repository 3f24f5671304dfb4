package opt

import (
	"slices"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// A sequel works out, for an [accumulator], what follows one recursive call.
type sequel struct {
	*accumulator
	call  *ir.Stmt
	waits map[*ir.Var]bool // what depends on the call's results
	turns map[*ir.Block]*turn

	tag              int
	success, untried bool
	looks            []int // the results that it takes not to be empty
}

// hoist adds to early what b can do before the call, and notes the rest as turns.
// It reports whether it could. If tried, the call is known to have succeeded.
func (q *sequel) hoist(early, b *ir.Block, tried bool) bool {
	tail := b.Tail()
	for _, s := range b.Stmts {
		if s == tail && tail.Branches() {
			break
		}
		waits := false
		for v := range (&ir.Block{Stmts: []*ir.Stmt{s}}).Uses() {
			waits = waits || q.waits[v]
		}
		effect := q.effects.of(s)
		if waits && effect != 0 || effect&diverges != 0 && (tried || q.effects[q.f]&faults != 0) {
			return false
		}
		for _, v := range s.Out {
			q.waits[v] = waits
		}
		if !waits {
			early.Stmts = append(early.Stmts, s)
		}
	}
	if !tail.Branches() {
		return q.end(early, b, tried)
	}
	switch cond := tail.In[0]; {
	case !q.waits[cond]:
		s := &ir.Stmt{Op: tail.Op, In: tail.In}
		early.Out = early.Add(s, q.f.Results...)
		for i, arm := range tail.Blocks {
			s.Blocks = append(s.Blocks, &ir.Block{Cell: arm.Cell})
			if !q.hoist(s.Blocks[i], arm, tried) {
				return false
			}
		}
		return true
	case tail.Op != ir.If:
	case is(cond, ir.IsEmpty) && slices.Contains(q.call.Out, cond.Def.In[0]):
		q.looks = append(q.looks, slices.Index(q.call.Out, cond.Def.In[0]))
		return q.hoist(early, tail.Blocks[1], tried)
	case slices.Contains(q.call.Out, cond):
		tag := slices.Index(q.call.Out, cond)
		for i, arm := range tail.Blocks {
			if success := i == 1; q.passesUp(arm, tag, !success) && (q.tag < 0 || q.tag == tag && q.success == success) {
				q.tag, q.success = tag, success
				return q.hoist(early, tail.Blocks[1-i], true)
			}
		}
	}
	return false
}

// passesUp reports whether b gives the call's results, whose tag has this value.
func (q *sequel) passesUp(b *ir.Block, tag int, value bool) bool {
	for j, v := range b.Out {
		if v != q.call.Out[j] && v.Const != (ir.Zero{}) && (j != tag || v.Const != value) {
			return false
		}
	}
	return len(b.Stmts) == 0
}

func (q *sequel) end(early, b *ir.Block, tried bool) bool {
	early.Out = b.Out
	if b.Tail() != nil && b.Tail().Op == ir.Retry {
		return true
	}
	t := &turn{args: q.call.In}
	for j, v := range b.Out {
		c, ok := change{op: ir.Value}, true
		if !tried || v.Const != (ir.Zero{}) && (j != q.tag || v.Const != q.success) {
			c, ok = q.change(v, q.call.Out[j])
		}
		if !ok {
			return false
		}
		t.changes, q.untried = append(t.changes, c), q.untried || !tried && c.op != ir.Value
	}
	// A stand-in, until the turn is written.
	early.Out, q.turns[early] = slices.Clone(q.call.Out), t
	return true
}

// change says how v comes from the call's result r.
func (q *sequel) change(v, r *ir.Var) (c change, ok bool) {
	if v == r || !q.waits[v] {
		return change{op: ir.Value}, v == r
	}
	op, in := v.Def.Op, v.Def.In
	switch {
	case op == ir.Concat:
		last := len(in) - 1
		parts := in[:last:last]
		if last > 0 && tailOf(in[last]) == r && isSequence(r.Type.Elem()) && is(in[last-1], ir.Concat) {
			first := in[last-1].Def.In
			c, parts = change{inner: first[:len(first)-1]}, in[:last-1:last-1]
			ok = headOf(first[len(first)-1]) == r
		} else if last > 0 && tailOf(in[last]) == r && headOf(in[last-1]) == r {
			ok, parts = true, in[:last-1:last-1]
		} else {
			c, ok = q.change(in[last], r)
			ok = ok && (c.op == ir.Value || c.op == ir.Concat)
		}
		c.op, c.parts = op, append(parts, c.parts...)
	case (op == ir.Add || op == ir.Mul) && v.Type.Kind == gotype.Int:
		operand, rest := in[0], in[1]
		if q.waits[operand] {
			operand, rest = rest, operand
		}
		c, ok = q.change(rest, r)
		ok = ok && (c.op == ir.Value || c.op == op)
		c.op, c.parts = op, append(c.parts, operand)
	}
	return c, ok && !slices.ContainsFunc(slices.Concat(c.parts, c.inner), func(v *ir.Var) bool { return q.waits[v] })
}

// agrees reports whether the sequel suits the earlier ones, and if so adds it to them.
func (q *sequel) agrees() bool {
	a := q.accumulator
	ops, nested := slices.Clone(a.ops), slices.Clone(a.nested)
	for _, t := range q.turns {
		for j, c := range t.changes {
			if c.op != ir.Value && ops[j] != ir.Value && ops[j] != c.op {
				return false
			} else if c.op != ir.Value {
				ops[j] = c.op
			}
		}
	}
	for _, j := range q.looks {
		if t := q.f.Results[j]; t.Kind != gotype.List || !isSequence(t.Elem()) || ops[j] != ir.Concat {
			return false
		}
		nested[j] = true
	}
	if q.tag >= 0 && a.tag >= 0 && (q.tag != a.tag || q.success != a.success) {
		return false
	} else if q.tag >= 0 {
		a.tag, a.success = q.tag, q.success
	}
	a.ops, a.nested, a.untried = ops, nested, a.untried || q.untried
	return true
}
