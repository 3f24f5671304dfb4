package verb

import (
	"context"
	"errors"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit"
	"github.com/oath/oath/o1"
)

func init() {
	add(&Verb{
		Name: "audit", Usage: "[NAME...] | --entry DIGEST | --position N", Group: Check, Page: "audit", Store: NoStore, Search: true, Farm: true,
		Summary: "Check a claim from scratch, trusting nothing that the store records",
		Doc: `Audit replays the named definitions, or the whole store, with all that they depend
on: hashes, gate, tests, analyses, the journal, and the proofs that are recorded or
that the profile needs. It uses no cached answer, and writes nothing. Each profile adds rules:

  tested   the store is whole and honest, and no property is known to fail
  total    every call ends, and no capability escapes
  proven   every property is proven, and none is vacuous
  strict   no hidden panic, trusted primitive or unconstrained function, and
           every guard is known to hold somewhere

It exits 0 on a pass, 1 on a finding or an error, and 2 if it could not find out.`,
		Example: "oath audit\noath audit sort --profile strict --min-score 0.8\noath audit --format sarif > audit.sarif\noath audit --position 7",
		Tool:    "Check some definitions, or the whole store, from scratch, trusting nothing that it records: hashes, tests, termination, the journal and, from the profile proven on, proofs. The outcome is pass, fail with findings, or incomplete, which is no pass. Use it before you call work done.",
		Run:     RunsWith(auditArgs{Format: "text"}, auditClaim),
	}, &Verb{
		Name: "audit --entry", Usage: "DIGEST", Group: Check, Page: "audit",
		Summary: "Show who signed what in the journal entry with a digest, or a prefix of it",
		Run: Runs(func(c *Call, in struct {
			Digest string `arg:"operand,required"`
		}) Result {
			return entryResult(c.Kernel.AuditEntry(c.Context, in.Digest))
		}),
	}, &Verb{
		Name: "audit --position", Usage: "N", Group: Check, Page: "audit",
		Summary: "Show who signed what in the Nth journal entry",
		Run: Runs(func(c *Call, in struct {
			Position int `arg:"operand,required"`
		}) Result {
			return entryResult(c.Kernel.AuditPosition(c.Context, int64(in.Position)))
		}),
	})
}

// incomplete is the exit code of an audit that could not find out.
const incomplete Exit = 2

type auditArgs struct {
	filter
	effort
	timed
	secondSolver
	Profile  audit.Profile `value:"rules" enum:"tested total proven strict" help:"the rules to apply, of which each includes those before it"`
	MinScore float64       `value:"share" help:"demand that properties kill this share of mutants, from 0 to 1"`
	Signed   bool          `help:"demand a signed publication of every definition"`
	Allow    []string      `arg:"commas" value:"primitive" help:"a trusted primitive for strict to accept: hmac-sha256 or bytes-eq-ct"`
	Format   string        `arg:"command" value:"form" enum:"text json sarif" help:"the form of the report"`
}

func auditClaim(c *Call, in auditArgs) Result {
	opts := audit.Options{Names: in.selected().Names, Profile: in.Profile, MinScore: in.MinScore, Signed: in.Signed, Effort: in.Effort, SecondSolver: in.SecondSolver}
	for _, op := range in.Allow {
		opts.Allow = append(opts.Allow, o1.Op(op))
	}
	switch {
	case in.Format == "json":
		c.Terminal.JSON = true
	case in.Format == "sarif" && c.Terminal.JSON:
		return Fail(errors.New("--json and --format sarif are two reports; ask for one"))
	}
	solver, checker, err := c.AuditSolver()
	if err != nil {
		return Fail(err)
	}
	step, stop := c.Progress("auditing")
	defer stop()
	opts.Solver, opts.Checker, opts.Workers, opts.OnProgress = solver, checker, c.inFlight(), step
	return in.within(c, func(ctx context.Context) Result {
		result, err := audit.Run(ctx, c.Store, opts)
		if err != nil {
			return Fail(err)
		}
		r := Result{Value: result, Text: render.Audit(result)}
		r.Exit.raiseIf(result.Outcome == audit.Fail, Failed)
		r.Exit.raiseIf(result.Outcome == audit.Incomplete, incomplete)
		if in.Format == "sarif" {
			r.Text, r.Err = render.SARIF(result, c.Store)
		}
		return r
	})
}

func entryResult(entry *kernel.EntryAudit, err error) Result {
	if err != nil {
		return Fail(err)
	}
	return Result{Value: entry, Text: render.EntryAudit(entry), Err: errors.Join(render.JournalFindings(entry.Journal)...)}
}
