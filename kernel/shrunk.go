package kernel

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/o1"
)

// shrinkingWork bounds, in units of fuel, the shrinking of a counterexample
// that was not found by a search. It is what one test case may burn.
const shrinkingWork = eval.DefaultFuel

// A Shrunk is a counterexample made as simple as it can be, in its author's terms.
type Shrunk struct {
	explore.Description
	// Command is the line for a POSIX shell that evaluates Replay.
	Command string `json:"command,omitempty"`
}

// show describes a failure, which may be nil. This is advice beside a verdict,
// so it returns nil where it cannot.
func (d *draft) show(ctx context.Context, ref o1.PropRef, f *explore.Failure, binders []string) *Shrunk {
	if f == nil {
		return nil
	}
	description, err := explore.Describe(ctx, d.env, ref, f, binders)
	if err != nil {
		return nil
	}
	s := &Shrunk{Description: *description}
	if s.Replay != "" {
		s.Command = d.k.command + " eval " + shellArgument(s.Replay)
	}
	return s
}

// shellArgument quotes an expression. A terminal is never sent a control
// character, so a name that has one is spelt through printf.
func shellArgument(expr string) string {
	if text.Safe(expr) == expr {
		return text.ShellWord(expr)
	}
	var escaped strings.Builder
	for _, c := range []byte(expr) {
		if c < ' ' || c > '~' || c == '\\' {
			fmt.Fprintf(&escaped, `\0%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return `"$(printf %b ` + text.ShellWord(escaped.String()) + `)"`
}

// shrinkable reports whether a test failed on an input that is worth shrinking.
// One that ran out of fuel or depth is not: every try would burn it all again.
func shrinkable(r gen.Result) bool { return r.Failed && (r.Fault == nil || eval.IsFault(r.Fault)) }

// shrinkTest returns the shrunk form of a failed test case, or nil.
func (d *draft) shrinkTest(ctx context.Context, ref o1.PropRef, r gen.Result, binders func() []string) *Shrunk {
	if !shrinkable(r) {
		return nil
	}
	failure, _ := explore.ShrinkCase(ctx, d.compiler, ref, r.Inputs, shrinkingWork)
	return d.show(ctx, ref, failure, binders())
}

// shrinkReport adds the shrunk form to each counterexample of r.
func (d *draft) shrinkReport(ctx context.Context, r PutReport) {
	for i, p := range r.Props {
		r.Props[i].Shrunk = d.shrinkTest(ctx, o1.PropRef{Def: r.Hash, Prop: i}, p.result, func() []string { return propBinders(r.binders, i) })
	}
}

// shrinkReports runs after the commit of a put, so that each replay is in the
// names as they have come to stand.
func (k *Kernel) shrinkReports(ctx context.Context, reports []PutReport) {
	var d *draft
	for _, r := range reports {
		if !slices.ContainsFunc(r.Props, func(p PropReport) bool { return shrinkable(p.result) }) {
			continue
		}
		if d == nil {
			var err error
			if d, err = k.newDraft(); err != nil {
				return
			}
		}
		d.shrinkReport(ctx, r)
	}
}

// shrinkUnstored is shrinkReport for a definition that is only in the draft,
// where no command could replay it.
func (d *draft) shrinkUnstored(ctx context.Context, r PutReport) PutReport {
	d.shrinkReport(ctx, r)
	for _, p := range r.Props {
		if p.Shrunk != nil {
			p.Shrunk.Command = ""
		}
	}
	return r
}

// explainTests gives the tests of the stored function c what a put would.
func (d *draft) explainTests(ctx context.Context, c *candidate) error {
	for i, t := range c.tests {
		ref := o1.PropRef{Def: c.ID, Prop: i}
		c.tests[i].Shrunk = d.shrinkTest(ctx, ref, t.result, func() []string { return d.binders.of(ref) })
	}
	return d.warnOfUnreachedConclusions(ctx, c)
}

// warnOfUnreachedConclusions warns of each property of c that passed its tests
// only because no case got past its guards.
func (d *draft) warnOfUnreachedConclusions(ctx context.Context, c *candidate) error {
	for i, t := range c.tests {
		if !t.OK() {
			continue
		}
		reached, err := explore.ReachedByTests(ctx, d.compiler, o1.PropRef{Def: c.ID, Prop: i})
		if err != nil {
			return err
		}
		if !reached {
			c.warn(c.Def.(*o1.Func).Props[i].Body, "no case reached the conclusion of property %s: its guard let none of the %d through", t.Name, t.Passed).
				Hint = fmt.Sprintf("`oath explore %s` looks for inputs that get past the guard", text.ShellWord(c.Name))
		}
	}
	return nil
}
