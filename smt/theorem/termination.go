package theorem

import (
	"cmp"
	"context"
	"errors"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/solver"
	"github.com/oath/oath/smt/internal/trusted/strategy"
)

// Termination returns the verdict of SPEC §6.1 on a function, worked out from its
// body and those of its callees. If the solver is needed and gives no answer, the
// error is an [*AbortedError].
func (l *Ledger) Termination(ctx context.Context, defs o1.Defs, s Solver, id o1.ID) (o1.Termination, error) {
	bare, err := l.claims.Strip(defs, id)
	if err != nil {
		return o1.Unknown, err
	}
	v, err := l.verdict(ctx, solver.NewMemo(s), bare)
	return v.Termination, err
}

// TerminationKey returns the key of the claim that a function ends on every input.
// From then on [Check] knows the function.
func (l *Ledger) TerminationKey(defs o1.Defs, id o1.ID) (Key, error) {
	bare, err := l.claims.Strip(defs, id)
	return claim.Terminates(bare), err
}

// Ends reports whether a function ends on every input, by SPEC §6.1 with the ledger's
// theorems of termination in place of the verdicts that it leaves unknown. The error
// is as for [Ledger.Termination].
func (l *Ledger) Ends(ctx context.Context, defs o1.Defs, s Solver, id o1.ID) (bool, error) {
	bare, err := l.claims.Strip(defs, id)
	if err != nil {
		return false, err
	}
	v, err := l.argued(ctx, solver.NewMemo(s), bare, map[o1.ID]o1.Termination{})
	return v.Total(), err
}

// proven returns what the theorem that a bare function ends says of it, if there is one.
func (l *Ledger) proven(bare o1.ID) o1.Termination {
	if t := l.Lookup(claim.Terminates(bare)); t != nil {
		return t.total[bare]
	}
	return o1.Unknown
}

// argued is [Ledger.Ends] for a bare function. A later theorem may better its verdicts,
// so they are kept only in seen.
func (l *Ledger) argued(ctx context.Context, s Solver, bare o1.ID, seen map[o1.ID]o1.Termination) (o1.Termination, error) {
	if v, ok := seen[bare]; ok {
		return v, nil
	}
	v, err := l.verdict(ctx, s, bare)
	if err != nil || v.Total() {
		return v.Termination, err
	}
	seen[bare] = l.proven(bare)
	if seen[bare].Total() {
		return seen[bare], nil
	}
	f, _ := o1.LookupFunc(&l.claims, bare) // it has a verdict
	helped := false
	env := calleeEnv{noNames, &l.claims, func(callee o1.ID) (*o1.Meta, error) {
		v, err := l.argued(ctx, s, callee, seen)
		helped = helped || seen[callee].Total()
		return &o1.Meta{Termination: v}, err
	}}
	totality, err := analysis.Termination(env, f, func(f *o1.Func) (bool, error) {
		if !helped {
			return false, nil // its verdict has asked already
		}
		ranked, err := strategy.Ranks(ctx, env, s, f)
		if err == nil || errors.Is(err, solver.ErrOverran) {
			return ranked, nil
		}
		return false, aborted(ctx, err)
	})
	if err == nil {
		seen[bare] = totality.Verdict
	}
	return seen[bare], err
}

// Total reports whether a function is known to end on every input: by a theorem
// of l, or by a verdict that l has worked out.
func (l *Ledger) Total(defs o1.Defs, id o1.ID) bool {
	bare, err := l.claims.Strip(defs, id)
	if v, ok := l.verdicts.Load(bare); ok && v.(verdict).Total() {
		return true
	}
	l.mu.RLock()
	defer l.mu.RUnlock()
	return err == nil && l.total[bare]
}

// Total reports whether t shows that a function ends on every input and at every type.
func (t *Theorem) Total(defs o1.Defs, id o1.ID) bool {
	bare, err := t.claims.Strip(defs, id)
	return err == nil && t.total[bare].Total()
}

type verdict struct {
	o1.Termination
	stopped bool // it is unknown because an attempt ran past its allowance
}

func (l *Ledger) verdict(ctx context.Context, s Solver, bare o1.ID) (verdict, error) {
	if v, ok := l.verdicts.Load(bare); ok {
		return v.(verdict), nil
	}
	f, err := o1.LookupFunc(&l.claims, bare)
	err = cmp.Or(ctx.Err(), err)
	if err != nil {
		return verdict{Termination: o1.Unknown}, err
	}
	stopped := false
	env := calleeEnv{noNames, &l.claims, func(callee o1.ID) (*o1.Meta, error) {
		v, err := l.verdict(ctx, s, callee)
		stopped = stopped || v.stopped
		return &o1.Meta{Termination: v.Termination}, err
	}}
	totality, err := analysis.Termination(env, f, func(f *o1.Func) (bool, error) {
		ranked, err := strategy.Ranks(ctx, env, s, f)
		stopped = errors.Is(err, solver.ErrOverran)
		if err == nil || stopped {
			return ranked, nil
		}
		return false, aborted(ctx, err)
	})
	if err != nil {
		return verdict{Termination: o1.Unknown}, err
	}
	v, _ := l.verdicts.LoadOrStore(bare, verdict{totality.Verdict, stopped})
	return v.(verdict), nil
}

// A calleeEnv gives the analysis the verdicts on callees, and no other metadata.
type calleeEnv struct {
	names
	o1.Defs
	meta func(o1.ID) (*o1.Meta, error)
}

type names = o1.Names

var noNames = o1.NewMemory(nil)

func (e calleeEnv) Meta(id o1.ID) (*o1.Meta, error) { return e.meta(id) }

// Program is for the packages of this module that propose certificates. It returns
// what a translation looks up. If given is set, the functions that it or a theorem of the
// ledger shows to end count as total.
func (l *Ledger) Program(ctx context.Context, s Solver, names func(o1.ID) []string, given *Theorem) smtlib.Program {
	return smtlib.Program{
		Defs: &l.claims, Names: names, Stop: ctx.Err, Shapes: &l.shapes,
		Termination: func(id o1.ID) (o1.Termination, error) {
			v, err := l.verdict(ctx, s, id)
			switch {
			case given == nil || v.Total() || err != nil:
				return v.Termination, err
			case given.total[id].Total():
				return given.total[id], nil
			}
			return l.argued(ctx, s, id, map[o1.ID]o1.Termination{})
		},
	}
}
