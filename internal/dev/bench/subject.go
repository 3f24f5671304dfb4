package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A subject is a kernel's binary with a store and a solver cache of its own. A
// nil one runs nothing, at no cost.
type subject struct{ binary, dir string }

func newSubject(binary, scratch string) (*subject, error) {
	dir, err := os.MkdirTemp(scratch, "")
	return &subject{binary, dir}, err
}

func (s *subject) store() string { return filepath.Join(s.dir, "store") }

// A cost is what processes used, with their children, such as Z3.
type cost struct {
	cpu, wall time.Duration
	peak      int64 // the resident bytes of the largest process
}

func (c cost) plus(d cost) cost { return cost{c.cpu + d.cpu, c.wall + d.wall, max(c.peak, d.peak)} }

func (s *subject) run(ctx context.Context, j job) (total cost, err error) {
	if s == nil {
		return total, nil
	}
	for _, args := range j {
		cmd := exec.CommandContext(ctx, s.binary, args...)
		cmd.Env = append(os.Environ(), "OATH_STORE="+s.store(), "OATH_CACHE="+filepath.Join(s.dir, "cache"))
		var stderr strings.Builder
		cmd.Stderr = &stderr
		start := time.Now()
		const counterexample, unproven = 2, 4 // exit codes that are results like any other
		err := cmd.Run()
		if exit := cmd.ProcessState.ExitCode(); err != nil && exit != counterexample && exit != unproven {
			return total, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
		}
		state := cmd.ProcessState
		total = total.plus(cost{state.UserTime() + state.SystemTime(), time.Since(start), peakMemory(state)})
	}
	return total, nil
}

// refused reports whether err is that of a kernel that rejected its input.
func refused(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}
