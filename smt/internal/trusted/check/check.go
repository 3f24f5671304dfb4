package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// Obligations are what remains of a proof once the checker has accepted its form.
type Obligations struct {
	// Scripts must all be unsatisfiable.
	Scripts []string
	// Assumed are the claims that the proof takes as true.
	Assumed []claim.Key
	// Total are the functions of the goal that end on every input and at every
	// type, by their structure or by the proof's termination steps.
	Total map[o1.ID]o1.Termination
	// Ends says that every function that the goal reaches ends, and Safe that
	// a step rules out each of their hazards.
	Ends, Safe bool
	// Unargued are those of them whose own recursion is not shown to end.
	Unargued []*logic.Func
}

type checker struct {
	*logic.World
	Obligations
	claims  *claim.Index
	lemmas  map[*Step]bool
	domains map[*logic.Func]*logic.Term
	work    int
}

// maxWork bounds the size of all facts together. A short proof can cite a large
// formula many times.
const maxWork = 20_000_000

// Check checks that steps prove goal, which must be the formula of the last.
// The caller must see to it that the assumed claims were proven before.
func Check(ctx context.Context, w *logic.World, claims *claim.Index, goal logic.Claim, steps []*Step) (*Obligations, error) {
	if len(steps) == 0 || steps[len(steps)-1].Terminates != nil || steps[len(steps)-1].Formula != goal.Body {
		return nil, errors.New("its last step is not the property")
	}
	c := &checker{World: w, claims: claims, lemmas: map[*Step]bool{}, domains: map[*logic.Func]*logic.Term{}}
	for i, s := range steps {
		if err := c.step(ctx, s); err != nil {
			return nil, fmt.Errorf("step %d: %w", i, err)
		}
	}
	c.conclude(goal)
	return &c.Obligations, nil
}

func (c *checker) step(ctx context.Context, s *Step) error {
	if s.Formula.Sort != c.Bool || slices.ContainsFunc(s.Measure, func(m *logic.Term) bool { return m.Sort != c.Int }) {
		return errors.New("the formula must be a Bool and the measure integers")
	}
	goal := s.Formula
	if s.Terminates != nil {
		var err error
		goal, err = c.termination(s)
		if err != nil {
			return err
		}
		// A theorem that a function ends is about all of its instances.
		if key := claim.Terminates(s.Terminates.ID); len(s.Facts) == 1 && s.Facts[0].Rule == Known && s.Facts[0].Claim == key {
			c.assume(key)
			c.domains[s.Terminates] = c.True
			return nil
		}
	}
	assertions := []*logic.Term{c.Not(goal)}
	for _, f := range s.Facts {
		fact, err := c.fact(s, f)
		err = cmp.Or(ctx.Err(), err)
		if err != nil {
			return fmt.Errorf("%s: %w", f.Rule, err)
		}
		c.work += min(int(fact.Size), c.NumTerms())
		if c.work > maxWork {
			return &o1.LimitError{What: "the expansion of a proof", Max: maxWork, Unit: "nodes"}
		}
		assertions = append(assertions, fact)
	}
	if err := c.sideConditions(s); err != nil {
		return err
	}
	c.Scripts = append(c.Scripts, Script(Linear, assertions))

	// Only now does the step become available.
	if s.Terminates != nil {
		c.domains[s.Terminates] = s.Formula
	} else {
		c.lemmas[s] = true
	}
	return ctx.Err()
}

// termination returns what a termination step must show. Until the step is
// over the function has no equation, so nothing is known of its nested calls but
// what other proofs have shown.
func (c *checker) termination(s *Step) (*logic.Term, error) {
	f := s.Terminates
	switch {
	case c.domain(f) != nil || f.Kind != logic.Defined:
		return nil, errors.New("the function needs no termination argument")
	case slices.ContainsFunc(s.Vars(), func(v *logic.Term) bool { return !slices.Contains(f.Params, v) }):
		return nil, errors.New("the domain and the measure may use only the function's parameters")
	case slices.Contains(logic.Funcs(append([]*logic.Term{s.Formula}, s.Measure...)...), f):
		return nil, errors.New("the domain and the measure may not use the function itself")
	}
	var all []*logic.Term
	for _, site := range f.Sites {
		if s.Uses(Elements) {
			site = c.Smaller(site)
		}
		all = append(all, Descends(c.World, f, s.Formula, s.Measure, site))
	}
	return c.And(all...), nil
}

// domain returns where f's equation is known to hold, or nil if nowhere.
func (c *checker) domain(f *logic.Func) *logic.Term {
	if f.Evident() {
		return c.True
	}
	return c.domains[f]
}

// fact returns the formula that f contributes to the step s.
func (c *checker) fact(s *Step, f *Fact) (*logic.Term, error) {
	switch {
	case f.Rule == Unfold && f.Term != nil:
		return c.unfold(f.Term)
	case f.Rule == Lemma && c.lemmas[f.Step]:
		return c.instance(f.Step, f.Args)
	case f.Rule == Hypothesis && s.Terminates == nil:
		hypothesis, err := c.instance(s, f.Args)
		if err != nil {
			return nil, err
		}
		return c.Implies(Lower(c.World, c.SubstAll(s.Measure, s.Vars(), f.Args), s.Measure), hypothesis), nil
	case f.Rule == Known:
		return c.known(f)
	case (f.Rule == Arithmetic || f.Rule == Real) && f.Term != nil && f.Term.Sort == c.Bool:
		return f.Term, nil // see sideConditions
	case f.Rule == Commute && f.Term != nil && Commutes(f.Term):
		return c.Eq(f.Term, c.With(f.Term, f.Term.Args[1], f.Term.Args[0])), nil
	case f.Rule == Elements:
		return c.True, nil
	}
	return nil, errors.New("not available at this step")
}

// Commutes reports whether t adds or multiplies floats. IEEE 754 rounds the exact
// result, whatever the order, and Oath has one NaN.
func Commutes(t *logic.Term) bool {
	return t.Op == logic.Call && t.Fn.Kind == logic.Opaque && (t.Fn.Name == string(o1.OpAdd) || t.Fn.Name == string(o1.OpMul)) &&
		len(t.Args) == 2 && t.Args[0].Sort.Kind == logic.FloatSort && t.Args[1].Sort.Kind == logic.FloatSort
}

func (c *checker) unfold(call *logic.Term) (*logic.Term, error) {
	f, args := logic.Callee(call)
	if f == nil || f.Body == nil || c.domain(f) == nil {
		return nil, errors.New("the function has no equation at this step")
	}
	return Equation(c.World, call, c.Subst(c.domain(f), f.Params, args)), nil
}

// Equation claims that a call has the value of its body where domain holds.
func Equation(w *logic.World, call, domain *logic.Term) *logic.Term {
	f, args := logic.Callee(call)
	return w.Implies(domain, w.Eq(call, w.Subst(f.Body, f.Params, args)))
}

func (c *checker) instance(s *Step, args []*logic.Term) (*logic.Term, error) {
	vars := s.Vars()
	if !slices.Equal(logic.Sorts(vars), logic.Sorts(args)) {
		return nil, errors.New("the arguments do not fit the variables")
	}
	return c.Subst(s.Formula, vars, args), nil
}

func (c *checker) known(f *Fact) (*logic.Term, error) {
	instance, err := Instantiate(c.World, c.claims, f.Claim, f.Types)
	c.assume(f.Claim)
	return instance.Body, err
}

func (c *checker) assume(key claim.Key) {
	if !slices.Contains(c.Assumed, key) {
		c.Assumed = append(c.Assumed, key)
	}
}

// Instantiate translates a claim at the given types. A generic claim is proven at
// Int, which stands only for the types whose values can be numbered.
func Instantiate(w *logic.World, claims *claim.Index, key claim.Key, types []*logic.Sort) (logic.Claim, error) {
	stated, err := claims.Claim(key)
	switch {
	case err != nil:
		return logic.Claim{}, err
	case len(types) != stated.TypeVars:
		return logic.Claim{}, errors.New("the types do not fit the claim")
	case slices.ContainsFunc(types, (*logic.Sort).HasFunction):
		return logic.Claim{}, errors.New("a generic lemma says nothing of a type that holds a function")
	}
	return w.Property(stated.Prop, types)
}

// sideConditions adds the obligations of the Arithmetic and Real facts of s.
func (c *checker) sideConditions(s *Step) error {
	for _, f := range s.Facts {
		if f.Rule != Arithmetic && f.Rule != Real {
			continue
		}
		script, err := SideCondition(c.World, f)
		if err != nil {
			return err
		}
		if !slices.Contains(c.Scripts, script) {
			c.Scripts = append(c.Scripts, script)
		}
	}
	return nil
}

// SideCondition returns the obligation of an Arithmetic or Real fact.
func SideCondition(w *logic.World, f *Fact) (string, error) {
	claim := Skeleton(w, f.Term)
	if f.Rule == Arithmetic {
		return Script(Exact, []*logic.Term{w.Not(claim)}), nil
	}
	if !Polynomial(claim) {
		return "", errors.New("real: the fact is not polynomial")
	}
	return Script(Relaxed, []*logic.Term{w.Not(claim)}), nil
}

// Skeleton returns the formula t with a variable for each largest subterm that
// is not arithmetic. If the skeleton always holds, so does t.
func Skeleton(w *logic.World, t *logic.Term) *logic.Term {
	vars := map[*logic.Term]*logic.Term{}
	return w.Map(t, func(u *logic.Term) *logic.Term {
		if IsArithmetic(u) {
			return nil
		}
		if vars[u] == nil {
			vars[u] = w.Var(len(vars), u.Sort)
		}
		return vars[u]
	})
}

// IsArithmetic reports whether t, a number or a Bool, is a literal, a connective
// or an operation on numbers.
func IsArithmetic(t *logic.Term) bool {
	switch t.Op {
	case logic.Var, logic.Ctor, logic.Sel, logic.Case, logic.Call, logic.Closure, logic.Apply:
		return false
	case logic.Eq:
		return t.Args[0].Sort.Numeric() || t.Args[0].Sort.Kind == logic.BoolSort
	}
	return true
}

// Polynomial reports whether t means the same when its integers are read as reals.
func Polynomial(t *logic.Term) bool {
	return !logic.Any(t, func(u *logic.Term) bool {
		return u.Op == logic.Rem || u.Op == logic.Floor || u.Op == logic.Div && u.Sort.Kind == logic.IntSort
	})
}
