package verb

import (
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

func init() {
	add(&Verb{
		Name: "mutate", Usage: "NAME... | --all", Group: Check, Page: "properties", Effect: Records, Search: true, AlsoProject: true,
		Summary: "Score how many wrong bodies a function's properties catch",
		Doc: `Mutate makes each small change to the body that still typechecks, and runs the
properties on it. It shows the changes that no property notices, and records the
score. It exits 0 whatever the score.

With --project it needs no store and records nothing, and --all means the project's
own functions.`,
		Example: "oath mutate insert\noath mutate --all --json\noath mutate --project shop --all",
		Tool:    "Score a function's properties by how many small wrong changes to its body they catch. Each survivor shows behaviour that no property pins down: add a property, or waive it if it is equivalent.",
		Run:     Runs(mutate),
	}, &Verb{
		Name: "waive", Usage: "NAME MUTANT REASON", Group: Check, Page: "properties", Effect: Writes,
		Summary: "Record that a surviving mutant is equivalent to its function",
		Doc: `MUTANT is the start of a hash that mutate showed. A waiver is no kill, but it
counts toward a policy's min_mutation_score. The recorded score is STALE until
mutate runs again.`,
		Example: `oath waive insert bdf85ecb111f "equal elements cannot be told apart"`,
		Tool:    "Record that a mutant which survived mutate is equivalent to its function, and why.",
		Run:     Runs(waive),
	}, &Verb{
		Name: "cross", Usage: "A B", Group: Check, Page: "properties", Effect: Records,
		Summary: "Test each of two functions against the other's properties",
		Doc:     "Cross compares two functions of one type that were written independently to one\nbrief. It exits 2 if they DISAGREE.",
		Example: "oath cross insertion-sort merge-sort --record",
		Tool:    "Test each of two functions of one type against the other's properties. DISAGREE shows that two readings of one brief differ.",
		Run:     Runs(cross),
	})
}

func mutate(c *Call, in selection) Result {
	step, stop := c.Progress("mutating")
	defer stop()
	show, opts := render.Mutations, kernel.MutateOptions{ReadOnly: c.readOnly(), Progress: step}
	if c.onProject() {
		show, opts.Project = render.ProjectMutations, c.load().Nominal
	}
	results, err := c.Kernel.Mutate(c.Context, c.functions(in), opts)
	return each(results, err, show)
}

func waive(c *Call, in struct {
	Name     string `arg:"operand,required" help:"the function"`
	Mutant   string `arg:"operand,required" help:"the start of the hash that mutate showed for the survivor"`
	Reason   string `arg:"operand,required" help:"why no input can tell it from the function"`
	Artifact string `value:"place" help:"where a machine-checkable argument is kept; it is recorded, never opened"`
	authored
}) Result {
	result, err := c.Kernel.Waive(c.Context, kernel.WaiveRequest{Name: in.Name, Mutant: in.Mutant, Reason: in.Reason, Artifact: in.Artifact, Submitter: in.author(c)})
	return One(result, err, render.Waiver)
}

func cross(c *Call, in struct {
	Name   string `arg:"operand,required" help:"one function"`
	NameB  string `arg:"operand,required" help:"the other"`
	Record bool   `help:"append the verdict to the journal"`
	authored
}) Result {
	result, err := c.Kernel.Cross(c.Context, kernel.CrossRequest{A: in.Name, B: in.NameB, Record: in.Record && !c.readOnly(), Submitter: in.author(c)})
	r := One(result, err, render.Cross)
	r.Exit.raiseIf(err == nil && !result.Agree, Counterexample)
	return r
}
