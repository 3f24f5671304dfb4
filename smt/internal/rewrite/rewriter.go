package rewrite

import (
	"slices"

	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/internal/work"
)

// A Rewriter brings terms to normal form.
type Rewriter struct {
	w     *logic.World
	meter *work.Meter

	recursions  map[*logic.Func]*Recursion
	rules       map[*logic.Func][]*Rule
	injective   map[*logic.Sort]*check.Step
	ranks       map[*logic.Func]int
	inlined     map[*logic.Func]bool
	hidden      func(*logic.Func) bool
	arithmetics map[*logic.Term]*check.Step // see arithmeticLemma
	closed      map[*logic.Func]bool
	opened      []*logic.Func

	assumed []Literal
	ignored int // the one of assumed that is being simplified, or -1

	memo      []normal // by term ID
	epoch     uint32   // entries of other epochs are void
	used      []*Why   // by the normalisations under way
	fuel      int
	depth     int
	backchain int
	signing   bool // the sign of a product is being worked out
}

type normal struct {
	epoch uint32
	term  *logic.Term
	why   *Why
}

// Bounds on one normalisation. Past them a term is left as it is.
const (
	maxFuel      = 20_000
	maxDepth     = 600
	maxBackchain = 2
)

// stepCost is what one node costs, in steps of the meter.
const stepCost = 4

// New returns a Rewriter that knows only the equations of evident functions.
func New(w *logic.World, meter *work.Meter) *Rewriter {
	return &Rewriter{
		w: w, meter: meter,
		recursions:  map[*logic.Func]*Recursion{},
		rules:       map[*logic.Func][]*Rule{},
		injective:   map[*logic.Sort]*check.Step{},
		ranks:       map[*logic.Func]int{},
		arithmetics: map[*logic.Term]*check.Step{},
		inlined:     map[*logic.Func]bool{},
	}
}

// Under makes the given literals the assumptions of what follows.
func (r *Rewriter) Under(assumed []Literal) { r.assume(assumed, -1) }

func (r *Rewriter) assume(assumed []Literal, ignored int) {
	r.assumed, r.ignored = assumed, ignored
	r.epoch++
}

// Normal returns the normal form of t, and why the two are equal.
func (r *Rewriter) Normal(t *logic.Term) (*logic.Term, *Why) {
	r.fuel, r.used = maxFuel, r.used[:0]
	u := r.norm(t)
	return u, Join(r.used...)
}

// Plain returns the normal form of t under no assumptions.
func (r *Rewriter) Plain(t *logic.Term) *logic.Term {
	r.Under(nil)
	u, _ := r.Normal(t)
	return u
}

func (r *Rewriter) use(why *Why) {
	if why != nil {
		r.used = append(r.used, why)
	}
}

// attempt calls try, and forgets what that used if it returns nil.
func (r *Rewriter) attempt(try func() *logic.Term) *logic.Term {
	mark := len(r.used)
	u := try()
	if u == nil {
		r.used = r.used[:mark]
	}
	return u
}

func (r *Rewriter) norm(t *logic.Term) *logic.Term {
	if t.Ground && len(t.Args) == 0 && t.Op != logic.Call {
		return t
	}
	if int(t.ID) < len(r.memo) && r.memo[t.ID].epoch == r.epoch {
		r.use(r.memo[t.ID].why)
		return r.memo[t.ID].term
	}
	if r.fuel--; r.fuel < 0 || r.depth >= maxDepth || r.fuel%256 == 0 && r.meter.Spent() {
		r.fuel = min(r.fuel, 0)
		return t
	}
	r.meter.Spend(stepCost)
	mark := len(r.used)
	r.depth++
	u := r.step(t)
	r.depth--
	why := Join(r.used[mark:]...)
	r.used = r.used[:mark]
	r.use(why)
	if n := r.w.NumTerms(); n > len(r.memo) {
		r.memo = append(r.memo, make([]normal, n+n/2-len(r.memo))...)
	}
	r.memo[u.ID] = normal{r.epoch, u, nil}
	r.memo[t.ID] = normal{r.epoch, u, why}
	return u
}

func (r *Rewriter) step(t *logic.Term) *logic.Term {
	if t.Op == logic.Ite || t.Op == logic.Case {
		return r.conditional(t)
	}
	var buf [4]*logic.Term
	args := buf[:0]
	for _, a := range t.Args {
		args = append(args, r.norm(a))
	}
	t = r.w.With(t, args...)
	for i := range r.assumed {
		if l := &r.assumed[i]; l.from == t && i != r.ignored {
			r.use(l.Why)
			return r.norm(l.to)
		}
	}
	if r.fuel <= 0 {
		return t // its operands may not be normal
	}
	mark := len(r.used)
	if u := r.reduce(t); u != nil && u != t {
		return r.norm(u)
	}
	r.used = r.used[:mark]
	return t
}

// reduce rewrites t, whose operands are normal, once at the top. It may return nil.
func (r *Rewriter) reduce(t *logic.Term) *logic.Term {
	switch t.Op {
	case logic.Sel:
		if a := t.Args[0]; a.Op == logic.Ctor && a.Ctor == t.Ctor {
			return a.Args[t.N]
		}
	case logic.Ctor:
		return r.rebuilt(t)
	case logic.Not:
		return r.negate(t.Args[0])
	case logic.Eq:
		return r.equation(t.Args[0], t.Args[1])
	case logic.Le, logic.Add, logic.Scale, logic.Mul, logic.Div, logic.Rem:
		if t.Args[0].Sort == r.w.Int {
			return r.arithmetic(t)
		}
	case logic.Call, logic.Apply:
		if check.Commutes(t) && heavier(t.Args[0], t.Args[1]) {
			r.use(Because(check.Fact{Rule: check.Commute, Term: t}))
			return r.w.With(t, t.Args[1], t.Args[0])
		}
		if u := r.attempt(func() *logic.Term { u, _ := r.unfold(t); return u }); u != nil {
			return u
		}
		return r.applyRules(t)
	}
	return nil
}

// Taken returns the arm that the conditional t takes when its test has the
// normal form v, or nil if v does not say.
func Taken(t, v *logic.Term) *logic.Term {
	switch v.Op {
	case logic.Bool:
		return t.Args[2-v.N]
	case logic.Ctor:
		return t.Args[1+v.Ctor.Index]
	}
	return nil
}

func (r *Rewriter) conditional(t *logic.Term) *logic.Term {
	if r.Whole(t.Args[0].Sort) {
		return r.norm(t.Args[1])
	}
	test := r.norm(t.Args[0])
	if arm := Taken(t, test); arm != nil {
		return r.norm(arm)
	}
	args := []*logic.Term{test}
	for _, arm := range t.Args[1:] {
		args = append(args, r.norm(arm))
	}
	switch {
	case !slices.ContainsFunc(args[2:], func(arm *logic.Term) bool { return arm != args[1] }):
		return args[1]
	case t.Op == logic.Case:
	case args[1] == r.w.True && args[2] == r.w.False:
		return test
	case args[1] == r.w.False && args[2] == r.w.True:
		return r.norm(r.w.Not(test))
	case test.Op == logic.Not:
		return r.w.Ite(test.Args[0], args[2], args[1])
	}
	return r.w.With(t, args...)
}

// negate moves a negation inwards.
func (r *Rewriter) negate(t *logic.Term) *logic.Term {
	switch {
	case t.Op == logic.Ite || t.Op == logic.Case:
		args := slices.Clone(t.Args)
		for i := 1; i < len(args); i++ {
			args[i] = r.w.Not(args[i])
		}
		return r.w.With(t, args...)
	case t.Op == logic.Le && t.Args[0].Sort == r.w.Int:
		return r.w.Le(r.w.Add(t.Args[1], r.w.Integer(1)), t.Args[0])
	}
	return r.w.Not(t)
}
