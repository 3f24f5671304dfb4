package explore

import "slices"

// A local minimum may be far from the simplest failure: a detour can differ from
// the short way at every step. The passes of this file start afresh.

// A trail holds hashes of the last things that a run did.
type trail struct {
	events [32]uint64
	count  int
}

func (t *trail) add(event uint64) {
	t.events[t.count%len(t.events)] = event
	t.count++
}

// last returns a hash of the last n events.
func (t *trail) last(n int) (hash uint64) {
	for i := max(t.count-n, 0); i < t.count; i++ {
		hash = mix(hash, t.events[i%len(t.events)])
	}
	return hash
}

// maxAlphabet bounds the elements that a list is built again from.
const maxAlphabet = 24

// findShorterList takes each list for a sequence of commands, and searches
// breadth first for a shorter one. Two sequences whose runs end alike are taken
// to lead to one state, and only the first is extended. How much of the end must
// be alike is raised step by step, since too little only ends the search early.
func (s *shrinker) findShorterList() {
	root := s.best
	s.tracer.trail = new(trail)
	defer func() { s.tracer.trail = nil }()
	for alike := 2; alike <= len(trail{}.events); alike *= 2 {
		for _, list := range root.places(func(n *node) bool { return n.shape.form == listForm && len(n.kids) > 2 }) {
			for _, atFront := range []bool{false, true} {
				s.within(searchAllowance/4, func() { s.breadthFirst(list, alike, atFront) })
				if s.best != root || s.spent() {
					return
				}
			}
		}
	}
}

func (s *shrinker) breadthFirst(list place, alike int, atFront bool) {
	alphabet, seen := s.alphabet(list.node), map[uint64]bool{}
	for queue := [][]*node{nil}; len(queue) > 0 && len(queue[0])+1 < len(list.kids); queue = queue[1:] {
		for _, elem := range alphabet {
			kids := slices.Concat(queue[0], []*node{elem})
			if atFront {
				kids = slices.Concat([]*node{elem}, queue[0])
			}
			input := s.replace(s.best, list.at, s.withKids(list.node, kids))
			*s.tracer.trail = trail{}
			if s.fails(input) && s.try(input) || s.spent() {
				return
			}
			if state := s.tracer.trail.last(alike); !seen[state] {
				seen[state] = true
				queue = append(queue, kids)
			}
		}
	}
}

// alphabet returns the elements of a list, and each with its other constructors.
func (s *shrinker) alphabet(list *node) []*node {
	elem, all := list.shape.elem, slices.Clone(list.kids)
	for _, kid := range list.kids {
		for index, c := range elem.ctors {
			if elem.form == dataForm && c.leastSize() <= list.size {
				all = append(all, s.rebuildAs(elem, index, kid.kids))
			}
		}
	}
	slices.SortFunc(all, compareNodes)
	all = slices.CompactFunc(all, (*node).same)
	return all[:min(len(all), maxAlphabet)]
}

// maxSearched is the most parts that an input of a second search has.
const maxSearched = 150

const workPerSparePart = 125_000

// searchAgain runs a search among inputs that are no larger than the best. It
// starts from the best with each part taken out, so that solving can make up for
// the part, as when an exact total has to be met.
func (s *shrinker) searchAgain() {
	root := s.best
	again := newSearch(s.ctx, s.runner, Options{Seed: root.hash})
	again.maxParts = min(root.parts, maxSearched)
	again.budget.limit(s.left-s.floor, min(root.size, maxSearched/4))
	// There are few inputs of few parts.
	again.budget.left = min(again.budget.left, workPerSparePart*int64(1+root.parts-s.least(root.shape).parts))
	start := again.budget.left
	again.onFailure = func(input *node, fault error) (stop bool) {
		return fault == s.fault && s.try(input)
	}
	for d := range s.deletions(root) {
		if root.parts > maxSearched {
			break
		}
		again.try(s.replace(root, d.at, d.rest), s.fuel, &again.budget.directed)
	}
	again.explore()
	s.left -= start - again.budget.left
}
