package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oath/oath/fixtures"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt/z3"
)

func init() { register(groupUpkeep, (*app).fixturesVerb) }

// writtenFixtures counts the files of a tree by their top folder.
type writtenFixtures struct {
	Dir   string         `json:"dir"`
	Files map[string]int `json:"files"`

	order []string
}

func (a *app) fixturesVerb() *cobra.Command {
	var force bool
	cmd := a.withJSON(&cobra.Command{
		Use:   "fixtures DIR",
		Short: "Write the conformance fixtures of every name in the store",
		Long: "Fixtures writes the tree of SPEC §10 that another kernel must reproduce.\n" +
			"Proofs and scores are as the store records them, so prove and mutate first.",
		Example: "  oath fixtures suite/fixtures",
		Args:    exactly(1),
		RunE: a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, args []string) error {
			version, err := a.pool(z3.Options{}).Version(cmd.Context())
			if err != nil {
				a.warnf("outcomes.json will name no solver: %v", err)
			}
			tree, err := fixtures.Build(cmd.Context(), k, version)
			if err != nil {
				return err
			}
			write := tree.Write
			if force {
				write = tree.Overwrite
			}
			if err := write(args[0]); err != nil {
				return err
			}
			return report(a, countFixtures(args[0], tree), writtenFixtures.text)
		}),
	})
	cmd.Flags().BoolVar(&force, "force", false, forceUsage)
	return cmd
}

func countFixtures(dir string, tree fixtures.Tree) writtenFixtures {
	w := writtenFixtures{Dir: dir, Files: map[string]int{}}
	for _, path := range tree.Paths() {
		top, _, _ := strings.Cut(path, "/")
		if w.Files[top]++; w.Files[top] == 1 {
			w.order = append(w.order, top)
		}
	}
	return w
}

func (w writtenFixtures) text() string {
	var b strings.Builder
	for _, top := range w.order {
		fmt.Fprintf(&b, "%5d  %s\n", w.Files[top], top)
	}
	return b.String() + "fixtures written to " + text.Safe(w.Dir) + "\n"
}
