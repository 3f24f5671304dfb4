package mcp

import (
	"context"
	"time"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit"
	"github.com/oath/oath/o1"
)

func checkingTools() []*tool {
	return []*tool{
		newTool("verify", records, "Run each property of a stored function on its 200 test cases again, and correct its guarantee.", (*call).verify),
		newTool("prove", records, "Prove a stored function's properties for all inputs, with Z3; dependencies go first. Only proven is a proof. falsified, refuted and faults come with a counterexample to fix. open means no answer: call explain, then add a lemma or a hint.", (*call).prove).searching(),
		newTool("explore", records, "Search hard for inputs that break a stored function's properties: its own literals, extreme numbers, real text, long lists. The 200 test cases are small, so use this on whatever prove leaves open. It needs no solver, and finding nothing is no proof.", (*call).explore).searching(),
		newTool("hint", records, "Offer the proof of one property a proven property of another function as a lemma, then prove again. With no lemmas it lists the hints.", (*call).hint),
		newTool("mutate", records, "Score a function's properties by how many small wrong changes to its body they catch. Each survivor shows behaviour that no property pins down: add a property, or waive it if it is equivalent.", (*call).mutate).searching(),
		newTool("waive", writes, "Record that a mutant which survived mutate is equivalent to its function, and why.", (*call).waive),
		newTool("audit", reads, "Check some definitions, or the whole store, from scratch, trusting nothing that it records: hashes, tests, termination, the journal and, from the profile proven on, proofs. The outcome is pass, fail with findings, or incomplete, which is no pass. Use it before you call work done.", (*call).audit).searching(),
		newTool("cross", records, "Test each of two functions of one type against the other's properties. DISAGREE shows that two readings of one brief differ.", (*call).cross),
	}
}

func (c *call) verify(in struct {
	selection
	Explain bool `json:"explain,omitempty" jsonschema:"also shrink each counterexample, and warn of a property whose conclusion no case reached"`
}) outcome {
	results, err := c.kernel.Verify(c.ctx, in.selected(), kernel.VerifyOptions{Explain: in.Explain, ReadOnly: !c.writer})
	o := each(results, err, render.Verifications)
	o.advice = render.Each(results, "", func(v kernel.Verification) string { return render.Warnings(v.Warnings) })
	return o
}

// timed is the argument of a search that can be cut short and still report.
type timed struct {
	Timeout float64 `json:"timeout,omitempty" jsonschema:"stop after this many seconds, and report what has been found"`
}

// within runs a search under the timeout, whose end is no failure.
func (t timed) within(c *call, search func(context.Context) outcome) outcome {
	limit := time.Duration(t.Timeout * float64(time.Second))
	if limit <= 0 {
		return search(c.ctx)
	}
	ctx, cancel := context.WithTimeout(c.ctx, limit)
	defer cancel()
	o := search(ctx)
	if o.err == context.DeadlineExceeded && o.value != nil {
		o.err = nil
		o.advice += "warning: the timeout ended the search; what had not settled is open\n"
	}
	return o
}

func (c *call) prove(in struct {
	selection
	effort
	timed
	SpecOnly bool `json:"spec_only,omitempty" jsonschema:"use only the strategies of the specification"`
}) outcome {
	return in.within(c, func(ctx context.Context) outcome {
		opts := kernel.ProveOptions{Effort: in.Effort, SpecOnly: in.SpecOnly, ReadOnly: !c.writer, OnProgress: c.progress}
		results, err := c.kernel.Prove(ctx, in.selected(), opts)
		return each(results, err, render.Provings)
	})
}

func (c *call) explore(in struct {
	selection
	timed
	Prop      string   `json:"prop,omitempty" jsonschema:"search only this property, by name or index"`
	Cases     int      `json:"cases,omitempty" jsonschema:"the number of cases for each property"`
	Seed      uint64   `json:"seed,omitempty" jsonschema:"another number draws other cases"`
	Witnesses []string `json:"witnesses,omitempty" jsonschema:"inputs that get past the property's guard, each with one expression for each binder"`
}) outcome {
	return in.within(c, func(ctx context.Context) outcome {
		opts := kernel.ExploreOptions{Prop: in.Prop, Cases: max(in.Cases, 0), Seed: in.Seed, Witnesses: in.Witnesses, ReadOnly: !c.writer, Progress: c.progress}
		results, err := c.kernel.Explore(ctx, in.selected(), opts)
		o := each(results, err, render.Explorations)
		o.advice = render.ExploreAdvice(results)
		return o
	})
}

func (c *call) hint(in struct {
	Name   string   `json:"name" jsonschema:"the function whose proof needs help"`
	Prop   string   `json:"prop,omitempty" jsonschema:"the name or index of its property"`
	Lemmas []string `json:"lemmas,omitempty" jsonschema:"properties of other functions, each as DEFINITION.PROPERTY"`
	Clear  bool     `json:"clear,omitempty" jsonschema:"remove the given hints, or else all of them"`
}) outcome {
	if !c.writer && (in.Clear || len(in.Lemmas) > 0) {
		return failure(c.refusal())
	}
	hints, err := c.kernel.Hint(c.ctx, kernel.HintRequest{Name: in.Name, Prop: in.Prop, Lemmas: in.Lemmas, Remove: in.Clear})
	return one(hints, err, render.Hints)
}

func (c *call) mutate(in selection) outcome {
	results, err := c.kernel.Mutate(c.ctx, in.selected(), kernel.MutateOptions{ReadOnly: !c.writer, Progress: c.progress})
	return each(results, err, render.Mutations)
}

func (c *call) waive(in struct {
	Name     string `json:"name" jsonschema:"the function"`
	Mutant   string `json:"mutant" jsonschema:"the start of the hash that mutate showed for the survivor"`
	Reason   string `json:"reason" jsonschema:"why no input can tell it from the function"`
	Artifact string `json:"artifact,omitempty" jsonschema:"where a machine-checkable argument is kept; it is recorded, never opened"`
	authored
}) outcome {
	result, err := c.kernel.Waive(c.ctx, kernel.WaiveRequest{Name: in.Name, Mutant: in.Mutant, Reason: in.Reason, Artifact: in.Artifact, Submitter: c.submitter(in.Author)})
	return one(result, err, render.Waiver)
}

func (c *call) cross(in struct {
	Name   string `json:"name" jsonschema:"one function"`
	NameB  string `json:"name_b" jsonschema:"the other"`
	Record bool   `json:"record,omitempty" jsonschema:"append the verdict to the journal"`
	authored
}) outcome {
	result, err := c.kernel.Cross(c.ctx, kernel.CrossRequest{A: in.Name, B: in.NameB, Record: in.Record && c.writer, Submitter: c.submitter(in.Author)})
	return one(result, err, render.Cross)
}

func (c *call) audit(in struct {
	filter
	effort
	timed
	Profile  audit.Profile `json:"profile,omitempty" jsonschema:"the rules to apply, of which each includes those before it; the default is tested"`
	MinScore float64       `json:"min_score,omitempty" jsonschema:"demand that properties kill this share of mutants, from 0 to 1"`
	Signed   bool          `json:"signed,omitempty" jsonschema:"demand a signed publication of every definition"`
	Allow    []o1.Op       `json:"allow,omitempty" jsonschema:"trusted primitives for strict to accept: hmac-sha256 or bytes-eq-ct"`
}) outcome {
	return in.within(c, func(ctx context.Context) outcome {
		result, err := audit.Run(ctx, c.kernel.Dir(), audit.Options{
			Names: in.selected().Names, Profile: in.Profile, MinScore: in.MinScore, Signed: in.Signed, Allow: in.Allow,
			Effort: in.Effort, Solver: c.auditSolver, OnProgress: c.progress,
		})
		return one(result, err, render.Audit)
	})
}
