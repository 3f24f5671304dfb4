package model

import (
	"math/big"
	"slices"

	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/internal/work"
)

// An unrolling replaces calls by bodies, to a depth.
type unrolling struct {
	w     *logic.World
	rules *rewrite.Rewriter
	nodes int // left to visit
	calls map[site]run
	cut   bool // whether some call was too deep
}

type site struct {
	term  *logic.Term
	depth int
}

// A run is a term's value, and the condition under which that is what
// evaluation returns.
type run struct{ value, returns *logic.Term }

// A frame is one call: the values of its parameters and of the subterms so far.
type frame struct {
	params, args []*logic.Term
	done         map[site]run
}

func newUnrolling(w *logic.World, meter *work.Meter) *unrolling {
	const maxNodes = 20_000
	u := &unrolling{w: w, rules: rewrite.New(w, meter), nodes: maxNodes, calls: map[site]run{}}
	u.rules.Under(nil)
	return u
}

// Unroll returns a script whose models are inputs that make claim false with at
// most depth undecided tests around any recursive call. complete says that no
// greater depth would do more. The script is empty if it would be too large, or
// if the inputs could not be read back.
func Unroll(w *logic.World, meter *work.Meter, claim logic.Claim, depth int) (script string, complete bool) {
	if len(claim.Vars) == 0 || slices.ContainsFunc(claim.Vars, func(v *logic.Term) bool {
		return v.Sort.HasFunction() || v.Sort == w.Float || v.Sort.Contains(w.Float)
	}) {
		return "", true
	}
	u := newUnrolling(w, meter)
	r := u.term(&frame{done: map[site]run{}}, claim.Body, depth)
	if u.nodes < 0 || rewrite.Degree(w.And(r.returns, r.value)) > rewrite.MaxDegree/2 {
		return "", true
	}
	return check.Script(check.Exact, []*logic.Term{r.returns, w.Not(r.value)}, claim.Vars...), !u.cut
}

func (u *unrolling) term(f *frame, t *logic.Term, depth int) run {
	if i := slices.Index(f.params, t); i >= 0 {
		return run{f.args[i], u.w.True}
	}
	r, ok := f.done[site{t, depth}]
	if !ok {
		if u.nodes--; u.nodes < 0 {
			return run{t, u.w.False}
		}
		r = u.node(f, t, depth)
		f.done[site{t, depth}] = r
	}
	return r
}

func (u *unrolling) node(f *frame, t *logic.Term, depth int) run {
	w := u.w
	if t.Op == logic.Ite || t.Op == logic.Case {
		return u.conditional(f, t, depth)
	}
	var args, conditions []*logic.Term
	for _, a := range t.Args {
		r := u.term(f, a, depth)
		args, conditions = append(args, r.value), append(conditions, r.returns)
	}
	if t.Op == logic.Div || t.Op == logic.Rem {
		conditions = append(conditions, w.Not(w.Eq(args[1], w.Number(new(big.Rat), t.Sort))))
	}
	r := run{w.With(t, args...), w.True}
	if callee, _ := logic.Callee(r.value); callee != nil && callee.Body != nil {
		r = u.call(r.value, depth)
	} else if r.value.Ground || t.Op == logic.Sel && args[0].Op == logic.Ctor {
		r.value = u.fold(r.value)
	}
	return run{r.value, w.And(append(conditions, r.returns)...)}
}

// fold evaluates an operation on constants, or a field of a constructor.
func (u *unrolling) fold(t *logic.Term) *logic.Term {
	if t.Op == logic.Sel && t.Args[0].Ctor == t.Ctor && t.Args[0].Op == logic.Ctor {
		return t.Args[0].Args[t.N]
	}
	if !logic.Any(t, func(t *logic.Term) bool { return t.Op == logic.Call }) {
		t, _ = u.rules.Normal(t)
	}
	return t
}

func (u *unrolling) call(t *logic.Term, depth int) run {
	callee, args := logic.Callee(t)
	if depth < 0 && len(callee.Sites) > 0 {
		u.cut = true
		return run{u.w.Var(1<<20, t.Sort), u.w.False}
	}
	r, ok := u.calls[site{t, depth}]
	if !ok {
		r = u.term(&frame{callee.Params, args, map[site]run{}}, callee.Body, depth)
		u.calls[site{t, depth}] = r
	}
	return r
}

func (u *unrolling) conditional(f *frame, t *logic.Term, depth int) run {
	test := u.term(f, t.Args[0], depth)
	if arm := rewrite.Taken(t, test.value); arm != nil {
		r := u.term(f, arm, depth)
		return run{r.value, u.w.And(test.returns, r.returns)}
	}
	values, conditions := []*logic.Term{test.value}, []*logic.Term{}
	for _, arm := range t.Args[1:] {
		r := u.term(f, arm, depth-1)
		values, conditions = append(values, r.value), append(conditions, r.returns)
	}
	returns := conditions[0]
	if len(slices.Compact(slices.Clone(conditions))) > 1 {
		returns = u.w.Case(test.value, conditions)
		if t.Op == logic.Ite {
			returns = u.w.Ite(test.value, conditions[0], conditions[1])
		}
	}
	return run{u.w.With(t, values...), u.w.And(test.returns, returns)}
}
