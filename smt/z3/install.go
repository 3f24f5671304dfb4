package z3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/oath/oath/smt"
)

// ErrNoInstaller is the error of [Install] when it has nothing to install with.
var ErrNoInstaller = errors.New("none of micromamba, mamba and conda is on PATH: install one, or set OATH_Z3 to the path of Z3 " + smt.PinnedVersion)

// Install makes sure that the per-user folder holds the pinned Z3, and returns
// its path and whether it had to be fetched. It comes from conda-forge, through
// micromamba, mamba or conda, whose output goes to log.
func Install(ctx context.Context, log io.Writer) (path string, fetched bool, err error) {
	dir, err := installDir()
	if err != nil {
		return "", false, err
	}
	path = programIn(dir)
	if checkPinned(ctx, path) == nil {
		return path, false, nil
	}
	installer, err := findInstaller()
	if err != nil {
		return "", false, err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", false, err
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", false, err
	}
	defer lock.Unlock()
	if checkPinned(ctx, path) == nil { // whoever held the lock installed it
		return path, false, nil
	}
	if err := fetch(ctx, installer, dir, log); err != nil {
		return "", false, fmt.Errorf("installing Z3 with %s: %w", installer, err)
	}
	return path, true, nil
}

func findInstaller() (string, error) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrNoInstaller
}

// fetch builds the environment beside dir and then moves it there, so that
// [Find] never sees half of one. Z3 finds its libraries by relative paths.
func fetch(ctx context.Context, installer, dir string, log io.Writer) error {
	staging := dir + ".partial"
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	cmd := exec.CommandContext(ctx, installer, "create", "--yes", "--quiet", "--prefix", staging,
		"--override-channels", "--channel", "conda-forge", "libz3="+smt.PinnedVersion)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Run(); err != nil {
		return err
	}
	if err := checkPinned(ctx, programIn(staging)); err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(staging, dir)
}

// checkPinned reports whether the program at path runs, and is the pinned Z3.
func checkPinned(ctx context.Context, path string) error {
	p, err := start(ctx, path, 0)
	if err != nil {
		return err
	}
	p.stop()
	if p.version != smt.PinnedVersion {
		return fmt.Errorf("%s is version %q, not %s", path, p.version, smt.PinnedVersion)
	}
	return nil
}
