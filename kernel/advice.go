package kernel

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/oath/oath/journal/store"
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

// hintAtWithheld explains a name that is unknown only because the same put did not
// bind it, or the datatype whose constructor it is.
func hintAtWithheld(refusal *syntax.Error, earlier []PutReport) {
	for _, r := range earlier {
		if !r.Bound() && (r.Name == refusal.Unknown || slices.Contains(r.ctors, refusal.Unknown)) {
			refusal.Hint = fmt.Sprintf("%s is %s, so nothing can use it yet; put this again once it is bound", r.Name, r.Status)
		}
	}
}

// maxNamed is how many names one warning lists.
const maxNamed = 10

// warnOfOldCallers adds a warning to each report of a repointed name whose old
// version others still use. It runs after the commit, so that callers which the
// same put has moved are not named.
func (k *Kernel) warnOfOldCallers(reports []PutReport) {
	snapshot := sync.OnceValues(k.Snapshot)
	for i, r := range reports {
		if r.Prev.IsZero() {
			continue
		}
		snap, err := snapshot()
		var callers []string
		if err == nil {
			callers, err = oldCallers(snap, r.Name, r.Prev)
		}
		w := &syntax.Error{Name: r.Name}
		switch {
		case err != nil:
			w.Message = fmt.Sprintf("cannot tell what still uses the old %s: %v", r.Name, err)
		case len(callers) == 0:
			continue
		default:
			if more := len(callers) - maxNamed; more > 0 {
				callers = append(callers[:maxNamed], fmt.Sprintf("and %d more", more))
			}
			w.Message = fmt.Sprintf("left on the old version of %s (#%s): %s", r.Name, r.Prev.Short(), strings.Join(callers, ", "))
			w.Hint = fmt.Sprintf("`oath update %s` rebuilds and tests them on the new one", r.Name)
		}
		reports[i].Warnings = append(r.Warnings, w)
	}
}

// oldCallers returns the bound names that use old, unless name is back on it.
func oldCallers(snap *store.Snapshot, name string, old o1.ID) ([]string, error) {
	if now, err := snap.Resolve(name); err != nil || now == old {
		return nil, err
	}
	ids, err := snap.Dependents(old)
	var callers []string
	for _, id := range ids {
		if caller, bound := o1.BoundName(snap, id); bound && caller != name {
			callers = append(callers, caller)
		}
	}
	slices.Sort(callers)
	return callers, err
}
