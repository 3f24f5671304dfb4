package opt

import (
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/oath/oath/kernel/compile/internal/gotype"
	"github.com/oath/oath/kernel/compile/internal/ir"
)

// An interval holds the integers from lo to hi.
type interval struct{ lo, hi int64 }

var anyInt = interval{math.MinInt64, math.MaxInt64}

func (x interval) union(y interval) interval { return interval{min(x.lo, y.lo), max(x.hi, y.hi)} }

// A bounder finds the arithmetic that needs no check for overflow.
type bounder struct {
	known map[*ir.Var]interval
	undo  []func()
	uses  map[*ir.Var]int
}

func bound(f *ir.Func) {
	(&bounder{known: map[*ir.Var]interval{}, uses: f.Body.Uses()}).block(f.Body)
}

func (r *bounder) of(v *ir.Var) interval {
	if n, ok := v.Int64(); ok {
		return interval{n, n}
	} else if x, ok := r.known[v]; ok {
		return x
	}
	return anyInt
}

// narrow holds v within lo and hi for the rest of the arm.
func (r *bounder) narrow(v *ir.Var, lo, hi int64) {
	old := r.of(v)
	if x := (interval{max(old.lo, lo), min(old.hi, hi)}); x.lo <= x.hi {
		r.known[v], r.undo = x, append(r.undo, func() { r.known[v] = old })
	}
}

// assume notes that cond has the given value.
func (r *bounder) assume(cond *ir.Var, value bool, depth int) {
	s := cond.Def
	if s == nil || depth > 8 {
		return
	}
	switch {
	case s.Op == ir.Not:
		r.assume(s.In[0], !value, depth+1)
	case s.Op == ir.If && len(s.Out) == 1:
		for i, arm := range s.Blocks {
			if arm.Out[0].Const == !value {
				r.assume(s.In[0], i == 1, depth+1)
				r.assume(s.Blocks[1-i].Out[0], value, depth+1)
			}
		}
	case (s.Op == ir.Less || s.Op == ir.LessEq) && s.In[0].Type.Kind == gotype.Int:
		low, high, strict := s.In[0], s.In[1], s.Op == ir.Less == value
		if !value {
			low, high = high, low
		}
		lo, hi := r.of(low).lo, r.of(high).hi
		if strict && lo < hi {
			lo, hi = lo+1, hi-1
		}
		r.narrow(low, math.MinInt64, hi)
		r.narrow(high, lo, math.MaxInt64)
	case s.Op == ir.Eq && value && s.In[0].Type.Kind == gotype.Int:
		r.narrow(s.In[0], r.of(s.In[1]).lo, r.of(s.In[1]).hi)
	}
}

func (r *bounder) block(b *ir.Block) {
	for _, s := range b.Stmts {
		switch {
		case s.Branches():
			r.branch(s)
		case s.Op == ir.Push && s.Out[0].Type.Args[0].Kind == gotype.Str:
			s.Natural = true
			for _, v := range s.In[1:] {
				s.Natural = s.Natural && (v.Type.Kind == gotype.Str || r.of(v).lo >= 0 && r.of(v).hi < utf8.RuneSelf)
			}
		case len(s.Out) > 0 && s.Out[0].Type.Kind == gotype.Int:
			r.known[s.Out[0]] = r.result(s)
		}
	}
}

func (r *bounder) branch(s *ir.Stmt) {
	for i, arm := range s.Blocks {
		mark := len(r.undo)
		if s.Op == ir.If {
			r.assume(s.In[0], i == 0, 0)
		}
		r.block(arm)
		for j, v := range s.Out {
			x := r.of(arm.Out[j])
			if arm.Out[j].Const == (ir.Zero{}) {
				x = interval{}
			}
			if i > 0 {
				x = x.union(r.known[v])
			}
			r.known[v] = x
		}
		for ; len(r.undo) > mark; r.undo = r.undo[:len(r.undo)-1] {
			r.undo[len(r.undo)-1]()
		}
	}
}

// result marks s by what its operands allow, and returns where its result lies.
func (r *bounder) result(s *ir.Stmt) interval {
	if s.Op == ir.Uncons {
		return interval{0, utf8.MaxRune}
	} else if s.Op == ir.Length {
		return interval{0, math.MaxInt64}
	} else if s.Op > ir.Value || s.In[0].Type.Kind != gotype.Int {
		return anyInt
	}
	x, y := r.of(s.In[0]), r.of(s.In[len(s.In)-1])
	var z interval
	switch s.Op {
	case ir.Value:
		return x
	case ir.Min:
		return interval{min(x.lo, y.lo), min(x.hi, y.hi)}
	case ir.Max:
		return interval{max(x.lo, y.lo), max(x.hi, y.hi)}
	case ir.Neg:
		z, s.Safe = corners(interval{}, x, difference)
	case ir.Add:
		z, s.Safe = corners(x, y, sum)
	case ir.Sub:
		z, s.Safe = corners(x, y, difference)
	case ir.Mul:
		z, s.Safe = corners(x, y, product)
	case ir.Div:
		z, s.Natural, s.Safe = anyInt, x.lo >= 0 && y.lo > 0, x.lo > math.MinInt64 || y.lo >= 0
		if y.lo > 0 {
			z, _ = corners(x, y, func(a, b int64) (int64, bool) { return a / b, true })
		}
	case ir.Mod:
		most := max(y.hi-1, -(y.lo + 1), 0)
		if y.hi == math.MinInt64 {
			most = math.MaxInt64
		}
		z, s.Natural = interval{max(min(x.lo, 0), -most), min(max(x.hi, 0), most)}, x.lo >= 0 && y.lo > 0
		if p := s.In[0]; is(p, ir.Mul) && !p.Def.Safe && r.uses[p] == 1 {
			s.Op, s.In = ir.MulMod, []*ir.Var{p.Def.In[0], p.Def.In[1], s.In[1]}
			z = interval{-most, most}
			if r.of(s.In[0]).lo >= 0 && r.of(s.In[1]).lo >= 0 {
				z.lo = 0
			}
			s.Natural = false
		}
	default:
		return anyInt
	}
	return z
}

// corners bounds an operation that is monotone in each operand, as far as int64
// goes, and reports whether every result fits.
func corners(x, y interval, op func(a, b int64) (int64, bool)) (z interval, fits bool) {
	z, fits = interval{math.MaxInt64, math.MinInt64}, true
	for _, a := range []int64{x.lo, x.hi} {
		for _, b := range []int64{y.lo, y.hi} {
			n, ok := op(a, b)
			z, fits = z.union(interval{n, n}), fits && ok
		}
	}
	return z, fits
}

func saturated(negative bool) (int64, bool) {
	if negative {
		return math.MinInt64, false
	}
	return math.MaxInt64, false
}

func sum(a, b int64) (int64, bool) {
	if (a^(a+b))&(b^(a+b)) < 0 {
		return saturated(a < 0)
	}
	return a + b, true
}

func difference(a, b int64) (int64, bool) {
	if (a^b)&(a^(a-b)) < 0 {
		return saturated(a < 0)
	}
	return a - b, true
}

func product(a, b int64) (int64, bool) {
	if hi, lo := bits.Mul64(uint64(a), uint64(b)); int64(hi)-a>>63&b-b>>63&a != int64(lo)>>63 {
		return saturated(a^b < 0)
	}
	return a * b, true
}
