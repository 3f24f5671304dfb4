package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/kernel/internal/shrink"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// examine runs the tests and analyses of a function whose callees have had theirs.
func (r *run) examine(ctx context.Context, m *Member) {
	for _, step := range []func(context.Context, *Member) error{r.terminate, r.confine, r.test, r.rerunInputs, r.mutate} {
		if err := step(ctx, m); err != nil && m.Doubt == nil {
			m.Doubt = r.doubt(err)
		}
	}
}

func (r *run) confine(_ context.Context, m *Member) (err error) {
	m.Capabilities, err = analysis.Confinement(r.spec, m.Func)
	changeMeta(r.spec, m, func(meta *o1.Meta) {
		for _, c := range m.Capabilities {
			meta.Confinement = append(meta.Confinement, c.Verdict)
		}
	})
	if err == nil {
		m.Confinement, err = r.confiner.Capabilities(m.Hash)
	}
	return err
}

// test runs the cases of SPEC §4.
func (r *run) test(ctx context.Context, m *Member) error {
	results, err := gen.Verify(ctx, r.compiler, m.Hash, 1)
	shrinker := shrink.Shrinker{Env: r.spec, Compiler: r.compiler}
	for i, result := range results {
		switch p := m.Props[i]; {
		case err != nil || result.OK():
		case result.NoBaseCase != nil:
			p.Verdict, p.Detail = smt.Falsified, result.NoBaseCase.Error()
		default:
			if shrunk := shrinker.Test(ctx, p.ref(), result, func() []string { return r.binders.Of(p.ref()) }); shrunk != nil {
				p.Verdict, p.Detail = smt.Falsified, withFault(cmp.Or(shrunk.String(), noInput), result.Fault)
				continue
			}
			text, unprintable := result.Counterexample(r.spec)
			p.Verdict, p.Detail = smt.Falsified, cmp.Or(text, noInput)
			if unprintable != nil {
				p.Detail = unshownInput
			}
		}
	}
	return err
}

// rerunInputs runs each property on the inputs that the store has for it.
func (r *run) rerunInputs(ctx context.Context, m *Member) error {
	for _, p := range m.Props {
		if c := p.Stored().Counterexample; c != nil {
			w, err := c.Confirm(ctx, r.spec, p.ref())
			if err != nil {
				return err
			} else if w == nil {
				p.BadEvidence = append(p.BadEvidence, "the property does not fail on its stored counterexample")
			}
			r.refute(ctx, p, w)
		}
		for _, inputs := range m.Evidence.WitnessInputs(p.Index) {
			if err := r.rerunWitness(ctx, p, inputs); err != nil {
				return err
			}
		}
	}
	return nil
}

// rerunWitness runs p on an input that is meant to get past its guard.
func (r *run) rerunWitness(ctx context.Context, p *Prop, inputs []o1.Term) error {
	w, err := smt.Confirm(ctx, r.spec, p.ref(), inputs)
	if err != nil || w != nil {
		r.refute(ctx, p, w)
		return err
	}
	reaches, err := explore.Reaches(ctx, r.spec, p.ref(), inputs)
	if _, runtime := errors.AsType[eval.Error](err); err != nil && !runtime && !errors.Is(err, explore.ErrInputs) {
		return err
	}
	if !reaches || err != nil {
		p.BadEvidence = append(p.BadEvidence, "a stored witness does not satisfy its guard")
	}
	return nil
}

// refute takes in a witness against p, if there is one.
func (r *run) refute(ctx context.Context, p *Prop, w *smt.Witness) {
	if w == nil || p.Verdict == smt.Falsified || p.Verdict == smt.Refuted {
		return
	}
	p.Verdict, p.Detail, p.Doubt = w.Verdict(), withFault(describe(ctx, r.spec, p.ref(), w, r.binders.Of(p.ref())), w.Fault), nil
	if w.Fault == nil {
		p.Proof = nil
	}
}

func withFault(input string, fault error) string {
	if fault == nil {
		return input
	}
	return fmt.Sprintf("%s  (runtime error: %v)", input, fault)
}

// What stands for an input that has no text.
const (
	noInput      = "(it takes no input)"
	unshownInput = "(an input too large to show)"
)

// describe shows the inputs of w under the given names.
func describe(ctx context.Context, env o1.Env, ref o1.PropRef, w *smt.Witness, names []string) string {
	d, err := explore.Describe(ctx, env, ref, &explore.Failure{Inputs: w.Inputs, Fault: w.Fault}, names)
	if err != nil {
		return unshownInput
	}
	return cmp.Or(d.String(), noInput)
}

// mutate measures a score where one is asked for or claimed.
func (r *run) mutate(ctx context.Context, m *Member) (err error) {
	if r.MinScore > 0 || m.Record.MutantsTotal > 0 {
		m.Mutants, err = analysis.Mutate(ctx, r.compiler, m.Hash, 1)
		m.Scored = err == nil
	}
	return err
}
