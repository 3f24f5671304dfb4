package verb

import (
	"fmt"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/license"
	"github.com/oath/oath/o1/syntax"
)

func init() {
	add(&Verb{
		Name: "license", Usage: "NAME... | --all", Group: Publish, Page: "sharing", Remote: (*Call).ask,
		Summary: "Derive what the asserted licences of a definition and its dependencies permit",
		Doc: `License folds the terms that publishers signed, under a model of what each SPDX
identifier grants. The result is not legal advice, and UNSTATED is not permission.`,
		Example: "oath license alice/sort\noath license --model ours.json alice/sort",
		Tool:    "Derive what the licences asserted for a definition and its dependencies permit. It is not legal advice, and UNSTATED is not permission.",
		Run:     Runs(licensing),
	})
}

func licensing(c *Call, in struct {
	selection
	Model string `arg:"command" value:"file" help:"a model to use instead of the built-in one"`
}) Result {
	model := license.DefaultModel()
	if in.Model != "" {
		published, err := c.Terminal.readFile(in.Model, syntax.MaxSourceBytes)
		if err != nil {
			return Fail(err)
		}
		model, err = license.ParseModel(published)
		if err != nil {
			return Fail(fmt.Errorf("%s is not a licence model: %w", in.Model, err))
		}
	}
	results, err := c.Kernel.License(in.selected(), model)
	return each(results, err, func(all []kernel.Licensing) string { return render.Each(all, "\n", render.Licensing) })
}
