package verb

import (
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

func init() {
	add(&Verb{
		Name: "update", Usage: "NAME... | --all", Group: Write, Page: "store", Effect: Writes,
		Summary: "Rebuild the users of a definition's old versions on the new one",
		Doc: `Update rebuilds whatever uses an earlier version of NAME, and whatever uses
that, matching constructors by name. It tests them all first, and then moves
all of their names or none.

It exits 1 if one is rejected, 3 if one is blocked or would be pending, and 2
if one is falsified.`,
		Example: "oath update rate --dry-run\noath update rate",
		Tool:    "After a name has moved, rebuild whatever uses its old versions on the new one. All are tested first, and then all of their names move or none.",
		Run:     Runs(update),
	}, &Verb{
		Name: "revert", Usage: "NAME...", Group: Write, Page: "store", Effect: Writes,
		Summary: "Give a name back to the version that it had before",
		Doc: `Revert puts an earlier version again, with its proofs. It is journaled, and
policy and authority apply as they do to put. A second revert undoes the first.`,
		Example: "oath revert rate\noath revert rate --to 1d861a2e",
		Tool:    "Give a name back to a version that it had before, with its proofs. A second revert undoes the first.",
		Run:     Runs(revert),
	}, &Verb{
		Name: "outdated", Usage: "[NAME...]", Group: Read, Page: "store", Remote: (*Call).ask,
		Summary: "List the definitions that use a superseded version of another",
		Example: "oath outdated",
		Tool:    "List the definitions that still use a superseded version of another. update rebuilds them.",
		Run: Runs(func(c *Call, in filter) Result {
			uses, err := c.Kernel.Outdated(in.selected())
			return each(uses, err, render.Outdated)
		}),
	}, &Verb{
		Name: "diff", Usage: "[A] B", Group: Read, Page: "store", Remote: (*Call).ask,
		Summary: "Compare the source and verdicts of two definitions",
		Doc:     "A and B are names or hash prefixes. With B alone, A is its previous version.",
		Example: "oath diff rate\noath diff 1d861a2e rate",
		Tool:    "Compare the source and verdicts of a definition with its previous version, or with another definition.",
		Run:     Runs(diff),
	})
}

func update(c *Call, in struct {
	selection
	Submits
	DryRun bool `help:"show the plan, and move nothing"`
	Shared bool `help:"replace an old version even if another name is still bound to it"`
}) Result {
	by, err := in.Submitter(c)
	if err != nil {
		return Fail(err)
	}
	result, err := c.Kernel.Update(c.Context, kernel.UpdateRequest{Selection: in.selected(), DryRun: in.DryRun, Shared: in.Shared, Submitter: by})
	if err != nil {
		return Fail(err)
	}
	r := Result{Value: result, Text: render.Update(result), Advice: render.PutAdvice(&kernel.PutResult{Reports: result.Reports, Warnings: result.Warnings})}
	for _, report := range result.Reports {
		r.Exit.raiseForPuts(report)
		r.Exit.raiseIf(report.Status == journal.Pending, Blocked) // unlike a pending put, the update will not happen later
	}
	return r
}

func revert(c *Call, in struct {
	Name  string   `arg:"operand,required" help:"the name to give back"`
	Names []string `arg:"operand" help:"further names"`
	To    string   `value:"hash" help:"a prefix of the version's hash; the default is the one before the last move"`
	Submits
}) Result {
	by, err := in.Submitter(c)
	if err != nil {
		return Fail(err)
	}
	return putResult(c.Kernel.Revert(c.Context, kernel.RevertRequest{Names: append([]string{in.Name}, in.Names...), To: in.To, Submitter: by}))
}

func diff(c *Call, in struct {
	From string `arg:"operand" help:"the older definition; the default is the name's previous version"`
	Name string `arg:"operand,required" help:"the newer one: a name, or a prefix of a hash"`
}) Result {
	difference, err := c.Kernel.Diff(in.From, in.Name)
	return One(difference, err, render.Diff)
}
