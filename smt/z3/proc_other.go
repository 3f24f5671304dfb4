//go:build !unix

package z3

import (
	"os"
	"syscall"
)

func processAttributes() *syscall.SysProcAttr { return nil }

func kill(p *os.Process) error { return p.Kill() }
