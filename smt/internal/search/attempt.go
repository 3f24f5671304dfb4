package search

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// An outcome is the result of all the attempts on a conjecture.
type outcome struct {
	step  *check.Step // if it is proven
	stuck []stuck
	// cutShort says that more effort might do.
	cutShort bool
}

// manyCases reports whether the attempts met more cases than they could finish.
func (o outcome) manyCases() bool {
	return o.cutShort || slices.ContainsFunc(o.stuck, func(s stuck) bool { return s.inside })
}

// A stuck goal is a case that would not close.
type stuck struct {
	literals  []rewrite.Literal
	rank      int  // the place of its induction among those tried, plus its own among the cases
	inside    bool // closed functions were opened to reach it
	inductive bool // it is a case of an induction
}

// An attempt tries to refute the negation of a conjecture by one scheme.
type attempt struct {
	*Prover
	self      *lemma
	scheme    scheme
	effort    int
	nodes     int // branches left
	stuck     []stuck
	cutShort  bool
	opening   bool // a stuck case is being tried with its closed functions open
	outlining bool // see inOutline
}

// Bounds on one attempt, for each unit of its effort.
const (
	attemptNodes = 1000
	attemptSteps = 400_000
	finishNodes  = 40 // for closing one case with lemmas and guesses
	finishSteps  = 60_000
)

// Bounds at any effort.
const (
	maxLevel     = 40 // nested case analyses
	maxStuck     = 3  // stuck cases gathered before an attempt stops
	maxBranching = 3  // conditional hypotheses assumed before a case counts as stuck
)

// attempt tries to prove formula with the lemmas at hand: first with no
// induction, then with each that it suggests.
func (p *Prover) attempt(formula *logic.Term, effort int) (out outcome) {
	normal := p.rules.Plain(formula)
	for i, s := range append([]scheme{{}}, p.schemes(normal)...) {
		step := &check.Step{Formula: formula, Measure: s.measure}
		a := &attempt{Prover: p, self: newLemma(step, normal), scheme: s, effort: effort, nodes: effort * attemptNodes}
		p.meter.Within(int64(effort)*attemptSteps, func() {
			if why, ok := a.refute(a.start()); ok {
				step.Facts, out.step = why.Facts(), step
			}
			out.cutShort = out.cutShort || a.cutShort || len(a.stuck) == 0
		})
		p.rules.Hide(p.guidance.Hidden)
		p.rules.Open(nil)
		if out.step != nil {
			return outcome{step: step}
		}
		rank := max(i-1, 0)
		for j, s := range a.stuck {
			if j > 0 && !s.inside {
				rank++
			}
			out.stuck = append(out.stuck, stuck{s.literals, rank, s.inside, i > 0})
		}
	}
	return out
}

// start returns the branch that denies the conjecture.
func (a *attempt) start() branch {
	formula := a.self.step.Formula
	b := branch{literals: []rewrite.Literal{{Term: a.w.Not(formula)}}, pending: a.scheme.calls}
	if a.scheme.measure == nil {
		return b.with(a.equalities(a.rules.Plain(formula))...)
	}
	if a.scheme.once {
		call := a.scheme.calls[0]
		a.rules.Under(nil)
		denial, why := a.rules.Normal(b.literals[0].Term)
		b.literals[0] = rewrite.Literal{
			Term: a.w.Subst(denial, a.scheme.calls[:1], []*logic.Term{a.w.Subst(call.Fn.Body, call.Fn.Params, call.Args)}),
			Why:  rewrite.Join(why, rewrite.Because(check.Fact{Rule: check.Unfold, Term: call})),
		}
		a.rules.Hide(func(f *logic.Func) bool { return f == call.Fn || a.guidance.Hidden != nil && a.guidance.Hidden(f) })
	}
	return b
}

// A branch is one case of an attempt: literals that are to be contradicted.
type branch struct {
	literals []rewrite.Literal
	settled  int           // how many of them are simplified
	level    int           // case splits so far
	offered  []*logic.Term // the instances assumed so far
	pending  []*logic.Term // the scheme's calls that have yet to unfold
	opened   []*logic.Func // the closed functions that unfold here

	early     bool // the hypotheses for the scheme's recursive calls are assumed
	asked     bool // the solver has seen its arithmetic, with the cases still in it
	reduced   bool // its congruences are assumed
	finishing bool // the case is stuck, and lemmas and guesses are being tried
	rounds    int  // of instances, since the last guess
	guesses   int
}

func (b branch) with(more ...rewrite.Literal) branch {
	b.literals = slices.Concat(b.literals, more)
	return b
}

// open returns the formulas of b that do more than name a value.
func (b branch) open() []*logic.Term {
	var terms []*logic.Term
	for _, l := range b.literals {
		if !l.Binds() {
			terms = append(terms, l.Term)
		}
	}
	return terms
}

// refute returns why a branch is contradictory, if it can find out.
func (a *attempt) refute(b branch) (*rewrite.Why, bool) {
	if a.nodes--; a.nodes < 0 || b.level > maxLevel || a.meter.Spent() {
		return nil, false
	}
	a.rules.Open(b.opened)
	literals, why, open := a.rules.Saturate(b.literals, b.settled)
	if !open {
		return why, true
	}
	b.literals, b.settled = literals, len(literals)
	if a.outlining {
		return a.outline(b)
	}
	if named, ok := a.nameQuotient(b); ok {
		return a.refute(named)
	}
	if more := a.fresh(&b, a.divisions(b.open())); len(more) > 0 {
		return a.refute(b.with(more...))
	}
	if point, source := a.splitPoint(b); point != nil {
		if more := a.fresh(&b, a.earlyHypotheses(b)); len(more) > 0 {
			b.early = true
			return a.refute(b.with(more...))
		}
		// Each case of a halved number lets its call unfold to another, without end.
		// And the solver is quicker than cases at the arithmetic of a function just opened.
		if b.early && logic.Any(point, isDivision) || !b.asked && (b.opened != nil || source == rewrite.FromLemma) {
			b.asked = true
			if why := a.nonlinear(b); why != nil {
				return why, true
			}
		}
		return a.split(b, point)
	}
	calls := logic.Collect(isCall, b.open()...)
	if b.finishing {
		return a.finish(b, calls)
	}
	if point := a.unfolding(&b, calls); point != nil {
		return a.split(b, point)
	}
	if b.rounds < 2 {
		// Each hypothesis with cases of its own multiplies the stuck goals.
		allowed := maxBranching * (1 - b.rounds)
		hypotheses := slices.DeleteFunc(a.hypotheses(calls), func(l rewrite.Literal) bool {
			if t, _ := a.rules.Normal(l.Term); a.hasCases(t) && (t.Op != logic.Eq || slices.ContainsFunc(t.Args, a.hasCases)) {
				allowed--
				return allowed < 0
			}
			return false
		})
		if more := a.fresh(&b, hypotheses); len(more) > 0 {
			b.rounds++
			return a.refute(b.with(more...))
		}
	}
	if funcs := a.outermost(calls); len(funcs) > 0 {
		return a.open(b, calls, funcs)
	}
	return a.lastTry(b, calls)
}

func (a *attempt) hasCases(t *logic.Term) bool { return a.rules.SplitPoint(t) != nil }

// splitPoint returns a term on whose case the most central literal depends, or nil.
func (a *attempt) splitPoint(b branch) (point *logic.Term, source rewrite.Source) {
	for _, l := range b.literals {
		if l.Binds() || point != nil && l.Source >= source {
			continue
		}
		t := l.Term
		if from, _ := l.Rewrites(); from != nil && t.Op == logic.Eq && from.Sort.Kind == logic.BoolSort {
			t = from // an equivalence that rewrites needs no cases
		}
		if found := a.rules.SplitPoint(t); found != nil {
			point, source = found, l.Source
		}
	}
	return point, source
}

// split refutes b in each case of a Bool or of a datatype's value. A case that
// closes without its assumption closes them all.
func (a *attempt) split(b branch, point *logic.Term) (*rewrite.Why, bool) {
	cases := []*logic.Term{point, a.w.Not(point)}
	if point.Sort != a.w.Bool {
		cases = nil
		for _, c := range point.Sort.Ctors {
			cases = append(cases, a.w.Eq(point, a.built(c, point)))
		}
	}
	var all []*rewrite.Why
	for _, assumption := range cases {
		child := b.with(rewrite.Literal{Term: assumption, Why: rewrite.InCase(b.level), Source: rewrite.FromCase})
		if point.Sort != a.w.Bool {
			a.rules.Under(b.literals)
			if sizes, why := a.rules.SizeEquation(point, assumption.Args[1]); sizes != nil {
				child = child.with(rewrite.Literal{Term: sizes, Why: rewrite.Join(why, rewrite.InCase(b.level)), Source: rewrite.FromCase})
			}
		}
		child.level++
		why, ok := a.refute(child)
		switch {
		case ok && !why.Needs(b.level):
			return why, true
		case ok:
			all = append(all, why)
		case b.finishing || a.opening || len(a.stuck) >= maxStuck || a.nodes < 0:
			return nil, false
		}
	}
	return rewrite.Join(all...).Closed(b.level), len(all) == len(cases)
}

// unfolding returns the next case analysis that the scheme calls for: one that
// blocks a call of the scheme, or one on a variable of the conjecture that
// stops another call halfway.
func (a *attempt) unfolding(b *branch, calls []*logic.Term) *logic.Term {
	for ; len(b.pending) > 0; b.pending = b.pending[1:] {
		args := slices.Clone(b.pending[0].Args)
		for i, arg := range args {
			args[i], _ = a.rules.Normal(arg)
		}
		if on := a.rules.Obstacle(a.w.With(b.pending[0], args...)).On; on != nil && (on.Op == logic.Var || on.Sort == a.w.Bool) {
			return on
		}
	}
	if a.scheme.measure != nil {
		if v := a.scheme.inner; v != nil && slices.ContainsFunc(calls, func(call *logic.Term) bool { return a.rules.Obstacle(call).On != nil && slices.Contains(call.Args, v) }) {
			return v
		}
		for _, call := range calls {
			if o := a.rules.Obstacle(call); o.Partway && slices.Contains(a.self.vars, o.On) {
				return o.On
			}
		}
	}
	return nil
}

// fresh returns those of literals that tell b something new, and notes them in b.
func (a *attempt) fresh(b *branch, literals []rewrite.Literal) []rewrite.Literal {
	const maxFresh = 16
	var kept []rewrite.Literal
	b.offered = slices.Clip(b.offered)
	for _, l := range literals {
		if len(kept) == maxFresh || slices.Contains(b.offered, l.Term) {
			continue
		}
		b.offered = append(b.offered, l.Term)
		if t, why := a.rules.Normal(l.Term); t != a.w.True {
			kept = append(kept, rewrite.Literal{Term: t, Why: rewrite.Join(l.Why, why), Source: l.Source})
		}
	}
	return kept
}
