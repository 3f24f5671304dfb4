package verb

import (
	"cmp"
	"context"
	"time"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

// This file has the groups of arguments that several verbs embed.

// selection picks definitions. The first name stands apart from the rest, since the
// reference kernel's tools know only that argument.
type selection struct {
	Name  string   `arg:"operand,required" help:"a definition's name, or a prefix of its hash"`
	Names []string `arg:"operand" help:"further definitions"`
	All   bool     `help:"take every bound name"`
}

// selected selects the empty name rather than nothing, so that it is reported.
func (s selection) selected() kernel.Selection {
	if s.Name == "" && (s.All || len(s.Names) > 0) {
		return kernel.Selection{Names: s.Names, All: s.All}
	}
	return kernel.Selection{Names: append([]string{s.Name}, s.Names...), All: s.All}
}

// filter is a selection that takes every definition by default.
type filter struct {
	Name  string   `arg:"operand" help:"only this definition"`
	Names []string `arg:"operand" help:"only these definitions"`
	All   bool     `arg:"command" help:"take every bound name, as with no name"`
}

func (f filter) selected() kernel.Selection {
	return selection{Name: f.Name, Names: f.Names, All: f.Name == "" && len(f.Names) == 0}.selected()
}

// sources are a command's files, or a tool's text.
type sources struct {
	Files  []string `arg:"operand,required,command" value:"file"`
	Source string   `arg:"required,tool" help:"Oath source text: (data ...) and (defn ...) forms, dependencies first"`
}

func (s sources) read(c *Call) ([]kernel.Source, error) {
	if c.Terminal == nil {
		return []kernel.Source{{Text: []byte(s.Source)}}, nil
	}
	return c.Terminal.sources(s.Files...)
}

// authored names who a journal entry is by.
type authored struct {
	Author string `value:"name" help:"who to journal, in place of $OATH_AUTHOR or the key; a registry journals its caller instead"`
}

func (a authored) author(c *Call) kernel.Submitter {
	by := c.As
	if c.Local {
		by.Author = cmp.Or(a.Author, by.Author)
	}
	return by
}

type licensed struct {
	License string `arg:"command" value:"expression" help:"the SPDX expression to assert in each signed statement"`
}

// Submits says who binds a name, and with which key.
type Submits struct {
	authored
	licensed
	keyed
}

// Submitter returns who that is. A command loads its key for it.
func (s Submits) Submitter(c *Call) (by kernel.Submitter, err error) {
	by = s.author(c)
	if c.Terminal != nil {
		by.License = s.License
		by.Key, err = s.optionalKey(c.Terminal)
	}
	return by, err
}

type effort struct {
	Effort smt.Effort `value:"level" enum:"quick normal full" help:"how hard the solver tries"`
}

// timed bounds a search that can be cut short and still report.
type timed struct {
	Timeout time.Duration `value:"time" help:"stop after this long, and report what has been found"`
}

// within runs a search under the timeout, whose end is no failure.
func (t timed) within(c *Call, search func(context.Context) Result) Result {
	if t.Timeout == 0 {
		return search(c.Context)
	}
	ctx, cancel := context.WithTimeout(c.Context, t.Timeout)
	defer cancel()
	r := search(ctx)
	if r.Err == context.DeadlineExceeded && r.Value != nil {
		r.Err = nil
		r.Advice += "warning: the timeout ended the search; what had been found is kept, and the rest is open\n"
	}
	return r
}

type forced struct {
	Force bool `arg:"command" help:"replace a file even if it is not an earlier output of this verb"`
}

type secondSolver struct {
	SecondSolver bool `help:"have cvc5 check every obligation too"`
}
