package cli

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

func init() { register(groupCheck, (*app).proveVerb, (*app).hintVerb, (*app).explainVerb) }

func (a *app) proveVerb() *cobra.Command {
	var opts kernel.ProveOptions
	cmd := &cobra.Command{
		Use:   "prove NAME|FILE... | --all",
		Short: "Prove properties for all inputs, with Z3",
		Long: `Prove puts any files, proves dependencies first, and prints each result once those
before it have settled. Each property is proven, falsified, refuted, faults,
real-witness, open, unproven, unsupported or aborted.

It exits 1 on an error or an abort, 2 if a property has a counterexample, and 4 if
one is left unproven.
After --timeout or Ctrl-C, what has settled is kept and the rest is open.`,
		Example: "  oath prove sort.oath\n  oath prove --all --effort quick --timeout 1m",
	}
	sel, submitter := selects(cmd), a.submits(cmd)
	start := a.timed(cmd)
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, _ []string) error {
		ctx, err := start()
		if err != nil {
			return err
		}
		// A put is not cut short by the timeout: there would be nothing to report on.
		if ok, err := a.putFiles(cmd.Context(), k, sel, submitter); !ok {
			return err
		}
		opts.InFlight, opts.Afresh = a.inFlight(ctx), a.solving.farm.recheck
		return a.prove(ctx, k, *sel, opts)
	})
	flags := cmd.Flags()
	flags.TextVar(&opts.Effort, "effort", smt.Normal, "the `level` of effort: quick, normal or full")
	flags.BoolVar(&opts.SpecOnly, "spec-only", false, "use only the strategies of the specification")
	return a.withFarm(a.withJSON(cmd))
}

// putFiles puts the arguments that are files, and selects their functions in
// their place. It reports whether to go on.
func (a *app) putFiles(ctx context.Context, k *kernel.Kernel, sel *kernel.Selection, submitter func() (kernel.Submitter, error)) (bool, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return false, err
	}
	var files []string
	sel.Names = slices.DeleteFunc(sel.Names, func(arg string) bool {
		if _, err := snap.Resolve(arg); err == nil {
			return false
		}
		info, err := os.Stat(arg)
		isFile := arg == "-" || strings.HasSuffix(arg, ".oath") || err == nil && !info.IsDir()
		if isFile {
			files = append(files, arg)
		}
		return isFile
	})
	if len(files) == 0 {
		err := a.requireStore()
		return err == nil, err
	}
	sources, err := a.sources(files)
	if err != nil {
		return false, err
	}
	by, err := submitter()
	if err != nil {
		return false, err
	}
	result, err := k.Put(ctx, kernel.PutRequest{Sources: sources, Submitter: by})
	sel.Names = append(sel.Names, result.Functions()...)
	refused := slices.DeleteFunc(slices.Clone(result.Reports), kernel.PutReport.Bound)
	a.advise(render.Put(refused))
	a.advisePut(result)
	rejected := slices.ContainsFunc(refused, func(r kernel.PutReport) bool { return r.Status == journal.Rejected })
	return err == nil && !rejected, err
}

// prove prints results as they settle, or under --json all at the end.
func (a *app) prove(ctx context.Context, k *kernel.Kernel, sel kernel.Selection, opts kernel.ProveOptions) error {
	bar := a.progress("proving")
	var printErr error
	opts.OnProgress = bar.set
	opts.OnResult = func(r kernel.Proving) {
		for _, p := range r.Props {
			if p.Verdict == smt.Aborted {
				a.exitWith(exitError)
			} else if p.Verdict.HasCounterexample() {
				a.exitWith(exitCounterexample)
			} else if p.Verdict != smt.Proven {
				a.exitWith(exitUnproven)
			}
		}
		if !a.json && printErr == nil {
			printErr = a.print(render.Proving(r))
		}
	}
	results, err := k.Prove(ctx, sel, opts)
	bar.stop()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) && err == ctx.Err() {
		a.warnf("the timeout ended the search; what had not settled is open")
		err = nil
	}
	if a.json {
		return reportEach(a, results, err, render.Provings)
	}
	return errors.Join(printErr, err)
}

func (a *app) hintVerb() *cobra.Command {
	var req kernel.HintRequest
	cmd := &cobra.Command{
		Use:   "hint NAME [PROPERTY [DEFINITION.PROPERTY...]]",
		Short: "Offer a proof a lemma from another definition",
		Long: `A proof gets the proven properties of the functions that it mentions. A hint adds
another, once that is proven. It can help a true property, and never a false one.

With no lemma, hint lists the function's hints. A property is a name or an index.`,
		Example: "  oath hint sort idempotent is-sorted.tail-of-sorted\n  oath hint --clear sort idempotent",
		Args:    atLeast(1),
		RunE: a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, args []string) error {
			if req.Name = args[0]; len(args) > 1 {
				req.Prop, req.Lemmas = args[1], args[2:]
			}
			hints, err := k.Hint(cmd.Context(), req)
			if err != nil {
				return err
			}
			return report(a, hints, render.Hints)
		}),
	}
	cmd.Flags().BoolVar(&req.Remove, "clear", false, "remove the given hints, or else all of them")
	return a.withJSON(cmd)
}

func (a *app) explainVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain NAME... | --all",
		Short: "Show the evidence behind a definition's verdicts",
		Long: `Explain shows the tests, the analyses, each proof's certificate, and the level of
the weakest dependency. For an open property it shows the case that failed, and
lemmas that might serve as hints. It reads the store and proves nothing.`,
		Example: "  oath explain reverse",
	}
	sel := selects(cmd)
	cmd.RunE = a.withKernel(func(_ *cobra.Command, k *kernel.Kernel, _ []string) error {
		results, err := k.Explain(*sel)
		return reportEach(a, results, err, render.Explanations)
	})
	return a.withJSON(cmd)
}
