package render

import (
	"cmp"
	"fmt"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/smt"
)

// Z3 names a version of the solver, and says so if it is not the pinned one.
func Z3(version string) string {
	if version == smt.PinnedVersion {
		return "Z3 " + version
	}
	return fmt.Sprintf("Z3 %s (not the pinned %s)", text.Safe(version), smt.PinnedVersion)
}

// Unpinned is the warning that goes with answers from another version.
func Unpinned(version string) string {
	return "warning: the solver is " + Z3(version) + ", so it may prove more or less than other kernels do\n"
}

// A LocalSolver is the Z3 that this machine would use.
type LocalSolver struct {
	Path    string `json:"path"`
	Version string `json:"version"`
	Pinned  bool   `json:"pinned"`
	Cache   string `json:"cache"` // the folder of its answers, if there is one
}

// Solver is the text of `solver status`.
func Solver(s LocalSolver) string {
	return fmt.Sprintf("solver  %s\npath    %s\ncache   %s\n", Z3(s.Version), text.Safe(s.Path), text.Safe(cmp.Or(s.Cache, "none")))
}

// An Installation is the outcome of `solver install`.
type Installation struct {
	Path    string `json:"path"`
	Version string `json:"version"`
	Fetched bool   `json:"fetched"` // false if it was there already
}

// Installed is the text of `solver install`.
func Installed(i Installation) string {
	if i.Fetched {
		return fmt.Sprintf("installed %s at %s\n", Z3(i.Version), text.Safe(i.Path))
	}
	return fmt.Sprintf("%s is already at %s\n", Z3(i.Version), text.Safe(i.Path))
}
