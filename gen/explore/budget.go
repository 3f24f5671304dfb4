package explore

import (
	"math"

	"github.com/oath/oath/eval"
)

// The work of a search is in proportion to its number of cases. Cheap cases
// save up for dear ones, and when the savings are gone only cheap ones are drawn.
const (
	incomePerCase = 500       // for each account; half of it for scaling
	maxAdvance    = 8_000_000 // what each account starts with, in a long search
	overdraft     = 6         // times the whole income, at which the search ends

	leastFuel = 1500

	// The bounds of the ceiling on sizes. Past the greater, no recursion over a
	// list keeps within the limit on depth.
	leastCeiling = 24
	maxCeiling   = eval.DefaultDepth / 2
)

// A budget decides how much each case may cost.
type budget struct {
	// Each kind of case has an account, so that none starves the others.
	random, directed, steered, scaling int64

	advance int64 // what each of them started with
	left    int64 // before the search ends, however many cases remain
	typical int64 // roughly the median work of a case that was decided
	ceiling int   // on sizes; it falls when large inputs meet a bound
	highest int   // that the ceiling may be
}

func newBudget(cases int) *budget {
	income := int64(min(cases, 1<<40)) * incomePerCase
	advance := min(income, maxAdvance)
	return &budget{random: advance, directed: advance, steered: advance, scaling: advance, advance: advance, left: overdraft * 2 * max(income, eval.DefaultFuel), ceiling: maxCeiling, highest: maxCeiling}
}

// limit keeps the search to an amount of work, on inputs up to about some size.
func (b *budget) limit(work int64, size int) {
	b.left, b.advance, b.random, b.directed, b.steered = work, work/2, work/2, work/2, work/2
	b.scaling = math.MinInt64 / 2
	b.ceiling, b.highest = size, size
}

// fuel returns enough for a case like the others, and for quadratic work on its
// input. A generous amount also takes a share of the account.
func (b *budget) fuel(account int64, input *node, parent *entry, generous bool) int64 {
	size := int64(input.size)
	fuel := leastFuel + 4*b.typical + size*(100+16*size)
	if parent != nil {
		fuel += 2 * parent.work
	}
	if generous {
		fuel = max(fuel, account/4)
	}
	return min(fuel, eval.DefaultFuel)
}

func (b *budget) charge(account *int64, work int64) {
	*account -= work
	b.left -= work
}

// pay charges one case to an account.
func (b *budget) pay(account *int64, input *node, o outcome) {
	b.random += incomePerCase
	b.directed += incomePerCase
	b.scaling += incomePerCase / 2
	b.steered += 2 * incomePerCase
	b.charge(account, o.work)
	switch {
	case !o.decided:
		if input.size > leastCeiling && o.work > 200*int64(input.size) {
			b.ceiling = max(min(b.ceiling, input.size*3/4), leastCeiling)
		}
		return
	case input.size > b.ceiling/2:
		b.ceiling = min(b.ceiling+b.ceiling/4, b.highest)
	}
	switch {
	case b.typical == 0:
		b.typical = o.work
	case o.work > b.typical:
		b.typical += b.typical/16 + 1
	default:
		b.typical -= b.typical / 16
	}
}
