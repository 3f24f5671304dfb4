package verb

import (
	"errors"
	"fmt"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
)

// projectParams is the flag of a command that can work on a project in place of the store.
var projectParams = paramsOf(struct {
	Project string `arg:"command" value:"folder" help:"work on this project or file in place of the store, and record nothing"`
}{})

func (v *Verb) hasProjectFlag() bool { return v.ProjectFlag || v.AlsoProject && v.Store != NoStore }

// onProject reports whether the call works on [Call.load]'s project, and on no store.
func (c *Call) onProject() bool { return c.Project != nil || c.named != nil }

// runOnWorkspace runs a tool of a server that has a project.
func (c *Call) runOnWorkspace() (r Result) {
	if c.verb.AlsoProject && c.verb.Store == ExistingStore {
		c.Kernel, r.Err = c.Project.Kernel(c.Context, c.load(), kernel.Options{Solver: c.Checker()})
	}
	if r.Err == nil {
		r = c.verb.Run.run(c)
	}
	r.Advice += c.leftOut
	r.Err = c.Project.WithoutPath(r.Err)
	return r
}

// runOnNamedProject runs a command that was given --project.
func (c *Call) runOnNamedProject(path string) Result {
	if c.Terminal.StoreGiven || c.Given("remote") {
		return Fail(errors.New("--project takes the place of --store and --remote; give only one of them"))
	}
	p, err := project.Load(path)
	if err == nil {
		err = p.Err()
	}
	if err == nil && c.verb.Store == ExistingStore {
		err = c.mirror(p, path)
	}
	if err != nil {
		return Fail(err)
	}
	c.named = p
	return c.verb.Run.run(c)
}

func (c *Call) mirror(p *project.Project, path string) error {
	solver, err := c.Terminal.Solver()
	if err == nil {
		opts := kernel.Options{Solver: solver, Workers: c.Terminal.Workers, Command: "oath --project " + text.ShellWord(path)}
		c.Kernel, err = p.Mirror(c.Context, opts)
	}
	return err
}

// load returns the project. A tool goes on with what is sound in it.
func (c *Call) load() *project.Project {
	if c.named != nil {
		return c.named
	}
	p := c.Project.Load()
	if len(p.Errors) > 0 {
		c.leftOut = "warning: definitions are left out, for mistakes that test shows; the first is " + text.Safe(p.Errors[0].Error()) + "\n"
	}
	return p
}

// functions returns what is selected. On a project, all is its own functions, and not
// those of the libraries.
func (c *Call) functions(in selection) kernel.Selection {
	selected := in.selected()
	if !c.onProject() || !selected.All || len(selected.Names) > 0 {
		return selected
	}
	var own kernel.Selection
	for _, d := range c.load().Definitions {
		if _, ok := d.Def.(*o1.Func); ok {
			own.Names = append(own.Names, d.Name)
		}
	}
	return own
}

// useTest is the error of a verb for files or a store that was given a project.
func useTest(folder string) error {
	return fmt.Errorf("%s is a folder; to check and prove a project, run `oath test %s`", folder, text.ShellWord(folder))
}
