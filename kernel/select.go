package kernel

import (
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/target"
)

type (
	// A Selection picks definitions from a store: its Names, which may also be
	// prefixes of hashes (1a2b3c, #1a2b3c, name@1a2b3c), and with All every bound name.
	Selection = target.Selection
	// A Target is one selected definition: its Hash, and the Name that selected it.
	Target = target.Target
	// An UnknownNameError reports a name that selects nothing. It matches [o1.ErrNotFound].
	UnknownNameError = target.UnknownNameError
)

// ErrNotFunction refuses a datatype where only a function will do.
var ErrNotFunction = target.ErrNotFunction

// Named selects the given names.
func Named(names ...string) Selection { return Selection{Names: names} }

// each runs f on what sel selects in a new snapshot.
func each[R any](k *Kernel, sel Selection, f func(*store.Snapshot, Target) (R, error)) ([]R, error) {
	return view(k, func(snap *store.Snapshot) ([]R, error) { return target.Each(snap, sel, f) })
}
