package kernel

import (
	"context"

	"github.com/oath/oath/kernel/internal/cross"
	"github.com/oath/oath/kernel/internal/examine"
)

type (
	// VerifyOptions can make [Kernel.Verify] ReadOnly, and have it Explain its results.
	VerifyOptions = examine.VerifyOptions
	// A Verification is the result of running a stored function's tests again.
	Verification = examine.Verification
	// A CrossRequest names two functions, A and B, that were written to one brief.
	CrossRequest = cross.Request
	// A CrossResult says whether they Agree.
	CrossResult = cross.Result
	// A CrossSide is one function, with its properties' results on the other's body.
	CrossSide = cross.Side
)

// Verify runs the tests of the selected functions again (SPEC §4, §5), and
// rewrites a stored guarantee that they do not bear out. It adds nothing to the
// journal. A datatype is [ErrNotFunction], unless only All selected it.
//
// Properties have the names of the latest put, whichever alias is asked for, as
// they do in the guarantee and in the fixtures of SPEC §10.
func (k *Kernel) Verify(ctx context.Context, sel Selection, opts VerifyOptions) ([]Verification, error) {
	return examine.Verify(ctx, k.store, k.config, sel, opts)
}

// Cross tests the properties of each of two functions against the other's body
// (SPEC §6.4). It refuses them as analysis.Cross does.
func (k *Kernel) Cross(ctx context.Context, req CrossRequest) (*CrossResult, error) {
	return cross.Check(ctx, k.store, k.config.Workers, req)
}
