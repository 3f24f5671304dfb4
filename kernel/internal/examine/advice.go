package examine

import (
	"context"
	"fmt"
	"slices"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// advise adds to c what its verdicts alone would not tell its author. It runs
// before the examiner's store has c's new metadata.
func (x *Examiner) advise(ctx context.Context, c *Candidate) error {
	if _, ok := c.Def.(*o1.Data); ok {
		x.warnOfTwinType(c)
		return nil
	}
	x.adviseOnTests(ctx, c)
	if err := x.warnOfUnreachedConclusions(ctx, c); err != nil {
		return err
	}
	if c.Meta.Termination == o1.Unknown {
		w := c.Warn(c.totality.At, "termination of %s is unproven: %s", c.Name, c.totality.Reason)
		w.Err = unproven{}
		if c.totality.Unranked {
			w.Hint = "no solver could be asked whether an integer counts down; `oath solver install` gets one"
		}
	}
	for i, capability := range c.capabilities {
		if capability.Verdict == o1.Escapes {
			c.Warn(capability.At, "%s escapes from %s: %s", paramName(c.Naming.Params, i), c.Name, capability.Reason)
		}
	}
	return x.warnOfFalsifiedDependencies(c)
}

// The causes of the warnings that evidence can answer.
type (
	unproven  struct{}
	unreached int // a property's index
)

func (unproven) Error() string  { return "termination is unproven" }
func (unreached) Error() string { return "no case met the guard" }

// Unanswered returns r's warnings, but for those that a proof of termination or one of
// ev's witnesses has answered.
func (r Report) Unanswered(ev *evidence.Evidence) []*syntax.Error {
	return slices.DeleteFunc(slices.Clone(r.Warnings), func(w *syntax.Error) bool {
		switch cause := w.Err.(type) {
		case unproven:
			return r.Argued
		case unreached:
			return len(ev.Witnesses[int(cause)]) > 0
		}
		return false
	})
}

// adviseOnTests explains the outcome of c's tests.
func (x *Examiner) adviseOnTests(ctx context.Context, c *Candidate) {
	for i, t := range c.Tests {
		if t.result.NoBaseCase != nil {
			c.Warn(nil, "%s has no base-case constructor, so property %s could not be tested: no case ran to a failure, and nothing was refuted",
				o1.Label(x.env, t.result.NoBaseCase.Data), t.Name,
			).Hint = "no value of size 0 can be generated while every constructor has a recursive field; add a leaf constructor without one"
		}
		if t.result.Fault != nil {
			x.warnOfStrictConnective(ctx, c, i)
		}
	}
	if stored, err := x.env.Meta(c.ID); err == nil && len(stored.ProvenProps) > len(c.Meta.ProvenProps) {
		c.Warn(nil, "%s is falsified, which clears its %d recorded proofs", c.Name, len(stored.ProvenProps)).
			Hint = "`oath prove` records those that hold again"
	}
}

// warnOfTwinType notices a datatype with the shape, and so the hash, of another.
func (x *Examiner) warnOfTwinType(c *Candidate) {
	stored, err := x.env.Meta(c.ID)
	if err != nil {
		return // it is new
	}
	for _, twin := range stored.AllNames() {
		if id, err := x.env.Resolve(twin); err == nil && id == c.ID && twin != c.Name {
			c.Warn(nil, "%s and %s are one type (#%s), because they have the same shape and names are no part of a hash",
				c.Name, twin, c.ID.Short(),
			).Hint = "to keep them apart, give one a field or a constructor that the other lacks"
			return
		}
	}
}

// warnOfUnreachedConclusions warns of each property of c that passed its tests
// only because no case got past its guards.
func (x *Examiner) warnOfUnreachedConclusions(ctx context.Context, c *Candidate) error {
	for i, t := range c.Tests {
		if !t.OK() {
			continue
		}
		reached, err := explore.ReachedByTests(ctx, x.compiler, o1.PropRef{Def: c.ID, Prop: i})
		if err != nil {
			return err
		}
		if !reached {
			w := c.Warn(c.Def.(*o1.Func).Props[i].Body, "no case reached the conclusion of property %s: its guard let none of the %d through", t.Name, t.Passed)
			w.Err, w.Hint = unreached(i), fmt.Sprintf("`oath explore %s` looks for inputs that get past the guard", text.ShellWord(c.Name))
		}
	}
	return nil
}
