package verb

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/project"
)

// This file has put and publish for a project.

func init() {
	add(&Verb{
		Name: "submit", Effect: Writes, Search: true,
		Tool: "Take a whole project as objects, with its certificates. It is for `oath publish DIR`; to store source, use put.",
		Run:  Runs(submit),
	})
}

func submit(c *Call, in struct {
	Submission string `arg:"required" help:"the submission, as JSON text"`
}) Result {
	var s kernel.Submission
	if err := json.Unmarshal([]byte(in.Submission), &s); err != nil {
		return Fail(fmt.Errorf("bad submission: %w", err))
	}
	result, err := c.Kernel.Submit(c.Context, &s, c.As)
	r := submitResult(result, err)
	r.Structured = result
	return r
}

// isProject reports whether a command's operands are to be read as one.
func (s sources) isProject() bool { return slices.ContainsFunc(s.Files, isFolder) }

// submission loads the project, and shows the warnings about it as a whole.
func (s sources) submission(c *Call) (*kernel.Submission, error) {
	p, err := project.Load(s.Files...)
	if err != nil {
		return nil, err
	}
	submission, warnings, err := p.Submission()
	c.Terminal.Advise(render.Warnings(warnings))
	return submission, err
}

func putProject(c *Call, in sources, by kernel.Submitter) Result {
	submission, err := in.submission(c)
	if err != nil {
		return Fail(err)
	}
	return submitResult(c.Kernel.Submit(c.Context, submission, by))
}

func publishProject(c *Call, in publishArgs, s signer) Result {
	submission, err := in.submission(c)
	if err != nil {
		return Fail(err)
	}
	plan, err := kernel.PlanSubmission(c.Context, s.registry, submission, s.pubkey, in.License)
	if err != nil {
		return Fail(err)
	}
	statements := make([]envelope.Statement, len(plan))
	for i, statement := range plan {
		statements[i] = statement
	}
	return in.confirmed(c, statements, func() Result {
		return submitResult(kernel.PublishSubmission(c.Context, s.registry, s.key, submission, plan))
	})
}

// submitResult has the JSON of a put. A library's name that is taken is no bad news.
func submitResult(result *kernel.SubmitResult, err error) Result {
	if result == nil || err != nil && len(result.Reports)+len(result.Library) == 0 {
		return Fail(err)
	}
	r := putResult(&kernel.PutResult{Reports: result.Reports, Warnings: result.Warnings}, err)
	r.Text = render.Submit(result)
	return r
}
