package verb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/smt"
)

// This file has the tools that work on one proof of a project, and save nothing.

func init() {
	quickly := attempt{effort{smt.Quick}, timed{toolTimeout}}
	add(&Verb{
		Name: "goal", Project: true, Store: NoStore, Search: true,
		Tool: "Show where the proof of one property is stuck: what is known and what is left to show. If it is open, you also get a proof skeleton to pass to try. Nothing is saved.",
		Run:  RunsWith(goalArgs{attempt: quickly}, showGoal),
	}, &Verb{
		Name: "try", Project: true, Store: NoStore, Search: true,
		Tool: "Check forms of a proof file (lemma, proof, terminates, ghost defn) without saving them. They stand in for saved forms of the same names. " +
			"A false lemma gets a counterexample, and a failed step shows its stuck goal. Once they work, save them in a .proof file and call test.",
		Run: RunsWith(tryArgs{attempt: quickly}, tryForms),
	})
}

// toolTimeout ends a tool's search before a client gives up on it, which the official
// ones do after a minute.
const toolTimeout = 45 * time.Second

// draftFile is what positions call the forms that are tried.
const draftFile = "<try>"

// An attempt is how hard to try some claims.
type attempt struct {
	effort
	timed
}

type goalArgs struct {
	Name string `arg:"required" help:"FUNCTION.PROPERTY, or a saved lemma"`
	attempt
}

type tryArgs struct {
	Forms string   `arg:"required" help:"such as (lemma NAME [] [(x Int)] CLAIM) (proof FUNCTION.PROPERTY [x] (use (NAME x)))"`
	Goals []string `help:"further properties to prove with their help, each as FUNCTION.PROPERTY"`
	attempt
}

// loadSome returns the project, unless there is nothing in it.
func (c *Call) loadSome() (*project.Project, error) {
	p := c.Project.Load()
	if len(p.Files)+len(p.Errors) == 0 {
		return nil, errors.New("the project has no .oath file yet; make one with write_file")
	}
	return p, nil
}

// briefly returns a tool's report of a test.
func briefly(b *render.Brief, of *project.Result) Result {
	return Result{Value: b, Text: b.String(), Advice: render.FirstWarnings(of.Warnings)}
}

// judge tests and proves the named properties and lemmas, and writes nothing.
func (a attempt) judge(c *Call, p *project.Project, names []string) (result *project.Result, r Result) {
	r = a.within(c, func(ctx context.Context) Result {
		step, stop := c.Progress("proving")
		defer stop()
		var err error
		result, err = p.Test(ctx, project.TestOptions{
			Solver: c.Checker(), Effort: a.Effort, ReadOnly: true, Steps: &c.Project.Steps, OnProgress: step,
			Only: func(name string) bool { return slices.Contains(names, name) },
		})
		r := briefly(render.BriefOf(result), result)
		r.Err = err
		return r
	})
	return result, r
}

// requireJudged refuses names that a test did not come to, unless a mistake may be why.
func requireJudged(result *project.Result, names ...string) error {
	judged := map[string]bool{}
	for _, f := range result.Functions {
		for _, p := range f.Props {
			judged[f.Name+"."+p.Name] = true
		}
	}
	for _, o := range result.Guidance {
		judged[o.Name] = true
	}
	switch i := slices.IndexFunc(names, func(name string) bool { return !judged[name] }); {
	case len(result.Errors) > 0:
	case i >= 0:
		return fmt.Errorf("the project has no property or lemma %.100q; a property is named FUNCTION.PROPERTY", names[i])
	case len(judged) == 0:
		return errors.New("there is nothing to try: give a lemma, a proof or a terminates form")
	}
	return nil
}

func showGoal(c *Call, in goalArgs) Result {
	p := c.Project.Load()
	result, r := in.judge(c, p, []string{in.Name})
	err := requireJudged(result, in.Name)
	if err != nil {
		return Fail(cmp.Or(r.Err, err))
	}
	if r.Err != nil || len(result.Functions) == 0 || result.Functions[0].Props[0].Verdict != smt.Open {
		return r
	}
	f, brief := result.Functions[0], render.BriefOf(result)
	skeleton, err := p.Suggest(c.Context, result.Ledger, c.Checker(), f.Name, f.Props[0].Name)
	brief.Suggest(skeleton)
	r.Value, r.Text, r.Err = brief, brief.String(), err
	return r
}

func tryForms(c *Call, in tryArgs) Result {
	p, names := c.Project.Load().WithProof(project.Source{Path: draftFile, Text: []byte(in.Forms)})
	result, r := in.judge(c, p, append(names, in.Goals...))
	err := requireJudged(result, in.Goals...)
	if err != nil {
		return Fail(cmp.Or(r.Err, err))
	}
	return r
}
