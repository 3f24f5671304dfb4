package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/license"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func init() { register(groupPublish, (*app).licenseVerb) }

func (a *app) licenseVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "license NAME... | --all",
		Short: "Derive what the asserted licences of a definition and its dependencies permit",
		Long: `License folds the terms that publishers signed, under a model of what each SPDX
identifier grants. The result is not legal advice, and UNSTATED is not permission.`,
		Example: "  oath license alice/sort\n  oath license --model ours.json alice/sort",
	}
	sel := selects(cmd)
	modelFile := cmd.Flags().String("model", "", "a model `file` to use instead of the built-in one")
	cmd.RunE = a.withKernel(func(_ *cobra.Command, k *kernel.Kernel, _ []string) error {
		model, err := a.licenseModel(*modelFile)
		if err != nil {
			return err
		}
		results, err := k.License(*sel, model)
		return reportEach(a, results, err, func(all []kernel.Licensing) string { return render.Each(all, "\n", render.Licensing) })
	})
	return a.withJSON(cmd)
}

func (a *app) licenseModel(path string) (*license.Model, error) {
	if path == "" {
		return license.DefaultModel(), nil
	}
	published, err := a.readFile(path, syntax.MaxSourceBytes+1)
	if err != nil {
		return nil, err
	}
	if len(published) > syntax.MaxSourceBytes {
		return nil, &o1.LimitError{What: "the model " + path, Max: syntax.MaxSourceBytes, Unit: "bytes"}
	}
	model, err := license.ParseModel(published)
	if err != nil {
		return nil, fmt.Errorf("%s is not a licence model: %w", path, err)
	}
	return model, nil
}
