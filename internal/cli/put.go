package cli

import (
	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/render"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

func init() { register(groupWrite, (*app).putVerb) }

func (a *app) putVerb() *cobra.Command {
	var by kernel.Submitter
	var keyFile *string
	cmd := &cobra.Command{
		Use:   "put FILE...",
		Short: "Typecheck, test, store and journal the definitions in source files",
		Long: `Put takes each definition in turn, and stops at the first that is rejected.
A FILE of - is standard input. Every attempt is journaled. With a key, put signs
each entry, and a statement for each name that it binds.

It exits 1 on a rejection or an error, 3 if a name was blocked, and 2 if a
property has a counterexample.`,
		Example: "  oath put --author alice list.oath sort.oath",
		Args:    atLeast(1),
		RunE: a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, files []string) error {
			sources, err := a.sources(files)
			if err != nil {
				return err
			}
			if by.Key, err = a.optionalKey(*keyFile); err != nil {
				return err
			}
			by.Author = author(by.Author)
			return a.reportPut(k.Put(cmd.Context(), kernel.PutRequest{Sources: sources, Submitter: by}))
		}),
	}
	cmd.Flags().StringVar(&by.Author, "author", "", "the `name` to journal (default $OATH_AUTHOR, the key, or unattributed)")
	cmd.Flags().StringVar(&by.Context, "context", "", "the context-`hash` that the source was written against")
	cmd.Flags().StringVar(&by.License, "license", "", licenseUsage)
	keyFile = keyFlag(cmd)
	return a.withJSON(cmd)
}

// reportPut prints what a put returned, and sets the exit code.
func (a *app) reportPut(result *kernel.PutResult, putErr error) error {
	if err := report(a, result.Reports, render.Put); err != nil {
		return err
	}
	a.advisePut(result)
	return putErr
}

// advisePut prints the warnings of a put, and sets the exit code.
func (a *app) advisePut(result *kernel.PutResult) {
	a.advise(render.PutAdvice(result))
	for _, r := range result.Reports {
		switch r.Status {
		case journal.Rejected:
			a.exitWith(exitError)
		case journal.Blocked:
			a.exitWith(exitBlocked)
		case journal.Falsified:
			a.exitWith(exitCounterexample)
		}
	}
}
