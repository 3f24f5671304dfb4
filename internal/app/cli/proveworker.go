package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

func init() { register(groupPublish, (*app).proveWorkerVerb) }

func (a *app) proveWorkerVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prove-worker",
		Short: "Prove what waits at the proof gate, and bind or block its name",
		Long: `Under a require_proven policy, put leaves a name pending. Prove-worker proves the
definition and decides. Any number may run at once, and one that is killed loses no
job. A proof that is aborted stays in the queue, and makes --once exit 1.`,
		Example: "  oath prove-worker --once\n  oath prove-worker --key worker.key --effort full",
		Args:    exactly(0),
	}
	var opts kernel.WorkerOptions
	flags := cmd.Flags()
	once := flags.Bool("once", false, "go through the queue once, and stop")
	scan := flags.Bool("scan", false, "first queue every bound function that is only tested")
	interval := flags.Duration("interval", 5*time.Second, "the `time` between looks at the queue")
	flags.DurationVar(&opts.Lease, "lease", kernel.DefaultLease, "the `time` after which a hung worker's job is taken over")
	flags.StringVar(&opts.Author, "author", "", "the `name` to journal proofs under (default $OATH_AUTHOR, the key, or prove-worker)")
	flags.TextVar(&opts.Effort, "effort", smt.Normal, "the `level` of effort: quick, normal or full")
	keyFile := keyFlag(cmd)
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, _ []string) (err error) {
		ctx := cmd.Context()
		if *interval <= 0 || opts.Lease <= 0 {
			return fmt.Errorf("--interval is %v and --lease is %v; each takes a time such as 30s", *interval, opts.Lease)
		}
		if opts.Key, err = a.optionalKey(*keyFile); err != nil {
			return err
		}
		opts.Author, opts.InFlight = author(opts.Author), a.inFlight(ctx)
		if *scan {
			added, err := k.EnqueueUnproven(ctx)
			if err != nil {
				return err
			}
			a.advise(fmt.Sprintf("the scan queued %d\n", added))
		}
		if *once {
			return a.workOnce(ctx, k, opts)
		}
		return a.workUntilStopped(ctx, k, opts, *interval)
	})
	return a.withFarm(a.withJSON(cmd))
}

func (a *app) workOnce(ctx context.Context, k *kernel.Kernel, opts kernel.WorkerOptions) error {
	var printErr error
	opts.OnResult = func(r kernel.JobResult) {
		if r.Retry {
			a.exitWith(exitError)
		}
		if r.Put != nil {
			a.exitAsPut([]kernel.PutReport{*r.Put})
		}
		for _, p := range r.Props {
			if p.Verdict.HasCounterexample() {
				a.exitWith(exitCounterexample)
			}
		}
		if !a.json {
			printErr = errors.Join(printErr, a.print(render.Job(r)))
		}
	}
	results, err := k.WorkQueue(ctx, opts)
	if a.json {
		return reportEach(a, results, err, nil)
	}
	return errors.Join(printErr, err)
}

// workUntilStopped reports failures and goes on, since the next pass tries those
// jobs again. Only a missing solver, with which no job can end, stops it.
func (a *app) workUntilStopped(ctx context.Context, k *kernel.Kernel, opts kernel.WorkerOptions, interval time.Duration) error {
	opts.OnResult = func(r kernel.JobResult) {
		if err := report(a, r, render.Job); err != nil {
			a.fail(err)
		}
	}
	for ctx.Err() == nil {
		if _, err := k.WorkQueue(ctx, opts); errors.Is(err, smt.ErrNoSolver) {
			return err
		} else if err != nil && ctx.Err() == nil {
			a.advise(render.Error(err))
		}
		select {
		case <-ctx.Done():
		case <-time.After(interval):
		}
	}
	return nil
}
