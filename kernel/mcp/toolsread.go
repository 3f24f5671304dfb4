package mcp

import (
	"errors"
	"strings"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

func readingTools() []*tool {
	return []*tool{
		newTool("ls", reads, "List the named definitions with their hashes and guarantees. Start here to see what exists; if the store is empty, init adds the standard library.", (*call).ls),
		newTool("context", reads, "Show the specifications (types, properties, guarantees; no bodies) of definitions and all that they depend on, within a token budget. Read this before building on them, and pass the final context-hash to put.", (*call).slice),
		newTool("get", reads, "Show a definition in full: type, body, properties, hash, guarantee and dependencies. That view is not source; set source to get text that you can edit and put.", (*call).get),
		newTool("dependents", reads, "List the definitions that refer directly to one. Look before you replace it; superseded users appear as name@hash.", (*call).dependents),
		newTool("eval", reads, "Typecheck and evaluate one closed expression among the store's names, such as (length (list 1 2 3)). It gives the value and its type.", (*call).eval),
		newTool("log", reads, "Show the journal: every attempt to put, accepted or not, with its author and time.", (*call).log),
		newTool("explain", reads, "Show the evidence behind a definition's verdicts. For a property that prove left open it shows the case that got stuck and lemmas to offer with hint. It proves nothing.", (*call).explain),
		newTool("outdated", reads, "List the definitions that still use a superseded version of another. update rebuilds them.", (*call).outdated),
		newTool("diff", reads, "Compare the source and verdicts of a definition with its previous version, or with another definition.", (*call).diff),
		newTool("find", reads, "Find other functions that swear the same properties as a stored one, whatever they are called.", (*call).find),
		newTool("find_spec", reads, "Find stored functions that swear the properties you want, before you write one. Give a defn with those properties and any body that typechecks. Nothing is stored.", (*call).findSpec),
		newTool("find_implies", reads, "Like find_spec, but tries to prove your properties for every stored function of the same type, so it also finds those that state them differently. Slower. Nothing is stored.", (*call).findImplies).searching(),
	}
}

func (c *call) ls(in filter) outcome {
	infos, err := c.kernel.List(in.selected())
	o := each(infos, err, render.List)
	if lost, _ := c.kernel.NamesLost(c.ctx); lost { // a journal that cannot be read is left to log
		o.advice = render.NamesLost
	}
	return o
}

func (c *call) slice(in struct {
	Names  []string `json:"names" jsonschema:"the definitions that you mean to use"`
	All    bool     `json:"all,omitempty" jsonschema:"take every bound name"`
	Budget int      `json:"budget,omitempty" jsonschema:"leave out sections past this many tokens; 0 is no limit"`
}) outcome {
	if len(in.Names) == 0 && !in.All {
		return failure(errors.New("context needs at least one name"))
	}
	slice, err := c.kernel.Context(kernel.Selection{Names: in.Names, All: in.All}, in.Budget)
	return one(slice, err, render.Context)
}

func (c *call) get(in struct {
	selection
	Source bool `json:"source,omitempty" jsonschema:"give source text, with that of all dependencies"`
}) outcome {
	if in.Source {
		listing, err := c.kernel.GetSource(in.selected())
		return one(listing, err, func(l *kernel.Listing) string { return l.Source })
	}
	projections, err := c.kernel.Get(in.selected())
	return each(projections, err, render.Get)
}

func (c *call) dependents(in selection) outcome {
	found, err := c.kernel.Dependents(in.selected())
	o := each(found, err, render.Dependents)
	o.advice = render.DependentsAdvice(found)
	return o
}

func (c *call) eval(in struct {
	Expr string `json:"expr" jsonschema:"an Oath expression"`
}) outcome {
	result, err := c.kernel.Eval(c.ctx, in.Expr)
	o := one(result, err, render.Eval)
	o.text = strings.TrimSuffix(o.text, "\n") // the reference kernel's has none
	return o
}

func (c *call) log(in struct {
	filter
	Last   int  `json:"last,omitempty" jsonschema:"only this many of the latest entries"`
	Verify bool `json:"verify,omitempty" jsonschema:"fail if the journal does not verify, rather than warn"`
}) outcome {
	names, entries := in.selected().Names, []*journal.Entry{}
	verdict, err := c.kernel.Log(c.ctx, names, func(r *journal.Record) error {
		if entries = append(entries, r.Entry); in.Last > 0 && len(entries) > in.Last {
			entries = entries[1:]
		}
		return nil
	})
	if err != nil {
		return failure(err)
	}
	o := each(entries, nil, func(all []*journal.Entry) string { return render.Each(all, "", render.Entry) })
	if len(entries) == 0 && len(names) == 0 {
		o.text = strings.TrimSuffix(render.EmptyLog, "\n")
	} else if len(entries) == 0 {
		o.advice = render.NoEntries(names)
	}
	findings := render.JournalFindings(verdict)
	if in.Verify {
		o.advice += render.JournalNotes(verdict)
		o.err = errors.Join(findings...)
	} else {
		o.advice += render.Each(findings, "", func(f error) string { return "warning: " + text.Safe(f.Error()) + "\n" })
	}
	return o
}

func (c *call) explain(in selection) outcome {
	results, err := c.kernel.Explain(in.selected())
	return each(results, err, render.Explanations)
}

func (c *call) outdated(in filter) outcome {
	uses, err := c.kernel.Outdated(in.selected())
	return each(uses, err, render.Outdated)
}

func (c *call) diff(in struct {
	Name string `json:"name" jsonschema:"the newer definition: a name, or a prefix of a hash"`
	From string `json:"from,omitempty" jsonschema:"the older one; the default is the name's previous version"`
}) outcome {
	difference, err := c.kernel.Diff(in.From, in.Name)
	return one(difference, err, render.Diff)
}

func (c *call) find(in selection) outcome {
	searches, err := c.kernel.Find(in.selected())
	return each(searches, err, render.Searches)
}

func (c *call) findSpec(in sourceText) outcome {
	searches, err := c.kernel.FindSpec(in.source())
	return each(searches, err, render.Searches)
}

func (c *call) findImplies(in struct {
	sourceText
	effort
}) outcome {
	searches, err := c.kernel.FindImplies(c.ctx, in.source(), in.Effort)
	return each(searches, err, render.Searches)
}
