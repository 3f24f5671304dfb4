// Package kernel is the one API under the command line and the MCP server
// (SPEC §8.3).
//
// [Open] a store on disk, or [OpenMemory] one for a test or a tool. Submit source
// with [Kernel.Put], prove it with [Kernel.Prove], and read it back with
// [Kernel.List], [Kernel.Get] and [Kernel.Context]. Methods return structs whose
// JSON form is what the command line prints under --json. They never print.
//
// To go on from there:
//
//   - edit: [Kernel.Check], [Kernel.Diff], [Kernel.Outdated], [Kernel.Update], [Kernel.Revert]
//   - test harder: [Kernel.Explore], [Kernel.Cross], and [Kernel.Mutate], which gives each
//     mutant a [Fate]: [Killed], [Survived] or [Waived]
//   - share: [Kernel.Export], [Kernel.Import], and [Publish] with each [Release] that
//     [Kernel.PlanPublication] returns; for a project, [Kernel.Submit] and [PublishSubmission]
//   - check the record: [Kernel.Log], [Kernel.Checkpoint], [Fsck]
//
// A Kernel is safe for concurrent use, also beside other processes on the same
// store. Tests and proofs run against a snapshot, and only their results are
// written under the store's lock. A method that only reads creates nothing.
//
// A method that takes a [Selection] goes on past a definition that it cannot
// handle. It then returns the other results together with an error. A name
// that selects nothing is an [*UnknownNameError], a datatype in the place of a
// function is [ErrNotFunction], and a change that another writer has overtaken is
// [ErrConflict].
//
// Each method takes a snapshot and calls one part under kernel/internal, where the
// fields of its request and result are documented.
package kernel

import (
	"cmp"
	"runtime"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/kernel/internal/gate"
	"github.com/oath/oath/kernel/internal/proving"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/cache"
)

// Options configure a [Kernel]. The zero value works, without proofs.
type Options struct {
	// Solver is asked for proofs and for measure verdicts (SPEC §6.1.1).
	// Everything else works with none. Package smt/z3 has one.
	Solver smt.Solver
	// Checker is the solver on which the proof gate replays certificates. It must be
	// the pinned Z3 on this machine, with no cache. The default is Solver, or what is
	// behind it if it is a cache.
	Checker smt.Solver
	// Workers bounds the work done at once, and never changes a result. The
	// default is one per CPU.
	Workers int
	// OnRecovery hears what a write does about one that was interrupted.
	OnRecovery func(store.Recovery)
	// Command is how a shell runs oath on this store, for the lines that replay
	// a counterexample. The default is "oath".
	Command string
}

func (o Options) config() examine.Config {
	if o.Workers < 1 {
		o.Workers = runtime.GOMAXPROCS(0)
	}
	return examine.Config{Solver: o.Solver, Checker: cache.Bypass(cmp.Or(o.Checker, o.Solver)), Workers: o.Workers, Command: cmp.Or(o.Command, "oath")}
}

// A Kernel works on one store. It holds nothing open, and needs no closing.
type Kernel struct {
	store  *store.Store
	config examine.Config
}

// Open returns a kernel on the store in dir. A folder that does not exist is
// an empty store, and the first write creates it.
func Open(dir string, opts Options) (*Kernel, error) {
	s, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	s.OnRecovery = opts.OnRecovery
	return &Kernel{store: s, config: opts.config()}, nil
}

// OpenMemory returns a kernel on an empty store that is in no folder, has no policy,
// and ends with the process.
func OpenMemory(opts Options) *Kernel {
	return &Kernel{store: store.OpenMemory(), config: opts.config()}
}

// Snapshot returns the store as it now stands. It is an [o1.Env], and so the
// way from a store to the other packages of this module.
func (k *Kernel) Snapshot() (*store.Snapshot, error) { return k.store.Snapshot() }

// Dir returns the store's folder, for [Fsck] and the other checks that open it
// themselves. It is empty for a store in memory.
func (k *Kernel) Dir() string { return k.store.Dir() }

// view runs read on a new snapshot.
func view[R any](k *Kernel, read func(*store.Snapshot) (R, error)) (none R, _ error) {
	snap, err := k.Snapshot()
	if err != nil {
		return none, err
	}
	return read(snap)
}

// admitter returns the way into the store for whatever binds a name. The offered
// certificates are replayed for the definitions that it admits.
func (k *Kernel) admitter(offer proving.Offer) admit.Admitter {
	return admit.Admitter{Store: k.store, Config: k.config, Gate: gate.New(k.config, offer)}
}
