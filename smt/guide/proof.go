package guide

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/internal/propose"
	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/search"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/internal/work"
	"github.com/oath/oath/smt/theorem"
)

// A proof is one try at turning an item into a certificate. A generic one is made
// at Int, as the checker wants it.
type proof struct {
	*run
	*item
	ctx   context.Context
	key   theorem.Key
	w     *logic.World
	meter *work.Meter
	ints  []*logic.Sort // for the type variables
	namer *propose.Namer

	goal    logic.Claim
	subject *logic.Func   // whose termination it shows, if it does
	ambient []theorem.Key // the theorems that any of its obligations may use

	obligations []*obligation
	descents    []descent
	fields      map[*logic.Term]*logic.Term // for each variable of a case, its value
	names       map[*logic.Term]string

	steps      []*check.Step // but for the last
	listed     map[*check.Step]bool
	stated     map[*logic.Term]*check.Step
	facts      []*check.Fact // of the last step
	recursions map[*logic.Func]*rewrite.Recursion

	amount    int64 // of search, for each obligation
	questions int   // how many more the solver may leave unanswered
	err       error // the first that ended the try
}

func (r *run) newProof(ctx context.Context, it *item, amount int64) *proof {
	w := logic.New(r.ledger.Claims())
	p := &proof{
		run: r, item: it, ctx: ctx, amount: amount, key: r.outcomes[it].Key, w: w, meter: work.New(ctx, math.MaxInt64/2),
		ints:   slices.Repeat([]*logic.Sort{w.Int}, len(it.scope.TypeVars)),
		namer:  propose.NewNamer(r.env, r.ledger, nil),
		fields: map[*logic.Term]*logic.Term{}, names: map[*logic.Term]string{},
		listed: map[*check.Step]bool{}, stated: map[*logic.Term]*check.Step{}, recursions: map[*logic.Func]*rewrite.Recursion{},
	}
	for _, t := range r.ledger.Theorems() {
		if t.Key() != p.key && !r.tested[t.Key()] {
			p.ambient = append(p.ambient, t.Key())
			p.namer.FromLemmas(t)
		}
	}
	for _, key := range r.laws(it) {
		if key != p.key && !slices.Contains(p.ambient, key) {
			p.ambient = append(p.ambient, key)
		}
	}
	for _, u := range it.uses {
		p.mention(u.claim.claim.Body, u.claim.claim.Binders)
	}
	return p
}

func (p *proof) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// add lists steps, each once.
func (p *proof) add(steps ...*check.Step) {
	for _, s := range steps {
		if !p.listed[s] {
			p.steps, p.listed[s] = append(p.steps, s), true
		}
	}
}

// strip returns the bare hash of a definition, which the proof may then name.
func (p *proof) strip(id o1.ID) o1.ID {
	bare, err := p.ledger.Claims().Strip(p.env, id)
	p.fail(err)
	p.namer.From(id)
	return bare
}

func (p *proof) mention(t o1.Term, types []o1.Type) {
	mentioned := o1.RefSet{}
	mentioned.AddTerm(t)
	mentioned.AddTypes(types...)
	for _, id := range mentioned.Sorted() {
		p.strip(id)
	}
}

func (p *proof) sort(t o1.Type) *logic.Sort {
	p.mention(&o1.Bool{}, []o1.Type{t})
	s, err := p.w.SortOf(t, p.ints)
	p.fail(err)
	return cmp.Or(s, p.w.Int)
}

// term translates a term whose variables have the given values. After an error the
// result means nothing.
func (p *proof) term(t o1.Term, values []*logic.Term) *logic.Term {
	p.mention(t, nil)
	if p.err != nil {
		return p.w.True
	}
	open, err := p.w.Property(o1.Prop{Binders: logic.Types(logic.Sorts(values)), Body: p.ledger.Claims().Bare(t)}, p.ints)
	p.fail(err)
	if err != nil {
		return p.w.True
	}
	return p.w.Subst(open.Body, open.Vars, values)
}

// start translates what is to be shown, and walks the steps.
func (p *proof) start() (measure []*logic.Term) {
	var s situation
	var err error
	if p.kind == Termination {
		p.subject, err = p.w.AtInt(p.strip(p.function))
		if err == nil {
			p.goal = logic.Claim{Vars: p.subject.Params, Body: p.w.True, Effects: p.subject.Effects}
			p.recursions[p.subject] = nil
		}
	} else {
		p.mention(p.claim.Body, p.claim.Binders)
		p.goal, err = check.Instantiate(p.w, p.ledger.Claims(), p.key, p.ints)
	}
	p.fail(err)
	if p.err != nil {
		return nil
	}
	p.nameVariables(p.scope, p.goal.Vars)
	measure = p.givenMeasure()
	s = p.showing(s, p.goal.Body)
	if p.subject != nil && p.err == nil {
		s.goals = nil
		for _, site := range p.subject.Sites {
			s.goals = append(s.goals, check.Descends(p.w, p.subject, p.w.True, measure, site))
		}
	}
	p.admitAll(p.goal.Callees)
	p.walk(p.body, p.goal.Vars, s, p.close)
	if len(p.descents) > 0 && p.err == nil {
		measure = p.descend(measure)
	}
	return measure
}

// build returns a certificate, or else what went wrong.
func (p *proof) build() (d draft, err error) {
	const maxFailures = 3
	// The search is a large body of heuristics that nothing trusts.
	defer func() {
		if cause := recover(); cause != nil {
			d, err = draft{}, fmt.Errorf("internal error in the search: %v", cause)
		}
	}()
	var failures []*Failure
	measure := p.start()
	for _, o := range p.obligations {
		if p.err != nil || len(failures) == maxFailures {
			break
		}
		if lemma, failure := p.auto(o); failure != nil {
			failures = append(failures, failure)
		} else if lemma != nil {
			p.facts = append(p.facts, &check.Fact{Rule: check.Lemma, Step: lemma, Args: p.actual(lemma.Vars()...)})
		}
	}
	if failures == nil && p.err == nil {
		failures = p.unending()
	}
	if failures == nil && p.err == nil && p.subject == nil {
		p.ruleOutHazards()
	}
	err = cmp.Or(p.ctx.Err(), p.err)
	if err != nil || failures != nil {
		return draft{failures: failures}, err
	}
	c := &theorem.Certificate{Name: p.name, Claim: p.key, Guided: true, Unasked: p.kind == Proof}
	last := &check.Step{Formula: p.goal.Body, Measure: measure, Facts: p.facts}
	for _, use := range p.descents {
		args := p.w.SubstAll(last.Vars(), p.goal.Vars, use.args)
		last.Facts = append(last.Facts, &check.Fact{Rule: check.Hypothesis, Args: p.actual(args...)})
	}
	if p.subject != nil {
		last.Terminates = p.subject
		if !p.subject.Evident() {
			p.add(last)
		}
		c.Terminates, last = p.subject.ID, &check.Step{Formula: p.w.True}
	}
	steps := append(p.steps, last)
	if err := p.supply(p.ctx, propose.Cited(steps)); err != nil {
		return draft{}, err
	}
	return draft{certificate: c}, p.namer.Tree(c, steps)
}

// ruleOutHazards adds steps to show that no divisor in reach of the claim is zero,
// if that is easy.
func (p *proof) ruleOutHazards() {
	known := func(f *logic.Func) (*rewrite.Recursion, bool) { return p.recursions[f], true }
	prover := search.New(p.w, p.meter, p.w.True, nil, p.unsat)
	prover.Guide(search.Guidance{Recursion: known, Effects: p.goal.Effects})
	if steps := prover.Simplify(1); steps != nil {
		p.add(lemmasOf(steps[:len(steps)-1])...)
	}
}

// unending reports a function that must end for the checker to accept the proof,
// and is not known to.
func (p *proof) unending() []*Failure {
	if p.subject == nil && len(p.ints) == 0 {
		return nil
	}
	for _, f := range callees(p.goal.Callees) {
		if p.domain(f) != p.w.True {
			err := p.file.Errorf(p.form.Items[1].Span, "%s needs %s to terminate, and that is not known", p.name, p.printer().function(f))
			return []*Failure{{Error: hinted(err, p.terminatesHint(f))}}
		}
	}
	return nil
}

// placed returns err as a mistake in the item.
func (it *item) placed(err error) *syntax.Error {
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		return mistake
	}
	return it.file.Errorf(it.form.Items[1].Span, "%v", err)
}
