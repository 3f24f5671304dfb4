// Package crew brings a worker's panic back to the goroutine that waits for it.
// A server can then recover from a bug in one call, where a panic on any other
// goroutine would end the process.
package crew

import (
	"fmt"
	"runtime/debug"
	"sync/atomic"
)

// A Panics holds the first panic among some workers. Each worker defers
// [Panics.Catch], and whoever waits for them calls [Panics.Raise] before it looks
// at their results. The zero value works.
type Panics struct{ first atomic.Pointer[string] }

// Catch stops a panic and keeps it. It must itself be the deferred call.
func (p *Panics) Catch() {
	if cause := recover(); cause != nil {
		p.first.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
	}
}

// Raise panics with what was caught and the stack that it came from, if anything
// was.
func (p *Panics) Raise() {
	if caught := p.first.Load(); caught != nil {
		panic(*caught)
	}
}
