package explore

import (
	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// maxExamples bounds the inputs that are made from a function's other properties.
const maxExamples = 64

// tryExamples runs inputs made from the literals in props. That is how an author
// shows, in source, an input that gets past a guard which no search would.
func (s *search) tryExamples(props []o1.Prop) {
	left := maxExamples
	for _, p := range props {
		literals := largestLiterals(p.Body)
		for literals = literals[:min(len(literals), maxExamples)]; len(literals) > 0 && left > 0; literals = literals[1:] {
			if input := s.g.example(literals); input != nil {
				s.try(input, eval.DefaultFuel, &s.budget.directed)
				left--
			}
		}
	}
}

// example gives each literal in turn to the first binder left that it fits. The
// binders that get none have their least values. It is nil if the first fits none.
func (g *generator) example(literals []eval.Value) *node {
	input := g.least(g.root)
	given := make([]bool, len(input.kids))
	for n, literal := range literals {
		fits := false
		for i := 0; i < len(given) && !fits; i++ {
			if given[i] {
				continue
			}
			if part := g.adopt(input.kids[i].shape, literal, maxNodes); part != nil {
				input, given[i], fits = g.withKid(input, i, part), true, true
			}
		}
		if n == 0 && !fits {
			return nil
		}
	}
	return input
}

// largestLiterals returns the literals in t that are no part of another, in order.
func largestLiterals(t o1.Term) (values []eval.Value) {
	var found []o1.Term
	var visit func(t o1.Term) (isLiteral bool)
	visit = func(t o1.Term) (isLiteral bool) {
		switch t.(type) {
		case *o1.Int, *o1.Rat, *o1.Float, *o1.Bool, *o1.Ctor, *o1.Record:
			isLiteral = true
		}
		before := len(found)
		for _, kid := range o1.Children(t) {
			isLiteral = visit(kid) && isLiteral
		}
		if isLiteral {
			found = append(found[:before], t)
		}
		return isLiteral
	}
	visit(t)
	for _, literal := range found {
		v, _ := eval.FromTerm(literal)
		values = append(values, v)
	}
	return values
}
