package explore

import (
	"context"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// DefaultWork is enough to shrink all but large inputs. It takes about half a
// second, and most inputs need a tenth of it.
const DefaultWork = 20_000_000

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
	shrunk, err := p.shrinkValues(ctx, values, work)
	if shrunk != nil || err != nil {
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
	input := r.adoptInput(values)
	if input != nil {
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
	s := &shrinker{runner: r, ctx: ctx, fault: original.Fault, best: input, left: work, passed: map[uint64]bool{}}
	s.fuel = s.fuelFor(input)
	minimal := s.minimize()
	shrunk := r.confirm(ctx, s.best.terms())
	if shrunk == nil || shrunk.Fault != original.Fault {
		return original
	}
	shrunk.Minimal, shrunk.cutShort = minimal, !minimal && work > 0
	return shrunk
}

// A shrinker holds the simplest failing input so far. Its passes only propose
// inputs. It takes one that is simpler by [compareNodes] and fails as the
// original does, so shrinking ends, and keeps whatever the guards ask for.
type shrinker struct {
	*runner
	ctx    context.Context
	fault  error
	best   *node
	passed map[uint64]bool // the hashes of inputs that did not fail so
	fuel   int64           // for each run

	left  int64 // work
	floor int64 // the value of left at which the present pass gives up
}

// loopFuel is enough to see most loops, which burn whatever they are given.
const loopFuel = 20_000

// fuelFor returns the fuel that inputs need which are simpler than the one just
// confirmed.
func (s *shrinker) fuelFor(input *node) int64 {
	if s.fault != eval.ErrLoop {
		return min(eval.DefaultFuel, 20_000+4*s.machine.Spent())
	}
	o, _ := s.run(s.ctx, input, loopFuel, true)
	if o.failed {
		return loopFuel
	}
	return eval.DefaultFuel
}

// The work that a pass may do in vain. A small input has fewer moves than this
// pays for, and a large one more than any budget could.
const (
	passAllowance   = 200_000
	searchAllowance = 1_500_000
)

// minimize takes moves until none helps, and reports whether the work lasted.
func (s *shrinker) minimize() bool {
	// A large input can use up any amount of work, where a small one is soon found.
	s.within(s.left/16, s.descend)
	if s.best.parts > maxSearched {
		s.within(min(searchAllowance, s.left)/4, s.searchAgain)
	}
	for {
		s.descend()
		if s.left <= 0 {
			return false
		}
		if s.best.parts > maxSearched || !s.within(searchAllowance, s.findShorterList) && !s.within(searchAllowance, s.searchAgain) {
			return true
		}
	}
}

// descend goes down to a local minimum. Parts go before numbers are lowered, since
// that makes every later run cheaper. A pass that changes several parts at once
// has its turn only when the cheaper ones have stalled: two numbers that must stay
// close can each move a step, for ever.
func (s *shrinker) descend() {
	joint := []func(){
		s.deleteAndAdjust, s.merge, s.deleteTwo, s.simplifyCopies, s.shiftTogether, s.moveWeight,
		s.scaleTogether, s.reorder, s.jump,
	}
	for before := (*node)(nil); before != s.best && !s.spent(); {
		before = s.best
		s.within(passAllowance, s.deleteInStep)
		s.simplifyParts(s.simplifyStructure)
		s.renumber()
		s.simplifyParts(s.simplifyScalar)
		for _, pass := range joint {
			if s.best.parts < before.parts || 2*s.best.weight < before.weight {
				break
			}
			s.within(passAllowance, func() {
				for s.within(passAllowance, pass) {
				}
			})
		}
	}
}

// within runs a pass on a limited amount of work, and reports whether it helped.
func (s *shrinker) within(allowance int64, pass func()) bool {
	before, floor := s.best, s.floor
	s.floor = max(floor, s.left-allowance)
	if !s.spent() {
		pass()
	}
	s.floor = floor
	return s.best != before
}

func (s *shrinker) spent() bool { return s.left <= s.floor }

// settles tries input, and reports whether the pass is over: it has helped, or
// has used up its work.
func (s *shrinker) settles(input *node) bool { return s.try(input) || s.spent() }

// try makes input the best, if it is simpler and fails as the original does.
func (s *shrinker) try(input *node) bool {
	s.left -= 1 + workPerNode*s.built
	s.built = 0
	if s.spent() || s.passed[input.hash] || compareNodes(input, s.best) >= 0 || !s.fails(input) {
		return false
	}
	s.best = input
	return true
}

// fails runs input, and reports whether it fails as the original does.
func (s *shrinker) fails(input *node) bool {
	o, err := s.run(s.ctx, input, s.fuel, s.fault == eval.ErrLoop)
	s.left -= o.work
	if err != nil {
		s.left = 0
	}
	failed := o.failed && o.fault == s.fault
	s.passed[input.hash] = !failed
	return failed
}
