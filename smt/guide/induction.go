package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/theorem"
)

// maxSkeletons bounds the inductions that are tried for one claim.
const maxSkeletons = 4

// A draft is what came of one way of proving an item.
type draft struct {
	skeleton    *sexp // the induction that was added to its steps, if any
	certificate *theorem.Certificate
	failures    []*Failure
}

// draft runs the steps of an item. Where the author gave no cases and those steps do
// not suffice, it goes on with each induction that the claim's calls suggest, and
// then with a search of the given length. It returns what got furthest.
func (r *run) draft(ctx context.Context, it *item, longest int64) (best draft, err error) {
	p := r.newProof(ctx, it, r.budget.step)
	plain := it.kind != Termination && it.body.plain(it)
	if plain {
		p.amount /= 4
	}
	best, err = p.build()
	if err != nil || best.failures == nil || !plain || p.obligations == nil {
		return best, err
	}
	for _, skeleton := range p.skeletons() {
		longer := r.followedBy(it, skeleton)
		if longer == nil {
			continue
		}
		d, err := r.newProof(ctx, longer, r.budget.step/2).build()
		d.skeleton = skeleton
		if ctx.Err() != nil || errors.As(err, new(*theorem.AbortedError)) || d.certificate != nil {
			return d, err
		}
		if err == nil && d.distance() < best.distance() {
			best = d
		}
	}
	d, err := r.newProof(ctx, it, longest).build()
	if err != nil || d.distance() <= best.distance() {
		return d, err
	}
	for _, f := range best.failures {
		if best.skeleton != nil {
			f.Message = it.name + " is not proven: an induction gets stuck at this case"
		}
	}
	return best, nil
}

// plain reports whether s has no cases, no have and no induction.
func (s *step) plain(it *item) bool {
	return s.branches == nil && (s.use == nil || s.use.claim != it.statement) &&
		!slices.ContainsFunc(s.sequence, func(next *step) bool { return !next.plain(it) })
}

// followedBy returns it with one more step at the end, or nil if that does not read.
func (r *run) followedBy(it *item, skeleton *sexp) *item {
	file, err := syntax.ParseExpr(skeleton.flat())
	if err != nil {
		return nil
	}
	reading := *it
	reading.file, reading.uses = file, nil
	last, err := (&stepReader{Guide: r.Guide, item: &reading}).step(file.Forms[0], it.scope)
	if err != nil {
		return nil
	}
	last.moveTo(it.body.form)
	longer := *it
	longer.body = &step{form: it.body.form, scope: it.scope, sequence: []*step{it.body, last}}
	r.keys[it.statement], r.outcomes[&longer] = r.outcomes[it].Key, r.outcomes[it]
	return &longer
}

// moveTo gives s and all its parts one place in the source.
func (s *step) moveTo(form *syntax.Form) {
	s.form = form
	if s.use != nil {
		s.use.form = form
	}
	for _, part := range slices.Concat(s.sequence, s.branches) {
		part.moveTo(form)
	}
}

// distance guesses how far a draft is from a proof. A case that one lemma would close
// is nearer than any other. With no induction the author learns little, and a
// measure that does not fall is the worst.
func (d draft) distance() (cost int) {
	for _, f := range d.failures {
		cost += len(f.Left)
		switch {
		case f.descent:
			cost += 1 << 20
		case f.Lemma != "":
			cost += 1 << 10
		case d.skeleton == nil:
			cost += 1 << 16
		default:
			cost += 1 << 12
		}
	}
	return cost
}

// skeletons returns a step for each recursive call in the goal, which follows that
// call's recursion.
func (p *proof) skeletons() (all []*sexp) {
	rules := rewrite.New(p.w, p.meter)
	rules.Hide(p.obligations[0].hides)
	normal := rules.Plain(p.goal.Body)
	for _, c := range logic.Collect(func(t *logic.Term) bool {
		return t.Op == logic.Call && len(t.Fn.Sites) > 0 && !t.Ground && !p.obligations[0].hides(t.Fn)
	}, normal) {
		k := skeleton{printer: p.printer(), call: c}
		k.nodes = maxShown
		for _, v := range p.goal.Vars {
			k.variable(v)
		}
		body := k.step(p.w.Subst(c.Fn.Body, c.Fn.Params, c.Args))
		if body.items != nil && !k.invented && !slices.ContainsFunc(all, func(other *sexp) bool { return other.flat() == body.flat() }) {
			all = append(all, body)
		}
	}
	return all[:min(len(all), maxSkeletons)]
}

type skeleton struct {
	*printer
	call *logic.Term
}

// uses returns the instances of the claim that go with the recursive calls in t, a
// part of the call's body.
func (k skeleton) uses(t *logic.Term) (all [][]*logic.Term) {
	f, vars := k.call.Fn, k.goal.Vars
	for _, site := range f.Sites {
		next, args := k.w.SubstAll(site.Args, f.Params, k.call.Args), make([]*logic.Term, len(vars))
		for i, pattern := range k.call.Args {
			if wider := slices.Clone(args); rewrite.Match(k.w, pattern, next[i], vars, wider) {
				args = wider
			}
		}
		for i := range args {
			args[i] = cmp.Or(args[i], vars[i])
		}
		repeated := func(other []*logic.Term) bool { return slices.Equal(other, args) }
		if logic.Occurs(k.w.Call(f, next...), t) && !repeated(vars) && !slices.ContainsFunc(all, repeated) {
			all = append(all, args)
		}
	}
	return all
}

func (k skeleton) step(t *logic.Term) *sexp {
	uses := k.uses(t)
	if len(uses) == 0 {
		return word("auto")
	}
	switch cases := (t.Op == logic.Ite || t.Op == logic.Case) && len(k.uses(t.Args[0])) == 0; {
	case cases && t.Op == logic.Case:
		m := call("match", k.term(t.Args[0]))
		for i, c := range t.Args[0].Sort.Ctors {
			m.items = append(m.items, k.within(c, t.Args[0], func() *sexp { return k.step(t.Args[1+i]) }))
		}
		return m
	case cases:
		then, otherwise := k.step(t.Args[1]), k.step(t.Args[2])
		if then.flat() == otherwise.flat() {
			return then
		}
		return call("if", k.term(t.Args[0]), then, otherwise)
	}
	step := call("use")
	for _, args := range uses {
		step.items = append(step.items, call(k.name, k.terms(args...)...))
	}
	return step
}
