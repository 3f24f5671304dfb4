//go:build !linux

package z3

import "time"

var epoch = time.Now()

// worked stands in for p's processor time with the time that has passed.
func (p *process) worked() time.Duration { return time.Since(epoch) }
