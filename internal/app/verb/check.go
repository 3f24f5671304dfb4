package verb

import (
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

func init() {
	add(&Verb{
		Name: "check", Usage: "FILE...", Group: Write, Page: "store", Store: AnyStore,
		Summary: "Report every mistake in source files and run their tests, storing nothing",
		Doc: `Check does what put does, but goes on past mistakes, and neither stores nor
journals anything. A FILE of - is standard input.

It exits 1 if there is a mistake, and else 2 if a property has a counterexample.`,
		Example: "oath check list.oath sort.oath\noath check --watch sort.oath",
		Tool:    "Report every mistake in source text, each with its place and a hint, and run its tests. Nothing is stored or journaled, so use it on drafts before put.",
		Run:     Runs(check),
	})
}

func check(c *Call, in struct {
	sources
	Watch bool `arg:"command" help:"check again each time a file is saved, until interrupted"`
}) Result {
	read := func() ([]kernel.Source, error) { return in.read(c) }
	switch i := slices.IndexFunc(in.Files, isFolder); {
	case i >= 0:
		return Fail(useTest(in.Files[i]))
	case !in.Watch:
		return c.check(read())
	case slices.Contains(in.Files, "-"):
		return Fail(errors.New("--watch takes files, not standard input"))
	}
	return watch(c, read, c.check)
}

func (c *Call) check(sources []kernel.Source, err error) Result {
	if err != nil {
		return Fail(err)
	}
	result, err := c.Kernel.Check(c.Context, sources...)
	if err != nil {
		return Fail(err)
	}
	r := Result{Value: result, Text: render.Check(result), Advice: render.CheckAdvice(result)}
	r.Exit.raiseIf(len(result.Errors) > 0, Failed)
	r.Exit.raiseForPuts(result.Reports...)
	return r
}

// watchInterval is how often watched files are read. Comparing their content
// sees every way that editors save, on every file system.
const watchInterval = 100 * time.Millisecond

// watch shows the result of work whenever what read returns has changed and then
// stood still, since an editor may empty or remove a file before it writes it. It
// ends with the exit code of the last result.
func watch[T any](c *Call, read func() (T, error), work func(T, error) Result) Result {
	type state struct {
		content T
		err     error
	}
	var shown, previous *state
	for {
		now := new(state)
		now.content, now.err = read()
		if reflect.DeepEqual(now, previous) && !reflect.DeepEqual(now, shown) {
			c.Terminal.Advise("-- " + time.Now().Format(time.TimeOnly) + "\n")
			r := work(now.content, now.err)
			if c.Context.Err() == nil {
				shown, c.Terminal.Exit = now, Done
				c.Terminal.Show(r)
			}
		}
		previous = now
		select {
		case <-c.Context.Done():
			return Result{}
		case <-time.After(watchInterval):
		}
	}
}
