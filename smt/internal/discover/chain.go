package discover

import (
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A chain gathers the contracts that some goals call for, each after those that its
// own proof will. Reading the bodies for those is far cheaper than attempts that fail.
type chain struct {
	*Explorer
	found   []Conjecture
	visited []*logic.Term // calls
	entered map[*contract]bool
}

// Bounds on a chain.
const (
	maxChainDepth = 7
	maxChainCalls = 200
	maxChainLaws  = 24
	maxResults    = 12 // of one body
)

// Contracts returns conjectures about each call in some stuck goals that another call
// observes, and about the observers that meet on one container.
func (e *Explorer) Contracts(goals [][]*logic.Term) []Conjecture {
	c := e.newChain()
	for _, literals := range goals {
		c.follow(literals, 0)
	}
	return c.found
}

func (e *Explorer) newChain() *chain { return &chain{Explorer: e, entered: map[*contract]bool{}} }

func (c *chain) propose(laws ...*logic.Term) {
	for _, law := range laws {
		if guess := c.conjecture(law, 0); !slices.Contains(c.found, guess) && len(c.found) < maxChainLaws {
			c.adopt(law)
			c.found = append(c.found, guess)
		}
	}
}

// follow proposes the contracts for the calls in some formulas.
func (c *chain) follow(formulas []*logic.Term, depth int) {
	calls := logic.Collect(func(t *logic.Term) bool { return subject(t) >= 0 && c.rules.HasEquation(t.Fn) }, formulas...)
	c.propose(c.bridges(formulas, calls)...)
	for _, t := range formulas {
		c.propose(c.firsts(t)...)
	}
	for _, call := range slices.Backward(calls) {
		if slices.Contains(c.visited, call) || len(c.visited) == maxChainCalls || c.meter.Spent() {
			continue
		}
		for _, other := range c.visited {
			c.propose(c.partition(other, call, 1)...)
			c.propose(c.partition(other, call, 2)...)
			c.propose(c.sameSize(other, call)...)
			c.propose(c.sameSize(call, other)...)
		}
		c.visited = append(c.visited, call)
		c.propose(c.regrouping(call)...)
		if depth > 0 {
			c.propose(c.widening(call)...)
		}
		for _, o := range c.orders() {
			c.propose(c.extremes(o, call)...)
			c.propose(c.fromRoot(o, call)...)
			if call.Fn == o.sorted && call.Args[0].Op == logic.Ctor {
				c.propose(append(c.widening(o.after), c.headLaw(o))...)
				c.use(call, c.headLaw(o).Args[0], c.headLaw(o), depth)
			}
		}
		for _, k := range c.contractsOf(call) {
			if !c.entered[k] && depth < maxChainDepth && !c.given(k) {
				c.entered[k] = true
				c.follow(append(c.results(k), c.rules.Plain(c.w.And(k.found...))), depth+1)
				c.propose(k.found...)
			}
			if k.found != nil {
				c.use(call, c.w.Subst(k.term, []*logic.Term{k.hole}, []*logic.Term{k.result}), k.found[0], depth)
			}
		}
	}
}

// given reports whether a contract is among the known lemmas.
func (c *chain) given(k *contract) bool {
	return k.found != nil && slices.ContainsFunc(c.known, func(lemma *logic.Term) bool {
		return lemma.Size == k.found[0].Size && Canonical(c.w, lemma) == Canonical(c.w, k.found[0])
	})
}

// use follows what a law about pattern makes of a call.
func (c *chain) use(call, pattern, law *logic.Term, depth int) {
	vars := logic.Vars(pattern, law)
	args := make([]*logic.Term, len(vars))
	if depth < maxChainDepth && rewrite.Match(c.w, pattern, call, vars, args) && !slices.Contains(args, nil) {
		c.follow([]*logic.Term{c.rules.Plain(c.w.Subst(law, vars, args))}, depth+1)
	}
}

// results returns what the observer of a contract says of each branch of its function.
func (c *chain) results(k *contract) (all []*logic.Term) {
	call := c.producer(k.result)
	for todo := []*logic.Term{c.w.Subst(call.Fn.Body, call.Fn.Params, call.Args)}; len(todo) > 0 && len(all) < maxResults; todo = todo[1:] {
		if t := todo[0]; t.Op == logic.Ite || t.Op == logic.Case {
			todo = append(todo, t.Args[1:]...)
		} else {
			all = append(all, c.rules.Plain(c.w.Subst(k.seen, []*logic.Term{call}, []*logic.Term{t})))
		}
	}
	return all
}

// producer returns the call that t is, or is a field of, or nil.
func (e *Explorer) producer(t *logic.Term) *logic.Term {
	for t != nil && t.Op == logic.Sel && e.rules.Whole(t.Args[0].Sort) {
		t = t.Args[0]
	}
	if t == nil || t.Op != logic.Call || !e.rules.HasEquation(t.Fn) {
		return nil
	}
	return t
}

// contractsOf returns those that would simplify a call, the most general first. One
// with no law is among them if it observes a listing or a closed function, whose
// branches may need some.
func (e *Explorer) contractsOf(call *logic.Term) (all []*contract) {
	var law *logic.Term
	for depth := 1; depth <= 2 && law == nil; depth++ {
		for _, specific := range []bool{false, true} {
			n := &naming{w: e.w, specific: specific}
			o, observed := n.observer(call, depth)
			if e.producer(observed) == nil || law != nil && law.Op != logic.Ite && law.Op != logic.Le {
				return all
			}
			result := n.top(observed, -1, nil)
			key := Canonical(e.w, e.of(o, result))
			k := e.contracts[key]
			if k == nil {
				k = e.newContract(o, result, law)
			}
			if !e.meter.Spent() {
				e.contracts[key] = k
			}
			if k.found != nil {
				law = k.found[0]
			}
			listing := !specific && len(result.Args) == 1 && result.Fn != nil && result.Fn == e.view(result.Args[0].Sort, result.Sort)
			if k.found != nil || listing || specific && e.rules.Closed(result.Fn) {
				all = append(all, k)
			}
		}
	}
	return all
}

// Fails reports whether a call is a test of all of a container, and is seen to be
// false under some conditions. No contract could show it then.
func (e *Explorer) Fails(conditions []*logic.Term, call *logic.Term) bool {
	o, observed := (&naming{w: e.w}).observer(call, 1)
	return observed != nil && e.ofEmpty(o) == e.w.True && e.machine.Column(e.w.Implies(e.w.And(conditions...), call)).False() != 0
}
