package verb

import (
	"cmp"
	"fmt"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

func init() {
	add(&Verb{
		Name: "find", Usage: "NAME... | --all", Group: Read, Page: "sharing", AlsoProject: true, Remote: (*Call).ask,
		Summary: "Find definitions by their properties, their types or words",
		Doc: `Find lists the functions that have a property of the same shape as the query's.
With --implies it tries to prove the query's properties for every function that can
have its type instead. The body of a query in a file need only typecheck, and
nothing is stored. --type and --words need no properties.`,
		Example: "oath find reverse\noath find --implies wanted.oath\noath find --type '(-> (List Int) Int)'\noath find --words 'split string'",
		Tool:    "Find other functions that have the same properties as a given one, whatever they are called.",
		Run: Runs(func(c *Call, in selection) Result {
			searches, err := c.Kernel.Find(in.selected())
			return each(searches, err, render.Searches)
		}),
	}, &Verb{
		Name: "find --spec", Usage: "FILE", Group: Read, Page: "sharing", AlsoProject: true, Remote: (*Call).askWithSource,
		Summary: "Find functions that have the properties in a file",
		Tool:    "Find functions that have the properties you want, before you write one. Give a defn with those properties and any body that typechecks. Nothing is stored.",
		Run:     Runs(findSpec),
	}, &Verb{
		Name: "find --implies", Usage: "FILE", Group: Read, Page: "sharing", AlsoProject: true, Search: true, Remote: (*Call).askWithSource,
		Summary: "Find functions for which the properties in a file can be proven",
		Tool:    "Like find_spec, but tries to prove your properties for every function that can have your type, generic ones too, so it also finds those that state them differently. Slower. Nothing is stored.",
		Run:     Runs(findImplies),
	}, &Verb{
		Name: "find --type", Usage: "TYPE", Group: Read, Page: "sharing", AlsoProject: true, Remote: (*Call).ask,
		Summary: "Find functions of a type, up to the order of arguments and generics",
		Tool:    "Find functions that can be used at a type, with their arguments in any order and generic ones at any instance. Look before you write one, then call context for its properties.",
		Run: Runs(func(c *Call, in struct {
			Type string `arg:"operand,required" help:"such as (-> Int (List Int) Bool); a single letter is a type variable"`
			limited
		}) Result {
			return in.best(c.Kernel.FindType(in.Type))
		}),
	}, &Verb{
		Name: "find --words", Usage: "WORDS", Group: Read, Page: "sharing", AlsoProject: true, Remote: (*Call).ask,
		Summary: "Find definitions by words in their names and those of their properties",
		Tool:    "Find definitions by words in their names, or in those of their properties, parameters and types. The best come first.",
		Run: Runs(func(c *Call, in struct {
			Words string `arg:"operand,required" help:"such as: split string"`
			limited
		}) Result {
			return in.best(c.Kernel.FindWords(in.Words))
		}),
	})
}

type limited struct {
	Limit int `arg:"positive" value:"number" help:"how many to show by type or words (default 20)"`
}

func (l limited) best(hits []kernel.Hit, err error) Result {
	shown := hits[:min(len(hits), cmp.Or(l.Limit, 20))]
	r := each(shown, err, render.Hits)
	if more := len(hits) - len(shown); more > 0 {
		r.Advice = fmt.Sprintf("note: %d more match; raise the limit to see them\n", more)
	}
	return r
}

func findSpec(c *Call, in sources) Result {
	query, err := in.read(c)
	if err != nil {
		return Fail(err)
	}
	searches, err := c.Kernel.FindSpec(query[0])
	return each(searches, err, render.Searches)
}

func findImplies(c *Call, in struct {
	sources
	effort
}) Result {
	query, err := in.read(c)
	if err != nil {
		return Fail(err)
	}
	searches, err := c.Kernel.FindImplies(c.Context, query[0], in.Effort)
	return each(searches, err, render.Searches)
}
