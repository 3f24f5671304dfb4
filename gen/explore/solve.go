package explore

import "math/big"

// A point is a position of a variable, and the gap between the two sides of a
// comparison there.
type point struct{ at, gap *big.Rat }

// Bounds on solve.
const (
	maxSteps    = 96
	maxSetbacks = 3  // steps that come no nearer
	maxRetreats = 16 // from positions that have no gap
)

// solve looks for the position at which the gap closes, and returns the best
// point that it finds. It starts from a, and from b, whose gap may be nil.
// measure returns nil where there is no gap to read, and snap where there is no
// position. crossed says that the root is at the point, or about next to it.
//
// It follows the line through the last two points, which ends at once if the gap
// is linear. Once it has a point on each side, every other step halves the
// interval, so that any monotonic gap is closed too. If a guard stands in the way,
// it goes as far as the guard allows.
func solve(a, b point, snap, measure func(*big.Rat) *big.Rat) (best point, crossed bool) {
	if b.gap == nil || a.gap.Cmp(b.gap) == 0 {
		return a, false
	}
	var s bracket
	s.add(a)
	s.add(b)
	var bound *big.Rat // the last position that had no gap
	for step, setbacks, retreats := 0, 0, 0; step < maxSteps && setbacks < maxSetbacks; step++ {
		next := s.next(a, b, step%2 == 1, snap)
		if next == nil || s.best.gap.Sign() == 0 {
			return s.best, true
		}
		if bound != nil && next.Cmp(bound)*s.best.at.Cmp(bound) <= 0 {
			next = snap(halfway(s.best.at, bound))
			if next == nil || next.Cmp(bound) == 0 || next.Cmp(s.best.at) == 0 {
				return s.best, false
			}
		}
		gap := measure(next)
		if gap == nil {
			// It overshot into another path, or out of range.
			bound, retreats = next, retreats+1
			if retreats > maxRetreats {
				return s.best, false
			}
			continue
		}
		a, b = b, point{next, gap}
		nearer := s.add(b)
		if !nearer {
			setbacks++
		}
	}
	return s.best, s.best.gap.Sign() == 0
}

// A bracket holds the best points that are known on each side of zero.
type bracket struct{ below, above, best point }

// add takes in a point, unless it is worse than the one known on its side.
func (s *bracket) add(p point) bool {
	side := &s.above
	if p.gap.Sign() < 0 {
		side = &s.below
	}
	if side.gap != nil && smaller(side.gap, p.gap) {
		return false
	}
	*side = p
	if s.best.gap == nil || !smaller(s.best.gap, p.gap) {
		s.best = p
	}
	return true
}

// next returns the position to try after a and b, or nil if there is no new one.
func (s *bracket) next(a, b point, halve bool, snap func(*big.Rat) *big.Rat) *big.Rat {
	var at *big.Rat
	if rise := sub(b.gap, a.gap); rise.Sign() != 0 {
		at = snap(sub(b.at, quo(mul(b.gap, sub(b.at, a.at)), rise)))
	}
	if s.below.gap == nil || s.above.gap == nil {
		if at == nil || at.Cmp(a.at) == 0 || at.Cmp(b.at) == 0 {
			return nil
		}
		return at
	}
	inside := func(at *big.Rat) bool { return at != nil && at.Cmp(s.below.at)*at.Cmp(s.above.at) < 0 }
	if !halve && inside(at) {
		return at
	}
	at = snap(halfway(s.below.at, s.above.at))
	if inside(at) {
		return at
	}
	return nil
}
