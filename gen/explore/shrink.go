package explore

import (
	"context"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// Shrink returns a simplest input near the given one on which the property fails
// in the same way: it is false, or raises the same error. It does about as much
// work as the given amount of fuel would. The result is nil if the property does
// not fail on inputs.
func Shrink(ctx context.Context, defs o1.Defs, ref o1.PropRef, inputs []o1.Term, work int64) (*Failure, error) {
	p, err := newProperty(eval.NewCompiler(defs), ref)
	if err != nil {
		return nil, err
	}
	values, err := p.values(ctx, inputs)
	if err != nil {
		return nil, err
	}
	if shrunk, err := p.shrinkValues(ctx, values, work); shrunk != nil || err != nil {
		return shrunk, err
	}
	return p.confirm(ctx, inputs), nil
}

// ShrinkCase is [Shrink] for the inputs of a failed case of SPEC §4. The result
// is also nil if they are too large to work on.
func ShrinkCase(ctx context.Context, c *eval.Compiler, ref o1.PropRef, inputs []eval.Value, work int64) (*Failure, error) {
	p, err := newProperty(c, ref)
	if err != nil {
		return nil, err
	}
	return p.shrinkValues(ctx, inputs, work)
}

func (p *property) shrinkValues(ctx context.Context, values []eval.Value, work int64) (*Failure, error) {
	r, err := newRunner(p)
	if metBound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if input := r.adoptInput(values); input != nil {
		return r.shrink(ctx, input, work), nil
	}
	return nil, nil
}

// shrink returns the failure of the property near input, or nil if the plain
// evaluator sees none on it.
func (r *runner) shrink(ctx context.Context, input *node, work int64) *Failure {
	original := r.confirm(ctx, input.terms())
	if original == nil {
		return nil
	}
	s := &shrinker{runner: r, ctx: ctx, fault: original.Fault, best: input, left: work}
	s.fuel = eval.DefaultFuel
	if original.Fault != eval.ErrLoop {
		// A simpler input has no need of much more fuel than this one.
		s.fuel = min(s.fuel, 20_000+4*r.machine.Spent())
	} else if o, _ := r.run(ctx, input, loopFuel, true); o.failed {
		s.fuel = loopFuel
	}
	for before := (*node)(nil); before != s.best && s.left > 0; {
		before = s.best
		// Two long lists that must stay equally long would use up the work one by one.
		if s.zip(longRun, 4); s.best != before {
			continue
		}
		if s.part(s.best, func(n *node) *node { return n }); s.best == before {
			s.together()
		}
	}
	shrunk := r.confirm(ctx, s.best.terms())
	if shrunk == nil || shrunk.Fault != original.Fault {
		return original
	}
	shrunk.Minimal = s.left > 0
	return shrunk
}

// longRun is the shortest run that is dropped from two lists before all else.
const longRun = 16

// loopFuel is enough to see most loops, which burn whatever they are given.
const loopFuel = 20_000

// A shrinker holds the simplest failing input so far. Each step makes it
// smaller, or makes the first number that it changes simpler, so shrinking ends.
type shrinker struct {
	*runner
	ctx   context.Context
	fault error
	best  *node
	fuel  int64 // for each run
	left  int64 // work
}

// A plug returns the whole input with one part of it replaced.
type plug func(part *node) *node

// accept makes input the best if it fails as the original does.
func (s *shrinker) accept(input *node) bool {
	if s.left <= 0 || input == s.best {
		return false
	}
	o, err := s.run(s.ctx, input, s.fuel, s.fault == eval.ErrLoop)
	if s.left -= o.work; err != nil {
		s.left = 0
	}
	if !o.failed || o.fault != s.fault {
		return false
	}
	s.best = input
	return true
}

// part shrinks n, which into puts in its place, and then the parts of n.
func (s *shrinker) part(n *node, into plug) *node {
	n = s.whole(n, into)
	for i := 0; i < len(n.kids) && s.left > 0; i++ {
		kid := s.part(n.kids[i], func(kid *node) *node { return into(s.withKid(n, i, kid)) })
		if kid != n.kids[i] {
			n = s.withKid(n, i, kid)
		}
	}
	return n
}

// whole shrinks n without looking at its parts one by one.
func (s *shrinker) whole(n *node, into plug) *node {
	try := func(simpler *node) bool {
		ok := s.accept(into(simpler))
		if ok {
			n = simpler
		}
		return ok
	}
	if s.isLeast(n) || try(s.least(n.shape)) {
		return n
	}
	switch shape := n.shape; {
	case shape.numeric():
		simplify(shape, n.value, s.literals.numbers, func(v eval.Value) bool { return try(leaf(shape, v)) })
	case shape.form == listForm:
		s.list(n, try)
	default:
		for s.left > 0 && slices.ContainsFunc(s.smaller(n), try) {
		}
	}
	return n
}

func (s *shrinker) isLeast(n *node) bool {
	least := s.least(n.shape)
	if n.shape.hasFunction {
		return n.size == least.size && n.ctor == least.ctor && !slices.ContainsFunc(n.kids, func(kid *node) bool { return !s.isLeast(kid) })
	}
	return n.same(least)
}

// smaller returns what may stand for a function, a record or a constructor.
func (s *shrinker) smaller(n *node) (candidates []*node) {
	if factor, offset, ok := n.value.Affine(); ok {
		for _, simpler := range [][2]int64{{1, 0}, {factor, 0}, {1, offset}, {factor, offset / 2}} {
			if simpler != [2]int64{factor, offset} {
				candidates = append(candidates, leaf(n.shape, eval.Affine(simpler[0], simpler[1])))
			}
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
		if other := s.rebuildAs(n.shape, index, n.kids); other.size < n.size || other.size == n.size && index < n.ctor {
			candidates = append(candidates, other)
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

// list drops runs of elements, from long runs to single ones, then makes runs of
// them least, and then joins neighbours.
func (s *shrinker) list(n *node, try func(*node) bool) {
	kids := n.kids
	edit := func(from, to int, with ...*node) bool {
		if s.left <= 0 {
			return false
		}
		edited := slices.Concat(kids[:from], with, kids[to:])
		ok := try(s.withKids(n, edited))
		if ok {
			kids = edited
		}
		return ok
	}
	for run := (len(kids) + 1) / 2; run > 0; run = min(run-1, (run+1)/2) {
		for from := 0; from+run <= len(kids); {
			// To drop a repeat of the run before gives a list that has been tried.
			repeat := from >= run && slices.EqualFunc(kids[from-run:from], kids[from:from+run], (*node).same)
			if repeat || !edit(from, from+run) {
				from += run
			}
		}
		for from := 0; run > 1 && from < len(kids); from += 2 * run {
			if to := min(from+2*run, len(kids)); slices.ContainsFunc(kids[from:to], func(kid *node) bool { return !s.isLeast(kid) }) {
				edit(from, to, slices.Repeat([]*node{s.least(n.shape.elem)}, to-from)...)
			}
		}
	}
	for i := 0; i+1 < len(kids); {
		if joined := s.join(kids[i], kids[i+1]); joined == nil || !edit(i, i+2, joined) {
			i++
		}
	}
}

// join returns the sum of two numbers or the concatenation of two lists, or nil.
func (s *shrinker) join(a, b *node) *node {
	switch {
	case s.isLeast(a) || s.isLeast(b) || a.shape.char:
	case a.shape.form == listForm:
		return s.withKids(a, slices.Concat(a.kids, b.kids))
	case a.shape.numeric() && exact(b.value) != nil:
		return shifted(a, exact(b.value))
	}
	return nil
}
