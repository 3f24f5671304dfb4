package cli

import (
	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

func init() { register(groupWrite, (*app).putVerb) }

func (a *app) putVerb() *cobra.Command {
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
	}
	submitter := a.submits(cmd)
	slice := cmd.Flags().String("context", "", "the context-`hash` that the source was written against")
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, files []string) error {
		sources, err := a.sources(files)
		if err != nil {
			return err
		}
		by, err := submitter()
		if err != nil {
			return err
		}
		by.Context = *slice
		return a.reportPut(k.Put(cmd.Context(), kernel.PutRequest{Sources: sources, Submitter: by}))
	})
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
	a.exitAsPut(result.Reports)
}

// exitAsTests sets the exit code that the outcome of test cases calls for.
func (a *app) exitAsTests(props []kernel.PropReport) {
	for _, p := range props {
		if !p.OK() {
			a.exitWith(exitCounterexample)
		}
	}
}

// exitAsPut sets the exit code that reports call for.
func (a *app) exitAsPut(reports []kernel.PutReport) {
	for _, r := range reports {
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
