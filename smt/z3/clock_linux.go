package z3

import (
	"time"

	"golang.org/x/sys/unix"
)

// worked reads p's processor time, so that a busy machine stops no attempt that
// an idle one would finish. It is zero once p has ended.
func (p *process) worked() time.Duration {
	var t unix.Timespec
	unix.ClockGettime(int32(^p.cmd.Process.Pid<<3|2), &t) // the clock of clock_getcpuclockid(3)
	return time.Duration(t.Nano())
}
