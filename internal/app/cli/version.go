package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/journal"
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
			local, err := a.localSolver(cmd.Context())
			v.Solver, v.Pinned, v.noSolver = local.Version, local.Pinned, err
			return report(a, v, versions.text)
		},
	})
}

func (v versions) text() string {
	solver := render.Z3(v.Solver)
	if v.noSolver != nil {
		solver = fmt.Sprintf("none (%v)", v.noSolver)
	}
	return fmt.Sprintf("oath    %s\nkernel  %s\nsolver  %s\n", v.Oath, v.Kernel, solver)
}
