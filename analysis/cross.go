package analysis

import (
	"context"
	"errors"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/o1"
)

// The reasons for which [Cross] refuses two definitions.
var (
	ErrNotFunctions     = errors.New("only functions can be cross-checked")
	ErrSameDefinition   = errors.New("they are one definition, so the check would be vacuous")
	ErrSignaturesDiffer = errors.New("their signatures differ")
)

// A CrossCheck holds the results of each function's properties on the other's
// body.
type CrossCheck struct {
	AOnB []gen.Result // the properties of a
	BOnA []gen.Result // those of b
}

// Agree reports whether every property of both sides passed.
func (c CrossCheck) Agree() bool {
	failed := func(r gen.Result) bool { return !r.OK() }
	return !slices.ContainsFunc(c.AOnB, failed) && !slices.ContainsFunc(c.BOnA, failed)
}

// Cross tests the properties of each of two functions against the other's body
// (SPEC §6.4), on up to workers goroutines. Each property gets the inputs that
// verification gives it.
func Cross(ctx context.Context, c *eval.Compiler, a, b o1.ID, workers int) (check CrossCheck, err error) {
	err = crossable(c.Defs(), a, b)
	if err != nil {
		return CrossCheck{}, err
	}
	check.AOnB, err = gen.VerifyAgainst(ctx, c, a, b, workers)
	if err != nil {
		return CrossCheck{}, err
	}
	check.BOnA, err = gen.VerifyAgainst(ctx, c, b, a, workers)
	if err != nil {
		return CrossCheck{}, err
	}
	return check, nil
}

func crossable(defs o1.Defs, a, b o1.ID) error {
	var funcs [2]*o1.Func
	for i, id := range []o1.ID{a, b} {
		def, err := defs.Def(id)
		if err != nil {
			return err
		}
		var ok bool
		funcs[i], ok = def.(*o1.Func)
		if !ok {
			return ErrNotFunctions
		}
	}
	switch {
	case a == b:
		return ErrSameDefinition
	case funcs[0].TypeVars != funcs[1].TypeVars || !o1.EqualTypes(funcs[0].Type, funcs[1].Type):
		return ErrSignaturesDiffer
	}
	return nil
}
