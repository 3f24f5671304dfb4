package verb

import (
	"errors"
	"fmt"
	"time"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

func init() {
	add(&Verb{
		Name: "prove-worker", Group: Publish, Page: "registry", Effect: Writes, Farm: true,
		Summary: "Prove what waits at the proof gate, and bind or block its name",
		Doc: `Under a require_proven policy, put leaves a name pending. Prove-worker proves the
definition and decides. Any number may run at once, and one that is killed loses no
job. A proof that is aborted stays in the queue.

With --once it exits 1 on such an abort, 3 if it blocked a name, and 2 if a
property has a counterexample.`,
		Example: "oath prove-worker --once\noath prove-worker --key worker.key --effort full",
		Run:     RunsWith(workerArgs{Interval: 5 * time.Second, Lease: kernel.DefaultLease}, proveWorker),
	})
}

type workerArgs struct {
	authored
	keyed
	effort
	Once     bool          `help:"go through the queue once, and stop"`
	Scan     bool          `help:"first queue every bound function that is only tested"`
	Interval time.Duration `value:"time" help:"how long to wait between looks at the queue"`
	Lease    time.Duration `value:"time" help:"how long a hung worker keeps its job"`
}

func proveWorker(c *Call, in workerArgs) Result {
	key, err := in.optionalKey(c.Terminal)
	if err != nil {
		return Fail(err)
	}
	opts := kernel.WorkerOptions{Author: in.author(c).Author, Key: key, Lease: in.Lease, Effort: in.Effort, InFlight: c.inFlight()}
	if in.Scan {
		added, err := c.Kernel.EnqueueUnproven(c.Context)
		if err != nil {
			return Fail(err)
		}
		c.Terminal.Advise(fmt.Sprintf("the scan queued %d\n", added))
	}
	if !in.Once || c.streams() {
		opts.OnResult = func(job kernel.JobResult) { c.Terminal.Show(One(job, nil, render.Job)) }
	}
	if in.Once {
		return c.workOnce(opts)
	}
	return c.workUntilStopped(opts, in.Interval)
}

func (c *Call) workOnce(opts kernel.WorkerOptions) Result {
	jobs, err := c.Kernel.WorkQueue(c.Context, opts)
	r := each(jobs, err, func([]kernel.JobResult) string { return "" }) // each was shown as it ended
	for _, job := range jobs {
		r.Exit.raiseIf(job.Retry, Failed)
		if job.Put != nil {
			r.Exit.raiseForPuts(*job.Put)
		}
		for _, p := range job.Props {
			r.Exit.raiseIf(p.Verdict.HasCounterexample(), Counterexample)
		}
	}
	return r
}

// workUntilStopped reports failures and goes on, since the next pass tries those
// jobs again. Only a missing solver, with which no job can end, stops it.
func (c *Call) workUntilStopped(opts kernel.WorkerOptions, interval time.Duration) Result {
	for ctx := c.Context; ctx.Err() == nil; {
		_, err := c.Kernel.WorkQueue(ctx, opts)
		if errors.Is(err, smt.ErrNoSolver) {
			return Fail(err)
		} else if err != nil && ctx.Err() == nil {
			c.Terminal.Advise(render.Error(err))
		}
		select {
		case <-ctx.Done():
		case <-time.After(interval):
		}
	}
	return Result{}
}
