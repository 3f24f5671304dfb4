package discover

import (
	"cmp"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// restatements returns what a conclusion might become when the loop starts from
// any state: the same, or shifted by what that state has already counted.
func (l *loop) restatements(conclusion *logic.Term) []*logic.Term {
	w, general := l.w, l.anywhere(conclusion)
	all := []*logic.Term{general}
	counted := l.counted()
	if (general.Op == logic.Eq || general.Op == logic.Le) && general.Args[0].Sort == w.Int {
		left, right := general.Args[0], general.Args[1]
		if gap := l.atOnce(w.Sub(right, left)); gap != nil {
			all = append(all, w.With(general, w.Add(left, w.Sub(gap, w.Subst(gap, l.state, l.start))), right))
		}
		for _, n := range counted {
			all = append(all, w.With(general, w.Add(left, n), right), w.With(general, left, w.Add(right, n)))
		}
		for i, n := range counted {
			for _, m := range counted[:i] {
				all = append(all, w.With(general, w.Add(left, n, m), right), w.With(general, left, w.Add(right, n, m)),
					w.With(general, w.Add(left, n), w.Add(right, m)), w.With(general, w.Add(left, m), w.Add(right, n)))
			}
		}
	}
	all = append(all, l.continued(general, counted)...)
	// What came before the loop may end where that starts, as in a sum that telescopes.
	if moved := w.Subst(general, l.start, l.state); moved != general && !slices.ContainsFunc(l.start, func(t *logic.Term) bool { return t.Op != logic.Int }) {
		all = append(all, moved)
	}
	result := w.With(l.call, l.args...)
	for _, n := range counted {
		all = append(all, w.Subst(general, []*logic.Term{result}, []*logic.Term{l.lowered(result, n)}))
		// A loop that counts up to a limit has that much less to do.
		for _, limit := range l.args {
			if limit.Op == logic.Var && limit.Sort == w.Int && keeps(result, limit) && result.Fn.Structural < 0 {
				all = append(all, w.Subst(general, []*logic.Term{result, limit}, []*logic.Term{result, w.Sub(limit, n)}))
			}
		}
	}
	return all
}

// continued returns general with what a state holds already joined to the term
// that says what the loop should come to.
func (l *loop) continued(general *logic.Term, counted []*logic.Term) (all []*logic.Term) {
	w, result := l.w, l.w.With(l.call, l.args...)
	for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && t.Sort == w.Int }, general) {
		for _, n := range counted {
			if !logic.Occurs(result, call) && !logic.Occurs(call, result) && logic.Any(general, func(t *logic.Term) bool { return t.Op == logic.Rem || t.Op == logic.Div || t.Op == logic.Ite }) {
				all = append(all, w.Subst(general, []*logic.Term{call}, []*logic.Term{w.Add(call, n)}))
			}
		}
	}
	if general.Op != logic.Eq || !general.Args[0].Sort.Recursive() {
		return all
	}
	got, want := general.Args[0], general.Args[1]
	if logic.Occurs(result, want) {
		got, want = want, got
	}
	var parts []*logic.Term
	for _, v := range l.state {
		parts = append(parts, fields(l.w, v)...)
	}
	if sofar := l.atOnce(got); sofar != nil && !sofar.Ground && !slices.Contains(parts, sofar) {
		parts = append(parts, sofar)
	}
	for _, part := range parts {
		for _, op := range l.operators {
			if part.Sort == want.Sort && slices.Equal(op.operands, []*logic.Sort{want.Sort, want.Sort}) && op.build(part, want).Sort == want.Sort {
				all = append(all, w.Eq(got, op.build(part, want)), w.Eq(got, op.build(want, part)))
			}
		}
	}
	return all
}

// inStep returns the input of the loop with a part of its state in place of each
// number that starts the same, if another loop makes that input by counting from there.
func (l *loop) inStep(input *logic.Term) *logic.Term {
	args := slices.Clone(input.Args)
	for i, arg := range args {
		for _, v := range l.state {
			for _, part := range fields(l.w, v) {
				if input.Op == logic.Call && len(input.Fn.Sites) > 0 && arg.Op == logic.Int && !keeps(input, arg) && l.rules.Plain(l.w.Subst(part, l.state, l.start)) == arg {
					args[i] = part
				}
			}
		}
	}
	return l.w.With(input, args...)
}

// counted returns how far each integer in the state has moved from the start.
func (l *loop) counted() (all []*logic.Term) {
	for _, v := range l.state {
		for _, part := range fields(l.w, v) {
			if part.Sort == l.w.Int {
				all = append(all, l.w.Sub(part, l.w.Subst(part, l.state, l.start)))
			}
		}
	}
	return all
}

// atOnce returns t for a loop that ends without a step, or nil.
func (l *loop) atOnce(t *logic.Term) *logic.Term {
	w, f := l.w, l.call.Fn
	if on := f.Structural; on >= 0 && l.args[on].Op == logic.Var && len(l.args[on].Sort.Base.Fields) == 0 {
		return l.rules.Plain(w.Subst(t, l.args[on:on+1], []*logic.Term{w.Ctor(l.args[on].Sort.Base)}))
	}
	if result := exit(f, f.Body); result != nil {
		return l.rules.Plain(w.Subst(t, []*logic.Term{w.With(l.call, l.args...)}, []*logic.Term{w.Subst(result, f.Params, l.args)}))
	}
	return nil
}

// exit returns the first branch of t that does not call f, or nil.
func exit(f *logic.Func, t *logic.Term) *logic.Term {
	if !logic.Any(t, func(u *logic.Term) bool { return u.Fn == f }) {
		return t
	}
	if t.Op == logic.Ite {
		return cmp.Or(exit(f, t.Args[1]), exit(f, t.Args[2]))
	}
	return nil
}

// lowered subtracts n from an integer, or from each that is a field of t.
func (l *loop) lowered(t, n *logic.Term) *logic.Term {
	w := l.w
	if t.Sort == w.Int {
		return w.Sub(t, n)
	}
	var arms []*logic.Term
	for _, c := range t.Sort.Ctors {
		fields := make([]*logic.Term, len(c.Fields))
		for i, sort := range c.Fields {
			fields[i] = w.Sel(c, i, t)
			if sort == w.Int {
				fields[i] = w.Sub(fields[i], n)
			}
		}
		arms = append(arms, w.Ctor(c, fields...))
	}
	if arms == nil {
		return t
	}
	return w.Case(t, arms)
}

// joinTwins has the other calls of the loop's function move with it, each number as far
// from the loop's own as it starts. It reports whether there are any.
func (l *loop) joinTwins(formula *logic.Term) bool {
	for _, twin := range logic.Collect(func(t *logic.Term) bool { return t != l.call && t.SameHead(l.call) }, formula) {
		args := slices.Clone(twin.Args)
		for i, v := range l.args {
			if slices.Contains(l.state, v) && v.Sort == l.w.Int {
				args[i] = l.w.Add(v, l.w.Sub(args[i], l.call.Args[i]))
			}
		}
		if !slices.Equal(args, twin.Args) {
			l.twins, l.moved = append(l.twins, twin), append(l.moved, l.w.With(twin, args...))
		}
	}
	return l.twins != nil
}

// sooner returns formula for a fold whose earlier input is gone, and has left its mark
// on the state: the conclusion holds of that already, or it is one of the elements.
func (l *loop) sooner(formula *logic.Term) []*logic.Term {
	w, on := l.w, l.call.Fn.Structural
	if on < 0 || len(l.state) != 1 || l.state[0].Sort != l.call.Sort || l.args[on].Op != logic.Var {
		return nil
	}
	list, result := l.args[on], w.With(l.call, l.args...)
	conditions, conclusion := l.about(formula)
	var laws []*logic.Term
	for i, c := range conditions {
		already := w.Subst(conclusion, []*logic.Term{l.call}, l.state)
		if logic.Occurs(list, c) && !logic.Occurs(l.call, c) && !logic.Occurs(list, already) && l.atOnce(c) == w.False {
			laws = append(laws, l.anywhere(w.Implies(w.And(slices.Replace(slices.Clone(conditions), i, i+1, w.Or(already, c))...), conclusion)))
		}
	}
	if cons := consOf(list.Sort); cons != nil && cons.Fields[0] == result.Sort {
		laws = append(laws, w.Subst(l.anywhere(formula), []*logic.Term{result, list}, []*logic.Term{result, w.Ctor(cons, l.state[0], list)}))
	}
	return slices.DeleteFunc(laws, func(law *logic.Term) bool { return law == l.anywhere(formula) || !l.Plausible(law) })
}
