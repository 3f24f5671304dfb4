package discover

import (
	"cmp"
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A clause is a list of formulas that are not all true. The first is usually
// the negation of what was to be shown.
type clause []*logic.Term

// maxLiterals bounds how much of a stuck goal is generalised.
const maxLiterals = 14

func (e *Explorer) formula(c clause) *logic.Term {
	c = e.inline(c)
	if len(c) == 0 {
		return e.w.False
	}
	return e.w.Implies(e.w.And(c[1:]...), e.w.Not(c[0]))
}

// Generalisations returns conjectures from each of which it follows that the
// literals of a stuck goal contradict one another. With repair set they are
// instead those that need a condition which the goal does not state.
func (e *Explorer) Generalisations(stuck []rewrite.Literal, repair bool) []Conjecture {
	var found []Conjecture
	propose := func(c clause, extra int) {
		if c == nil {
			return
		}
		guess := e.conjecture(e.formula(c), max(extra+len(c)+symbols(c)*2/3-3, 0))
		if !slices.ContainsFunc(found, func(other Conjecture) bool { return other.Formula == guess.Formula }) {
			found = append(found, guess)
		}
	}
	seen := map[*logic.Term]bool{}
	widen := func(core clause, extra int) {
		core = e.inline(core)
		if len(core) == 0 {
			return
		}
		if t := Canonical(e.w, e.formula(core)); !seen[t] {
			seen[t] = true
			propose(e.widest(core), 0)
			propose(core, extra)
		}
	}
	for _, c := range e.readings(stuck) {
		if !repair {
			widen(e.core(c), 3)
		}
		for _, parts := range commonParts(c) {
			general, names := e.replace(c, parts)
			if !repair {
				widen(e.core(general), 2)
			} else if !e.Plausible(e.formula(general)) {
				propose(e.repair(general, names, parts, c), -2)
			}
		}
	}
	return found
}

// symbols counts the functions and constructors in c.
func symbols(c clause) int {
	return len(logic.Collect(func(u *logic.Term) bool {
		return u.Op == logic.Call && !u.IsSize() || u.Op == logic.Ctor || u.Op == logic.Sel || u.Op == logic.Apply
	}, c...))
}

// inline removes the members of c that only give a term a name.
func (e *Explorer) inline(c clause) clause {
	for i, t := range c {
		for side, v := range t.Args {
			if t.Op == logic.Eq && v.Op == logic.Var && !logic.Occurs(v, t.Args[1-side]) {
				return e.inline(e.w.SubstAll(slices.Delete(slices.Clone(c), i, i+1), []*logic.Term{v}, t.Args[1-side:]))
			}
		}
	}
	return c
}

// arrange returns the literals worth generalising, with the conclusion first.
// That is the last of the goal's own.
func arrange(stuck []rewrite.Literal) []rewrite.Literal {
	const maxSize = 200
	stuck = slices.DeleteFunc(slices.Clone(stuck), func(l rewrite.Literal) bool { return l.Binds() || l.Term.Size > maxSize })
	for i, l := range slices.Backward(stuck) {
		if l.Source == rewrite.FromGoal {
			stuck = slices.Concat(stuck[i:i+1], stuck[:i], stuck[i+1:])
			break
		}
	}
	return stuck[:min(len(stuck), maxLiterals)]
}

// readings returns the ways of stating a stuck goal as a clause.
func (e *Explorer) readings(stuck []rewrite.Literal) []clause {
	stuck = arrange(stuck)
	if len(stuck) == 0 {
		return nil
	}
	var whole, unpacked clause
	for _, l := range stuck {
		whole = append(whole, l.Term)
		if _, to := l.Rewrites(); to == nil || to.Op != logic.Ctor || to.Ground || len(unpacked) == 0 {
			unpacked = append(unpacked, l.Term)
		}
	}
	all := []clause{unpacked}
	for _, conclusion := range e.conclusions(stuck) {
		all = append(all, append(clause{conclusion}, unpacked[1:]...))
	}
	if len(unpacked) < len(whole) {
		all = append(all, e.selectors(whole))
	}
	return all
}

// conclusions returns other inequations that would do in place of the first
// literal: with a hypothesis used backwards on one side, or a shared context removed.
func (e *Explorer) conclusions(stuck []rewrite.Literal) []*logic.Term {
	first := stuck[0].Term
	if first.Op != logic.Not || first.Args[0].Op != logic.Eq {
		return nil
	}
	a, b := first.Args[0].Args[0], first.Args[0].Args[1]
	pairs := [][2]*logic.Term{{a, b}}
	for _, l := range stuck[1:] {
		if from, to := l.Rewrites(); from != nil && l.Source == rewrite.FromHypothesis && !to.Ground && len(pairs) < 5 {
			back := func(t *logic.Term) *logic.Term { return e.w.Subst(t, []*logic.Term{to}, []*logic.Term{from}) }
			pairs = append(pairs, [2]*logic.Term{back(a), b}, [2]*logic.Term{a, back(b)})
		}
	}
	var all []*logic.Term
	for i := 0; i < len(pairs); i++ {
		x, y := pairs[i][0], pairs[i][1]
		t := e.w.Not(e.w.Eq(x, y))
		if t != first && !slices.Contains(all, t) {
			all = append(all, t)
		}
		if x.SameHead(y) {
			var differing [][2]*logic.Term
			for j := range x.Args {
				if x.Args[j] != y.Args[j] {
					differing = append(differing, [2]*logic.Term{x.Args[j], y.Args[j]})
				}
			}
			if len(differing) == 1 && !differing[0][0].Sort.HasFunction() {
				pairs = append(pairs, differing[0])
			}
		}
	}
	return all[:min(len(all), 5)]
}

// selectors replaces each equation that unpacks a term into variables by tests
// of its constructors, and those variables by its fields. A random test can
// satisfy the result, and an induction hypothesis can be matched to it.
func (e *Explorer) selectors(c clause) clause {
	c = slices.Clone(c)
	for i := 1; i < len(c); i++ {
		if c[i].Op != logic.Eq {
			continue
		}
		t, shape := c[i].Args[0], c[i].Args[1]
		if t.Op == logic.Ctor || t.Op == logic.Var {
			t, shape = shape, t
		}
		switch {
		case shape.Op == logic.Var && !logic.Occurs(shape, t):
			c = e.w.SubstAll(slices.Delete(c, i, i+1), []*logic.Term{shape}, []*logic.Term{t})
			i--
		case shape.Op == logic.Ctor && !shape.Ground:
			c[i] = e.w.Is(shape.Ctor, t)
			for j, field := range shape.Args {
				c = append(c, e.w.Eq(e.w.Sel(shape.Ctor, j, t), field))
			}
		}
	}
	return c
}

func generalisable(t *logic.Term) bool {
	return !t.Ground && (t.Op == logic.Call && !t.IsSize() || t.Op == logic.Apply || t.Op == logic.Sel || t.Op == logic.Closure ||
		t.Op == logic.Ctor || t.Op == logic.Div || t.Op == logic.Rem)
}

// commonParts returns sets of subterms that c repeats: all the largest, then each alone.
func commonParts(c clause) [][]*logic.Term {
	const maxParts = 4
	counts := map[*logic.Term]int{}
	var count func(t *logic.Term)
	count = func(t *logic.Term) {
		if counts[t]++; counts[t] == 1 {
			for _, a := range t.Args {
				count(a)
			}
		}
	}
	for _, t := range c {
		count(t)
	}
	common := logic.Collect(func(t *logic.Term) bool { return counts[t] > 1 && generalisable(t) && t.Op != logic.Ctor }, c...)
	common = common[:min(len(common), maxParts)]
	var sets [][]*logic.Term
	if len(common) > 1 {
		sets = append(sets, common)
	}
	for _, t := range common {
		sets = append(sets, []*logic.Term{t})
	}
	return sets
}

// replace puts a new variable for each of parts, and returns those too.
func (e *Explorer) replace(c clause, parts []*logic.Term) (clause, []*logic.Term) {
	next := spare
	for _, v := range logic.Vars(c...) {
		if spare <= v.N && v.N < 2*spare {
			next = max(next, int(v.N)+1)
		}
	}
	var names []*logic.Term
	for i, part := range parts {
		names = append(names, e.w.Var(next+i, part.Sort))
	}
	return e.w.SubstAll(c, parts, names), names
}

// widest generalises a plausible clause for as long as it stays plausible:
// subterms become variables, the largest first, then variables are told apart.
func (e *Explorer) widest(c clause) clause {
	parts := logic.Collect(generalisable, c...)
	for _, call := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Call }, c...) {
		for _, a := range call.Args {
			if a.Op == logic.Add && !slices.Contains(parts, a) {
				parts = append(parts, a)
			}
		}
	}
	slices.SortStableFunc(parts, func(a, b *logic.Term) int { return cmp.Compare(a.Size, b.Size) })
	for len(parts) > 0 {
		part := parts[len(parts)-1:]
		parts = parts[:len(parts)-1]
		if wider, names := e.replace(c, part); !slices.Equal(wider, c) && e.Plausible(e.formula(wider)) {
			c, parts = wider, e.w.SubstAll(parts, part, names)
		}
	}
	for _, v := range logic.Vars(c...) {
		c = e.separate(c, v)
	}
	return c
}

// separate renames some occurrences of v, if that leaves the clause plausible.
func (e *Explorer) separate(c clause, v *logic.Term) clause {
	const maxOccurrences = 6
	_, names := e.replace(c, []*logic.Term{v})
	var seen int
	var rename func(t *logic.Term, which int) *logic.Term
	rename = func(t *logic.Term, which int) *logic.Term {
		if t == v {
			if seen++; which>>(seen-1)&1 == 1 {
				return names[0]
			}
		}
		args := slices.Clone(t.Args)
		for i, a := range args {
			args[i] = rename(a, which)
		}
		return e.w.With(t, args...)
	}
	if e.formula(c).Size > 100 {
		return c
	}
	for which := 0; which == 0 || which < 1<<(seen-1) && seen <= maxOccurrences && seen > 2; which++ {
		seen = 0
		var wider clause
		for _, t := range c {
			wider = append(wider, rename(t, which))
		}
		if which > 0 && e.Plausible(e.formula(wider)) {
			return wider
		}
	}
	return c
}
