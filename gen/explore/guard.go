package explore

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/o1"
)

// Guard returns a term, over the binders of prop, that is true of the inputs
// that reach its conclusion. It returns nil if they all do.
//
// A guard is a condition that makes the property true without its claim being
// tested: (if G C true), (if G true C), (or (not G) C), a match arm that is
// true, or a call of a function that is implication; also nested or under let.
// Where every branch is true or false, the condition is itself the claim.
func Guard(defs o1.Defs, prop o1.Prop) o1.Term { return guardOf(defs, prop.Body) }

func guardOf(defs o1.Defs, t o1.Term) o1.Term {
	switch t := t.(type) {
	case *o1.Let:
		if inner := guardOf(defs, t.Body); inner != nil {
			return &o1.Let{Type: t.Type, Bound: t.Bound, Body: inner}
		}
	case *o1.If, *o1.Match:
		return guardOfBranches(defs, t)
	case *o1.App:
		if premise, claim, ok := implication(defs, t); ok {
			return both(premise, guardOf(defs, claim))
		}
	case *o1.Prim:
		switch t.Op {
		case o1.OpOr:
			return guardOfDisjunction(defs, t)
		case o1.OpAnd:
			if left, right := guardOf(defs, t.Args[0]), guardOf(defs, t.Args[1]); left != nil && right != nil {
				return &o1.If{Cond: left, Then: truth(true), Else: right}
			}
		}
	}
	return nil
}

// guardOfBranches is guardOf for an if or a match.
func guardOfBranches(defs o1.Defs, t o1.Term) o1.Term {
	kids := o1.Children(t)
	guarded, allConstant := false, true
	for i := 1; i < len(kids); i++ {
		value, isConstant := constant(kids[i])
		allConstant = allConstant && isConstant
		kids[i] = guardOf(defs, kids[i])
		if kids[i] == nil {
			kids[i] = truth(!value)
			guarded = guarded || value
		} else {
			guarded = true
		}
	}
	if !guarded || allConstant {
		return nil
	}
	return o1.Rebuild(t, kids)
}

func guardOfDisjunction(defs o1.Defs, t o1.Term) (guard o1.Term) {
	premises, claims := splitDisjunction(t)
	for _, claim := range slices.Backward(claims) {
		guard = both(guardOf(defs, claim), guard)
	}
	for _, premise := range slices.Backward(premises) {
		guard = both(premise, guard)
	}
	return guard
}

// splitDisjunction reads nested ors as "if all the premises hold, then one of
// the claims does". If every operand is negated, the last is the claim.
func splitDisjunction(t o1.Term) (premises, claims []o1.Term) {
	var last o1.Term
	o1.Inspect(t, func(t o1.Term) bool {
		if operands(t, o1.OpOr) != nil {
			return true
		}
		last = t
		if operands(t, o1.OpNot) != nil {
			premises = append(premises, operands(t, o1.OpNot)[0])
		} else {
			claims = append(claims, t)
		}
		return false
	})
	if claims == nil {
		return premises[:len(premises)-1], []o1.Term{last}
	}
	return premises, claims
}

// implication takes apart a call of a function whose body is (if p q true) or
// (or (not p) q).
func implication(defs o1.Defs, t o1.Term) (premise, claim o1.Term, ok bool) {
	head, args := o1.Spine(t)
	ref, ok := head.(*o1.Ref)
	if !ok || len(args) != 2 {
		return nil, nil, false
	}
	f, err := o1.LookupFunc(defs, ref.ID)
	if err != nil {
		return nil, nil, false // whatever runs the property will report it
	}
	params, body := o1.Params(f.Body)
	var p, q o1.Term
	if branch, isIf := body.(*o1.If); isIf {
		if otherwise, _ := constant(branch.Else); otherwise {
			p, q = branch.Cond, branch.Then
		}
	} else if operands(body, o1.OpOr) != nil {
		if premises, claims := splitDisjunction(body); len(premises) == 1 && len(claims) == 1 {
			p, q = premises[0], claims[0]
		}
	}
	return args[0], args[1], len(params) == 2 && isVar(p, 1) && isVar(q, 0)
}

func isVar(t o1.Term, index int) bool {
	v, ok := t.(*o1.Var)
	return ok && v.Index == index
}

// operands returns those of t if it is the primitive op.
func operands(t o1.Term, op o1.Op) []o1.Term {
	if p, ok := t.(*o1.Prim); ok && p.Op == op {
		return p.Args
	}
	return nil
}

// constant reports whether t is true or false as written, perhaps under lets.
func constant(t o1.Term) (value, ok bool) {
	switch t := t.(type) {
	case *o1.Let:
		return constant(t.Body)
	case *o1.Bool:
		return t.Value, true
	}
	return false, false
}

func truth(b bool) o1.Term { return &o1.Bool{Value: b} }

// both joins two guards, either of which may be nil.
func both(first, second o1.Term) o1.Term {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	}
	return &o1.If{Cond: first, Then: second, Else: truth(false)}
}

// Reaches reports whether inputs get past the guards of a property. The error
// is an [eval.Error] if evaluating them fails.
func Reaches(ctx context.Context, defs o1.Defs, ref o1.PropRef, inputs []o1.Term) (bool, error) {
	p, err := newProperty(eval.NewCompiler(defs), ref)
	if err != nil {
		return false, err
	}
	values, err := p.values(ctx, inputs)
	if err != nil || p.guard == nil {
		return err == nil, err
	}
	reached, err := p.machine.Run(ctx, p.guard, values...)
	return reached.Bool(), err
}

// ReachedByTests reports whether one of the cases of SPEC §4 gets past the
// guards of a property. It evaluates only the guards, stops at the first such
// case, and does no work for a property that has none.
func ReachedByTests(ctx context.Context, c *eval.Compiler, ref o1.PropRef) (bool, error) {
	prop, err := lookupProp(c.Defs(), ref)
	if err != nil {
		return false, err
	}
	guard := Guard(c.Defs(), prop)
	if guard == nil {
		return true, nil
	}
	self, err := c.Function(ref.Def)
	if err != nil {
		return false, err
	}
	never, err := gen.Prepare(c, o1.Prop{Binders: prop.Binders, Body: prim(o1.OpNot, guard)}, self, gen.Options{})
	if err != nil {
		return false, err
	}
	result, err := never.Test(ctx, gen.Trial{Owner: ref.Def, Index: ref.Prop, Cases: gen.Cases, Fuel: eval.DefaultFuel})
	if errors.As(err, new(*o1.LimitError)) {
		return false, nil
	}
	return result.Failed && result.Fault == nil, err
}
