package guide

import (
	"cmp"
	"context"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/internal/trusted/claim"
)

// testCases is how many inputs a claim is run on before any proof is tried.
const testCases = 1000

// refute tests the claim of an item and each of its haves, and reports whether one
// of them is false.
func (r *run) refute(ctx context.Context, it *item) (bool, error) {
	out := r.outcomes[it]
	test := func(at *syntax.Form, what string, body o1.Term, cases int) (smt.Verdict, error) {
		failure, verdict, err := r.test(ctx, it, body, cases)
		if failure != nil {
			failure.Error = it.file.Errorf(at.Span, "%s", what+map[smt.Verdict]string{smt.Refuted: " is false", smt.Faults: " faults"}[verdict])
			out.Failures = append(out.Failures, failure)
		}
		return verdict, err
	}
	var err error
	guarded := func(t o1.Term) o1.Term { return t }
	switch it.kind {
	case Tested:
		out.Verdict, err = test(it.form.Items[1], it.name, it.claim.Body, explore.DefaultCases)
		return true, err
	case Lemma, Proof:
		out.Verdict, err = test(it.form.Items[1], it.name, it.claim.Body, testCases)
		guarded = under(it.claim.Body)
	}
	if it.kind != Termination {
		eachHave(it.body, guarded, func(s *step, body o1.Term) {
			if err == nil && out.Failures == nil {
				_, err = test(s.form.Items[1], "this", body, testCases)
			}
		})
	}
	return out.Failures != nil, err
}

// under returns what puts a term under the conditions of an implication.
func under(t o1.Term) func(o1.Term) o1.Term {
	is := func(t o1.Term, value bool) bool {
		b, ok := t.(*o1.Bool)
		return ok && b.Value == value
	}
	return func(inner o1.Term) o1.Term {
		switch t := t.(type) {
		case *o1.If:
			if is(t.Else, true) {
				return &o1.If{Cond: t.Cond, Then: under(t.Then)(inner), Else: t.Else}
			} else if is(t.Then, true) {
				return &o1.If{Cond: t.Cond, Then: t.Then, Else: under(t.Else)(inner)}
			}
		case *o1.Prim:
			if t.Op == o1.OpOr {
				return &o1.If{Cond: t.Args[0], Then: &o1.Bool{Value: true}, Else: under(t.Args[1])(inner)}
			}
		}
		return inner
	}
}

// eachHave calls visit on each have under s, with a claim over the item's binders
// that it holds wherever it is reached. reach makes such a claim of one that stands at s.
func eachHave(s *step, reach func(o1.Term) o1.Term, visit func(*step, o1.Term)) {
	for _, next := range s.sequence {
		eachHave(next, reach, visit)
	}
	if s.have != nil {
		visit(s, reach(s.have))
		eachHave(s.branches[0], func(t o1.Term) o1.Term { return reach(under(s.have)(t)) }, visit)
		return
	}
	for i, branch := range s.branches {
		eachHave(branch, func(t o1.Term) o1.Term { return reach(graft(s.cases, i, t)) }, visit)
	}
}

// graft returns a tree of cases with t for one of its leaves, and true for the others.
func graft(tree o1.Term, leaf int, t o1.Term) o1.Term {
	if n, ok := tree.(*o1.Int); ok && n.Value.Int64() == int64(leaf) {
		return t
	} else if ok {
		return &o1.Bool{Value: true}
	}
	kids := o1.Children(tree) // the first is the condition, the subject or the bound value
	for i := 1; i < len(kids); i++ {
		kids[i] = graft(kids[i], leaf, t)
	}
	return o1.Rebuild(tree, kids)
}

// test explores a claim over the binders of an item. A failure has no place yet.
func (r *run) test(ctx context.Context, it *item, body o1.Term, cases int) (*Failure, smt.Verdict, error) {
	stated := claim.Claim{TypeVars: it.claim.TypeVars, Prop: o1.Prop{Binders: it.claim.Binders, Body: body}}
	env := o1.NewMemory(r.env)
	holder, err := env.Define("the claim", &o1.Func{Type: o1.BoolType, Body: &o1.Bool{}, Props: []o1.Prop{stated.AtInt()}}, o1.Naming{})
	if err != nil {
		return nil, smt.Open, err
	}
	result, err := explore.Search(ctx, env, o1.PropRef{Def: holder}, explore.Options{Cases: cases})
	if err != nil || result.Failure == nil {
		return nil, smt.Open, err
	}
	var names []string
	for _, local := range it.scope.Locals {
		names = append(names, local.Name)
	}
	shown, err := explore.Describe(ctx, env, o1.PropRef{Def: holder}, result.Failure, names)
	if err != nil {
		return nil, smt.Open, err
	}
	failure := &Failure{Values: cmp.Or(shown.String(), "every input")}
	if c := shown.Failed; c != nil {
		failure.Values += "\nwhere it compares " + c.Left + " with " + c.Right
	}
	if shown.Fault != "" {
		failure.Values += "\nwith the error: " + shown.Fault
		return failure, smt.Faults, nil
	}
	return failure, smt.Refuted, nil
}
