package z3

import "syscall"

// processAttributes gives Z3 a process group of its own, and has the system
// kill it if this program dies first.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
