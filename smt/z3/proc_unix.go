//go:build unix

package z3

import (
	"os"
	"syscall"
)

// kill ends p's whole group, since OATH_Z3 may name a script that starts Z3.
func kill(p *os.Process) error { return syscall.Kill(-p.Pid, syscall.SIGKILL) }
