// Package strategy turns a goal into the obligations of SPEC §7.2, and a
// function into those of §6.1.1. It is trusted.
package strategy

import (
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
)

// A Lemma is a property that a problem translates.
type Lemma struct {
	o1.Prop
	// Admitted says that it is asserted. Any other is translated only for the
	// declarations that it brings in, as §7.2 demands.
	Admitted bool
}

// A Goal is what a problem is made from. In the mode Faults it is not the
// property that is to be shown, but that evaluating it returns.
type Goal struct {
	Program smtlib.Program
	Mode    smtlib.Mode
	Prop    o1.Prop
	// Along is the function whose recursion a recursion induction follows, if any.
	Along   o1.ID
	Library []Lemma
}

// A Problem is a goal, translated.
type Problem struct {
	Goal
	Build   *smtlib.Build
	Binders []*smtlib.Expr // b0, b1, …
	// Traced are the places in the Library of the lemmas that left a trace in the
	// scripts, and Asserted those that are among their premises.
	Traced, Asserted []int

	lemmas  []*smtlib.Expr // the formulas of Asserted
	formula *smtlib.Expr
	ranked  bool // whether a measure bounds the recursion of Along
}

// New translates the lemmas, then the binders' sorts, then the goal.
func New(g Goal) (*Problem, error) {
	p := &Problem{Goal: g, Build: smtlib.New(g.Program, g.Mode)}
	for i, l := range g.Library {
		extent, quantified := p.Build.Extent(), p.Build.Quantified
		formula, err := p.translateLemma(l.Prop)
		switch {
		case err != nil && !smtlib.IsUnsupported(err):
			return nil, err
		case err == nil && l.Admitted:
			p.Traced, p.Asserted, p.lemmas = append(p.Traced, i), append(p.Asserted, i), append(p.lemmas, formula)
		case extent != p.Build.Extent() || quantified != p.Build.Quantified:
			p.Traced = append(p.Traced, i)
		}
	}
	sorts, err := p.Build.Sorts(g.Prop.Binders)
	if err != nil {
		return nil, err
	}
	p.Binders = smtlib.Symbols("b", sorts)
	p.formula, err = p.goalAt(p.Binders)
	if err != nil || g.Along.IsZero() {
		return p, err
	}
	verdict, err := g.Program.Termination(g.Along)
	p.ranked = verdict == o1.Measure
	return p, err
}

func (p *Problem) translateLemma(prop o1.Prop) (*smtlib.Expr, error) {
	sorts, err := p.Build.Sorts(prop.Binders)
	if err != nil {
		return nil, err
	}
	vars := smtlib.Symbols("q", sorts)
	body, err := p.Build.Prop(prop, vars)
	if err != nil {
		return nil, err
	}
	if len(vars) > 0 {
		p.Build.Quantified = true
	}
	return smtlib.Forall(vars, body), nil
}

// goalAt returns the goal with its binders at args.
func (p *Problem) goalAt(args []*smtlib.Expr) (*smtlib.Expr, error) {
	if p.Mode == smtlib.Faults {
		run, err := p.Build.Run(p.Prop, args)
		return run.Returns, err
	}
	return p.Build.Prop(p.Prop, args)
}

// direct asks for the goal as it stands.
func (p *Problem) direct(lemmas []*smtlib.Expr) smtlib.Query {
	return smtlib.Query{Lemmas: lemmas, Consts: p.Binders, Goal: p.formula, Model: !p.Build.Quantified}
}
