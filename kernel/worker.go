package kernel

import (
	"cmp"
	"context"
	"crypto"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

// DefaultLease is how long a worker that has stopped responding keeps its job.
const DefaultLease = 10 * time.Minute

// WorkerOptions configure [Kernel.WorkQueue].
type WorkerOptions struct {
	// Author labels the entries that record proofs. The default is the key, or
	// else "prove-worker".
	Author string
	// Key signs the worker's entries (SPEC §8.4). It gives no authority: a name
	// moves on that of whoever put the definition.
	Key crypto.Signer
	// Lease is [DefaultLease] if it is zero.
	Lease time.Duration
	// Effort and InFlight are as in [ProveOptions].
	Effort   smt.Effort
	InFlight int
	// OnResult hears each result as soon as it is on disk.
	OnResult func(JobResult)
}

// A JobResult is what came of one job of the proof queue.
type JobResult struct {
	Target
	Props []PropVerdict `json:"props,omitempty"`
	// Put is the decision on a name that waited for the proof.
	Put *PutReport `json:"put,omitempty"`
	// Retry is set if the proof was aborted. The job then stays in the queue, and
	// nothing is journaled.
	Retry bool `json:"retry,omitempty"`
}

// WorkQueue is one pass of the verification worker (SPEC §8.5). It proves each
// queued definition that no other worker has, and binds or blocks the name that
// waits for it, checking authority and policy again as it does.
//
// A job that fails stays in the queue and does not hold up the others, so there
// may be results as well as an error.
func (k *Kernel) WorkQueue(ctx context.Context, opts WorkerOptions) ([]JobResult, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	jobs, failures := readQueue(snap)
	results := []JobResult{}
	for _, j := range jobs {
		result, err := k.work(ctx, j, opts)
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
func (k *Kernel) work(ctx context.Context, j *job, opts WorkerOptions) (*JobResult, error) {
	release, err := k.claim(j, cmp.Or(opts.Lease, DefaultLease))
	if release == nil {
		return nil, err
	}
	defer release()
	snap, err := k.Snapshot()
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
	result := &JobResult{Target: Target{Name: j.Name, Hash: j.Hash}}
	if !j.Gate || j.overtaken(history) == nil {
		if result.Props, err = k.proveJob(ctx, j, opts); err != nil {
			return nil, err
		}
	}
	// An abort says nothing about the definition, unless something else has.
	if result.Retry = interrupted(result.Props); result.Retry {
		return result, nil
	}
	return k.settleJob(ctx, j, result, opts)
}

func (k *Kernel) proveJob(ctx context.Context, j *job, opts WorkerOptions) ([]PropVerdict, error) {
	proofs, err := k.Prove(ctx, Named("#"+j.Hash.String()), ProveOptions{Effort: opts.Effort, InFlight: opts.InFlight})
	if err != nil {
		return nil, err
	}
	if len(proofs) != 1 || proofs[0].Hash != j.Hash {
		return nil, fmt.Errorf("a name hides the hash #%s", j.Hash)
	}
	return proofs[0].Props, nil
}

func interrupted(props []PropVerdict) bool {
	return slices.ContainsFunc(props, func(p PropVerdict) bool { return p.Verdict == smt.Aborted }) &&
		!slices.ContainsFunc(props, func(p PropVerdict) bool { return p.Verdict.HasCounterexample() })
}

// settleJob journals the proof and the decision, and removes the job, in one update.
func (k *Kernel) settleJob(ctx context.Context, j *job, result *JobResult, opts WorkerOptions) (_ *JobResult, err error) {
	var c *candidate
	if j.Gate {
		if c, err = k.reexamine(ctx, j); err != nil {
			return nil, err
		}
		c.proved, c.unproved = true, shortfall(result.Props)
	}
	var due bool
	err = k.store.Update(ctx, func(tx *store.Tx) (err error) {
		if due, err = j.due(tx); !due {
			return err
		}
		tx.Remove(j.path)
		if err := recordProof(tx, result, opts); err != nil || !j.Gate {
			return err
		}
		by := j.submitter()
		by.notary = opts.Key
		report, err := k.admit(tx, c, by, func(a *attempt) error { return j.overtaken(a.history) })
		result.Put = &report
		return err
	})
	if err != nil || !due {
		return nil, err
	}
	return result, nil
}

// reexamine makes a candidate of a job's stored object, as its put did of source.
func (k *Kernel) reexamine(ctx context.Context, j *job) (*candidate, error) {
	d, err := k.newDraft()
	if err != nil {
		return nil, err
	}
	def, err := d.env.Def(j.Hash)
	if err != nil {
		return nil, err
	}
	meta, err := d.env.Meta(j.Hash)
	if err != nil {
		return nil, err
	}
	naming := meta.Naming(j.Name)
	if j.Naming != nil {
		naming = *j.Naming
	}
	c, err := d.examine(ctx, &syntax.Definition{Name: j.Name, Def: def, ID: j.Hash, Naming: naming})
	if err != nil {
		return nil, err
	}
	return c, d.prepareAdmission(ctx, c)
}

// shortfall lists the properties that are not proven, as in "p is open".
func shortfall(props []PropVerdict) string {
	var parts []string
	for _, p := range props {
		if p.Verdict != smt.Proven {
			parts = append(parts, fmt.Sprintf("%s is %s", p.Name, p.Verdict))
		}
	}
	return strings.Join(parts, ", ")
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
	worker := Submitter{Author: opts.Author, Key: opts.Key}
	if worker.Key == nil {
		worker.Author = cmp.Or(worker.Author, "prove-worker")
	}
	_, err = worker.record(tx, journal.Entry{
		Name: result.Name, Kind: journal.KindProve, Status: journal.Accepted, Hash: result.Hash.String(),
		Guarantee: meta.Guarantee.String(), Termination: string(meta.Termination),
	})
	return err
}

// EnqueueUnproven queues a proof of each bound function that is only tested, and
// returns how many it added. No name waits for these.
func (k *Kernel) EnqueueUnproven(ctx context.Context) (added int, err error) {
	snap, err := k.Snapshot()
	if err != nil {
		return 0, err
	}
	targets, err := Selection{All: true}.Funcs(snap)
	if err != nil || len(targets) == 0 {
		return 0, err
	}
	err = k.store.Update(ctx, func(tx *store.Tx) error {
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
