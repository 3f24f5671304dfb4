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

	"github.com/oath/oath/internal/inuse"
	"github.com/oath/oath/smt"
)

// Install makes sure that the per-user folder holds the pinned Z3, and returns
// its path and whether it had to be fetched. Progress goes to log.
//
// It takes Z3's own release archive, which must have the SHA-256 that is pinned
// here. OATH_Z3_MIRROR is the URL of a folder that has the archive, or "off".
// Where that gives no Z3 that runs, it tries conda-forge.
func Install(ctx context.Context, log io.Writer) (path string, fetched bool, err error) {
	dir, err := installDir()
	if err != nil {
		return "", false, err
	}
	path = programIn(dir)
	if checkPinned(ctx, path) == nil {
		return path, false, nil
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
	archiveErr := installWith(ctx, unpackRelease, dir, log)
	if archiveErr == nil {
		return path, true, nil
	}
	if ctx.Err() != nil {
		return "", false, context.Cause(ctx)
	}
	fmt.Fprintf(log, "not using Z3's release archive: %v\n", archiveErr)
	if err := installWith(ctx, createCondaEnv, dir, log); err != nil {
		return "", false, fmt.Errorf("cannot install Z3 from its release archive (%w) or from conda-forge (%w): set OATH_Z3 to the path of Z3 %s", archiveErr, err, smt.PinnedVersion)
	}
	return path, true, nil
}

// installWith has fill make the folder beside dir, and then moves it there, so
// that [Find] never sees half of one. Z3 finds its libraries by relative paths.
func installWith(ctx context.Context, fill func(context.Context, string, io.Writer) error, dir string, log io.Writer) error {
	staging := dir + ".partial"
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := fill(ctx, staging, log); err != nil {
		return err
	}
	if err := checkPinned(ctx, programIn(staging)); err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return inuse.Rename(staging, dir)
}

// createCondaEnv makes dir a conda environment that has Z3.
func createCondaEnv(ctx context.Context, dir string, log io.Writer) error {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		installer, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		cmd := exec.CommandContext(ctx, installer, "create", "--yes", "--quiet", "--prefix", dir,
			"--override-channels", "--channel", "conda-forge", "libz3="+smt.PinnedVersion)
		cmd.Stdout, cmd.Stderr = log, log
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return nil
	}
	return errors.New("none of micromamba, mamba and conda is on PATH")
}

// checkPinned reports whether the program at path runs, and is the pinned Z3.
func checkPinned(ctx context.Context, path string) error {
	p, err := start(ctx, path, 0)
	if err != nil {
		return fmt.Errorf("it does not run here: %w", err)
	}
	p.stop()
	if p.version != smt.PinnedVersion {
		return fmt.Errorf("it is version %q, not %s", p.version, smt.PinnedVersion)
	}
	return nil
}
