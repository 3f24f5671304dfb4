package strategy

import (
	"errors"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/smtlib"
)

// A Kind is one of the ways in which SPEC §7.2 proves a goal.
type Kind string

// The kinds of strategy, in the order in which they are tried.
const (
	LemmaFree     Kind = "lemma-free"
	Direct        Kind = "direct"
	Structural    Kind = "structural"
	Lexicographic Kind = "lexicographic"
	Recursion     Kind = "recursion"
)

// A Strategy turns a goal into obligations.
type Strategy struct {
	Kind Kind `json:"kind"`
	// Binders are those that a structural or lexicographic induction is on.
	Binders []int `json:"binders,omitempty"`
}

func (s Strategy) equal(t Strategy) bool {
	return s.Kind == t.Kind && slices.Equal(s.Binders, t.Binders)
}

// A Case is one obligation of a strategy.
type Case struct {
	Strategy Strategy `json:"strategy"`
	// Ctors has the constructor that each of the first of Strategy.Binders was
	// split into. A record has constructor 0.
	Ctors []int `json:"ctors,omitempty"`
	// Step tells the steps of a recursion induction from its base.
	Step bool `json:"step,omitempty"`
}

// An Obligation is a script that must be unsat.
type Obligation struct {
	Case
	// Point has the value of each binder, for reading a model.
	Point []*smtlib.Expr

	query smtlib.Query
}

// Strategies returns those that apply to the goal, in the order of §7.2.
func (p *Problem) Strategies() []Strategy {
	all := []Strategy{{Kind: LemmaFree}, {Kind: Direct}}
	var data []int
	for i, b := range p.Binders {
		if b.Sort.IsData() {
			data = append(data, i)
			all = append(all, Strategy{Structural, []int{i}})
		}
	}
	for _, i := range data {
		for _, j := range data {
			if i != j {
				all = append(all, Strategy{Lexicographic, []int{i, j}})
			}
		}
	}
	if p.ranked {
		all = append(all, Strategy{Kind: Recursion})
	}
	return all
}

// ErrInapplicable is the error for a strategy that is not among those of a problem.
var ErrInapplicable = errors.New("the strategy does not apply")

// Obligations returns what s has to discharge, and the problem whose
// [Problem.Script] renders them.
func (p *Problem) Obligations(s Strategy) (_ *Problem, all []Obligation, err error) {
	switch {
	case !slices.ContainsFunc(p.Strategies(), s.equal):
	case s.Kind == LemmaFree:
		all = []Obligation{{query: p.direct(nil), Point: p.Binders}}
	case s.Kind == Direct:
		all = []Obligation{{query: p.direct(p.lemmas), Point: p.Binders}}
	case s.Kind == Structural:
		all, err = p.structural(s.Binders[0])
	case s.Kind == Lexicographic:
		all, err = p.lexicographic(s.Binders[0], s.Binders[1])
	case s.Kind == Recursion:
		// Walking the body may declare more, which no other strategy must see.
		p, err = New(p.Goal)
		if err == nil {
			all, err = p.recursion()
		}
	}
	if err == nil && len(all) == 0 {
		err = ErrInapplicable
	}
	for i := range all {
		all[i].Strategy = s
	}
	return p, all, err
}

// Script returns the text of an obligation.
func (p *Problem) Script(o Obligation) (string, error) { return p.Build.Script(o.query) }
