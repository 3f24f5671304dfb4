package verb

import (
	"errors"
	"path/filepath"

	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/report"
)

func init() {
	add(&Verb{
		Name: "report", Usage: "[NAME...] -o FILE", Group: Read, Page: "report",
		Summary: "Write one HTML page that shows what definitions rest on",
		Doc: `Report draws the named definitions, or the whole store, with all that they depend
on. For each it shows the source, verdicts, counterexamples, surviving mutants,
certificates, licence and history. The page works offline. It shows what the store
records: audit is the check.`,
		Example: "oath report -o store.html\noath report sort --format dot | dot -Tsvg > sort.svg",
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

func writeReport(c *Call, in reportArgs) Result {
	if ext := filepath.Ext(in.Output); !c.Given("format") && (ext == ".dot" || ext == ".gv") {
		in.Format = "dot"
	}
	t, toStdout := c.Terminal, in.Output == "" || in.Output == "-"
	if toStdout && t.JSON || in.Output == "" && in.Format == "html" && IsScreen(t.Stdout) {
		return Fail(errors.New("name the file to write with -o, as in -o report.html"))
	}
	r, err := report.Build(c.Context, c.Kernel, in.selected(), report.Options{GraphOnly: in.Format == "dot"})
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
