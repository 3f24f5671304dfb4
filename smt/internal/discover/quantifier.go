package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A quantifier is a test of a list that holds just when it holds of some one member
// alone, such as that some rule which applies is a denial, or not all are valid.
type quantifier struct {
	test, list *logic.Term // list is a variable of test
	cons       *logic.Constructor
}

// Quantifiers returns conjectures that let a stuck goal be argued one member at a
// time, if it has several quantifiers: a member that passes the test makes the list
// pass, and a list that passes has such a member.
func (e *Explorer) Quantifiers(stuck []rewrite.Literal) (found []Conjecture) {
	var all []quantifier
	var laws []Conjecture
	for _, l := range arrange(stuck) {
		if q, ignores := e.quantifier(l.Term); q.test != nil {
			all = append(all, q)
			if ignores != nil {
				laws = append(laws, e.conjecture(ignores, 0))
			}
		}
	}
	for i, q := range all {
		if len(all) == 1 && laws == nil || slices.Contains(all[:i], q) {
			continue
		}
		w, x := e.w, e.w.Var(spare, q.cons.Fields[0])
		member := e.member(q.cons)
		if member == nil || q.test.Fn == member {
			continue
		}
		found = append(found, e.conjecture(w.Implies(w.And(e.holds(member, x, q.list), e.alone(q, x)), q.test), 0))
		if witness := e.witness(q); witness != nil {
			found = append(found, e.conjecture(w.Implies(q.test, w.And(e.holds(member, witness, q.list), e.alone(q, witness))), 0))
		}
	}
	return append(found, laws...)
}

// Unions returns conjectures that a test or a total in a stuck goal, of two lists
// joined, comes from its value on each.
func (e *Explorer) Unions(stuck []rewrite.Literal) (found []Conjecture) {
	w := e.w
	for _, l := range arrange(stuck) {
		for _, whole := range logic.Collect(func(t *logic.Term) bool { return t.Sort == w.Bool || t.Sort == w.Int }, l.Term) {
			join := listOf(whole)
			for join != nil && !(join.Op == logic.Call && slices.Equal(logic.Sorts(join.Args), []*logic.Sort{join.Sort, join.Sort})) {
				join = listOf(join)
			}
			if join == nil {
				continue
			}
			q := e.over(whole, join)
			a, b := w.Var(spare, join.Sort), w.Var(spare+1, join.Sort)
			x, y := e.at(q, a), e.at(q, b)
			values := []*logic.Term{w.Add(x, y)}
			if whole.Sort == w.Bool {
				values = []*logic.Term{w.Or(x, y), w.And(x, y)}
			}
			for _, value := range values {
				if law := w.Eq(e.at(q, w.With(join, a, b)), value); e.Plausible(law) {
					found = append(found, e.conjecture(law, 0))
				}
			}
		}
	}
	return found
}

// listOf returns the list that t walks, if it is such a call, or nil.
func listOf(t *logic.Term) *logic.Term {
	if t.Op != logic.Call || len(t.Fn.Sites) == 0 {
		return nil
	}
	on := t.Fn.Structural
	if on < 0 {
		on = slices.IndexFunc(t.Args, func(a *logic.Term) bool { return consOf(a.Sort) != nil })
	}
	if on < 0 || consOf(t.Args[on].Sort) == nil {
		return nil
	}
	return t.Args[on]
}

// over returns t with a variable for a list in it, and for each value that does not depend on that.
func (e *Explorer) over(t, part *logic.Term) quantifier {
	w := e.w
	list := w.Var(spare+1, part.Sort)
	t = w.Subst(t, []*logic.Term{part}, []*logic.Term{list})
	general, _ := e.replace(clause{t}, logic.Collect(func(u *logic.Term) bool {
		return u.Op != logic.Closure && u.Op != logic.Var && !u.Ground && !logic.Occurs(list, u)
	}, t))
	return quantifier{Canonical(w, general[0]), w.Var(slices.Index(sortedVars(general[0]), list), list.Sort), consOf(list.Sort)}
}

// consOf returns the constructor that puts an element before a list of sort s, or nil.
func consOf(s *logic.Sort) *logic.Constructor {
	if len(s.Ctors) != 2 || len(s.Base.Fields) > 0 || s.HasFunction() {
		return nil
	}
	if c := s.Ctors[1-s.Base.Index]; len(c.Fields) == 2 && c.Fields[1] == s && !c.Fields[0].Contains(s) && c.Fields[0] != s {
		return c
	}
	return nil
}

// quantifier reads a call, or its negation, as a test of the innermost list that it can.
// It stops at a call that keeps the members as they are, as sorting does, and
// returns the law that the test ignores it.
func (e *Explorer) quantifier(atom *logic.Term) (q quantifier, ignores *logic.Term) {
	w := e.w
	if atom.Op == logic.Not {
		atom = atom.Args[0]
	}
	for t := listOf(atom); t != nil; t = listOf(t) {
		next, cons := e.over(atom, t), consOf(t.Sort)
		if e.rules.Plain(e.at(next, w.Ctor(t.Sort.Base))) == w.True {
			next.test = w.Not(next.test)
		}
		x := w.Var(spare, cons.Fields[0])
		if !e.Plausible(w.And(w.Not(e.at(next, w.Ctor(t.Sort.Base))), w.Eq(e.at(next, w.Ctor(cons, x, next.list)), w.Or(e.alone(next, x), next.test)))) {
			break
		}
		if q.test != nil {
			call := logic.Collect(func(u *logic.Term) bool { return slices.Contains(u.Args, next.list) }, next.test)[0]
			// Tests say nothing of a call that seldom changes their lists.
			if call.Sort == t.Sort && e.machine.Column(call).Differs(e.machine.Column(next.list)).Count() >= minRows {
				if law := w.Eq(next.test, w.Subst(next.test, []*logic.Term{call}, []*logic.Term{next.list})); e.Plausible(law) {
					return q, law
				}
			}
		}
		q = next
	}
	return q, nil
}

// at returns the test of q on another list.
func (e *Explorer) at(q quantifier, list *logic.Term) *logic.Term {
	return e.w.Subst(q.test, []*logic.Term{q.list}, []*logic.Term{list})
}

// alone returns the test of q on the list of just x.
func (e *Explorer) alone(q quantifier, x *logic.Term) *logic.Term {
	return e.at(q, e.w.Ctor(q.cons, x, e.w.Ctor(q.cons.Sort.Base)))
}

// member returns the program's own test of membership, or else a new one.
func (e *Explorer) member(cons *logic.Constructor) *logic.Func {
	if f := e.members[cons]; f != nil {
		return f
	}
	w := e.w
	x, list := w.Var(0, cons.Fields[0]), w.Var(1, cons.Sort)
	made := overList(e.w, []*logic.Term{x, list}, list, w.False, func(first, rest *logic.Term) *logic.Term { return w.Or(w.Eq(first, x), rest) })
	e.members[cons] = made
	for _, f := range e.funcs {
		if made != nil && f.Result == w.Bool && len(f.Params) == 2 && slices.Contains(f.Operands(), x.Sort) && slices.Contains(f.Operands(), list.Sort) &&
			e.Plausible(w.Eq(e.holds(f, x, list), w.Call(made, x, list))) {
			e.members[cons] = f
		}
	}
	return e.members[cons]
}

// holds claims that x is in list, whichever of them member takes first.
func (e *Explorer) holds(member *logic.Func, x, list *logic.Term) *logic.Term {
	if member.Params[0].Sort == list.Sort {
		return e.w.Call(member, list, x)
	}
	return e.w.Call(member, x, list)
}

// witness returns the first member of the list that passes the test of q, or nil.
func (e *Explorer) witness(q quantifier) *logic.Term {
	if _, ok := e.witnesses[q]; !ok {
		w, params := e.w, sortedVars(q.test)
		e.witnesses[q] = nil
		if f := overList(e.w, params, q.list, w.Sel(q.cons, 0, q.list), func(first, rest *logic.Term) *logic.Term {
			return w.Ite(e.alone(q, first), first, rest)
		}); f != nil {
			e.witnesses[q] = w.Call(f, params...)
		}
	}
	return e.witnesses[q]
}
