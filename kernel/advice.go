package kernel

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// warning returns a warning about the node at of c, or about all of c if at is
// nil. It has a position where c came from source.
func (c *candidate) warning(at o1.Term, format string, args ...any) *syntax.Error {
	w := &syntax.Error{Message: fmt.Sprintf(format, args...)}
	if c.Source != nil {
		w = c.Source.Errorf(at, "%s", w.Message)
	}
	w.Name = c.Name
	return w
}

// warn adds a warning to c and returns it, for the caller to give it a hint.
func (c *candidate) warn(at o1.Term, format string, args ...any) *syntax.Error {
	w := c.warning(at, format, args...)
	c.warnings = append(c.warnings, w)
	return w
}

// advise adds to c what its verdicts alone would not tell its author. It runs
// before the draft has c's new metadata, which is meta.
func (d *draft) advise(ctx context.Context, c *candidate, meta *o1.Meta) error {
	if _, ok := c.Def.(*o1.Data); ok {
		d.warnOfTwinType(c)
		d.warnOfSwappedConstructors(c)
		return nil
	}
	d.adviseOnTests(ctx, c, meta)
	if err := d.warnOfUnreachedConclusions(ctx, c); err != nil {
		return err
	}
	if meta.Termination == o1.Unknown {
		w := c.warn(c.totality.At, "termination of %s is unproven: %s", c.Name, c.totality.Reason)
		if c.totality.Unranked {
			w.Hint = "no solver could be asked whether an integer counts down; `oath solver install` gets one"
		}
	}
	for i, capability := range c.capabilities {
		if capability.Verdict == o1.Escapes {
			c.warn(capability.At, "%s escapes from %s: %s", paramName(c.Naming.Params, i), c.Name, capability.Reason)
		}
	}
	return d.warnOfFalsifiedDependencies(c)
}

// adviseOnTests explains the outcome of c's tests, which meta records.
func (d *draft) adviseOnTests(ctx context.Context, c *candidate, meta *o1.Meta) {
	for i, t := range c.tests {
		if t.result.NoBaseCase != nil {
			c.warn(nil, "%s has no base-case constructor, so property %s could not be tested: no case ran to a failure, and nothing was refuted",
				o1.Label(d.env, t.result.NoBaseCase.Data), t.Name,
			).Hint = "no value of size 0 can be generated while every constructor has a recursive field; add a leaf constructor without one"
		}
		if t.result.Fault != nil {
			d.warnOfStrictConnective(ctx, c, i)
		}
	}
	if stored, err := d.env.Meta(c.ID); err == nil && len(stored.ProvenProps) > len(meta.ProvenProps) {
		c.warn(nil, "%s is falsified, which clears its %d recorded proofs", c.Name, len(stored.ProvenProps)).
			Hint = "`oath prove` records those that hold again"
	}
}

// warnOfTwinType notices a datatype with the shape, and so the hash, of another.
func (d *draft) warnOfTwinType(c *candidate) {
	stored, err := d.env.Meta(c.ID)
	if err != nil {
		return // it is new
	}
	for _, twin := range stored.AllNames() {
		if id, err := d.env.Resolve(twin); err == nil && id == c.ID && twin != c.Name {
			c.warn(nil, "%s and %s are one type (#%s), because they have the same shape and names are no part of a hash; values of both now print as %s",
				c.Name, twin, c.ID.Short(), strings.Join(c.Naming.Ctors, ", "),
			).Hint = "to keep them apart, give one a field or a constructor that the other lacks"
			return
		}
	}
}

// warnOfSwappedConstructors notices a datatype that is put again with constructors
// of one shape in another order. Its hash stays, so no caller is left on an old
// version, and yet each now reads as if it had been written with the other names.
func (d *draft) warnOfSwappedConstructors(c *candidate) {
	stored, err := d.env.Meta(c.ID)
	if err != nil || !slices.Contains(stored.AllNames(), c.Name) {
		return
	}
	before, now := stored.Naming(c.Name).Ctors, c.Naming.Ctors
	for i, was := range before[:min(len(before), len(now))] {
		if was != now[i] && slices.Contains(now, was) {
			c.warn(nil, "%s keeps its hash (#%s), because it has the same shape in this order; where a stored definition said %s, it now means %s",
				c.Name, c.ID.Short(), was, now[i],
			).Hint = fmt.Sprintf("`oath update` has no old version to go by; put the source of the users of %s again, or put it in the earlier order", c.Name)
			return
		}
	}
}

// hintAtWithheld explains a name that is unknown only because the same put did not
// bind it, or the datatype whose constructor it is.
func hintAtWithheld(refusal *syntax.Error, earlier []PutReport) {
	for _, r := range earlier {
		if !r.Bound() && (r.Name == refusal.Unknown || slices.Contains(r.ctors, refusal.Unknown)) {
			refusal.Hint = fmt.Sprintf("%s is %s, so nothing can use it yet; put this again once it is bound", r.Name, r.Status)
		}
	}
}
