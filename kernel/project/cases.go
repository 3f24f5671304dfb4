package project

import (
	"cmp"
	"context"
	"slices"

	"github.com/oath/oath/gen"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/internal/parallel"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// runCases runs the cases of SPEC §4 on each function that has not passed them before.
// The error is that of ctx.
func (r *run) runCases(ctx context.Context) error {
	due := slices.DeleteFunc(slices.Clone(r.Definitions), func(d *Definition) bool {
		return r.before.Passed[d.ID] || !slices.ContainsFunc(r.byDef[d], func(c *claim) bool { return c.chosen })
	})
	ran, passed := make([]bool, len(due)), make([]bool, len(due))
	err := parallel.Each(ctx, r.Workers, len(due), func(ctx context.Context, i int) error {
		passed[i] = r.runCasesOf(ctx, due[i])
		ran[i] = ctx.Err() == nil
		return ctx.Err()
	})
	for i, d := range due {
		if passed[i] {
			r.after.Passed[d.ID] = true
		}
		for _, c := range r.byDef[d] {
			if !ran[i] && c.Proven() { // which was only recalled
				c.PropVerdict = kernel.PropVerdict{Name: c.Name, Tier: kernel.SpecTier}
			}
		}
	}
	for _, c := range r.claims {
		if c.settled {
			r.announce(c)
		}
	}
	return err
}

// runCasesOf reports whether all of d's properties pass.
func (r *run) runCasesOf(ctx context.Context, d *Definition) bool {
	results, err := gen.Verify(ctx, r.compiler, d.ID, 1)
	passed := err == nil
	for i, c := range r.byDef[d] {
		switch {
		case ctx.Err() != nil:
			return false
		case err != nil:
			c.PropVerdict, c.settled = kernel.PropVerdict{Name: c.Name, Verdict: smt.Aborted, Tier: kernel.SpecTier, Detail: err.Error()}, true
		case results[i].Inconclusive():
			c.untested, passed = true, false
		case !results[i].OK():
			r.falsify(ctx, c, results[i])
			passed = false
		}
	}
	return passed
}

// falsify notes a case of SPEC §4 that c fails.
func (r *run) falsify(ctx context.Context, c *claim, failed gen.Result) {
	c.PropVerdict, c.settled = kernel.PropVerdict{Name: c.Name, Verdict: smt.Falsified, Tier: kernel.SpecTier}, true
	c.failsCases = true
	report, err := examine.NewPropReport(r.Real, c.Name, failed)
	if err != nil {
		c.Detail = err.Error()
	}
	c.Counterexample = cmp.Or(report.Counterexample, report.Error)
	c.Property.Shrunk = r.show(ctx, c, shrink.Case(ctx, r.compiler, c.ref, failed))
}

// refute notes an input, found by one of the tiers, on which c fails.
func (r *run) refute(ctx context.Context, c *claim, w *smt.Witness, by kernel.Tier) {
	c.Verdict, c.Tier = w.Verdict(), by
	found, err := evidence.NewCounterexample(r.Real, c.def.props()[c.ref.Prop], w, by)
	if err != nil {
		c.Detail = err.Error()
		return
	}
	c.Counterexample = found.Text
	c.Property.Shrunk = r.show(ctx, c, &explore.Failure{Inputs: w.Inputs, Fault: w.Fault, Minimal: true})
}

// exploreExcused searches hard for a counterexample to each property that is to
// have no proof. The error is that of ctx.
func (r *run) exploreExcused(ctx context.Context, excused []*claim) error {
	excused = slices.DeleteFunc(excused, func(c *claim) bool { return !c.chosen || c.Verdict != smt.Open })
	err := parallel.Each(ctx, r.Workers, len(excused), func(ctx context.Context, i int) error {
		c := excused[i]
		found, err := explore.Search(ctx, r.Real, c.ref, explore.Options{})
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			c.Verdict, c.Detail = smt.Aborted, err.Error()
		case found.Failure != nil:
			r.refute(ctx, c, &smt.Witness{Inputs: found.Failure.Inputs, Fault: found.Failure.Fault}, kernel.ExtendedTier)
		}
		c.settled = true
		return nil
	})
	for _, c := range excused {
		if !c.settled {
			c.Excused = nil // it has not had the search that would excuse it
		}
		r.announce(c)
	}
	return err
}

// show describes a failure of c, which may be nil, with datatypes as they are written.
func (r *run) show(ctx context.Context, c *claim, f *explore.Failure) *kernel.Shrunk {
	if f == nil {
		return nil
	}
	ctx = context.WithoutCancel(ctx) // it is one evaluation
	_, binders := c.def.Source.Prop(c.ref.Prop)
	written := *f
	written.Inputs = slices.Clone(f.Inputs)
	for i, binder := range c.def.Nominal.Def.(*o1.Func).Props[c.ref.Prop].Binders {
		written.Inputs[i] = r.nominalValue(f.Inputs[i], binder)
	}
	shown := shrink.Shrinker{Env: r.Nominal}.Show(ctx, o1.PropRef{Def: c.def.Nominal.ID, Prop: c.ref.Prop}, &written, binders)
	if shown == nil { // a function among the inputs has the real view's types
		shown = shrink.Shrinker{Env: r.Real}.Show(ctx, c.ref, f, binders)
	}
	return shown
}

// nominalValue returns a value of the real view as one of the nominal type t.
func (p *Project) nominalValue(value o1.Term, t o1.Type) o1.Term {
	var fields []o1.Type
	parts := o1.Children(value)
	switch t := t.(type) {
	case *o1.DataType:
		ctor, isCtor := value.(*o1.Ctor)
		data, err := o1.LookupData(p.Nominal, t.ID)
		if !isCtor || err != nil {
			return value
		}
		value, fields = &o1.Ctor{Data: t.ID, Index: ctor.Index, TypeArgs: t.Args, Args: ctor.Args}, data.Fields(t, ctor.Index)
	case *o1.RecordType:
		fields = o1.TypeChildren(t)
	}
	if _, isLambda := value.(*o1.Lam); isLambda || len(fields) != len(parts) {
		return value
	}
	for i := range parts {
		parts[i] = p.nominalValue(parts[i], fields[i])
	}
	return o1.Rebuild(value, parts)
}
