package explore

import (
	"math/big"
	"slices"

	"github.com/oath/oath/eval"
)

// A simplifier offers try values that are simpler than n, and goes on from each
// that it takes.
type simplifier func(n *node, try func(*node) bool)

// A plug returns the whole input with one part of it replaced.
type plug func(part *node) *node

const longList = 64

// simplifyParts works on each part of the best input in turn, outermost first.
func (s *shrinker) simplifyParts(simplify simplifier) {
	var visit func(n *node, into plug) *node
	visit = func(n *node, into plug) *node {
		n = s.simplifyOne(simplify, n, into)
		for i := 0; i < len(n.kids) && !s.spent(); i++ {
			// Inside a long run of equal elements, one is as good as another.
			if len(n.kids) > longList && 0 < i && i < len(n.kids)-1 && n.kids[i].same(n.kids[i-1]) {
				continue
			}
			kid := visit(n.kids[i], func(kid *node) *node { return into(s.withKid(n, i, kid)) })
			if kid != n.kids[i] {
				n = s.withKid(n, i, kid)
			}
		}
		return n
	}
	visit(s.best, func(n *node) *node { return n })
}

// simplifyOne returns what n has become.
func (s *shrinker) simplifyOne(simplify simplifier, n *node, into plug) *node {
	if n.same(s.least(n.shape)) {
		return n
	}
	simplify(n, func(simpler *node) bool {
		ok := !s.spent() && s.try(into(simpler))
		if ok {
			n = simpler
		}
		return ok
	})
	return n
}

// simplifyCopies changes all the copies of a value as one.
func (s *shrinker) simplifyCopies() {
	root := s.best
	for _, copies := range byValue(root.places(func(*node) bool { return true })) {
		if len(copies) == 1 {
			continue
		}
		into := func(simpler *node) *node { return s.update(root, copies, func(place) *node { return simpler }) }
		s.simplifyOne(s.simplifyScalar, s.simplifyOne(s.simplifyStructure, copies[0].node, into), into)
		if s.best != root || s.spent() {
			return
		}
	}
}

// simplifyScalar is the simplifier of booleans, numbers, and numerals in texts.
func (s *shrinker) simplifyScalar(n *node, try func(*node) bool) {
	switch shape := n.shape; {
	case shape.isText():
		for _, numeral := range slices.Backward(numerals(n, 10)) {
			numeral.text = n
			lessen(numeral.value().Num(), func(to *big.Int) bool {
				text := s.withNumeral(numeral, new(big.Rat).SetInt(to))
				ok := try(text)
				if ok {
					n = text
				}
				return ok
			})
		}
	case shape.form >= functionForm, try(s.least(shape)):
	case shape.numeric():
		simplify(shape, n.value, s.literals.numbers, func(v eval.Value) bool { return try(leaf(shape, v)) })
	}
}

// simplifyStructure is the simplifier of everything that has parts.
func (s *shrinker) simplifyStructure(n *node, try func(*node) bool) {
	switch shape := n.shape; {
	case shape.form < functionForm, try(s.least(shape)):
	case shape.form == listForm:
		s.simplifyList(n, try)
	default:
		for !s.spent() {
			candidates := s.standIns(n)
			taken := slices.IndexFunc(candidates, try)
			if taken < 0 {
				return
			}
			n = candidates[taken]
		}
	}
}

// standIns returns what may stand for a function, a record or a constructor.
func (s *shrinker) standIns(n *node) (candidates []*node) {
	if factor, offset, ok := n.value.Affine(); ok {
		for _, simpler := range [][2]int64{{1, 0}, {factor, 0}, {1, offset}, {factor, offset / 2}} {
			candidates = append(candidates, leaf(n.shape, eval.Affine(simpler[0], simpler[1])))
		}
		return candidates
	}
	if n.shape.form == functionForm {
		for row := 1; row < len(n.kids); row += 2 {
			candidates = append(candidates,
				s.withKids(n, n.kids[row+1:row+2]),
				s.withKids(n, slices.Delete(slices.Clone(n.kids), row, row+2)))
		}
		return candidates
	}
	if n.shape.grows() {
		candidates = s.descendants(n)
	}
	for index, c := range n.shape.ctors {
		if index == n.ctor || c.leastSize() > n.size {
			continue
		}
		for _, other := range []*node{s.rebuildAs(n.shape, index, nil), s.rebuildAs(n.shape, index, n.kids)} {
			if compareNodes(other, n) < 0 {
				candidates = append(candidates, other)
			}
		}
	}
	return candidates
}

// descendants returns the nearest parts of n that have its shape and, before
// them, one that is about half its size, which cuts a deep tree down quickly.
func (s *shrinker) descendants(n *node) (found []*node) {
	var half *node
	n.walk(func(at int, part *node) bool {
		s.left--
		if half != nil || part.size < n.size/4 {
			return false
		}
		if at > 0 && part.shape == n.shape && part.size <= n.size/2 {
			half = part
		}
		return true
	})
	if half != nil {
		found = append(found, half)
	}
	n.walk(func(at int, part *node) bool {
		if at > 0 && part.shape == n.shape && part != half {
			found = append(found, part)
		}
		return at == 0 || part.shape != n.shape
	})
	return found
}

// simplifyList works on runs of elements, from long ones to single ones. It drops
// each, joins each into one element, and makes each least.
func (s *shrinker) simplifyList(n *node, try func(*node) bool) {
	kids, least := n.kids, s.least(n.shape.elem)
	offer := func(parts ...[]*node) bool {
		if s.spent() {
			return false
		}
		edited := slices.Concat(parts...)
		ok := try(s.withKids(n, edited))
		if ok {
			kids = edited
		}
		return ok
	}
	isPlain := func(run []*node) bool {
		return !slices.ContainsFunc(run, func(kid *node) bool { return !kid.same(least) })
	}
	for run := (len(kids) + 1) / 2; run > 0; run = min(run-1, (run+1)/2) {
		for from := 0; from+run <= len(kids); {
			// To drop a repeat of the run before gives a list that has been tried.
			repeat := from >= run && slices.EqualFunc(kids[from-run:from], kids[from:from+run], (*node).same)
			if repeat || !offer(kids[:from], kids[from+run:]) {
				from += run
			}
		}
		if !isPlain(kids) {
			offer(s.joinRuns(kids, 2*run))
		}
		for from := 0; run > 1 && from < len(kids); from += 2 * run {
			if to := min(from+2*run, len(kids)); !isPlain(kids[from:to]) {
				offer(kids[:from], slices.Repeat([]*node{least}, to-from), kids[to:])
			}
		}
	}
}

// joinRuns joins each run of up to some length into one element. A run has one
// constructor.
func (sp *space) joinRuns(kids []*node, length int) (joined []*node) {
	for len(kids) > 0 {
		run := kids[:min(length, len(kids))]
		if other := slices.IndexFunc(run, func(n *node) bool { return n.ctor != kids[0].ctor }); other >= 0 {
			run = run[:other]
		}
		joined, kids = append(joined, sp.join(run...)), kids[len(run):]
	}
	return joined
}

// join returns one value for several of one shape: numbers are added, lists are
// concatenated, and records are joined field by field. Of anything else it keeps
// the first.
func (sp *space) join(all ...*node) *node {
	first := all[0]
	sp.built += int64(len(all))
	var kids []*node
	switch s := first.shape; {
	case s.numeric() && !s.char:
		for _, n := range all[1:] {
			if isInteger(n) {
				first = plus(first, n.value.BigInt())
			} else if r := exact(n.value); r != nil {
				first = shifted(first, r)
			}
		}
		return first
	case s.form == listForm:
		for _, n := range all {
			kids = append(kids, n.kids...)
		}
	case s.ctors == nil || slices.ContainsFunc(all, func(n *node) bool { return n.ctor != first.ctor }):
		return first
	default:
		for i := range first.kids {
			var fields []*node
			for _, n := range all {
				fields = append(fields, n.kids[i])
			}
			kids = append(kids, sp.join(fields...))
		}
	}
	return sp.withKids(first, kids)
}
