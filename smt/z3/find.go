package z3

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/oath/oath/smt"
)

// An UnavailableError reports that there is no Z3 to run. It matches
// [smt.ErrNoSolver].
type UnavailableError struct {
	Path string // the program that was tried, or "" if none was found
	Err  error  // what is wrong with it
}

func (e *UnavailableError) Error() string {
	const advice = "run `oath solver install`, or set OATH_Z3 to the path of Z3 " + smt.PinnedVersion
	if e.Path == "" {
		return "Z3 is not installed: " + advice
	}
	return fmt.Sprintf("cannot run Z3 at %s: %v; %s", e.Path, e.Err, advice)
}

func (e *UnavailableError) Unwrap() []error { return []error{smt.ErrNoSolver, e.Err} }

// Find returns the path of Z3: the value of OATH_Z3, or else the copy that
// `oath solver install` made, or else the z3 on PATH. A wrong OATH_Z3 is an
// error, not a reason to use some other solver.
func Find() (string, error) {
	if name := os.Getenv("OATH_Z3"); name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", &UnavailableError{Path: name + " (from OATH_Z3)", Err: err}
		}
		return path, nil
	}
	if dir, err := installDir(); err == nil {
		if path, err := exec.LookPath(programIn(dir)); err == nil {
			return path, nil
		}
	}
	path, err := exec.LookPath("z3")
	if err != nil {
		return "", &UnavailableError{Err: err}
	}
	return path, nil
}

// installDir returns the per-user folder of the installed copy. It is apart
// from the cache of answers, which may be moved or deleted at any time.
func installDir() (string, error) {
	base := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		base = filepath.Join(home, ".local", "share")
	}
	return filepath.Join(base, "oath", "z3-"+smt.PinnedVersion), nil
}

// programIn returns where an installed copy keeps Z3, which is where a conda
// environment does.
func programIn(dir string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(dir, "Library", "bin", "z3.exe")
	}
	return filepath.Join(dir, "bin", "z3")
}
