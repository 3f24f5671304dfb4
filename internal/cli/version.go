package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/z3"
)

func init() { register(groupUpkeep, (*app).versionVerb) }

type versions struct {
	Oath   string `json:"oath"`
	Kernel string `json:"kernel"`
	Solver string `json:"solver"` // empty if there is none
	Pinned bool   `json:"pinned"`

	noSolver error
}

func (a *app) versionVerb() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "version",
		Short:   "Show the versions of oath, the specification and the solver",
		Example: "  oath version",
		Args:    exactly(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			v := versions{Oath: "(devel)", Kernel: journal.KernelVersion}
			if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
				v.Oath = info.Main.Version
			}
			pool := z3.NewPool(z3.Options{})
			defer pool.Close()
			v.Solver, v.noSolver = pool.Version(cmd.Context())
			v.Pinned = v.Solver == smt.PinnedVersion
			return report(a, v, versions.text)
		},
	})
}

func (v versions) text() string {
	solver := "Z3 " + v.Solver
	if v.noSolver != nil {
		solver = fmt.Sprintf("none (%v)", v.noSolver)
	} else if !v.Pinned {
		solver += " (not the pinned " + smt.PinnedVersion + ")"
	}
	return fmt.Sprintf("oath    %s\nkernel  %s\nsolver  %s\n", v.Oath, v.Kernel, solver)
}
