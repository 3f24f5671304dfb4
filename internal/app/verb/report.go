package verb

import (
	"errors"
	"path/filepath"

	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/kernel/report"
)

func init() {
	add(&Verb{
		Name: "report", Usage: "[NAME... | DIR] -o FILE", Group: Read, Page: "audit", Store: AnyStore,
		Summary: "Write one HTML page that shows what definitions rest on",
		Doc: `Report draws a project, the named definitions, or the whole store, with all that
they depend on. For each it shows the source, verdicts, counterexamples, surviving mutants,
certificates, licence and history. The page works offline. It shows what the store
records: audit is the check.`,
		Example: "oath report ./policy -o policy.html\noath report -o store.html\noath report sort --format dot | dot -Tsvg > sort.svg",
		Run:     RunsWith(reportArgs{Format: "html"}, writeReport),
	})
}

type reportArgs struct {
	filter
	forced
	Output string `short:"o" value:"file" help:"where to write, or - for stdout"`
	Format string `value:"form" enum:"html dot" help:"the page, or the graph alone"`
}

var reportFile = output.Kind{Noun: "a report", Is: output.Starts(`digraph oath \{\r?\n|(?s)<!doctype html>.*Oath report</title>`)}

// buildReport takes one name that is a folder, and that the store has not bound, for a project.
func buildReport(c *Call, sel kernel.Selection, opts report.Options) (*report.Report, error) {
	snap, err := c.Kernel.Snapshot()
	if err != nil {
		return nil, err
	}
	if len(sel.Names) == 1 && isFolder(sel.Names[0]) {
		if _, unbound := snap.Resolve(sel.Names[0]); unbound != nil {
			return buildProjectReport(c, sel.Names[0], opts)
		}
	}
	if err := c.requireStore(); err != nil {
		return nil, err
	}
	return report.Build(c.Context, c.Kernel, sel, opts)
}

func buildProjectReport(c *Call, dir string, opts report.Options) (*report.Report, error) {
	p, err := project.Load(dir)
	if err != nil {
		return nil, err
	}
	solver, err := c.Terminal.Solver()
	if err != nil {
		return nil, err
	}
	return report.BuildProject(c.Context, p, kernel.Options{Solver: solver, Checker: c.Checker(), Workers: c.Terminal.Workers}, opts)
}

func writeReport(c *Call, in reportArgs) Result {
	if ext := filepath.Ext(in.Output); !c.Given("format") && (ext == ".dot" || ext == ".gv") {
		in.Format = "dot"
	}
	t, toStdout := c.Terminal, in.Output == "" || in.Output == "-"
	if toStdout && t.JSON || in.Output == "" && in.Format == "html" && IsScreen(t.Stdout) {
		return Fail(errors.New("name the file to write with -o, as in -o report.html"))
	}
	r, err := buildReport(c, in.selected(), report.Options{GraphOnly: in.Format == "dot"})
	if err != nil {
		return Fail(err)
	}
	write := r.WriteHTML
	if in.Format == "dot" {
		write = r.WriteDOT
	}
	if toStdout {
		return Result{Err: write(t.Stdout)}
	}
	err = reportFile.Write(in.Output, in.Force, write)
	return One(map[string]string{"file": in.Output, "format": in.Format}, err, func(map[string]string) string { return "wrote " + text.Safe(in.Output) + "\n" })
}
