package logic

import (
	"math/big"
	"slices"
)

// An Op is the form of a term.
type Op uint8

// The forms. Sums, products and comparisons take Int or Rat throughout.
const (
	Var     Op = iota // variable number N
	Bool              // true if N is 1
	Int               // the integer N
	Num               // any other number: Value
	Ctor              // Ctor applied to its fields
	Sel               // field N of Args[0], if Ctor built that
	Case              // Args[1+i], where constructor i built Args[0]
	Ite               // if, then, else
	Not               //
	Eq                //
	Le                //
	Add               // of two or more
	Scale             // N times Args[0]
	Mul               //
	Div               // Oath's /: it truncates on Int
	Rem               // Oath's %
	ToRat             //
	Floor             //
	Call              // Fn applied to all its parameters
	Closure           // the lambda Fn, with what it captures
	Apply             // a function value applied to one argument
)

// A Term is an immutable, interned node. The constructors of this file expect
// operands of the right sorts, which [World.Make] checks first.
type Term struct {
	Op     Op
	Ground bool // it has no variable
	// Branches says that it has a conditional, a selector or an equivalence.
	Branches bool
	ID       int32
	Size     int32 // as a tree, capped at 2^30
	Sort     *Sort
	Args     []*Term
	N        int64
	Ctor     *Constructor
	Fn       *Func
	Value    *big.Rat

	next *Term // with the same hash
}

func (w *World) intern(t Term) *Term {
	mix := func(h, x uint64) uint64 { h = (h ^ x) * 0x9e3779b97f4a7c15; return h ^ h>>29 }
	h := mix(mix(uint64(t.Op)+1, uint64(t.Sort.Index)<<8), uint64(t.N))
	if t.Ctor != nil {
		h = mix(h, uint64(t.Ctor.Symbol))
	} else if t.Fn != nil {
		h = mix(h, uint64(t.Fn.Index))
	}
	for _, a := range t.Args {
		h = mix(h, uint64(a.ID))
	}
	first := w.terms[h]
	for u := first; u != nil; u = u.next {
		if u.SameHead(&t) && slices.Equal(u.Args, t.Args) {
			return u
		}
	}
	u := &Term{
		Op: t.Op, Sort: t.Sort, Args: slices.Clone(t.Args), N: t.N, Ctor: t.Ctor, Fn: t.Fn, Value: t.Value,
		Ground: t.Op != Var, Branches: t.Op == Ite || t.Op == Case || t.Op == Sel,
		ID: int32(w.nterms), Size: 1, next: first,
	}
	for _, a := range u.Args {
		u.Ground = u.Ground && a.Ground
		u.Branches = u.Branches || a.Branches || t.Op == Eq && a.Sort == w.Bool
		u.Size = int32(min(int64(u.Size)+int64(a.Size), 1<<30))
	}
	w.nterms++
	w.terms[h] = u
	return u
}

// SameHead reports whether t and u differ at most in their operands.
func (t *Term) SameHead(u *Term) bool {
	return t.Op == u.Op && t.Sort == u.Sort && t.N == u.N && t.Ctor == u.Ctor && t.Fn == u.Fn && len(t.Args) == len(u.Args)
}

// With returns t with other operands of the same sorts.
func (w *World) With(t *Term, args ...*Term) *Term {
	if slices.Equal(t.Args, args) {
		return t
	}
	return w.intern(Term{Op: t.Op, Sort: t.Sort, N: t.N, Ctor: t.Ctor, Fn: t.Fn, Args: args})
}

// Var returns variable number n of a sort.
func (w *World) Var(n int, s *Sort) *Term { return w.intern(Term{Op: Var, Sort: s, N: int64(n)}) }

// Truth returns True or False.
func (w *World) Truth(b bool) *Term {
	if b {
		return w.True
	}
	return w.False
}

// Integer returns an Int literal.
func (w *World) Integer(n int64) *Term { return w.intern(Term{Op: Int, Sort: w.Int, N: n}) }

// Number returns a literal of a numeric sort, which must have the value.
func (w *World) Number(v *big.Rat, s *Sort) *Term {
	if s == w.Int && v.Num().BitLen() < 62 {
		return w.Integer(v.Num().Int64())
	}
	key := v.Num().Text(62) + "/" + v.Denom().Text(62)
	if _, ok := w.bigs[key]; !ok {
		w.bigs[key] = int64(len(w.bigs))
	}
	return w.intern(Term{Op: Num, Sort: s, N: w.bigs[key], Value: v})
}

// Ctor applies a constructor.
func (w *World) Ctor(c *Constructor, fields ...*Term) *Term {
	return w.intern(Term{Op: Ctor, Sort: c.Sort, Ctor: c, Args: fields})
}

// Sel reads one field of t, taking c to have built it.
func (w *World) Sel(c *Constructor, field int, t *Term) *Term {
	return w.intern(Term{Op: Sel, Sort: c.Fields[field], Ctor: c, N: int64(field), Args: []*Term{t}})
}

// Case picks the arm of the constructor that built t.
func (w *World) Case(t *Term, arms []*Term) *Term {
	return w.intern(Term{Op: Case, Sort: arms[0].Sort, Args: append([]*Term{t}, arms...)})
}

// Is claims that c built t.
func (w *World) Is(c *Constructor, t *Term) *Term {
	arms := make([]*Term, len(c.Sort.Ctors))
	for i := range arms {
		arms[i] = w.Truth(i == c.Index)
	}
	return w.Case(t, arms)
}

func (w *World) node(op Op, s *Sort, args ...*Term) *Term {
	return w.intern(Term{Op: op, Sort: s, Args: args})
}

// Ite is a if c holds, else b.
func (w *World) Ite(c, a, b *Term) *Term { return w.node(Ite, a.Sort, c, a, b) }

// Not negates a.
func (w *World) Not(a *Term) *Term {
	switch a.Op {
	case Bool:
		return w.Truth(a != w.True)
	case Not:
		return a.Args[0]
	}
	return w.node(Not, w.Bool, a)
}

// And claims all of ts.
func (w *World) And(ts ...*Term) *Term {
	all := w.True
	for _, t := range slices.Backward(ts) {
		if all == w.True {
			all = t
		} else if t != w.True {
			all = w.Ite(t, all, w.False)
		}
	}
	return all
}

// Or claims a or b.
func (w *World) Or(a, b *Term) *Term { return w.Ite(a, w.True, b) }

// Implies claims b wherever a holds.
func (w *World) Implies(a, b *Term) *Term {
	if a == w.True {
		return b
	}
	return w.Ite(a, b, w.True)
}

// Eq claims that a and b are the same value.
func (w *World) Eq(a, b *Term) *Term { return w.node(Eq, w.Bool, a, b) }

// Le claims a ≤ b.
func (w *World) Le(a, b *Term) *Term { return w.node(Le, w.Bool, a, b) }

// Less claims a < b.
func (w *World) Less(a, b *Term) *Term { return w.Not(w.Le(b, a)) }

// Add sums ts. The empty sum is an Int.
func (w *World) Add(ts ...*Term) *Term {
	switch len(ts) {
	case 0:
		return w.Integer(0)
	case 1:
		return ts[0]
	}
	return w.node(Add, ts[0].Sort, ts...)
}

// Scale multiplies t by a constant.
func (w *World) Scale(k int64, t *Term) *Term {
	if k == 1 {
		return t
	}
	return w.intern(Term{Op: Scale, Sort: t.Sort, N: k, Args: []*Term{t}})
}

// Sub is a − b.
func (w *World) Sub(a, b *Term) *Term { return w.Add(a, w.Scale(-1, b)) }

// Arith applies Mul, Div or Rem.
func (w *World) Arith(op Op, a, b *Term) *Term { return w.node(op, a.Sort, a, b) }

// Convert applies ToRat to an Int, and Floor to a Rat.
func (w *World) Convert(t *Term) *Term {
	if t.Sort == w.Int {
		return w.node(ToRat, w.Rat, t)
	}
	return w.node(Floor, w.Int, t)
}

// Call applies f to all its parameters or, if it is a lambda, to all but the last.
func (w *World) Call(f *Func, args ...*Term) *Term {
	if f.Kind == Lambda {
		return w.intern(Term{Op: Closure, Sort: f.value, Fn: f, Args: args})
	}
	return w.intern(Term{Op: Call, Sort: f.Result, Fn: f, Args: args})
}

// Apply applies a function value.
func (w *World) Apply(f, x *Term) *Term { return w.node(Apply, f.Sort.Args[1], f, x) }
