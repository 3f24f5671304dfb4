package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp/remote"
)

func init() { register(groupShare, (*app).pullVerb) }

func (a *app) pullVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull NAME... --remote URL",
		Short: "Bring a definition and its dependencies from a registry, and check them again",
		Long: `Pull is import from a registry, which is never trusted: every object is hashed,
typechecked and tested here, and no proof comes along. Give a hash in place of a
name to get exactly that definition.

No bound name moves, except that with --replace those that you give here do.`,
		Example: "  oath pull alice/sort --remote http://127.0.0.1:8080\n  oath pull --replace alice/sort",
		Args:    atLeast(1),
	}
	submitter := a.submits(cmd)
	remoteFlag(cmd)
	tokenFlag(cmd)
	var req kernel.ImportRequest
	cmd.Flags().StringVar(&req.As, "as", "", "the `name` to give it here")
	cmd.Flags().BoolVar(&req.Replace, "replace", false, "move the name to the registry's version, if it is bound here to another")
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, names []string) (err error) {
		if registryURL(cmd) == "" {
			return errors.New("pull needs a registry: give --remote, or set OATH_REGISTRY")
		} else if req.As != "" && len(names) > 1 {
			return errors.New("--as gives one name, so it takes one definition")
		}
		if req.Submitter, err = submitter(); err != nil {
			return err
		}
		client, err := a.reader(cmd, req.Key)
		if err != nil {
			return err
		}
		var results []*kernel.ImportResult
		var failures []error
		for _, name := range names {
			if result, err := a.pull(cmd.Context(), k, client, name, req); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", name, err))
			} else {
				results = append(results, result)
			}
		}
		defer a.advise(render.Each(results, "", render.ImportAdvice))
		return reportEach(a, results, errors.Join(failures...), func(all []*kernel.ImportResult) string { return render.Each(all, "", render.Import) })
	})
	return a.withJSON(cmd)
}

// pull completes req with a registry's bundle, and imports that.
func (a *app) pull(ctx context.Context, k *kernel.Kernel, from *remote.Client, nameOrHash string, req kernel.ImportRequest) (_ *kernel.ImportResult, err error) {
	if req.Bundle, err = from.Bundle(ctx, nameOrHash); err != nil {
		return nil, err
	}
	if theirs := req.Bundle.Root().Name; req.Replace && req.As == "" && theirs != nameOrHash {
		return nil, fmt.Errorf("--replace moves only a name that you give; the registry calls this %q, so give that or another with --as", theirs)
	}
	req.From = from.URL()
	result, err := k.Import(ctx, req)
	if err == nil {
		a.exitAsImport(req.Bundle, result)
	}
	return result, err
}
