package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/render"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

func init() { register(groupRead, (*app).logVerb) }

func (a *app) logVerb() *cobra.Command {
	return a.withJSON(&cobra.Command{
		Use:     "log [NAME...]",
		Short:   "Show the journal of attempts, and verify all of it",
		Example: "  oath log\n  oath log sort",
		RunE: a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, names []string) error {
			entries := []*journal.Entry{}
			verdict, err := k.Log(cmd.Context(), names, func(r *journal.Record) error {
				entries = append(entries, r.Entry)
				return nil
			})
			if err != nil {
				return err
			}
			for _, finding := range verdict.Findings {
				defer a.fail(fmt.Errorf("the journal does not verify: %w", finding))
			}
			return report(a, entries, func(entries []*journal.Entry) string {
				if len(entries) == 0 {
					return render.EmptyLog
				}
				return render.Each(entries, "", render.Entry)
			})
		}),
	})
}
