package explore

import (
	"cmp"
	"context"
	"encoding/binary"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// DefaultCases is the length of a search unless [Options] give another.
const DefaultCases = 50_000

// Options configure a [Search]. The zero value works.
type Options struct {
	Cases int
	Seed  uint64
	// First holds inputs to try before any other, and to build on. One that does
	// not fit the property is passed over.
	First [][]o1.Term
	// Edges are integers to try often, and together, such as those at which a Go
	// type overflows.
	Edges []eval.Value
	// Builders are functions whose results may get past the guards, besides those
	// that the property calls. One of no use is passed over.
	Builders []o1.ID
	// Seeds is asked once for counterexamples to the claim that no input gets past
	// the guards, if none does for a while. A solver can answer it. It may be nil.
	Seeds func(ctx context.Context, claim o1.Prop) [][]o1.Term
	// Fixed gives the values of the first binders, such as a function written in
	// Go. Inputs are then for the other binders alone.
	Fixed []eval.Value
}

// A Result is what one search found.
type Result struct {
	// Cases is how many were run. That is fewer than were asked for after a
	// failure, if the property has no binders or they have no finite values,
	// and if even its smallest inputs are costly.
	Cases int
	// Reached counts the cases that got past the guards to a verdict.
	Reached int
	// Size is the median number of constructors and literals in those.
	Size int
	// Skipped counts those that ran out of fuel or depth, or met a limit.
	Skipped int

	Guarded bool // see [Guard]
	// Failure is what ended the search, shrunk. It is nil if nothing failed.
	Failure *Failure

	taken []bool // by branch of the function's body, in pre-order
	met   []int  // by premise
}

// Search looks for an input on which a property is false or faults. The result
// depends on the definitions and opts alone. If ctx ends first, the result so
// far comes with the error of ctx.
func Search(ctx context.Context, defs o1.Defs, ref o1.PropRef, opts Options) (*Result, error) {
	s, err := prepareSearch(ctx, defs, ref, opts)
	if err != nil {
		return nil, err
	}
	s.onFailure = func(input *node, _ error) bool {
		s.Failure = s.runner.shrink(ctx, input, max(DefaultWork, int64(min(s.cases, DefaultCases))*shrinkingPerCase))
		return s.Failure != nil
	}
	s.run()
	for _, arm := range s.runner.bodyArms {
		s.taken = append(s.taken, s.corpus.taken[arm])
	}
	s.Size = median(s.sizes, s.Reached)
	result := s.Result // a pointer into s would keep the whole corpus alive
	return &result, s.err
}

// median returns that of total numbers, given how often each occurs.
func median(counts map[int]int, total int) int {
	seen := 0
	for _, n := range slices.Sorted(maps.Keys(counts)) {
		seen += counts[n]
		if 2*seen >= total {
			return n
		}
	}
	return 0
}

// Satisfiable reports whether any input is known to get past the guards of a
// property: a case of SPEC §4, one made of literals in the function's properties, one
// of opts.First, or one that a search finds. It is true of a property with no guard,
// and false proves nothing.
func Satisfiable(ctx context.Context, defs o1.Defs, ref o1.PropRef, opts Options) (bool, error) {
	reached, err := ReachedByTests(ctx, eval.NewCompiler(defs), ref)
	if reached || err != nil {
		return reached, err
	}
	s, err := prepareSearch(ctx, defs, ref, opts)
	if err != nil {
		return false, err
	}
	f, err := o1.LookupFunc(defs, ref.Def)
	if err != nil {
		return false, err
	}
	s.untilReached = true
	if s.runner.root.inhabited() {
		s.tryExamples(f.Props)
	}
	s.run()
	return s.Reached > 0, s.err
}

// Sample returns some of the inputs with which a search gets past the guards of a
// property, of many sizes, the simplest first. It passes over failures.
func Sample(ctx context.Context, defs o1.Defs, ref o1.PropRef, opts Options) ([][]o1.Term, error) {
	s, err := prepareSearch(ctx, defs, ref, opts)
	if err != nil {
		return nil, err
	}
	s.run()
	var inputs []*node
	for _, e := range slices.Concat(append(s.steering.pool[:], s.corpus.reached)...) {
		inputs = append(inputs, e.input)
	}
	slices.SortFunc(inputs, compareNodes)
	var sample [][]o1.Term
	for _, input := range slices.CompactFunc(inputs, (*node).same) {
		sample = append(sample, input.terms())
	}
	return sample, s.err
}

// A search is one run of cases.
type search struct {
	Result
	ctx      context.Context
	opts     Options
	runner   *runner
	g        *generator
	corpus   *corpus
	steering *steering
	budget   *budget
	cases    int // to run
	err      error

	sizes map[int]int // how many cases got past the guards with each number of parts

	untilReached bool // it ends at the first case that gets past the guards
	maxParts     int  // of an input that is run

	// onFailure reports whether the search is done, and may run other inputs. If
	// it is nil, a failure is a case like any other.
	onFailure func(input *node, fault error) bool
	done      bool
}

func prepareSearch(ctx context.Context, defs o1.Defs, ref o1.PropRef, opts Options) (*search, error) {
	p, err := newProperty(eval.NewCompiler(defs), ref, opts.Fixed...)
	if err != nil {
		return nil, err
	}
	r, err := newRunner(p)
	if err != nil {
		return nil, err
	}
	for _, n := range opts.Edges {
		r.literals.addNumbers(n)
	}
	return newSearch(ctx, r, opts), nil
}

func newSearch(ctx context.Context, r *runner, opts Options) *search {
	stream := binary.BigEndian.Uint64(r.ref.Def[:]) + uint64(r.ref.Prop)
	s := &search{
		Result: Result{Guarded: r.guard != nil, met: make([]int, len(r.met))},
		ctx:    ctx, opts: opts, runner: r, corpus: newCorpus(r.tracer), sizes: map[int]int{},
		cases: cmp.Or(opts.Cases, DefaultCases), maxParts: math.MaxInt,
		g: &generator{Rand: rand.New(rand.NewPCG(opts.Seed, stream)), space: r.space, literals: r.literals, awkward: []rune(awkward)},
	}
	s.budget = newBudget(s.cases)
	s.steering = &steering{search: s, largest: -1, rates: map[way]*rate{}}
	if len(r.Binders) == 0 {
		s.cases = 1
	}
	return s
}

func (s *search) run() {
	for _, inputs := range s.opts.First {
		s.tryGiven(inputs)
	}
	if s.runner.root.inhabited() {
		s.explore()
	}
}

func (s *search) over() bool {
	return s.Cases >= s.cases || s.done || s.err != nil || s.budget.left < 0 || s.untilReached && s.Reached > 0
}

// warmUp is the number of cases that are small, so that a shallow failure is
// found on a small input.
const warmUp = 32

// firstScaling is the number of cases before any is as large as can be.
const firstScaling = 500

func (s *search) explore() {
	g, b := s.g, s.budget
	s.try(g.least(g.root), eval.DefaultFuel, &b.random)
	for nextScaling := firstScaling; !s.over(); {
		g.ceiling = b.ceiling
		if s.Cases >= nextScaling && b.scaling > 0 {
			s.scaleUp()
			nextScaling = s.Cases + s.Cases/4
			continue
		}
		if s.Cases > warmUp && s.steering.wanted() && !g.oneIn(8) {
			s.steering.steer()
			continue
		}
		if s.Cases > warmUp && len(s.corpus.all) > 0 && b.directed > 0 && g.oneIn(8) {
			s.direct(s.corpus.pick(g))
			continue
		}
		if s.Cases <= warmUp || b.random < 0 {
			g.ceiling = 0
		}
		s.tryRandom()
	}
}

// tryRandom runs a new input, or a mutant of an entry.
func (s *search) tryRandom() {
	g, b := s.g, s.budget
	generous := s.Cases <= warmUp/4 || !g.smallOnly() && g.oneIn(32)
	var parent *entry
	if len(s.corpus.all) > 0 && !g.oneIn(3) {
		parent = s.corpus.pick(g)
	}
	if parent == nil || g.smallOnly() && parent.work > 2*incomePerCase {
		input := g.input()
		if len(s.opts.Edges) > 0 && g.oneIn(3) {
			input = g.update(input, input.places(isInteger), func(p place) *node {
				return choose(g, p.node, leaf(p.shape, choose(g, s.opts.Edges...)), leaf(p.shape, choose(g, s.opts.Edges...)))
			})
		}
		s.try(input, b.fuel(b.random, input, nil, generous), &b.random)
		return
	}
	input := parent.input
	for range choose(g, 1, 1, 1, 2, 2, 4) {
		donor := parent
		if !g.smallOnly() {
			donor = choose(g, s.corpus.all...)
		}
		mutant := g.mutate(input, donor.input)
		if mutant.size <= maxNodes {
			input = mutant
		}
	}
	parent.spent += s.try(input, b.fuel(b.random, input, parent, generous), &b.random).work
}

// try runs one case, unless the search is over, and learns from it.
func (s *search) try(input *node, fuel int64, account *int64) (o outcome) {
	if s.over() {
		return o
	}
	r := s.runner
	if input.parts > s.maxParts {
		s.budget.left -= workPerCase + workPerNode*r.built
		r.built = 0
		return o
	}
	o, s.err = r.run(s.ctx, input, fuel, fuel == eval.DefaultFuel || s.Cases%16 == 0)
	isNew := s.corpus.noteTaken(r.tracer)
	if isNew && !o.decided && fuel < eval.DefaultFuel && s.err == nil {
		// It went somewhere new, which is worth all the fuel there is.
		wasted := o.work
		o, s.err = r.run(s.ctx, input, eval.DefaultFuel, true)
		o.work += wasted
		s.corpus.noteTaken(r.tracer)
	}
	if s.err != nil {
		return outcome{}
	}
	s.Cases++
	s.budget.pay(account, input, o)
	if !o.decided {
		s.Skipped++
		return o
	}
	for i, arm := range r.met {
		s.met[i] += int(min(r.tracer.hits[arm], 1))
	}
	o.reached = o.failed && o.fault == nil || r.reaches(s.ctx, input)
	if o.reached {
		s.Reached++
		s.sizes[input.parts-1]++ // less the record of binders
		s.steering.keep(input, o.work)
	}
	if o.failed && s.onFailure != nil {
		s.done = s.onFailure(input, o.fault)
		return outcome{} // the tracer has moved on
	}
	kept := s.corpus.offer(r.tracer, input, o.work, o.reached)
	if kept {
		for _, c := range r.tracer.compared {
			r.literals.addCompared(c.last.x)
			r.literals.addCompared(c.last.y)
		}
	}
	return o
}

// shrinkingPerCase is the work that shrinking gets, for each case of the search.
const shrinkingPerCase = 3000

// tryGiven runs an input from outside. One with a function of the author's own
// can be run but not built on.
func (s *search) tryGiven(inputs []o1.Term) {
	if s.over() {
		return
	}
	r := s.runner
	values, err := r.values(s.ctx, inputs)
	if err != nil {
		return
	}
	input := r.adoptInput(values)
	if input != nil {
		s.try(input, eval.DefaultFuel, &s.budget.directed)
		return
	}
	s.Cases++
	if s.onFailure != nil {
		s.Failure = r.confirm(s.ctx, inputs)
		s.done = s.Failure != nil
	}
	if r.reaches(s.ctx, &node{value: r.root.record.New(values...)}) {
		s.Reached++
	}
}
