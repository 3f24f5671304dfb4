package o1

import "fmt"

// Limits on a definition. The specification has none; these keep every pass
// linear and within Go's stack.
const (
	// MaxObjectBytes bounds a definition's canonical bytes.
	MaxObjectBytes = 64 << 20
	// MaxDepth bounds the height of a definition's tree, types included. It
	// leaves room above the 250,000 that source allows for nesting and for
	// one literal, because a literal is a chain as deep as it is long.
	MaxDepth = 1 << 18
	// MaxIntBits bounds an integer, or one part of a rational, whether
	// written or computed.
	MaxIntBits = 1 << 24
	// MaxNameBytes bounds a name in source or in a store.
	MaxNameBytes = 1024
)

// A LimitError reports work that was refused for its size. It says nothing
// about whether a program is right, so it never becomes a verdict. Every
// package of this module reports its limits with this type.
type LimitError struct {
	What string // what was too large, such as "an integer"
	Max  int64
	Unit string // such as "bits"
}

// Error reads like "an integer is over the limit of 16777216 bits".
func (e *LimitError) Error() string {
	return fmt.Sprintf("%s is over the limit of %d %s", e.What, e.Max, e.Unit)
}

func errTooLarge() error {
	return &LimitError{What: "the encoded object", Max: MaxObjectBytes, Unit: "bytes"}
}

func errTooDeep() error {
	return &LimitError{What: "the nesting depth of the object", Max: MaxDepth, Unit: "levels"}
}

func errIntTooLarge() error {
	return &LimitError{What: "an integer", Max: MaxIntBits, Unit: "bits"}
}
