package guide

import (
	"cmp"
	"errors"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt/internal/rewrite"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/theorem"
)

// The checker has no rule for cases. So each end of a branch becomes a lemma of its
// own, an obligation, which says that all that is known there implies what is to be
// shown. The last step then cites every obligation, every instance that was used and
// every hypothesis, and the solver puts the cases together.

// A situation is what holds at one point of a proof. Extending it never changes it.
type situation struct {
	premises []*logic.Term
	// cases has pairs of a variable and the constructor that it was matched with.
	cases  [][2]*logic.Term
	goals  []*logic.Term
	hints  []theorem.Key
	hidden []o1.ID
	have   bool // the goal is that of a have
}

func (s situation) knowing(facts ...*logic.Term) situation {
	s.premises = slices.Concat(s.premises, facts)
	return s
}

func (s situation) hides(f *logic.Func) bool {
	return f.Kind == logic.Defined && slices.Contains(s.hidden, f.ID)
}

// An obligation is one formula for the prover's own search.
type obligation struct {
	situation
	goal    *logic.Term
	at      *syntax.Form
	about   string // what it means if it is not proven
	descent bool   // it says that a measure falls
}

// A descent is a use of the claim itself.
type descent struct {
	situation
	at   *syntax.Form
	args []*logic.Term
}

// firstField is the number of the first variable that a case introduces.
const firstField = 1 << 16

// showing returns s with another goal, whose conditions are known.
func (p *proof) showing(s situation, goal *logic.Term) situation {
	conditions, conclusion := rewrite.Implication(p.w, goal)
	s.goals = []*logic.Term{conclusion}
	return s.knowing(conditions...)
}

// resolve puts the cases of s into t.
func (p *proof) resolve(s situation, t *logic.Term) *logic.Term {
	for _, c := range s.cases {
		t = p.w.Subst(t, c[:1], c[1:])
	}
	return t
}

// actual restates terms over the binders alone.
func (p *proof) actual(ts ...*logic.Term) (all []*logic.Term) {
	for _, t := range ts {
		all = append(all, p.w.Map(t, func(u *logic.Term) *logic.Term { return p.fields[u] }))
	}
	return all
}

// walk runs a step whose variables have the given values, and then next in each of
// its branches.
func (p *proof) walk(st *step, values []*logic.Term, s situation, next func(*syntax.Form, situation)) {
	switch {
	case p.err != nil:
	case st.sequence != nil:
		p.sequence(st, st.sequence, values, s, next)
	case st.cases != nil:
		p.split(st, st.cases, values, s, next)
	case st.have != nil:
		fact := p.term(st.have, values)
		inner := p.showing(s, fact)
		inner.have = true
		p.walk(st.branches[0], values, inner, p.close)
		next(st.form, s.knowing(fact))
	case st.use != nil:
		next(st.form, p.use(st.use, values, s))
	case st.unfold != nil:
		next(st.form, s.knowing(p.unfold(st, p.term(st.unfold, values))))
	case !st.hide.IsZero():
		s.hidden = append(slices.Clip(s.hidden), p.strip(st.hide))
		next(st.form, s)
	default:
		next(st.form, s)
	}
}

// sequence runs steps in order. What fails after the last is placed there, or at
// the whole of a (use …) or its like.
func (p *proof) sequence(whole *step, steps []*step, values []*logic.Term, s situation, next func(*syntax.Form, situation)) {
	p.walk(steps[0], values, s, func(at *syntax.Form, s situation) {
		switch {
		case len(steps) > 1:
			p.sequence(whole, steps[1:], values, s, next)
		case whole.form.Head() == "do":
			next(at, s)
		default:
			next(whole.form, s)
		}
	})
}

// close ends a branch.
func (p *proof) close(at *syntax.Form, s situation) {
	about := "this is not proven"
	switch {
	case s.have:
	case p.kind == Termination:
		about = "a recursive call of " + p.name + " is not shown to lower the measure"
	case at == p.body.form:
		about = p.name + " is not proven"
	default:
		about = "this case of " + p.name + " is not proven"
	}
	for _, goal := range s.goals {
		p.owe(obligation{situation: p.showing(s, goal), at: at, about: about})
	}
}

func (p *proof) owe(o obligation) {
	if len(p.obligations) == maxCases {
		p.fail(p.file.Errorf(p.form.Span, "this proof has over %d cases", maxCases))
	}
	p.obligations = append(p.obligations, p.resolved(o))
}

// resolved returns o with its cases put into its formulas.
func (p *proof) resolved(o obligation) *obligation {
	o.goal, o.premises = p.resolve(o.situation, o.goals[0]), slices.Clone(o.premises)
	for i, t := range o.premises {
		o.premises[i] = p.resolve(o.situation, t)
	}
	return &o
}

func (o *obligation) formula(w *logic.World) *logic.Term {
	formula := o.goal
	for _, t := range slices.Backward(o.premises) {
		formula = w.Implies(t, formula)
	}
	return formula
}

// split walks a tree of cases.
func (p *proof) split(st *step, tree o1.Term, values []*logic.Term, s situation, next func(*syntax.Form, situation)) {
	switch t := tree.(type) {
	case *o1.Int:
		branch := st.branches[t.Value.Int64()]
		p.nameVariables(branch.scope, values)
		p.walk(branch, values, s, next)
	case *o1.Let:
		p.split(st, t.Body, append(slices.Clip(values), p.term(t.Bound, values)), s, next)
	case *o1.If:
		cond := p.term(t.Cond, values)
		p.split(st, t.Then, values, s.knowing(cond), next)
		p.split(st, t.Else, values, s.knowing(p.w.Not(cond)), next)
	case *o1.Match:
		subject := p.resolve(s, p.term(t.Scrutinee, values))
		for i, c := range subject.Sort.Ctors {
			if subject.Op != logic.Ctor || subject.Ctor == c {
				value, inner := p.inCase(s, subject, c)
				p.split(st, t.Arms[i], slices.Concat(values, value.Args), inner, next)
			}
		}
	}
}

// inCase returns the situation in which c built subject, and that value.
func (p *proof) inCase(s situation, subject *logic.Term, c *logic.Constructor) (*logic.Term, situation) {
	if subject.Op == logic.Ctor {
		return subject, s
	}
	fields := make([]*logic.Term, len(c.Fields))
	for i, sort := range c.Fields {
		fields[i] = p.w.Var(firstField+len(p.fields), sort)
		p.fields[fields[i]] = p.w.Sel(c, i, p.actual(subject)[0])
	}
	value := p.w.Ctor(c, fields...)
	if subject.Op != logic.Var {
		return value, s.knowing(p.w.Eq(subject, value))
	}
	s.cases = append(slices.Clip(s.cases), [2]*logic.Term{subject, value})
	return value, s
}

// nameVariables notes what the author calls the variables among values.
func (p *proof) nameVariables(in syntax.Scope, values []*logic.Term) {
	for i, v := range values {
		if v.Op == logic.Var && p.names[v] == "" {
			p.names[v] = in.Locals[i].Name
		}
	}
}

// use returns s with a claim known.
func (p *proof) use(u *use, values []*logic.Term, s situation) situation {
	key := p.keys[u.claim]
	if u.call == nil {
		s.hints = append(slices.Clip(s.hints), key)
		return s
	}
	head, operands := o1.Spine(u.call)
	var types []*logic.Sort
	for _, t := range head.(*o1.Ref).TypeArgs {
		types = append(types, p.sort(t))
	}
	var args []*logic.Term
	for _, operand := range operands {
		args = append(args, p.term(operand, values))
	}
	instance, err := check.Instantiate(p.w, p.ledger.Claims(), key, types)
	recursive := u.claim == p.statement
	if recursive && err == nil && instance.Body != p.goal.Body {
		err = errors.New("a claim can use itself only at its own types")
	}
	if err != nil || p.err != nil {
		p.fail(p.file.Errorf(u.form.Span, "%v", cmp.Or(p.err, err)))
		return s
	}
	if recursive {
		p.descents = append(p.descents, descent{s, u.form, args})
	} else {
		known := p.known(key, types, instance.Body)
		p.facts = append(p.facts, &check.Fact{Rule: check.Lemma, Step: known, Args: p.actual(p.w.SubstAll(known.Vars(), instance.Vars, args)...)})
	}
	return s.knowing(p.w.Subst(instance.Body, instance.Vars, args))
}

// known returns the step that states a theorem at some types.
func (p *proof) known(key claim.Key, types []*logic.Sort, formula *logic.Term) *check.Step {
	if p.stated[formula] == nil {
		p.stated[formula] = &check.Step{Formula: formula, Facts: []*check.Fact{{Rule: check.Known, Claim: key, Types: types}}}
		p.add(p.stated[formula])
	}
	return p.stated[formula]
}

// unfold returns the equation of a call.
func (p *proof) unfold(st *step, call *logic.Term) *logic.Term {
	if p.err == nil && call.Op != logic.Call {
		p.fail(p.file.Errorf(st.form.Span, "only a call with all of its arguments can be unfolded"))
	}
	if p.err != nil {
		return p.w.True
	}
	p.admit(call)
	domain := p.domain(call.Fn)
	if domain == nil {
		p.fail(p.file.Errorf(st.form.Span, "%s is not known to terminate, so it cannot be unfolded", st.form.Head()))
		return p.w.True
	}
	p.facts = append(p.facts, &check.Fact{Rule: check.Unfold, Term: p.actual(call)[0]})
	return check.Equation(p.w, call, p.w.Subst(domain, call.Fn.Params, call.Args))
}
