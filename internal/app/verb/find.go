package verb

import "github.com/oath/oath/internal/app/render"

func init() {
	add(&Verb{
		Name: "find", Usage: "NAME... | --all | --spec FILE | --implies FILE", Group: Read, Page: "sharing", Remote: (*Call).ask,
		Summary: "Find definitions by their properties rather than their names",
		Doc: `Find lists the functions that swear a property of the same shape as the query's.
With --implies it tries to prove the query's properties for every function of the
same type instead. The body of a query in a file need only typecheck, and nothing
is stored.`,
		Example: "oath find reverse\noath find --implies wanted.oath",
		Tool:    "Find other functions that swear the same properties as a stored one, whatever they are called.",
		Run: Runs(func(c *Call, in selection) Result {
			searches, err := c.Kernel.Find(in.selected())
			return each(searches, err, render.Searches)
		}),
	}, &Verb{
		Name: "find --spec", Usage: "FILE", Group: Read, Page: "sharing", Remote: (*Call).askWithSource,
		Summary: "Find functions that swear the properties in a file",
		Tool:    "Find stored functions that swear the properties you want, before you write one. Give a defn with those properties and any body that typechecks. Nothing is stored.",
		Run:     Runs(findSpec),
	}, &Verb{
		Name: "find --implies", Usage: "FILE", Group: Read, Page: "sharing", Search: true, Remote: (*Call).askWithSource,
		Summary: "Find functions for which the properties in a file can be proven",
		Tool:    "Like find_spec, but tries to prove your properties for every stored function of the same type, so it also finds those that state them differently. Slower. Nothing is stored.",
		Run:     Runs(findImplies),
	})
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
