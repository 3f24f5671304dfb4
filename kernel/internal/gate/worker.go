package gate

import (
	"cmp"
	"context"
	"crypto"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// DefaultLease is how long a worker that has stopped responding keeps its job.
const DefaultLease = 10 * time.Minute

// WorkerOptions configure [Worker.WorkQueue].
type WorkerOptions struct {
	// Author labels the entries that record proofs. The default is the key, or
	// else "prove-worker".
	Author string
	// Key signs the worker's entries (SPEC §8.4). It gives no authority: a name
	// moves on that of whoever put the definition.
	Key crypto.Signer
	// Lease is [DefaultLease] if it is zero.
	Lease time.Duration
	// Effort and InFlight are as in ProveOptions.
	Effort   smt.Effort
	InFlight int
	// OnResult hears each result as soon as it is on disk.
	OnResult func(JobResult)
}

// A JobResult is what came of one job of the proof queue.
type JobResult struct {
	target.Target
	Props []evidence.PropVerdict `json:"props,omitempty"`
	// Put is the decision on a name that waited for the proof.
	Put *examine.Report `json:"put,omitempty"`
	// Retry is set if the proof was aborted. The job then stays in the queue, and
	// nothing is journaled.
	Retry bool `json:"retry,omitempty"`
}

// A Worker proves what waits in a store's queue.
type Worker struct{ admit.Admitter }

// WorkQueue is one pass of the verification worker (SPEC §8.5). It proves each
// queued definition that no other worker has, and binds or blocks the name that
// waits for it, checking authority and policy again as it does.
//
// A job that fails stays in the queue and does not hold up the others, so there
// may be results as well as an error.
func (w Worker) WorkQueue(ctx context.Context, opts WorkerOptions) ([]JobResult, error) {
	snap, err := w.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	jobs, failures := readQueue(snap)
	results := []JobResult{}
	for _, j := range jobs {
		result, err := w.work(ctx, j, opts)
		if err != nil {
			if ctx.Err() != nil || errors.Is(err, smt.ErrNoSolver) {
				return results, errors.Join(failures, err)
			}
			failures = errors.Join(failures, fmt.Errorf("%s: %w", j.Name, err))
		} else if result != nil {
			results = append(results, *result)
			if opts.OnResult != nil {
				opts.OnResult(*result)
			}
		}
	}
	return results, failures
}

// work does one job. It has no result if the job is not this worker's to do now.
func (w Worker) work(ctx context.Context, j *job, opts WorkerOptions) (*JobResult, error) {
	release, err := w.claim(j, cmp.Or(opts.Lease, DefaultLease))
	if release == nil {
		return nil, err
	}
	defer release()
	snap, err := w.Store.Snapshot()
	if err != nil {
		return nil, err
	}
	if due, err := j.due(snap); !due {
		return nil, err
	}
	history, err := snap.History(j.Name)
	if err != nil {
		return nil, err
	}
	result := &JobResult{Target: target.Target{Name: j.Name, Hash: j.Hash}}
	if !j.Gate || j.overtaken(history) == nil {
		result.Props, err = w.prove(ctx, snap, result.Target, opts)
	}
	if err != nil {
		return nil, err
	}
	// An abort says nothing about the definition, unless something else has.
	result.Retry = interrupted(result.Props)
	if result.Retry {
		return result, nil
	}
	return w.settleJob(ctx, j, result, opts)
}

// prove replays and searches, and records only what the checker accepts.
func (w Worker) prove(ctx context.Context, snap *store.Snapshot, t target.Target, opts WorkerOptions) ([]evidence.PropVerdict, error) {
	provings, err := proving.Prove(ctx, w.Store, snap, w.Config, proving.Pinned(w.Checker), []target.Target{t},
		proving.Options{Effort: opts.Effort, InFlight: opts.InFlight, Afresh: true})
	if err != nil {
		return nil, err
	}
	return provings[0].Props, nil
}

func interrupted(props []evidence.PropVerdict) bool {
	return slices.ContainsFunc(props, func(p evidence.PropVerdict) bool { return p.Verdict == smt.Aborted }) &&
		!slices.ContainsFunc(props, func(p evidence.PropVerdict) bool { return p.Verdict.HasCounterexample() })
}

// settleJob journals the proof and the decision, and removes the job, in one update.
func (w Worker) settleJob(ctx context.Context, j *job, result *JobResult, opts WorkerOptions) (*JobResult, error) {
	w.Gate = lastTry(w.Config, result.Props)
	batch, err := w.Begin(j.submitter())
	if err != nil {
		return nil, err
	}
	batch.By.Notary, batch.Foreign = opts.Key, j.Foreign
	var request *admit.Request
	if j.Gate {
		request, err = prepare(ctx, batch, j)
	}
	if err != nil {
		return nil, err
	}
	var due bool
	err = batch.Commit(ctx, func(tx *admit.Tx) (err error) {
		due, err = j.due(tx)
		if !due {
			return err
		}
		tx.Remove(j.path)
		if err := recordProof(tx.Tx, result, opts); err != nil || !j.Gate {
			return err
		}
		report, err := tx.Admit(request, func(a *admit.Attempt) error { return j.overtaken(a.Entries) })
		result.Put = &report
		return err
	})
	if err != nil || !due {
		return nil, err
	}
	return result, nil
}

// prepare makes a request of a job's stored object, as its put did of source.
func prepare(ctx context.Context, batch *admit.Batch, j *job) (*admit.Request, error) {
	def, err := target.Definition(batch.Snapshot, target.Target{Name: j.Name, Hash: j.Hash})
	if err != nil {
		return nil, err
	}
	if j.Naming != nil {
		def.Naming = *j.Naming
	}
	request, err := batch.Prepare(ctx, def)
	if err != nil {
		return nil, err
	}
	request.EntryKind = journal.KindPut
	return request, nil
}

// recordProof journals that the worker ran the prover, however far it got.
func recordProof(tx *store.Tx, result *JobResult, opts WorkerOptions) error {
	if result.Props == nil {
		return nil
	}
	meta, err := tx.Meta(result.Hash)
	if err != nil {
		return err
	}
	if opts.Key == nil {
		opts.Author = cmp.Or(opts.Author, "prove-worker")
	}
	worker, err := submitter.Identify(submitter.Submitter{Author: opts.Author, Key: opts.Key})
	if err != nil {
		return err
	}
	_, err = worker.Record(tx, journal.Entry{
		Name: result.Name, Kind: journal.KindProve, Status: journal.Accepted, Hash: result.Hash.String(),
		Guarantee: meta.Guarantee.String(), Termination: string(meta.Termination),
	})
	return err
}

// EnqueueUnproven queues a proof of each bound function that is only tested, and
// returns how many it added. No name waits for these.
func EnqueueUnproven(ctx context.Context, s *store.Store) (added int, err error) {
	snap, err := s.Snapshot()
	if err != nil {
		return 0, err
	}
	targets, err := target.Selection{All: true}.Funcs(snap)
	if err != nil || len(targets) == 0 {
		return 0, err
	}
	err = s.Update(ctx, func(tx *store.Tx) error {
		for _, t := range targets {
			meta, err := tx.Meta(t.Hash)
			if err != nil {
				return err
			}
			if _, err := tx.ReadFile(jobPath(t.Hash)); meta.Guarantee.Level != o1.Tested || !errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err := enqueue(tx, &job{Hash: t.Hash, Name: t.Name}); err != nil {
				return err
			}
			added++
		}
		return nil
	})
	return added, err
}
