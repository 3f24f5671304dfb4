package verb

import (
	"context"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

func init() {
	add(&Verb{
		Name: "verify", Usage: "NAME... | --all", Group: Check, Page: "store", Effect: Records,
		Summary: "Run a function's test cases again",
		Doc:     "Verify runs each property on its 200 cases and corrects the stored level.\nIt exits 2 if a property fails.",
		Example: "oath verify reverse\noath verify --explain reverse",
		Tool:    "Run each property of a stored function on its 200 test cases again, and correct its level.",
		Run:     Runs(verify),
	}, &Verb{
		Name: "explore", Usage: "NAME... | --all", Group: Check, Page: "properties", Effect: Records, Search: true, ProjectFlag: true,
		Summary: "Search hard for inputs that break a function's properties",
		Doc: `Explore runs each property on inputs that the 200 test cases never reach: the
program's own literals, large and extreme numbers, real text, long lists and deep
trees. It shrinks what it finds, keeps it in evidence/, and exits 2.

A witness is an input that must get past a property's guard, with one expression
for each binder. Witnesses are kept, and every later search tries them first.`,
		Example: "oath explore parse-date\noath explore --all --cases 5000 --seed 7\noath explore lookup --prop finds-key --witness '(list 1 5 9) 5'",
		Tool:    "Search hard for inputs that break a stored function's properties: its own literals, extreme numbers, real text, long lists. The 200 test cases are small, so use this on whatever prove leaves open. It needs no solver, and finding nothing is no proof.",
		Run:     RunsWith(exploreArgs{Cases: explore.DefaultCases}, exploreInputs),
	})
}

func verify(c *Call, in struct {
	selection
	Explain bool `help:"also shrink each counterexample, and warn of a property whose conclusion no case reached"`
}) Result {
	results, err := c.Kernel.Verify(c.Context, in.selected(), kernel.VerifyOptions{Explain: in.Explain, ReadOnly: c.readOnly()})
	r := each(results, err, render.Verifications)
	r.Advice = render.Each(results, "", render.VerifyAdvice)
	for _, v := range results {
		r.Exit.raiseForTests(v.Props)
		r.Exit.raiseIf(len(v.Findings) > 0, Counterexample)
	}
	return r
}

type exploreArgs struct {
	selection
	timed
	Prop      string   `value:"property" help:"search only this property, by name or index"`
	Cases     int      `arg:"positive" value:"number" help:"how many cases to try for each property"`
	Seed      uint64   `value:"number" help:"another number draws other cases"`
	Witnesses []string `flag:"witness" value:"expressions" help:"an input that gets past the property's guard, with one expression for each binder"`
}

func exploreInputs(c *Call, in exploreArgs) Result {
	step, stop := c.Progress("exploring")
	defer stop()
	return in.within(c, func(ctx context.Context) Result {
		opts := kernel.ExploreOptions{Prop: in.Prop, Cases: in.Cases, Seed: in.Seed, Witnesses: in.Witnesses, ReadOnly: c.readOnly(), Progress: step}
		results, err := c.Kernel.Explore(ctx, c.functions(in.selection), opts)
		r := each(results, err, render.Explorations)
		r.Advice = render.ExploreAdvice(results)
		for _, x := range results {
			for _, p := range x.Props {
				r.Exit.raiseIf(p.Verdict.HasCounterexample(), Counterexample)
			}
		}
		return r
	})
}
