package explore

import (
	"math"
	"slices"
)

// A steering makes the cases that a guarded property would otherwise lack: those
// that get past its guards with values of real size. It keeps a pool of such
// inputs, has several ways to make more, and learns how often each way succeeds.
type steering struct {
	*search
	pool      [sizeClasses][]*entry
	largest   int // class that has an entry, or -1
	templates []template
	rates     map[way]*rate

	builders map[*shape][]*builder // nil until they are needed
	asked    bool                  // the solver, for seeds

	steeredCases int
	daringCases  int // of those, the ones that took no heed of rates
	realCases    int // new ones that got past the guards with real size
}

// A rate counts a way's recent cases, and those that were worth running.
type rate struct{ tries, hits float64 }

// Size classes are half a doubling wide.
const (
	sizeClasses = 12
	realClass   = 5 // of five elements in each binder that can grow
	perClass    = 32
	maxKept     = 16 // templates
)

// sizeClass goes by the geometric mean of the binders that can grow, so that one
// large binder does not make up for a trivial one.
func sizeClass(input *node) int {
	var sum, growing float64
	for _, kid := range input.kids {
		if kid.shape.grows() {
			sum, growing = sum+math.Log2(float64(1+kid.elements)), growing+1
		}
	}
	return int(2 * sum / max(growing, 1))
}

// keep offers the pool an input that got past the guards.
func (s *steering) keep(input *node, work int64) {
	class := sizeClass(input)
	if s.holds(input) {
		return
	}
	if s.isReal(class) {
		s.realCases++
	}
	if class >= sizeClasses {
		return
	}
	s.largest = max(s.largest, class)
	if e := (&entry{input: input, work: work}); len(s.pool[class]) < perClass {
		s.pool[class] = append(s.pool[class], e)
	} else {
		s.pool[class][s.g.IntN(perClass)] = e
	}
}

func (s *steering) holds(input *node) bool {
	class := sizeClass(input)
	return class < sizeClasses && slices.ContainsFunc(s.pool[class], func(e *entry) bool { return e.input.hash == input.hash })
}

// isReal reports whether a class has real size, or is near the best so far.
func (s *steering) isReal(class int) bool { return class >= min(realClass, s.largest-1) }

// pick returns an entry of the pool that has real size, or nil. It favours large
// ones while there is work to spare.
func (s *steering) pick() *entry {
	if s.largest < 0 {
		return nil
	}
	lowest := max(min(realClass, s.largest-1), 0)
	class := lowest + s.g.IntN(s.largest-lowest+1)
	if s.budget.steered < 0 {
		class = min(class, lowest+s.g.IntN(3))
	}
	for len(s.pool[class]) == 0 {
		class++
	}
	return choose(s.g, s.pool[class]...)
}

// wanted reports whether the next case should be steered. The search keeps a
// quarter of the cases for its other work, and more until the guards are first met.
func (s *steering) wanted() bool {
	switch {
	case !s.Guarded || 5*s.realCases >= 2*s.Cases:
		return false
	case s.largest < 0:
		return 2*s.steeredCases < s.Cases
	}
	return 4*s.steeredCases < 3*s.Cases
}

// steer runs a few cases that are meant to get past the guards.
func (s *steering) steer() {
	before := s.Cases
	s.askForSeeds()
	// A share of the cases goes to any way, whatever its rate. That keeps the rates
	// known and the pool varied. While the pool is small, it goes to growing it.
	daring := 5*s.daringCases < s.steeredCases || s.largest < realClass-1 && s.g.oneIn(3)
	growing := daring && s.largest < realClass+2
	for range maxProposals {
		m, base := method(s.g.IntN(int(methods))), s.pick()
		if growing && !m.grows() {
			continue
		}
		w, build := s.propose(m, base)
		if build != nil && (daring || s.believes(w)) {
			s.g.restyle()
			s.attempt(w, build(), base)
			break
		}
	}
	s.steeredCases += s.Cases - before
	if daring {
		s.daringCases += s.Cases - before
	}
}

// maxProposals is how many ways are considered for one case.
const maxProposals = 64

// believes decides at random whether to go a way, by its rate.
func (s *steering) believes(w way) bool {
	r := s.rates[w]
	if r == nil {
		return true
	}
	share := (r.hits + 1) / (r.tries + 1)
	return s.g.Float64() < share*share*share
}

// attempt runs an input, which may be nil, and repairs it if it fails the guards.
// A new input of real size that passes them counts for the way that made it.
func (s *steering) attempt(w way, input *node, base *entry) {
	before, hit := s.Cases, false
	if input != nil && input.size <= maxNodes && !s.holds(input) {
		o := s.runCase(input, base)
		if o.decided && !o.reached && (w.method == byComposing || w.method == byRepairing || w.method == byInserting && s.largest <= realClass) {
			input, o = s.repair(input, base)
		}
		hit = o.reached && s.isReal(sizeClass(input))
	}
	cases := max(s.Cases-before, 1)
	if hit && s.g.oneIn(8) {
		s.plantForConclusion(input, base)
	}
	r := s.rates[w]
	if r == nil {
		r = &rate{}
		s.rates[w] = r
	}
	const memory = 0.98
	r.tries, r.hits = memory*r.tries+float64(cases), memory*r.hits
	if hit {
		r.hits++
	}
	if w.method == byNewTemplate && !hit {
		s.templates = s.templates[:len(s.templates)-1]
	} else if len(s.templates) > maxKept {
		last := len(s.templates) - 1
		s.templates[s.g.IntN(last)], s.templates = s.templates[last], s.templates[:last]
	}
}

func (s *steering) runCase(input *node, base *entry) outcome {
	b := s.budget
	return s.try(input, b.fuel(b.steered, input, base, s.g.oneIn(32)), &b.steered)
}

// realSize draws the length of a list, or the number of inner nodes of a tree.
func (s *steering) realSize() int {
	if s.budget.steered < 0 && !s.g.oneIn(8) {
		return min(4+s.g.IntN(6), s.budget.highest)
	}
	return min(3+s.g.IntN(4+s.g.IntN(28)), s.budget.highest)
}

// seedAfter is the number of cases that miss the guards before the solver is asked.
const seedAfter = 2000

// askForSeeds tries the inputs that the solver has for guards that no case has met.
func (s *steering) askForSeeds() {
	if s.asked || s.opts.Seeds == nil || s.Reached > 0 || s.Cases < min(seedAfter, s.cases/4) {
		return
	}
	s.asked = true
	for _, inputs := range s.opts.Seeds(s.ctx, s.runner.neverMet()) {
		s.tryGiven(inputs)
	}
}
