package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

func init() { register(groupCheck, (*app).auditVerb) }

// exitIncomplete is the exit code of an audit that could not find out.
const exitIncomplete = 2

type auditFlags struct {
	audit.Options
	all     bool
	allow   []string
	format  string
	timeout time.Duration

	digest   string
	position int64
}

func (a *app) auditVerb() *cobra.Command {
	var f auditFlags
	cmd := &cobra.Command{
		Use:   "audit [NAME...]",
		Short: "Check a claim from scratch, trusting nothing that the store records",
		Long: `Audit replays the named definitions, or the whole store, with all that they depend
on: hashes, gate, tests, analyses, the journal and, where the profile needs them,
proofs. It uses no cached answer, and writes nothing. Each profile adds rules:

  tested   the store is whole and honest, and no property is known to fail
  total    every call ends, and no capability escapes
  proven   every property is proven
  strict   no hidden panic, trusted primitive, unconstrained function, vacuous
           guard or unpinned solver

It exits 0 on a pass, 1 on a finding or an error, and 2 if it could not find out.
With --entry or --position it shows who signed what in one journal entry instead.`,
		Example: "  oath audit\n  oath audit sort --profile strict --min-score 0.8\n  oath audit --format sarif > audit.sarif\n  oath audit --position 7",
		RunE: func(cmd *cobra.Command, args []string) error {
			f.Names = args
			if !cmd.Flags().Changed("entry") && !cmd.Flags().Changed("position") {
				return a.audit(cmd, f)
			}
			if len(args) > 0 {
				return errors.New("--entry and --position show one journal entry, and take no name")
			}
			k, err := a.open()
			if err != nil {
				return err
			}
			return a.auditEntry(cmd.Context(), k, f.digest, f.position)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.all, "all", false, "take every bound name, as with no name")
	flags.TextVar(&f.Profile, "profile", audit.Tested, "the `rules` to apply: tested, total, proven or strict")
	flags.Float64Var(&f.MinScore, "min-score", 0, "demand that properties kill this `share` of mutants, from 0 to 1")
	flags.BoolVar(&f.Signed, "signed", false, "demand a signed publication of every definition")
	flags.StringSliceVar(&f.allow, "allow", nil, "let strict accept a trusted `primitive`: hmac-sha256 or bytes-eq-ct")
	flags.TextVar(&f.Effort, "effort", smt.Normal, "the `level` of effort on a proof with no certificate: quick, normal or full")
	flags.DurationVar(&f.timeout, "timeout", 0, "stop after this `time`, such as 30s")
	flags.StringVar(&f.format, "format", "text", "the `form` of the report: text, json or sarif")
	flags.StringVar(&f.digest, "entry", "", "show the journal entry with this `digest`, or a prefix of it")
	flags.Int64Var(&f.position, "position", 0, "show the `N`th journal entry")
	a.withFarm(a.withJSON(cmd))
	// Showing an entry applies no rule, so a gate must not seem to ask for both.
	for _, other := range []string{"all", "profile", "min-score", "signed", "format"} {
		cmd.MarkFlagsMutuallyExclusive("entry", "position", other)
	}
	return cmd
}

func (a *app) audit(cmd *cobra.Command, f auditFlags) error {
	switch {
	case f.all && len(f.Names) > 0:
		return usageError(cmd)
	case f.format != "text" && f.format != "json" && f.format != "sarif":
		return fmt.Errorf("%q is no format: use text, json or sarif", f.format)
	case a.json && f.format == "sarif":
		return errors.New("--json and --format sarif are two reports; ask for one")
	case cmd.Flags().Changed("timeout") && f.timeout <= 0:
		return fmt.Errorf("--timeout is %v; it takes a time such as 30s", f.timeout)
	}
	result, err := a.runAudit(cmd.Context(), f)
	if err != nil {
		return err
	}
	switch result.Outcome {
	case audit.Fail:
		a.exitWith(exitError)
	case audit.Incomplete:
		a.exitWith(exitIncomplete)
	}
	if f.format != "sarif" {
		a.json = a.json || f.format == "json"
		return report(a, result, render.Audit)
	}
	log, err := render.SARIF(result, a.store())
	if err != nil {
		return err
	}
	return a.print(log)
}

func (a *app) runAudit(ctx context.Context, f auditFlags) (_ *audit.Result, err error) {
	if f.timeout > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, f.timeout)
		defer cancel()
	}
	a.withoutCache()
	if f.Solver, err = a.solver(); errors.Is(err, smt.ErrNoSolver) {
		a.warnf("%v", err) // a farm out of reach makes an audit incomplete, not wrong
	} else if err != nil {
		return nil, err
	}
	for _, op := range f.allow {
		f.Allow = append(f.Allow, o1.Op(op))
	}
	bar := a.progress("auditing")
	defer bar.stop()
	f.Workers, f.OnProgress = a.inFlight(ctx), bar.set
	return audit.Run(ctx, a.store(), f.Options)
}

// auditEntry shows the entry with a digest, or else the one at a position.
func (a *app) auditEntry(ctx context.Context, k *kernel.Kernel, digest string, position int64) (err error) {
	var audit *kernel.EntryAudit
	if digest != "" {
		audit, err = k.AuditEntry(ctx, digest)
	} else {
		audit, err = k.AuditPosition(ctx, position)
	}
	if err != nil {
		return err
	}
	err = report(a, audit, render.EntryAudit)
	a.failOnFindings(audit.Journal)
	return err
}
