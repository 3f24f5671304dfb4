//go:build unix && !linux

package z3

import "syscall"

// processAttributes gives Z3 a process group of its own. If this program dies
// first, Z3 ends when it next reads its input.
func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
