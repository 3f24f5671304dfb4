package verb

import (
	"errors"
	"strings"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

func init() {
	add(&Verb{
		Name: "ls", Usage: "[NAME...]", Group: Read, Page: "store", Remote: (*Call).ask,
		Summary: "List the named definitions and their assurance",
		Example: "oath ls",
		Tool:    "List the named definitions with their hashes and assurance. Start here to see what exists; if the store is empty, init adds the standard library.",
		Run:     Runs(list),
	}, &Verb{
		Name: "get", Usage: "NAME... | --all", Group: Read, Page: "store", AlsoProject: true,
		Summary: "Show a definition with its properties and verdicts",
		Doc: `Get shows what the store holds, with every type argument and no literals.
With --source it prints source text instead, dependencies first, which puts to
the same hashes in an empty store.`,
		Example: "oath get length\noath get a8497c2f\noath get --source sort > sort.oath",
		Tool:    "Show a definition in full: type, body, properties, hash, assurance and dependencies. That view is not source; set source to get text that you can edit and put.",
		Run:     Runs(get),
		Remote: func(c *Call, args Args) Result {
			r := c.ask(args)
			r.Verbatim = args["source"] == true
			return r
		},
	}, &Verb{
		Name: "context", Usage: "NAME... | --all", Group: Read, Page: "store", AlsoProject: true,
		Summary: "Show specifications, with no bodies, and those that they depend on",
		Doc: `Context prints source that can be pasted, with ... for each body. A function's
assurance comes first, and then its properties: those proven, those tested, examples, and
last any that are false. The budget is for what is printed, as text or as JSON.`,
		Example: "oath context sort --budget 500",
		Tool:    "Show the specifications of definitions and all that they depend on, as source with no bodies, within a token budget: assurance first, then the most useful properties. Read this before building on them. A put can cite its context-hash.",
		Remote: func(c *Call, args Args) Result {
			if c.Given("budget") && !c.Terminal.JSON {
				args["text_only"] = true
			}
			return c.ask(args)
		},
		Run: Runs(specifications),
	}, &Verb{
		Name: "dependents", Usage: "NAME... | --all", Group: Read, Page: "store", AlsoProject: true, Remote: (*Call).ask,
		Summary: "List the definitions that refer directly to one",
		Example: "oath dependents length",
		Tool:    "List the definitions that refer directly to one. Look before you replace it; superseded users appear as name@hash.",
		Run:     Runs(dependents),
	}, &Verb{
		Name: "eval", Usage: "EXPR", Group: Read, Page: "language", Store: AnyStore, AlsoProject: true, Remote: (*Call).ask,
		Summary: "Typecheck and evaluate an expression",
		Example: `oath eval "(length (list 1 2 3))"`,
		Tool:    "Typecheck and evaluate one closed expression, such as (length (list 1 2 3)). It gives the value and its type.",
		Run:     Runs(evaluate),
	})
}

func list(c *Call, in filter) Result {
	infos, err := c.Kernel.List(in.selected())
	r := each(infos, err, render.List)
	lost, _ := c.Kernel.NamesLost(c.Context) // a listing needs no journal, so one that cannot be read is left to log
	if lost {
		r.Advice = render.NamesLost
	}
	return r
}

func get(c *Call, in struct {
	selection
	Source bool `help:"give source text, with that of all dependencies"`
}) Result {
	if !in.Source {
		projections, err := c.Kernel.Get(in.selected())
		return each(projections, err, render.Get)
	}
	listing, err := c.Kernel.GetSource(in.selected())
	if err != nil {
		return Fail(err)
	}
	return Result{Value: listing, Text: listing.Source, Verbatim: true}
}

func specifications(c *Call, in struct {
	Names  []string `arg:"operand,required" help:"the definitions that you mean to use"`
	All    bool     `help:"take every bound name"`
	Budget int      `value:"tokens" help:"leave out what would pass this many tokens; 0 is no limit"`

	TextOnly bool `arg:"tool" help:"leave the sections out of the structured result, so that more of them fit"`
}) Result {
	if len(in.Names) == 0 && !in.All {
		return Fail(errors.New("context needs at least one name"))
	}
	within := c.Kernel.ContextJSON
	if c.streams() || in.TextOnly {
		within = c.Kernel.Context
	}
	slice, err := within(kernel.Selection{Names: in.Names, All: in.All}, in.Budget)
	r := One(slice, err, render.Context)
	if in.TextOnly && err == nil {
		r.Structured = map[string]string{"context_hash": slice.Hash}
	}
	return r
}

func dependents(c *Call, in selection) Result {
	found, err := c.Kernel.Dependents(in.selected())
	r := each(found, err, render.Dependents)
	r.Advice = render.DependentsAdvice(found)
	return r
}

func evaluate(c *Call, in struct {
	Expr string `arg:"operand,required,dash" help:"an Oath expression"`
	Spec bool   `help:"print the value as the specification does, with Cons and SCons"`
}) Result {
	evaluate := c.Kernel.Eval
	if c.onProject() {
		evaluate = c.load().Eval
	}
	result, err := evaluate(c.Context, in.Expr)
	if err == nil && in.Spec {
		result.Source = ""
	}
	r := One(result, err, render.Eval)
	if c.Terminal == nil {
		r.Text = strings.TrimSuffix(r.Text, "\n") // the reference kernel's tool has none
	}
	return r
}
