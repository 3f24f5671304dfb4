package mcp

import (
	"errors"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp/internal/wire"
)

func writingTools() []*tool {
	return []*tool{
		newTool("check", reads, "Report every mistake in source text, each with its place and a hint, and run its tests. Nothing is stored or journaled, so use it on drafts before put.", (*call).check),
		newTool("put", writes, "Typecheck, test, store and journal each definition in source text, and bind its name. It stops at the first that is rejected. Read each line of the report: REJECTED, FALSIFIED (with a counterexample) and BLOCKED are results, not errors. Putting a name again moves it; the old version stays.", (*call).put),
		newTool("init", writes, "Add the standard library: List, Option, Result, Pair, Str, Map, Set and the usual functions. String and list literals need it. It never moves a name that is already bound.", (*call).init),
		newTool("update", writes, "After a name has moved, rebuild whatever uses its old versions on the new one. All are tested first, and then all of their names move or none.", (*call).update),
		newTool("revert", writes, "Give a name back to a version that it had before, with its proofs. A second revert undoes the first.", (*call).revert),
	}
}

func (c *call) check(in sourceText) outcome {
	result, err := c.kernel.Check(c.ctx, in.source())
	if err != nil {
		return failure(err)
	}
	return outcome{text: render.Check(result), advice: render.CheckAdvice(result), value: result}
}

func (c *call) put(in struct {
	sourceText
	authored
	Context   string `json:"context,omitempty" jsonschema:"the context-hash of the specifications that you wrote this against"`
	Envelope  string `json:"envelope,omitempty" jsonschema:"in a signed HTTP request only: the publication statement, as plain text"`
	Signature string `json:"signature,omitempty" jsonschema:"the statement's signature, in hex"`
}) outcome {
	by := c.submitter(in.Author)
	by.Context = in.Context
	if in.Envelope != "" || in.Signature != "" {
		if by.Principal == "" {
			return failure(errUnsignedRequest)
		}
		by.Statement = &envelope.Signed{Octets: []byte(in.Envelope), Signature: in.Signature}
	}
	return putOutcome(c.kernel.Put(c.ctx, kernel.PutRequest{Sources: []kernel.Source{in.source()}, Submitter: by}))
}

var errUnsignedRequest = errors.New("a signed statement is taken only in an HTTP request that its own key has signed")

func putOutcome(result *kernel.PutResult, err error) outcome {
	value := wire.Put{Reports: result.Reports, Warnings: result.Warnings}
	return outcome{text: render.Put(result.Reports), advice: render.PutAdvice(result), value: value, err: err}
}

func (c *call) init(in authored) outcome {
	result, err := c.kernel.Init(c.ctx, c.submitter(in.Author))
	return one(result, err, render.Init)
}

func (c *call) update(in struct {
	selection
	authored
	DryRun bool `json:"dry_run,omitempty" jsonschema:"show the plan, and move nothing"`
	Shared bool `json:"shared,omitempty" jsonschema:"replace an old version even if another name is still bound to it"`
}) outcome {
	result, err := c.kernel.Update(c.ctx, kernel.UpdateRequest{Selection: in.selected(), DryRun: in.DryRun, Shared: in.Shared, Submitter: c.submitter(in.Author)})
	if err != nil {
		return failure(err)
	}
	advice := render.PutAdvice(&kernel.PutResult{Reports: result.Reports, Warnings: result.Warnings})
	return outcome{text: render.Update(result), advice: advice, value: result}
}

func (c *call) revert(in struct {
	Name string `json:"name" jsonschema:"the name to give back"`
	To   string `json:"to,omitempty" jsonschema:"a prefix of the version's hash; the default is the one before the last move"`
	authored
}) outcome {
	return putOutcome(c.kernel.Revert(c.ctx, kernel.RevertRequest{Names: []string{in.Name}, To: in.To, Submitter: c.submitter(in.Author)}))
}
