package explore

import (
	"math"
	"math/bits"

	"github.com/oath/oath/o1"
)

// An entry is an input that did something that none before it had.
type entry struct {
	input *node
	work  int64 // of its own run
	spent int64 // on the inputs made from it
}

// A record is the nearest that any input has come to turning a comparison.
type record struct {
	nearness float64
	holder   *entry
}

// beatenBy reports whether an input comes nearer, or as near with much less. In a
// small input the part that matters is easier to hit.
func (r *record) beatenBy(nearness float64, input *node) bool {
	return nearness < r.nearness || nearness == r.nearness && 4*input.size <= 3*r.holder.input.size
}

// A corpus holds the entries, and what they have done between them.
type corpus struct {
	all     []*entry
	reached []*entry // those that got past the guards
	records []*record

	// counts has, for each counter, a bit for each range of counts that has been
	// seen. Runs that reached the conclusion have a set of their own.
	counts [][2]uint64
	taken  []bool // by counter, in any run, even one that met a bound
}

// newCorpus returns an empty corpus, and clears the records of any other.
func newCorpus(w *tracer) *corpus {
	for _, comparisons := range []map[*o1.Prim]*comparison{w.prims, w.wraps} {
		for _, c := range comparisons {
			c.nearest = [2][2]*record{}
		}
	}
	return &corpus{counts: make([][2]uint64, len(w.hits)), taken: make([]bool, len(w.hits))}
}

// noteTaken reports whether the last run did anything for the first time.
func (c *corpus) noteTaken(w *tracer) (first bool) {
	for _, i := range w.hit {
		first = first || !c.taken[i]
		c.taken[i] = true
	}
	return first
}

// offer adds the input of the last run, if that run was new in how often it did
// something or in how near it came to turning a comparison.
func (c *corpus) offer(w *tracer, input *node, work int64, reached bool) bool {
	set := 0
	if reached {
		set = 1
	}
	added := len(c.all) == 0 || reached && len(c.reached) == 0
	for _, i := range w.hit {
		if bit := uint64(1) << countRange(w.hits[i]); c.counts[i][set]&bit == 0 {
			c.counts[i][set] |= bit
			added = true
		}
	}
	var e *entry
	enter := func() *entry {
		if e == nil {
			e = &entry{input: input, work: work}
			c.all = append(c.all, e)
			if reached {
				c.reached = append(c.reached, e)
			}
		}
		return e
	}
	if added {
		enter()
	}
	for _, compared := range w.compared {
		for side, nearness := range compared.nearness {
			switch best := &compared.nearest[set][side]; {
			case math.IsInf(nearness, 1):
			case *best == nil:
				*best = &record{nearness, enter()}
				c.records = append(c.records, *best)
			case (*best).beatenBy(nearness, input):
				**best = record{nearness, enter()}
			}
		}
	}
	return e != nil
}

// countRange tells small counts apart, and large ones by their length in bits.
func countRange(n int32) int {
	const exactly = 16
	if n <= exactly {
		return int(n)
	}
	return exactly + bits.Len32(uint32(n))
}

// cheapEntry is the work up to which an entry's cost is not held against it.
const cheapEntry = 20_000

// pick returns an entry to work on. The costlier one is, the less often it gets
// its turn, or a few large ones would take all the work.
func (c *corpus) pick(g *generator) *entry {
	e := c.candidate(g)
	for tries := 0; tries < 8 && g.Int64N(e.work) > cheapEntry; tries++ {
		e = c.candidate(g)
	}
	return e
}

// candidate favours the latest entries, those past the guards, those that hold
// a record, and those that have had the least work.
func (c *corpus) candidate(g *generator) *entry {
	if len(c.records) > 0 && g.oneIn(4) {
		return choose(g, c.records...).holder
	}
	from := c.all
	if len(c.reached) > 0 && g.oneIn(2) {
		from = c.reached
	}
	if !g.smallOnly() && g.oneIn(3) {
		from = from[max(0, len(from)-4):]
	}
	debt := func(e *entry) int64 {
		if g.smallOnly() {
			return e.work
		}
		return e.spent + 8*e.work
	}
	best := choose(g, from...)
	for range 2 {
		rival := choose(g, from...)
		if debt(rival) < debt(best) {
			best = rival
		}
	}
	return best
}
