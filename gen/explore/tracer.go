package explore

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// A counter counts one kind of event in a run, such as an arm being taken.
type counter int32

// A tracer is the [eval.Observer] that notes what one run does.
type tracer struct {
	ifs     map[*o1.If]fork
	matches map[*o1.Match]fork
	prims   map[*o1.Prim]*comparison
	wraps   map[*o1.Prim]*comparison // of a dividend with its modulus, where a counter overflows
	moduli  []*comparison            // those of wraps, in order

	hits     []int32       // by counter
	hit      []counter     // those that are not 0
	compared []*comparison // those that the run reached

	// Primitives burn no fuel however large their operands (SPEC §3.1), so the
	// tracer charges for them, and abandons a run that costs more than limit.
	work, limit int64

	trail *trail // nil unless the end of each run is wanted
}

// A fork is an if or a match.
type fork struct {
	first counter // one for each arm

	// For an operand of a condition: its place, and whether it is under a not.
	condition *condition
	place     int
	negated   bool
}

// A condition is a tree of connectives.
type condition struct {
	operands int
	favour   uint64  // the operands that, as last evaluated, favour its being true
	states   counter // the first of them
}

// state tells every combination of a few operands apart, and for more counts
// those in favour.
func (c *condition) state() counter {
	if uint64(1)<<c.operands <= maxOperands {
		return c.states + counter(c.favour)
	}
	return c.states + counter(bits.OnesCount64(c.favour))
}

// maxOperands is how many operands of one condition are traced.
const maxOperands = 32

// A comparison is a primitive whose outcome turns where two values meet. For a
// division those are the divisor and zero.
type comparison struct {
	outcomes counter // less, equal, greater
	early    []pair  // the first evaluations of this run
	last     pair
	first    [3]pair    // by outcome
	wholes   []pair     // some unequal data, which last until the next run
	nearness [2]float64 // how near this run came from below and from above; less is nearer

	// Over all runs:
	nearest  [2][2]*record // by whether the run reached the conclusion, and by side
	targeted int           // how much the search has tried to turn it
	met      bool          // its sides have been equal
}

// A pair holds the two sides of a comparison or, if they are data, their
// first difference.
type pair struct{ x, y eval.Value }

// maxEarly is how many evaluations of one comparison are told apart.
const maxEarly = 24

func newTracer() *tracer {
	return &tracer{ifs: map[*o1.If]fork{}, matches: map[*o1.Match]fork{}, prims: map[*o1.Prim]*comparison{}, wraps: map[*o1.Prim]*comparison{}}
}

func (w *tracer) newCounters(n int) counter {
	w.hits = append(w.hits, make([]int32, n)...)
	return counter(len(w.hits) - n)
}

func (w *tracer) newCondition() *condition {
	return &condition{states: w.newCounters(maxOperands + 1)}
}

func (w *tracer) traceFork(t o1.Term, f fork) {
	if m, ok := t.(*o1.Match); ok {
		w.matches[m] = f
	} else {
		w.ifs[t.(*o1.If)] = f
	}
}

func (w *tracer) traceOperand(t *o1.If, c *condition, negated bool) {
	f := fork{first: w.newCounters(2)}
	if c.operands < maxOperands {
		f.condition, f.place, f.negated = c, c.operands, negated
		c.operands++
	}
	w.ifs[t] = f
}

func (w *tracer) tracePrim(p *o1.Prim) {
	if compares(p.Op) || divides(p.Op) {
		w.prims[p] = &comparison{outcomes: w.newCounters(3)}
	}
	if p.Op == o1.OpMod {
		w.wraps[p] = &comparison{outcomes: w.newCounters(3)}
		w.moduli = append(w.moduli, w.wraps[p])
	}
}

func compares(op o1.Op) bool {
	return op == o1.OpEq || op == o1.OpLess || op == o1.OpLessEq || op == o1.OpFloatEq || op == o1.OpBytesEqCT
}

func divides(op o1.Op) bool { return op == o1.OpDiv || op == o1.OpMod }

// reset forgets the last run.
func (w *tracer) reset(limit int64) {
	for _, c := range w.hit {
		w.hits[c] = 0
	}
	for _, c := range w.compared {
		c.early = c.early[:0]
	}
	w.hit, w.compared, w.work, w.limit = w.hit[:0], w.compared[:0], 0, limit
}

func (w *tracer) count(c counter) {
	w.hits[c]++
	if w.hits[c] == 1 {
		w.hit = append(w.hit, c)
	}
}

func (w *tracer) Branch(t o1.Term, arm int) {
	var f fork
	if m, ok := t.(*o1.Match); ok {
		f = w.matches[m]
	} else {
		f = w.ifs[t.(*o1.If)]
	}
	w.count(f.first + counter(arm))
	if w.trail != nil {
		w.trail.add(uint64(f.first) + uint64(arm))
	}
	if c := f.condition; c != nil {
		c.favour &= 1<<f.place - 1 // operands are evaluated in order
		if (arm == 0) != f.negated {
			c.favour |= 1 << f.place
		}
		if f.place == c.operands-1 {
			w.count(c.state())
		}
	}
}

func (w *tracer) Operands(p *o1.Prim, x, y eval.Value) {
	_, xSmall := x.Int64()
	_, ySmall := y.Int64()
	if !xSmall || !ySmall {
		w.charge(arithmeticCost(p.Op, x, y))
	}
	if w.trail != nil {
		w.trail.add(mix(x.Hash(), y.Hash()))
	}
	c := w.prims[p]
	if c == nil {
		return
	}
	if p.Op == o1.OpMod {
		w.compare(w.wraps[p], pair{x, y})
	}
	if divides(p.Op) {
		x, y = y, eval.Int(0)
	}
	w.compare(c, pair{x, y})
}

// tooCostly is the panic that abandons a run. An observer has no other way.
type tooCostly struct{}

func (w *tracer) charge(work int64) {
	w.work += work
	if w.work > w.limit {
		panic(tooCostly{})
	}
}

// arithmeticCost estimates the time of a primitive, in units of fuel.
func arithmeticCost(op o1.Op, x, y eval.Value) int64 {
	a, b := words(x), words(y)
	switch {
	case op == o1.OpHMAC:
		return 200
	case x.Kind() == eval.RatKind:
		return 20 + (a+b)*(a+b+16) // it is reduced to lowest terms
	case op == o1.OpMul || divides(op):
		return a + b + a*b/8
	}
	return a + b
}

func words(v eval.Value) int64 {
	if _, small := v.Int64(); small {
		return 1
	}
	switch v.Kind() {
	case eval.IntKind:
		return int64(len(v.BigInt().Bits())) + 4
	case eval.RatKind:
		r := v.Rat()
		return int64(r.Num().BitLen()+r.Denom().BitLen()) / bits.UintSize
	}
	return 0
}

func (w *tracer) compare(c *comparison, sides pair) {
	if len(c.early) == 0 {
		w.compared = append(w.compared, c)
		c.wholes, c.nearness = c.wholes[:0], [2]float64{math.Inf(1), math.Inf(1)}
	}
	alike := 0
	if len(sides.x.Fields()) > 0 || len(sides.y.Fields()) > 0 {
		whole := sides
		sides = firstDifference(sides, &alike)
		if !eval.Same(sides.x, sides.y) {
			c.wholes = append(c.wholes[:min(len(c.wholes), maxEarly)], whole)
		}
		w.charge(2 * int64(alike))
	}
	c.last = sides
	if len(c.early) < maxEarly {
		c.early = append(c.early, sides)
	}
	order, distance := sides.distance()
	outcome := c.outcomes + counter(order+1)
	if w.hits[outcome] == 0 {
		c.first[order+1] = sides
	}
	w.count(outcome)
	c.met = c.met || order == 0
	if order != 0 {
		// Any longer common start is nearer than any smaller difference.
		side := (order + 1) / 2
		c.nearness[side] = min(c.nearness[side], distance-float64(alike)*4*maxBits)
	}
}

// maxAlike is how far into two data values the tracer looks.
const maxAlike = 96

// firstDifference returns the first parts in which two values differ, or two
// zeros. It adds the number of parts before them to alike.
func firstDifference(p pair, alike *int) pair {
	xs, ys := p.x.Fields(), p.y.Fields()
	_, i := p.x.Ctor()
	_, j := p.y.Ctor()
	if i != j || len(xs) != len(ys) || len(xs) == 0 && p.x.Kind() < eval.DataKind && !eval.Same(p.x, p.y) {
		return p
	}
	for k := 0; k < len(xs) && *alike < maxAlike; k++ {
		*alike++
		if inner := firstDifference(pair{xs[k], ys[k]}, alike); inner != (pair{}) {
			return inner
		}
	}
	return pair{}
}

// distance returns the sign of x - y, and roughly the logarithm of its size.
// Values that are no numbers are equal or else far apart.
func (p pair) distance() (order int, log float64) {
	x, xSmall := p.x.Int64()
	y, ySmall := p.y.Int64()
	if xSmall && ySmall {
		return cmp.Compare(x, y), float64(bits.Len64(uint64(max(x, y)) - uint64(min(x, y))))
	}
	if eval.Same(p.x, p.y) {
		return 0, 0
	}
	a, b := approximate(p.x), approximate(p.y)
	if gap := math.Abs(a - b); gap > 0 && gap <= math.MaxFloat64 {
		return cmp.Compare(a, b), float64(math.Ilogb(gap) &^ 3)
	}
	return cmp.Or(cmp.Compare(a, b), 1), maxBits
}

func approximate(v eval.Value) (x float64) {
	switch v.Kind() {
	case eval.IntKind:
		x, _ = v.BigInt().Float64()
	case eval.RatKind:
		x, _ = v.Rat().Float64()
	case eval.FloatKind:
		x = v.Float()
	case eval.BoolKind:
		if v.Bool() {
			x = 1
		}
	}
	return x
}
