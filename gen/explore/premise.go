package explore

import (
	"fmt"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Premise is one of the conditions that a property's guards join.
type Premise struct {
	Text string `json:"text"`
	// Met counts the cases in which it was evaluated, and held.
	Met int `json:"met"`
}

// Premises returns the conditions that stand before the conclusion of a property,
// with how often a search met each. names are those of its binders.
func Premises(env o1.Env, ref o1.PropRef, r *Result, names []string) ([]Premise, error) {
	prop, err := lookupProp(env, ref)
	if err != nil {
		return nil, err
	}
	var all []Premise
	for i, p := range premisesOf(env, prop.Body, len(prop.Binders)) {
		locals := make([]string, p.locals)
		for j := range locals {
			locals[j] = binderName(names, j)
		}
		text := syntax.Printer{Env: env}.Term(withSelf(p.term, ref.Def), locals...)
		if p.negated {
			text = "(not " + text + ")"
		}
		all = append(all, Premise{text, r.met[i]})
	}
	return all, nil
}

func binderName(names []string, i int) string {
	if i < len(names) {
		return names[i]
	}
	return fmt.Sprintf("x%d", i)
}

// A premise is a condition that must hold, or if negated must not.
type premise struct {
	term    o1.Term
	negated bool
	locals  int // variables in scope
}

// premisesOf follows t for as long as one way leads to the conclusion.
func premisesOf(defs o1.Defs, t o1.Term, locals int) (all []premise) {
	if guardOf(defs, t) == nil {
		return nil
	}
	switch t := t.(type) {
	case *o1.Let:
		return premisesOf(defs, t.Body, locals+1)
	case *o1.If:
		if isTrue(t.Else) {
			return append(conjuncts(premise{t.Cond, false, locals}), premisesOf(defs, t.Then, locals)...)
		}
		if isTrue(t.Then) {
			return append(conjuncts(premise{t.Cond, true, locals}), premisesOf(defs, t.Else, locals)...)
		}
	case *o1.App:
		condition, claim, _ := implication(defs, t)
		return append(conjuncts(premise{condition, false, locals}), premisesOf(defs, claim, locals)...)
	case *o1.Prim:
		if t.Op == o1.OpOr {
			conditions, _ := splitDisjunction(t)
			for _, condition := range conditions {
				all = append(all, conjuncts(premise{condition, false, locals})...)
			}
		}
	}
	return all
}

func isTrue(t o1.Term) bool {
	value, _ := constant(t)
	return value
}

// conjuncts splits p into the premises that must all hold.
func conjuncts(p premise) (all []premise) {
	var parts []o1.Term
	switch t := p.term.(type) {
	case *o1.If:
		if value, ok := constant(t.Else); ok && !value && !p.negated {
			parts = []o1.Term{t.Cond, t.Then}
		}
	case *o1.Prim:
		if t.Op == o1.OpNot {
			return conjuncts(premise{t.Args[0], !p.negated, p.locals})
		}
		if t.Op == o1.OpAnd && !p.negated || t.Op == o1.OpOr && p.negated {
			parts = t.Args
		}
	}
	if parts == nil {
		return []premise{p}
	}
	for _, part := range parts {
		all = append(all, conjuncts(premise{part, p.negated, p.locals})...)
	}
	return all
}
