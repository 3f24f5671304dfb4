package kernel

import (
	"context"
	"fmt"

	"github.com/oath/oath/kernel/internal/gate"
	"github.com/oath/oath/o1"
)

type (
	// WorkerOptions configure [Kernel.WorkQueue].
	WorkerOptions = gate.WorkerOptions
	// A JobResult is what came of one job of the proof queue.
	JobResult = gate.JobResult
)

// DefaultLease is how long a worker that has stopped responding keeps its job.
const DefaultLease = gate.DefaultLease

// WorkQueue is one pass of the verification worker (SPEC §8.5). It proves each
// queued definition that no other worker has, and binds or blocks the name that
// waits for it. There may be results as well as an error.
func (k *Kernel) WorkQueue(ctx context.Context, opts WorkerOptions) ([]JobResult, error) {
	prove := func(ctx context.Context, id o1.ID) ([]PropVerdict, error) {
		proofs, err := k.Prove(ctx, Named("#"+id.String()), ProveOptions{Effort: opts.Effort, InFlight: opts.InFlight})
		if err != nil {
			return nil, err
		}
		if len(proofs) != 1 || proofs[0].Hash != id {
			return nil, fmt.Errorf("a name hides the hash #%s", id)
		}
		return proofs[0].Props, nil
	}
	return gate.Worker{Admitter: k.admitter(), Prove: prove}.WorkQueue(ctx, opts)
}

// EnqueueUnproven queues a proof of each bound function that is only tested, and
// returns how many it added. No name waits for these.
func (k *Kernel) EnqueueUnproven(ctx context.Context) (added int, err error) {
	return gate.EnqueueUnproven(ctx, k.store)
}
