package discover

import (
	"fmt"
	"math/bits"

	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A bank holds the light terms over some variables, with their test values.
// A term weighs one for each symbol, and one for each variable that it repeats.
type bank struct {
	*Explorer
	vars    []*logic.Term
	weight  int                      // up to which it is filled
	entries map[*logic.Sort][]*entry // by rising weight
	firsts  map[*logic.Sort][]*entry // of entries, the first with each column
	classes map[class]*entry
	all     []*entry // firsts of all sorts

	conditions []*entry
}

type entry struct {
	term   *logic.Term
	column *trial.Column
	weight int
	uses   uint // the variables in it, other than functions
	twins  int  // later entries with the same column
}

type class struct {
	sort *logic.Sort
	hash uint64
}

// Bounds on a bank.
const (
	maxPerWeight = 1800 // terms tried
	maxTwins     = 5
)

// bank returns the bank over variables 0, 1, … of the given sorts, filled up to a weight.
func (e *Explorer) bank(sorts []*logic.Sort, weight int) *bank {
	key := ""
	for _, s := range sorts {
		key += fmt.Sprint(s.Index, " ")
	}
	b := e.banks[key]
	if b == nil {
		b = &bank{
			Explorer: e, vars: e.w.Params(sorts), weight: -1,
			entries: map[*logic.Sort][]*entry{}, firsts: map[*logic.Sort][]*entry{}, classes: map[class]*entry{},
		}
		e.banks[key] = b
		for i, v := range b.vars {
			uses := uint(1) << i
			if v.Sort.Kind == logic.FunSort {
				uses = 0
			}
			b.add(&entry{term: v, uses: uses})
		}
	}
	for b.weight < weight {
		b.weight++
		b.fill()
	}
	return b
}

func (b *bank) add(en *entry) {
	en.column = b.machine.Peek(en.term)
	s := en.term.Sort
	first := b.classes[class{s, en.column.Hash}]
	switch {
	case en.column.Known.Count() < trial.Rows/2:
		return
	case first == nil:
		b.classes[class{s, en.column.Hash}] = en
		b.firsts[s], b.all = append(b.firsts[s], en), append(b.all, en)
	case first.twins < maxTwins:
		first.twins++
		en.column = first.column
	default:
		return
	}
	b.entries[s] = append(b.entries[s], en)
}

// fill adds the terms of the bank's weight, giving each operator a fair share.
func (b *bank) fill() {
	var fresh []*entry
	for i, op := range b.operators {
		limit := len(fresh) + (maxPerWeight-len(fresh))*2/(len(b.operators)-i+1)
		args := make([]*logic.Term, len(op.operands))
		var choose func(i, left int, uses uint)
		choose = func(i, left int, uses uint) {
			if i == len(args) {
				if left == 0 {
					fresh = append(fresh, &entry{term: op.build(args...), weight: b.weight, uses: uses})
				}
				return
			}
			for _, en := range b.firsts[op.operands[i]] {
				if en.weight > left || len(fresh) >= limit || b.meter.Spent() {
					break
				}
				b.meter.Spend(1)
				if cost := en.weight + bits.OnesCount(uses&en.uses); cost <= left {
					args[i] = en.term
					choose(i+1, left-cost, uses|en.uses)
				}
			}
		}
		choose(0, b.weight-op.weight, 0)
	}
	for _, en := range fresh {
		if !b.meter.Spent() && (!en.term.Ground || en.weight <= 2) {
			b.add(en)
		}
	}
}

// quantities returns the integers that measure the terms up to a weight: Ints
// themselves, and the sizes of variables and of unary numbers.
func (b *bank) quantities(weight int) []*entry {
	var all []*entry
	for _, en := range b.all {
		t := en.term
		if t.Op == logic.Var && t.Sort.Recursive() || t.Op == logic.Call && trial.Peano(t.Sort) {
			t = b.w.SizeOf(t)
		}
		if t.Sort == b.w.Int && !t.Ground && en.weight <= weight {
			all = append(all, &entry{term: t, column: b.machine.Column(t), weight: en.weight})
		}
	}
	return all
}

// tests returns simple conditions on the variables, each with its negation, the
// simplest first. No two hold in the same rows.
func (b *bank) tests() []*entry {
	if b.conditions != nil {
		return b.conditions
	}
	w, seen := b.w, map[trial.Mask]bool{}
	add := func(t *logic.Term, weight int) {
		for _, c := range []*logic.Term{t, w.Not(t)} {
			column := b.machine.Column(c)
			if !seen[column.True] && column.True != 0 && column.False() != 0 {
				seen[column.True] = true
				b.conditions = append(b.conditions, &entry{term: c, column: column, weight: weight})
			}
		}
	}
	for i, v := range b.vars {
		for _, u := range b.vars[:i] {
			if u.Sort == v.Sort && !v.Sort.HasFunction() {
				add(w.Eq(u, v), 1)
			}
		}
		if v.Sort.Recursive() && len(v.Sort.Base.Fields) == 0 && !v.Sort.HasFunction() {
			add(w.Eq(v, w.Ctor(v.Sort.Base)), 1)
		}
	}
	quantities := b.quantities(1)
	quantities = quantities[:min(len(quantities), 10)]
	for weight := range 3 {
		for _, p := range quantities {
			if p.weight == weight {
				add(w.Le(p.term, w.Integer(0)), weight+1)
				add(w.Le(w.Integer(0), p.term), weight+1)
			}
			for _, q := range quantities {
				if p != q && p.weight+q.weight == weight && weight < 2 {
					add(w.Le(p.term, q.term), weight+1)
					add(w.Eq(p.term, q.term), weight+1)
				}
			}
		}
		for _, en := range b.firsts[w.Bool] {
			if en.weight == weight && len(b.conditions) < 300 {
				add(en.term, weight)
			}
		}
	}
	return b.conditions
}
