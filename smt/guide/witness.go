package guide

import (
	"context"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// Witnesses returns the inputs that sound witness forms give for a property, each with a
// closed term for each binder. The caller must not change them.
func (g *Guide) Witnesses(ref o1.PropRef) [][]o1.Term { return g.witnesses[ref] }

// readWitness takes in an input that gets past a property's guards. The prover tries
// it first, and so need not search to tell that the property is not vacuous.
func (g *Guide) readWitness(form topForm) error {
	if len(form.Items) < 2 || form.Items[1].Kind != syntax.Atom {
		return form.file.Errorf(form.Span, "this must be (witness FUNC.PROP EXPR ...)")
	}
	name, values := form.Items[1], form.Items[2:]
	s, err := g.statement(name.Text)
	switch {
	case err != nil:
		return err
	case s == nil:
		return g.unknownClaim(form.file, name)
	case s.ref.Def.IsZero():
		return form.file.Errorf(name.Span, "%s is a lemma, and only a property takes a witness", name.Text)
	case len(values) != len(s.claim.Binders):
		return form.file.Errorf(form.Span, "%s needs one expression for each binder: %d, not %d", name.Text, len(s.claim.Binders), len(values))
	}
	inputs := make([]o1.Term, len(values))
	for i, value := range values {
		expr, err := g.env.Expr(form.file, value, syntax.Scope{}, s.claim.Binders[i])
		if err != nil {
			return err
		}
		inputs[i] = expr.Term
	}
	ctx := context.Background() // fuel bounds each evaluation
	inputs, err = explore.Witness(ctx, g.env, s.ref, s.claim.Binders, inputs)
	if err != nil {
		return form.file.Errorf(form.Span, "this is no witness for %s: %v", name.Text, err)
	}
	// The prover sees no ghost, and a function has no literal to stand for it.
	for i, input := range inputs {
		for _, id := range o1.Deps(&o1.Func{Type: s.claim.Binders[i], Body: input}) {
			if _, err := g.program.Env.Def(id); err != nil {
				return form.file.Errorf(values[i].Span, "a function in a witness cannot use a ghost")
			}
		}
	}
	g.witnesses[s.ref] = append(g.witnesses[s.ref], inputs)
	return nil
}
