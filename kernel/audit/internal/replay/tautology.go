package replay

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"
)

// findTautologies marks the properties that hold whatever the functions in them do:
// those that can be proved directly with no function's body to go by.
func (r *run) findTautologies(ctx context.Context) {
	env := o1.NewMemory(r.spec)
	for _, m := range slices.Concat(r.layers...) {
		env.SetDef(m.Hash, opaque(m.Hash, m.Func))
	}
	ledger := theorem.NewLedger() // the copies have other claims
	each(ctx, r, where(r.props(), func(p *Prop) bool { return !p.False() }), func(p *Prop) {
		direct := theorem.Proof{Strategy: smt.Strategy{Kind: smt.Direct}, Rlimit: smt.Quick.Rlimit()}
		key, err := ledger.Key(env, p.ref())
		if err == nil {
			_, err = theorem.Check(ctx, env, ledger, r.solver, &theorem.Certificate{Format: theorem.Format, Claim: key, Proof: direct})
		}
		p.Tautology = err == nil
		if err != nil && !errors.Is(err, theorem.ErrBadCertificate) {
			p.TautologyDoubt = r.doubt(err)
		}
	})
}

// opaque returns f with a body that only calls itself. All that SPEC §7 assumes of
// one that is not known to terminate is that it is a function. The hash keeps it
// apart from the others of its type.
func opaque(id o1.ID, f *o1.Func) *o1.Func {
	self := &o1.Self{}
	for i := range f.TypeVars {
		self.TypeArgs = append(self.TypeArgs, o1.TypeVar(i))
	}
	params, _ := o1.Params(f.Body)
	body := o1.Term(self)
	for i := range params {
		body = &o1.App{Fn: body, Arg: &o1.Var{Index: len(params) - 1 - i}}
	}
	body = &o1.If{Cond: &o1.Prim{Op: o1.OpLess, Args: []o1.Term{&o1.Int{Value: new(big.Int)}, &o1.Int{Value: new(big.Int).SetBytes(id[:])}}}, Then: body, Else: body}
	for _, t := range slices.Backward(params) {
		body = &o1.Lam{Param: t, Body: body}
	}
	return &o1.Func{TypeVars: f.TypeVars, Type: f.Type, Body: body, Props: f.Props}
}
