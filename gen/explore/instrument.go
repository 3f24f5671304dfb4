package explore

import (
	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// An instrumenter serves definitions whose every decision the tracer knows.
// On the way it collects their literals.
type instrumenter struct {
	defs     o1.Defs
	tracer   *tracer
	literals *dictionary

	observer *eval.Compiler // of these definitions

	functions []o1.ID             // that have been served
	premises  map[o1.Term]counter // those that are yet to be instrumented
	met       []counter           // by premise

	owner    o1.ID
	bodyArms []counter // of the owner's branches, in pre-order
	inOwner  bool
}

func (in *instrumenter) Def(id o1.ID) (o1.Def, error) {
	def, err := in.defs.Def(id)
	f, ok := def.(*o1.Func)
	if !ok {
		return def, err
	}
	in.functions = append(in.functions, id)
	in.inOwner = id == in.owner && in.bodyArms == nil
	return &o1.Func{TypeVars: f.TypeVars, Type: f.Type, Body: in.term(f.Body)}, nil
}

// term returns a copy of t that is ready to be traced.
func (in *instrumenter) term(t o1.Term) o1.Term {
	t, isLiteral := in.visit(t)
	if isLiteral {
		in.literals.addLiteral(t)
	}
	return t
}

// visit is like term, but leaves a literal for its caller to collect, since it
// may be part of a longer one.
func (in *instrumenter) visit(t o1.Term) (_ o1.Term, isLiteral bool) {
	if first, ok := in.premises[t]; ok {
		delete(in.premises, t)
		wrapped := &o1.If{Cond: in.term(t), Then: truth(true), Else: truth(false)}
		in.tracer.traceFork(wrapped, fork{first: first})
		return wrapped, false
	}
	switch t := t.(type) {
	case *o1.Int, *o1.Rat, *o1.Float, *o1.Bool:
		return t, true
	case *o1.Ctor, *o1.Record:
		return in.construction(t)
	case *o1.If, *o1.Match:
		return in.branches(t), false
	case *o1.Prim:
		if t.Op == o1.OpAnd || t.Op == o1.OpOr {
			return in.connective(t, in.tracer.newCondition(), false), false
		}
	}
	t = in.children(t)
	if p, ok := t.(*o1.Prim); ok {
		in.tracer.tracePrim(p)
	}
	return t, false
}

func (in *instrumenter) children(t o1.Term) o1.Term {
	kids := o1.Children(t)
	for i, kid := range kids {
		kids[i] = in.term(kid)
	}
	return o1.Rebuild(t, kids)
}

func (in *instrumenter) construction(t o1.Term) (_ o1.Term, isLiteral bool) {
	kids := o1.Children(t)
	var literals []o1.Term
	for i, kid := range kids {
		kids[i], isLiteral = in.visit(kid)
		if isLiteral {
			literals = append(literals, kid)
		}
	}
	if len(literals) == len(kids) {
		return t, true
	}
	for _, literal := range literals {
		in.literals.addLiteral(literal)
	}
	return o1.Rebuild(t, kids), false
}

func (in *instrumenter) branches(t o1.Term) o1.Term {
	arms := len(o1.Children(t)) - 1
	first := in.tracer.newCounters(arms)
	for arm := 0; in.inOwner && arm < arms; arm++ {
		in.bodyArms = append(in.bodyArms, first+counter(arm))
	}
	t = in.children(t)
	in.tracer.traceFork(t, fork{first: first})
	return t
}

// connective instruments a tree of and, or and not. These take no branches
// (SPEC §3), so each operand is wrapped in an if, which shows the tracer how
// near the whole condition is to turning.
func (in *instrumenter) connective(t o1.Term, c *condition, negated bool) o1.Term {
	_, isPremise := in.premises[t]
	if p, ok := t.(*o1.Prim); ok && !isPremise && (p.Op == o1.OpAnd || p.Op == o1.OpOr || p.Op == o1.OpNot) {
		kids := o1.Children(p)
		for i, kid := range kids {
			kids[i] = in.connective(kid, c, negated != (p.Op == o1.OpNot))
		}
		return o1.Rebuild(p, kids)
	}
	wrapped := &o1.If{Cond: in.term(t), Then: truth(true), Else: truth(false)}
	in.tracer.traceOperand(wrapped, c, negated)
	return wrapped
}

// traced compiles p to report to a new tracer.
func (p *property) traced() (*eval.Program, *instrumenter, error) {
	defs := p.compiler.Defs()
	in := &instrumenter{defs: defs, tracer: newTracer(), literals: newDictionary(), owner: p.ref.Def, premises: map[o1.Term]counter{}}
	for _, premise := range premisesOf(defs, p.Body, 0) {
		arm := in.tracer.newCounters(2)
		in.premises[premise.term] = arm
		if premise.negated {
			arm++
		}
		in.met = append(in.met, arm)
	}
	body := in.term(p.Body)
	in.observer = eval.NewObservedCompiler(in)
	self, err := in.observer.Function(p.ref.Def)
	if err != nil {
		return nil, nil, err
	}
	program, err := in.observer.Compile(body, len(p.fixed)+len(p.Binders), self)
	return program, in, err
}
