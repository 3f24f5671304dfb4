package smt

import (
	"fmt"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/smtlib"
)

// An UnsupportedError reports a construct outside the provable fragment of
// SPEC §7. Its field Construct names it.
type UnsupportedError = smtlib.UnsupportedError

// Script returns the direct-attempt script of a property under the proofs and
// hints that env records: the bytes that prove/scripts.txt hashes (SPEC §7.2).
// A property that has none gives an [*UnsupportedError].
//
// These bytes are for comparing kernels. Names may clash in them, so [Prove]
// sends the solver its own rendering, which differs only where it must.
func Script(env o1.Env, goal o1.PropRef) (string, error) {
	lemmas, err := recordedLemmas(env, goal)
	if err != nil {
		return "", err
	}
	p, err := newProblem(env, smtlib.Canonical, goal, lemmas)
	if err != nil {
		return "", err
	}
	return p.build.Script(p.direct(p.lemmas))
}

// Lemmas returns the proven properties that env admits as lemmas for goal: its
// siblings, the relevant ones of its dependencies, and its hints (SPEC §7.2).
func Lemmas(env o1.Env, goal o1.PropRef) ([]o1.PropRef, error) {
	candidates, err := recordedLemmas(env, goal)
	var admitted []o1.PropRef
	for _, l := range candidates {
		if l.admitted {
			admitted = append(admitted, l.PropRef)
		}
	}
	return admitted, err
}

// recordedLemmas returns the candidates for goal in the state that env records.
func recordedLemmas(env o1.Env, goal o1.PropRef) ([]lemma, error) {
	if _, err := lookupProp(env, goal); err != nil {
		return nil, err
	}
	lib, err := newLibrary(env, goal.Def)
	if err != nil {
		return nil, err
	}
	siblings, err := recorded(env, goal.Def)
	if err != nil {
		return nil, err
	}
	return lib.lemmas(goal.Prop, siblings)
}

func lookupProp(defs o1.Defs, ref o1.PropRef) (o1.Prop, error) {
	f, err := o1.LookupFunc(defs, ref.Def)
	if err != nil {
		return o1.Prop{}, err
	}
	if ref.Prop < 0 || ref.Prop >= len(f.Props) {
		return o1.Prop{}, fmt.Errorf("property %d of #%s: %w", ref.Prop, ref.Def.Short(), o1.ErrNotFound)
	}
	return f.Props[ref.Prop], nil
}

// A problem is one goal under one state of the lemma library, translated. In
// the mode Faults the goal is not the property, but that evaluating it returns.
type problem struct {
	env   o1.Env
	mode  smtlib.Mode
	build *smtlib.Build
	ref   o1.PropRef
	prop  o1.Prop
	// def is the function under proof, and termination its verdict.
	def         *o1.Func
	termination o1.Termination

	library  []lemma // those that left a trace in the scripts
	asserted []lemma
	lemmas   []*smtlib.Expr // the formulas of asserted
	binders  []*smtlib.Expr // b0, b1, …
	goal     *smtlib.Expr
}

// newProblem translates the lemmas, then the binders' sorts, then the goal.
func newProblem(env o1.Env, mode smtlib.Mode, ref o1.PropRef, library []lemma) (*problem, error) {
	prop, err := lookupProp(env, ref)
	if err != nil {
		return nil, err
	}
	p := &problem{env: env, mode: mode, build: smtlib.New(env, mode), ref: ref, prop: prop}
	if p.def, err = o1.LookupFunc(env, ref.Def); err != nil {
		return nil, err
	}
	meta, err := env.Meta(ref.Def)
	if err != nil {
		return nil, err
	}
	p.termination = meta.Termination
	for _, l := range library {
		extent, quantified := p.build.Extent(), p.build.Quantified
		formula, err := p.translateLemma(l.PropRef)
		if l.admitted || extent != p.build.Extent() || quantified != p.build.Quantified {
			p.library = append(p.library, l)
		}
		switch {
		case smtlib.IsUnsupported(err):
		case err != nil:
			return nil, err
		case l.admitted && l.PropRef != ref: // a property is never its own lemma
			p.asserted = append(p.asserted, l)
			p.lemmas = append(p.lemmas, formula)
		}
	}
	sorts, err := p.build.Sorts(prop.Binders)
	if err != nil {
		return nil, err
	}
	p.binders = smtlib.Symbols("b", sorts)
	p.goal, err = p.goalAt(p.binders)
	return p, err
}

func (p *problem) translateLemma(ref o1.PropRef) (*smtlib.Expr, error) {
	prop, err := lookupProp(p.env, ref)
	if err != nil {
		return nil, err
	}
	sorts, err := p.build.Sorts(prop.Binders)
	if err != nil {
		return nil, err
	}
	vars := smtlib.Symbols("q", sorts)
	body, err := p.build.Prop(ref, vars)
	if err != nil {
		return nil, err
	}
	if len(vars) > 0 {
		p.build.Quantified = true
	}
	return smtlib.Forall(vars, body), nil
}

// goalAt returns the goal with its binders at args.
func (p *problem) goalAt(args []*smtlib.Expr) (*smtlib.Expr, error) {
	if p.mode == smtlib.Faults {
		run, err := p.build.Run(p.ref, args)
		return run.Returns, err
	}
	return p.build.Prop(p.ref, args)
}

// direct asks for the goal as it stands.
func (p *problem) direct(lemmas []*smtlib.Expr) smtlib.Query {
	return smtlib.Query{Lemmas: lemmas, Consts: p.binders, Goal: p.goal, Model: !p.build.Quantified}
}
