package shorthand

import (
	"slices"
	"strconv"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Leaf is the end of one path through the tree of [Env.Cases].
type Leaf struct {
	Body  *syntax.Form // of the arm that fits, as written
	Scope syntax.Scope // there: the variables of the tree, under the arm's own names
}

// Cases reads (match EXPR (PATTERN BODY) ...) where the bodies are not
// expressions, as in a proof. It returns the tree of matches, ifs and lets that
// the patterns expand to. Its leaves are each an [*o1.Int] that indexes leaves.
// An arm that covers several paths has a leaf on each.
func (e *Env) Cases(file *syntax.File, match *syntax.Form, in syntax.Scope) (tree o1.Term, leaves []Leaf, _ error) {
	x := e.expander(file, match)
	x.enter(in)
	outer := x.innermost
	leaf := func(arm *arm, bindings []binding) *syntax.Form {
		out := atom(arm.body, strconv.Itoa(len(leaves)))
		names := map[*variable]string{}
		for _, b := range bindings {
			names[b.part.variable] = b.name
		}
		var locals []syntax.Local
		for v := x.innermost; v != outer; v = v.outer {
			x.spend(match, 1)
			locals = append(locals, syntax.Local{Name: names[v], Type: v.typ()})
			delete(names, v)
		}
		slices.Reverse(locals)
		// What is left is a second name for the subject, which is a variable.
		for v, name := range names {
			locals = append(locals, syntax.Local{Name: name, Type: v.typ()})
			out = x.letOf(arm.body, x.fresh(name), v.typ(), atom(arm.body, v.name), out)
		}
		scope := in
		scope.Locals = slices.Concat(in.Locals, locals)
		leaves = append(leaves, Leaf{Body: arm.body, Scope: scope})
		return out
	}
	expanded := x.run(func(f *syntax.Form) *syntax.Form {
		if f.Head() != "match" || !hasArms(f) {
			return x.fail(f, "write (match value (pattern body) ...)", "match needs a value and arms, each a pattern and one body")
		}
		return x.decide(f, leaf)
	})
	if len(x.mistakes) > 0 {
		return nil, nil, x.mistakes[0]
	}
	expr, err := syntax.ElaborateIn(x.env, file, expanded, in, o1.IntType)
	if err != nil {
		return nil, nil, err
	}
	return expr.Term, leaves, nil
}
