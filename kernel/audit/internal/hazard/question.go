package hazard

import (
	"slices"

	"github.com/oath/oath/o1"
)

// A step leads from a lambda, let, if or match into one of its children.
type step struct {
	outer *step
	term  o1.Term
	child int
	depth int // how many variables are bound at term
}

// Question returns a function whose one property says that s is safe whenever
// evaluation reaches it. s was found in f, whose hash is id.
//
// The property's binders are the parameters of the lambdas around s, outermost
// first. For a [Comparison] it is true wherever it returns, and the question is
// whether it can fault.
func (s Site) Question(id o1.ID, f *o1.Func) *o1.Func {
	var params []o1.Type // innermost first
	body := s.safe
	for at := s.path; at != nil; at = at.outer {
		if lam, ok := at.term.(*o1.Lam); ok {
			// The binders go outside the whole path, so no index within it shifts.
			body = &o1.Let{Type: lam.Param, Bound: &o1.Var{Index: at.depth + len(params)}, Body: body}
			params = append(params, lam.Param)
			continue
		}
		kids := o1.Children(at.term)
		for i := 1; i < len(kids); i++ {
			kids[i] = truth
		}
		kids[at.child] = body
		body = o1.Rebuild(at.term, kids)
	}
	slices.Reverse(params)
	return ForAll(id, f, params, body)
}

// ForAll returns a function whose one property says that claim holds for all
// values of binders. claim is written as inside f, whose hash is id.
//
// Type variables are taken at Int. A generic function can only compare their
// values, and Int has a distinct value for each of any other type.
func ForAll(id o1.ID, f *o1.Func, binders []o1.Type, claim o1.Term) *o1.Func {
	ints := slices.Repeat([]o1.Type{o1.IntType}, f.TypeVars)
	prop := o1.Prop{Body: &o1.Self{TypeArgs: ints}}
	for i, t := range binders {
		prop.Binders = append(prop.Binders, o1.Subst(t, ints))
		prop.Body = &o1.App{Fn: prop.Body, Arg: &o1.Var{Index: len(binders) - 1 - i}}
	}
	return &o1.Func{
		TypeVars: f.TypeVars,
		Type:     o1.Arrow(binders, o1.BoolType),
		Body:     lambda(binders, outside(id, claim)),
		Props:    []o1.Prop{prop},
	}
}

// outside returns t as it reads outside the function id.
func outside(id o1.ID, t o1.Term) o1.Term {
	if self, ok := t.(*o1.Self); ok {
		return &o1.Ref{ID: id, TypeArgs: self.TypeArgs}
	}
	kids := o1.Children(t)
	for i, kid := range kids {
		kids[i] = outside(id, kid)
	}
	return o1.Rebuild(t, kids)
}

var truth = &o1.Bool{Value: true}

func lambda(params []o1.Type, body o1.Term) o1.Term {
	for _, t := range slices.Backward(params) {
		body = &o1.Lam{Param: t, Body: body}
	}
	return body
}

func prim(op o1.Op, args ...o1.Term) o1.Term { return &o1.Prim{Op: op, Args: args} }
