package verb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/oath/oath/internal/app/workspace"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/smt"
)

// A Call is one use of a verb: what its driver gives it to work with.
type Call struct {
	Context context.Context
	// Kernel is on the store in the folder Store.
	Kernel *kernel.Kernel
	Store  string
	// Project, for a server that has one in place of a store, is a tool's only way to
	// any file.
	Project *workspace.Workspace

	// As is who acts. Only a Local caller can name another author.
	As    kernel.Submitter
	Local bool
	// Refusal says why the caller may not write. It is nil for one who may.
	Refusal error

	// Progress starts a report of how many steps are done.
	Progress func(label string) (step func(done, total int), stop func())
	// AuditSolver returns a solver that keeps no answers, or nil if there is none. If
	// it is not on this machine, checker is.
	AuditSolver func() (solver, checker smt.Solver, err error)
	// Checker returns this machine's solver, which keeps no answers. It may be nil.
	Checker func() smt.Solver
	// Terminal is nil for a tool, which so can read no file and load no key.
	Terminal *Terminal

	verb    *Verb
	args    Args
	named   *project.Project // what --project gave a command
	leftOut string           // a warning that the project has mistakes
}

// Call does v's work. The driver has refused one that [Writes] to a caller who may not.
func (v *Verb) Call(c Call, args Args) Result {
	c.verb, c.args = v, args
	switch {
	case c.Project != nil:
		return c.runOnWorkspace()
	case c.Terminal == nil:
	case v.hasProjectFlag() && c.Given("project"):
		return c.runOnNamedProject(args["project"].(string))
	case v.Remote != nil && c.readsRegistry():
		return v.Remote(&c, args)
	case v.Store != NoStore:
		err := c.open()
		if err != nil {
			return Fail(err)
		}
	}
	r := v.Run.run(&c)
	if v.Effect == Records && c.readOnly() {
		r.Advice += "note: nothing was recorded, since this caller may only read\n"
	}
	return r
}

func (c *Call) open() (err error) {
	if c.verb.Store == ExistingStore {
		err = c.requireStore()
	}
	if err == nil {
		c.Kernel, err = c.Terminal.Open()
	}
	return err
}

// requireStore refuses a command on a folder that does not exist. A server's store
// is empty until its first write.
func (c *Call) requireStore() error {
	_, err := os.Stat(c.Store)
	if c.Terminal != nil && errors.Is(err, fs.ErrNotExist) {
		advice := "name one with --store or OATH_STORE, or make one with `oath init`"
		if c.verb.hasProjectFlag() {
			advice += "; for a project, give --project DIR"
		}
		return fmt.Errorf("there is no store at %s; %s", c.Store, advice)
	}
	return nil
}

// Given reports whether the caller gave the parameter of this name.
func (c *Call) Given(name string) bool { return c.args[name] != nil }

// FirstGiven returns the flag of the first field of a group of arguments that the
// caller gave, or "".
func (c *Call) FirstGiven(group any) string {
	for _, p := range paramsOf(group) {
		if c.Given(p.Name) {
			return p.Flag
		}
	}
	return ""
}

func (c *Call) readOnly() bool { return c.Refusal != nil }

// streams reports whether results go to a terminal as text, and so can be shown one
// by one as they come.
func (c *Call) streams() bool { return c.Terminal != nil && !c.Terminal.JSON }

// inFlight returns how many attempts to keep under way, or 0 for the kernel's choice.
func (c *Call) inFlight() int {
	if c.Terminal == nil {
		return 0
	}
	return c.Terminal.InFlight(c.Context)
}
