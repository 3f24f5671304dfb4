package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A loop is a recursive call that starts from particular values, as a fold starts
// from an empty state. No induction works until those are generalised.
type loop struct {
	*Explorer
	call  *logic.Term
	args  []*logic.Term // of the call, with the variables of state in place of start
	state []*logic.Term
	start []*logic.Term
	// twins are other calls of the function, and moved is what they become. See joinTwins.
	twins, moved []*logic.Term
}

// Invariants returns conjectures that say the same as a normal formula, but of
// every state that one of its loops can reach. computed picks the loops that start
// from the result of a call, and otherwise it takes the rest.
func (e *Explorer) Invariants(formula *logic.Term, computed bool) []Conjecture {
	const maxLoops = 3
	loops := slices.DeleteFunc(e.loops(formula), func(l *loop) bool { return slices.ContainsFunc(l.start, hasCall) != computed })
	loops = loops[:min(len(loops), maxLoops)]
	var found []Conjecture
	for i, l := range loops {
		for _, other := range loops[:i] {
			if general := l.alongside(other, formula); general != nil {
				found = append(found, e.conjecture(general, 0))
			}
		}
		generals := l.generalise(formula)
		if generals == nil && l.joinTwins(formula) {
			generals = l.generalise(formula)
		}
		for i, general := range append(generals, l.sooner(formula)...) {
			found = append(found, e.conjecture(general, i))
		}
	}
	return found
}

func (e *Explorer) loops(formula *logic.Term) (all []*loop) {
	for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call && e.rules.HasEquation(t.Fn) }, formula) {
		if l := e.loop(call, formula); len(l.state) > 0 {
			all = append(all, l)
		}
	}
	return all
}

func (e *Explorer) loop(call, formula *logic.Term) *loop {
	f, l := call.Fn, &loop{Explorer: e, call: call, args: slices.Clone(call.Args)}
	rest := e.w.Subst(formula, []*logic.Term{call}, []*logic.Term{e.w.Var(spare-1, call.Sort)})
	for i, arg := range call.Args {
		// A number is particular too if another loop keeps it as it is.
		particular := arg.Op != logic.Var || arg.Sort == e.w.Int && f.Structural >= 0 && logic.Any(rest, func(t *logic.Term) bool { return keeps(t, arg) })
		changes := slices.ContainsFunc(f.Sites, func(s logic.Site) bool { return s.Args[i] != f.Params[i] })
		if changes && i != f.Structural && particular && !arg.Sort.HasFunction() {
			l.args[i] = e.w.Var(spare+i, arg.Sort)
			l.state, l.start = append(l.state, l.args[i]), append(l.start, arg)
		}
	}
	if on := f.Structural; on >= 0 {
		l.args[on] = l.inStep(l.args[on])
	}
	return l
}

// alongside restates a formula about two loops over one list, as when a structure is
// compared with a plain model of it. It is to hold of any states of which it holds
// with no step taken, given their invariants. It returns nil if tests say otherwise.
func (l *loop) alongside(other *loop, formula *logic.Term) *logic.Term {
	w, on, at := l.w, l.call.Fn.Structural, other.call.Fn.Structural
	if on < 0 || at < 0 || l.args[on] != other.args[at] || l.args[on].Op != logic.Var || consOf(l.args[on].Sort) == nil {
		return nil
	}
	var renamed []*logic.Term
	for i, v := range other.state {
		renamed = append(renamed, w.Var(spare+len(l.args)+i, v.Sort))
	}
	general := w.Subst(l.anywhere(formula), []*logic.Term{other.call}, []*logic.Term{w.With(other.call, w.SubstAll(other.args, other.state, renamed)...)})
	_, conclusion := rewrite.Implication(w, general)
	premises := []*logic.Term{w.Subst(conclusion, l.args[on:on+1], []*logic.Term{w.Ctor(l.args[on].Sort.Base)})}
	for _, v := range append(renamed, l.state...) {
		premises = append(premises, l.invariants(v)...)
	}
	return l.needing(premises, general)
}

func hasCall(t *logic.Term) bool {
	return logic.Any(t, func(u *logic.Term) bool { return u.Op == logic.Call })
}

// keeps reports whether t is a call that passes arg on to each of its recursive calls.
func keeps(t, arg *logic.Term) bool {
	i := slices.Index(t.Args, arg)
	return t.Op == logic.Call && i >= 0 && len(t.Fn.Sites) > 0 &&
		!slices.ContainsFunc(t.Fn.Sites, func(s logic.Site) bool { return s.Args[i] != t.Fn.Params[i] })
}

// generalise restates formula for any state that meets an invariant. For that it
// takes the candidates that hold at the start, drops those that a step can break,
// and then those that are not needed.
func (l *loop) generalise(formula *logic.Term) (found []*logic.Term) {
	const maxFound = 3
	w := l.w
	conditions, conclusion := l.about(formula)
	given := w.And(slices.DeleteFunc(slices.Clone(conditions), func(c *logic.Term) bool { return logic.Occurs(l.call, c) })...)
	invariant := slices.DeleteFunc(append(l.candidates(conclusion), l.byStage(conditions, conclusion)...), func(c *logic.Term) bool {
		return l.machine.Column(w.Implies(given, w.Subst(c, l.state, l.start))).False() != 0
	})
	for kept := -1; kept != len(invariant); {
		kept = len(invariant)
		invariant = l.unbroken(given, invariant, l.start)
	}
	for kept := -1; kept != len(invariant); {
		kept = len(invariant)
		invariant = l.survivors(given, invariant)
	}

	for _, general := range l.restatements(conclusion) {
		claim := func(invariant []*logic.Term) *logic.Term {
			return w.Implies(w.And(append([]*logic.Term{l.anywhere(w.And(conditions...))}, invariant...)...), general)
		}
		if len(found) == maxFound || !l.Plausible(claim(invariant)) {
			continue
		}
		needed := invariant
		for i := len(needed) - 1; i >= 0; i-- {
			fewer := slices.Delete(slices.Clone(needed), i, i+1)
			if l.Plausible(claim(fewer)) && len(l.survivors(given, fewer)) == len(fewer) {
				needed = fewer
			}
		}
		found = append(found, claim(needed))
	}
	return found
}

// about takes an implication apart so that its conclusion speaks of the loop.
func (l *loop) about(formula *logic.Term) (conditions []*logic.Term, conclusion *logic.Term) {
	conditions, conclusion = rewrite.Implication(l.w, formula)
	conditions = l.conjuncts(l.w.And(conditions...))
	if i := slices.IndexFunc(conditions, func(c *logic.Term) bool { return logic.Occurs(l.call, c) }); i >= 0 && !logic.Occurs(l.call, conclusion) && l.call.Sort != l.w.Bool {
		conditions[i], conclusion = l.w.Not(conclusion), l.w.Not(conditions[i])
	}
	return conditions, conclusion
}

// anywhere returns t with the loop started from any state.
func (l *loop) anywhere(t *logic.Term) *logic.Term {
	return l.w.Subst(t, append([]*logic.Term{l.call}, l.twins...), append([]*logic.Term{l.w.With(l.call, l.args...)}, l.moved...))
}

// survivors looks for one step of the loop, from a state that meets all of
// invariant, that breaks some of it. It returns the rest.
func (l *loop) survivors(given *logic.Term, invariant []*logic.Term) []*logic.Term {
	w, f := l.w, l.call.Fn
	for _, site := range f.Sites {
		var state []*logic.Term
		for _, v := range l.state {
			state = append(state, w.Subst(site.Args[slices.Index(l.args, v)], f.Params, l.args))
		}
		before := w.And(append([]*logic.Term{w.Subst(site.Guard, f.Params, l.args), given}, invariant...)...)
		if kept := l.unbroken(before, invariant, state); len(kept) < len(invariant) {
			return kept
		}
	}
	return invariant
}

// unbroken looks for one input that meets a condition, and on which some of
// invariant is false of a state. It returns the rest.
func (l *loop) unbroken(condition *logic.Term, invariant, state []*logic.Term) (kept []*logic.Term) {
	claims := l.w.SubstAll(invariant, l.state, state)
	in := l.machine.Falsify(l.w.Implies(condition, l.w.And(claims...)))
	for i, t := range claims {
		if in == nil || !l.machine.Eval(t, in).Is(false) {
			kept = append(kept, invariant[i])
		}
	}
	return kept
}

// candidates returns conditions on the state, the likeliest first: what the
// conclusion says of the loop's result, and then simple tests of its parts, and
// the program's constants as their limits.
func (l *loop) candidates(conclusion *logic.Term) []*logic.Term {
	const maxParts = 6
	w := l.w
	var all []*logic.Term
	add := func(c *logic.Term) {
		onState := slices.ContainsFunc(l.state, func(v *logic.Term) bool { return logic.Occurs(v, c) })
		if onState && !slices.Contains(all, c) {
			all = append(all, c)
		}
	}
	var parts []*logic.Term
	for _, v := range l.state {
		parts = append(parts, fields(l.w, v)...)
		if v.Sort == l.call.Sort {
			for _, c := range l.conjuncts(w.Subst(conclusion, []*logic.Term{l.call}, []*logic.Term{v})) {
				add(c)
				add(w.Not(c))
				for _, side := range c.Args {
					if side.Sort == w.Int && side != v && (c.Op == logic.Le || c.Op == logic.Eq) {
						add(w.Le(w.Integer(0), side))
					}
				}
			}
		}
	}
	for _, v := range logic.Vars(conclusion) {
		if i := slices.Index(l.args, v); !v.Sort.HasFunction() && (i < 0 || i != l.call.Fn.Structural) {
			parts = append(parts, v)
		}
	}
	parts = parts[:min(len(parts), maxParts)]
	slices.SortStableFunc(parts, func(a, b *logic.Term) int { return bySymbol(a.Sort, b.Sort) })
	b := l.bank(logic.Sorts(parts), 1)
	for _, test := range b.tests() {
		add(w.Subst(test.term, b.vars, parts))
	}
	for _, part := range parts {
		for _, n := range l.machine.Constants() {
			if limit := w.Integer(n); part.Sort == w.Int {
				add(w.Le(part, limit))
				add(w.Less(part, limit))
			}
		}
	}
	return all
}

// fields takes apart a record, or a value of a datatype that has one shape.
func fields(w *logic.World, t *logic.Term) []*logic.Term {
	if len(t.Sort.Ctors) != 1 || t.Sort.Recursive() {
		return []*logic.Term{t}
	}
	var all []*logic.Term
	for i := range t.Sort.Base.Fields {
		all = append(all, fields(w, w.Sel(t.Sort.Base, i, t))...)
	}
	return all
}

func (e *Explorer) conjuncts(t *logic.Term) []*logic.Term {
	if t.Op == logic.Ite && t.Args[2] == e.w.False {
		return append(e.conjuncts(t.Args[0]), e.conjuncts(t.Args[1])...)
	}
	return []*logic.Term{t}
}
