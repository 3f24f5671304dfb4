// Package kernel is the one API under the command line and the MCP server
// (SPEC §8.3).
//
// [Open] a store, submit source with [Kernel.Put], prove it with
// [Kernel.Prove], and read it back with [Kernel.List], [Kernel.Get] and
// [Kernel.Context]. Methods return structs whose JSON form is what the
// command line prints under --json. They never print.
//
// A Kernel is safe for concurrent use, also beside other processes on the same
// store. Tests and proofs run against a snapshot, and only their results are
// written under the store's lock. A method that only reads creates nothing.
//
// A method that takes a [Selection] goes on past a definition that it cannot
// handle. It then returns the other results together with an error.
package kernel

import (
	"cmp"
	"runtime"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/smt"
)

// Options configure a [Kernel]. The zero value works, without proofs.
type Options struct {
	// Solver is asked for proofs and for measure verdicts (SPEC §6.1.1).
	// Everything else works with none. Package smt/z3 has one.
	Solver smt.Solver
	// Workers bounds the work done at once, and never changes a result. The
	// default is one per CPU.
	Workers int
	// OnRecovery hears what a write does about one that was interrupted.
	OnRecovery func(store.Recovery)
	// Command is how a shell runs oath on this store, for the lines that replay
	// a counterexample. The default is "oath".
	Command string
}

// A Kernel works on one store. It holds nothing open, and needs no closing.
type Kernel struct {
	store   *store.Store
	solver  smt.Solver // may be nil
	workers int
	command string
}

// Open returns a kernel on the store in dir. A folder that does not exist is
// an empty store, and the first write creates it.
func Open(dir string, opts Options) (*Kernel, error) {
	s, err := store.Open(dir)
	if err != nil {
		return nil, err
	}
	s.OnRecovery = opts.OnRecovery
	if opts.Workers < 1 {
		opts.Workers = runtime.GOMAXPROCS(0)
	}
	return &Kernel{store: s, solver: opts.Solver, workers: opts.Workers, command: cmp.Or(opts.Command, "oath")}, nil
}

// Snapshot returns the store as it now stands. It is an [o1.Env], and so the
// way from a store to the other packages of this module.
func (k *Kernel) Snapshot() (*store.Snapshot, error) { return k.store.Snapshot() }
