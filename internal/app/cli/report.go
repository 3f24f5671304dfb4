package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	oathreport "github.com/oath/oath/kernel/report"
)

func init() { register(groupRead, (*app).reportVerb) }

var reportFile = output.Kind{Noun: "a report", Is: output.Starts(`digraph oath \{\r?\n|(?s)<!doctype html>.*Oath report</title>`)}

func (a *app) reportVerb() *cobra.Command {
	var sel kernel.Selection
	var file, format string
	var force bool
	cmd := &cobra.Command{
		Use:   "report [NAME...] -o FILE",
		Short: "Write one HTML page that shows what definitions rest on",
		Long: `Report draws the named definitions, or the whole store, with all that they depend
on. For each it shows the source, verdicts, counterexamples, surviving mutants,
certificates, licence and history. The page works offline. It shows what the store
records: audit is the check.`,
		Example: "  oath report -o store.html\n  oath report sort --format dot | dot -Tsvg > sort.svg",
		RunE: a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, args []string) error {
			if ext := filepath.Ext(file); !cmd.Flags().Changed("format") && (ext == ".dot" || ext == ".gv") {
				format = "dot"
			}
			toStdout := file == "" || file == "-"
			switch {
			case sel.All && len(args) > 0:
				return usageError(cmd)
			case format != "html" && format != "dot":
				return fmt.Errorf("%q is no format: use html or dot", format)
			case toStdout && a.json, file == "" && format == "html" && isTerminal(a.stdout):
				return errors.New("name the file to write with -o, as in -o report.html")
			}
			sel.Names, sel.All = args, len(args) == 0
			r, err := oathreport.Build(cmd.Context(), k, sel, oathreport.Options{GraphOnly: format == "dot"})
			if err != nil {
				return err
			}
			write := map[string]func(io.Writer) error{"html": r.WriteHTML, "dot": r.WriteDOT}[format]
			if toStdout {
				return write(a.stdout)
			}
			if err := reportFile.Write(file, force, write); err != nil {
				return err
			}
			return report(a, map[string]string{"file": file, "format": format}, func(map[string]string) string {
				return "wrote " + text.Safe(file) + "\n"
			})
		}),
	}
	cmd.Flags().BoolVar(&sel.All, "all", false, "take every bound name, as with no name")
	cmd.Flags().StringVarP(&file, "output", "o", "", "the `file` to write, or - for stdout")
	cmd.Flags().StringVar(&format, "format", "html", "the `form` of the report: html, or dot for the graph alone")
	cmd.Flags().BoolVar(&force, "force", false, forceUsage)
	return a.withJSON(cmd)
}
