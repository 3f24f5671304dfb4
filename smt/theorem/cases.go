package theorem

import (
	"context"
	"errors"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/finite"
)

// cases checks a proof by evaluation. With ranges of integers, a tree must show that
// prop holds outside them. It reports whether every function in reach ends.
func (k *checker) cases(ctx context.Context, t *Theorem, prop o1.Prop) (ends bool, err error) {
	c := t.certificate
	if err := c.Cases.Run(ctx, t.claims, prop, finite.MaxFuel); err != nil {
		return false, err
	}
	switch {
	case len(c.Cases.Ranges) == 0:
		t.noFault = true
	case c.Tree == nil:
		return false, errors.New("nothing shows the claim outside its ranges")
	default:
		ends, err = k.tree(ctx, t, c.Cases.Outside(prop))
	}
	t.proof.Method = "evaluation of every case"
	t.proof.trust("the evaluator")
	return ends, err
}
