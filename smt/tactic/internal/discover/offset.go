package discover

import "github.com/oath/oath/smt/tactic/internal/logic"

// restatements returns what a conclusion might become when the loop starts from
// any state: the same, or shifted by what that state has already counted.
func (l *loop) restatements(conclusion *logic.Term) []*logic.Term {
	w, general := l.w, l.anywhere(conclusion)
	all := []*logic.Term{general}
	var counted []*logic.Term // each is zero at the start
	for _, v := range l.state {
		for _, part := range l.fields(v) {
			if part.Sort == w.Int {
				counted = append(counted, w.Sub(part, w.Subst(part, l.state, l.start)))
			}
		}
	}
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

// atOnce returns t for a loop that has nothing to run over, or nil if it has no
// such case.
func (l *loop) atOnce(t *logic.Term) *logic.Term {
	on := l.call.Fn.Structural
	if on < 0 || l.args[on].Op != logic.Var || len(l.args[on].Sort.Base.Fields) > 0 {
		return nil
	}
	return l.rules.Plain(l.w.Subst(t, l.args[on:on+1], []*logic.Term{l.w.Ctor(l.args[on].Sort.Base)}))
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
