package explore

import "math/big"

// A point is a position of a knob, and the gap between the two sides of a
// comparison there.
type point struct{ at, gap *big.Rat }

// Bounds on solve.
const (
	maxSteps    = 96
	maxSetbacks = 3
)

// solve looks for the position at which the gap closes, starting from two
// points, and returns the best that it finds, or nil. measure returns nil where
// there is no gap to read, and snap where there is no position.
//
// It follows the line through the last two points, which ends at once if the gap
// is linear. Once it has a point on each side, every other step halves the
// interval, so that any monotonic gap is closed too.
func solve(a, b point, snap, measure func(*big.Rat) *big.Rat) *big.Rat {
	if a.gap == nil || b.gap == nil || a.gap.Cmp(b.gap) == 0 {
		return nil
	}
	var s bracket
	s.add(a)
	s.add(b)
	for step, setbacks := 0, 0; step < maxSteps && setbacks < maxSetbacks && s.best.gap.Sign() != 0; step++ {
		next := s.next(a, b, step%2 == 1, snap)
		if next == nil {
			break
		}
		gap := measure(next)
		for ; gap == nil && setbacks < maxSetbacks; setbacks++ {
			// It overshot into another path, or out of range.
			if next = snap(halfway(s.best.at, next)); next != nil {
				gap = measure(next)
			} else {
				return s.best.at
			}
		}
		if gap == nil {
			break
		}
		if a, b = b, (point{next, gap}); !s.add(b) {
			setbacks++
		}
	}
	return s.best.at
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
	if *side = p; s.best.gap == nil || !smaller(s.best.gap, p.gap) {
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
	if at = snap(halfway(s.below.at, s.above.at)); inside(at) {
		return at
	}
	return nil
}
