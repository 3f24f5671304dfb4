package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/trial"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A contract says what an observer finds in the result of one function, from what
// it and others find in the arguments. Its form is known beforehand, so it takes few
// tests to find, and a chain of them leads from a goal down to the program's leaves.
type contract struct {
	*Explorer
	observer
	result *logic.Term   // a call on variables, or a field of one
	args   []*logic.Term // those variables
	seen   *logic.Term   // the observer on the result
	found  []*logic.Term // the law, and any that go with it
	trials int           // thorough tests left
}

// newContract looks for the contract of an observer and a result. If there is a more
// general law, only a stronger one is news.
func (e *Explorer) newContract(o observer, result, general *logic.Term) *contract {
	c := &contract{Explorer: e, observer: o, result: result, seen: e.of(o, result), trials: 10}
	c.args = slices.DeleteFunc(slices.Clone(e.producer(result).Args), func(v *logic.Term) bool { return v.Op != logic.Var })
	c.found = c.laws(general)
	return c
}

func (c *contract) laws(general *logic.Term) []*logic.Term {
	w, f := c.w, c.producer(c.result).Fn
	every := c.ofEmpty(c.observer) == w.True
	switch {
	case !c.term.Fn.Evident() || c.rules.Plain(c.seen) != c.seen || c.machine.Column(c.seen).Known.Count() < trial.Rows/2:
		return nil
	case slices.ContainsFunc(c.params(), func(v *logic.Term) bool { return v.Sort == c.hole.Sort || v.Sort == c.seen.Sort && isContainer(v.Sort) }):
		return nil // it combines containers, and observes neither
	case c.term.Sort == c.hole.Sort && c.machine.Column(c.term).Differs(c.machine.Column(c.hole)) == 0:
		return nil // it is a round trip, and its contracts are no easier than that
	case every && c.passes(c.seen):
		return []*logic.Term{c.seen}
	case general != nil && general.Op == logic.Ite:
		return nil
	}
	var parts []*logic.Term
	for _, v := range c.args {
		if part := c.carried(c.observer, v); part != nil && part != c.seen {
			parts = append(parts, part)
		}
	}
	parts = parts[:min(len(parts), 4)]
	if isInvariant(c.term.Fn) {
		return c.keepsInvariant(parts)
	}
	sums := c.sums(parts)
	var nodes []*logic.Term
	for _, node := range c.nodes() {
		nodes = append(nodes, c.of(c.observer, node))
	}
	// That a test holds of all of a result is easier to show than that it does only then.
	if !every || f.Evident() {
		for _, value := range slices.Concat(sums, c.removals(parts), c.clamps(), c.selections(), nodes) {
			if law := w.Eq(c.seen, value); c.passes(law) {
				return []*logic.Term{law}
			}
		}
	}
	if every {
		if law := c.under(append(c.invariantsOfArgs(), parts...), c.seen); law != nil {
			return []*logic.Term{law}
		}
		if law := c.under(append(c.signs(), parts...), c.seen); law != nil {
			return []*logic.Term{law}
		}
	}
	if laws := c.frames(parts); laws != nil {
		return laws
	}
	for _, value := range append(slices.DeleteFunc(slices.Clone(sums), func(t *logic.Term) bool { return slices.Contains(parts, t) }), nodes...) {
		if law := c.givenInvariants(w.Eq(c.seen, value)); law != nil {
			return []*logic.Term{law}
		}
	}
	if general != nil || every {
		return nil
	}
	return c.atMost(sums)
}

// atMost returns the law that the result has no more than one of some sums: no greater
// a total, or no other finding.
func (c *contract) atMost(sums []*logic.Term) []*logic.Term {
	w, nothing := c.w, c.ofEmpty(c.observer)
	var laws []*logic.Term
	for _, sum := range slices.Backward(sums) {
		switch {
		case sum.Sort == w.Int:
			laws = append(laws, w.Le(c.seen, sum))
		case sum.Sort == w.Bool:
			laws = append(laws, w.Implies(c.seen, sum))
		case !isContainer(sum.Sort):
			laws = append(laws, w.Or(w.Eq(c.seen, nothing), w.Eq(c.seen, sum)))
		}
	}
	if i := slices.IndexFunc(laws, c.passes); i >= 0 {
		return laws[i : i+1]
	}
	for _, law := range laws {
		if law.Op == logic.Le {
			law = c.under(c.invariantsOfArgs(), law)
			if law != nil {
				return []*logic.Term{law}
			}
		}
	}
	return nil
}

// frames returns the law that the function changes what is found at one key alone, which
// is an argument or a constant of its own, and with it what is found there if it can.
func (c *contract) frames(parts []*logic.Term) []*logic.Term {
	const maxKeys = 4
	w, params, nothing := c.w, c.params(), c.ofEmpty(c.observer)
	if len(params) != 1 || params[0].Sort.HasFunction() || nothing == nil {
		return nil
	}
	x, call := params[0], c.producer(c.result)
	keys := slices.Clone(call.Args)
	for _, test := range logic.Collect(func(t *logic.Term) bool { return t.Op == logic.Eq && t.Args[1].Ground }, call.Fn.Body) {
		keys = append(keys, test.Args[1])
	}
	keys = slices.DeleteFunc(keys, func(k *logic.Term) bool { return k.Sort != x.Sort })
	for _, key := range keys[:min(len(keys), maxKeys)] {
		for _, before := range parts {
			elsewhere := w.Implies(w.Not(w.Eq(x, key)), w.Eq(c.seen, before))
			if !c.passes(elsewhere) {
				continue
			}
			for _, there := range append(c.wrapped(nothing.Sort), nothing) {
				if law := w.Eq(c.seen, w.Ite(w.Eq(x, key), there, before)); c.passes(law) {
					return []*logic.Term{law}
				}
			}
			return append([]*logic.Term{elsewhere}, c.atMost([]*logic.Term{before})...)
		}
	}
	return nil
}

// wrapped returns the values of sort s that are an argument, or hold just one.
func (c *contract) wrapped(s *logic.Sort) (all []*logic.Term) {
	for _, v := range c.args {
		if v.Sort == s {
			all = append(all, v)
		}
		for _, ctor := range s.Ctors {
			if len(ctor.Fields) == 1 && ctor.Fields[0] == v.Sort {
				all = append(all, c.w.Ctor(ctor, v))
			}
		}
	}
	return all
}

// passes tests a law, while the contract has trials left.
func (c *contract) passes(law *logic.Term) bool {
	if c.trials <= 0 || c.machine.Column(law).False() != 0 {
		return false
	}
	c.trials--
	return c.Plausible(law)
}

// under is needing, while the contract has trials left.
func (c *contract) under(premises []*logic.Term, claim *logic.Term) *logic.Term {
	if len(premises) == 0 || !c.passes(c.w.Implies(c.w.And(premises...), claim)) {
		return nil
	}
	law := c.needing(premises, claim)
	// Premises that only an empty container meets would support any claim.
	for _, v := range c.args {
		if law != nil && law != claim && isContainer(v.Sort) && c.Plausible(c.w.Implies(law.Args[0], c.w.Is(v.Sort.Base, v))) {
			return nil
		}
	}
	return law
}

// sums returns the observer's value on each choice of parts together.
func (c *contract) sums(parts []*logic.Term) (values []*logic.Term) {
	for set := 1<<len(parts) - 1; set > 0; set-- {
		var chosen []*logic.Term
		for i, part := range parts {
			if set>>i&1 == 1 {
				chosen = append(chosen, part)
			}
		}
		if value := c.joined(c.observer, chosen); value != nil {
			values = append(values, value)
		}
	}
	return values
}

// removals returns what is left of a count when one of two parts is taken from the other.
func (c *contract) removals(parts []*logic.Term) (values []*logic.Term) {
	if w := c.w; len(parts) == 2 && c.seen.Sort == w.Int {
		for i, whole := range parts {
			values = append(values, w.Ite(w.Le(parts[1-i], whole), w.Sub(whole, parts[1-i]), w.Integer(0)))
		}
	}
	return values
}

// clamps returns how much of a container comes before a position, and how much after.
func (c *contract) clamps() (values []*logic.Term) {
	w, zero := c.w, c.w.Integer(0)
	for _, v := range c.args {
		for _, position := range c.args {
			if ints := numbers(w, position); v.Sort == c.hole.Sort && c.seen.Sort == w.Int && len(ints) == 1 && len(c.params()) == 0 {
				n, whole := ints[0], c.of(c.observer, v)
				front := w.Ite(w.Le(n, zero), zero, w.Ite(w.Le(n, whole), n, whole))
				values = append(values, front, w.Sub(whole, front))
			}
		}
	}
	return values
}

// selections returns what a search for one value finds after a filter: the same if
// that value passes, and otherwise nothing.
func (c *contract) selections() (values []*logic.Term) {
	args, nothing := c.producer(c.result).Args, c.ofEmpty(c.observer)
	for _, x := range c.params() {
		for _, test := range args {
			for _, v := range args {
				if nothing != nil && v.Sort == c.hole.Sort && tests(test, x.Sort) {
					values = append(values, c.w.Ite(c.w.Apply(test, x), c.of(c.observer, v), nothing))
				}
			}
		}
	}
	return values
}

// nodes returns the ways to put the arguments, in their order, into one constructor.
// A function that rebalances or simplifies looks like that to most observers.
func (c *contract) nodes() (all []*logic.Term) {
	const maxNodes = 4
	s := c.result.Sort
	var fill func(ctor *logic.Constructor, fields, args []*logic.Term)
	fill = func(ctor *logic.Constructor, fields, args []*logic.Term) {
		if len(fields) == len(ctor.Fields) {
			if len(args) == 0 && len(all) < maxNodes {
				all = append(all, c.w.Ctor(ctor, fields...))
			}
			return
		}
		fields, next := slices.Clip(fields), ctor.Fields[len(fields)]
		if filler := c.anyValue(next); filler != nil && next != s {
			fill(ctor, append(fields, filler), args)
		}
		if i := slices.IndexFunc(args, func(v *logic.Term) bool { return v.Sort == next }); i >= 0 {
			fill(ctor, append(fields, args[i]), slices.Delete(slices.Clone(args), i, i+1))
		}
	}
	for _, ctor := range s.Ctors {
		if slices.Contains(ctor.Fields, s) {
			fill(ctor, nil, c.args)
		}
	}
	return all
}
