package discover

import (
	"cmp"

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
	}
	result := w.With(l.call, l.args...)
	for _, n := range counted {
		all = append(all, w.Subst(general, []*logic.Term{result}, []*logic.Term{l.lowered(result, n)}))
	}
	return all
}

// counted returns how far each integer in the state has moved from the start.
func (l *loop) counted() (all []*logic.Term) {
	for _, v := range l.state {
		for _, part := range l.fields(v) {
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
			if fields[i] = w.Sel(c, i, t); sort == w.Int {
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
