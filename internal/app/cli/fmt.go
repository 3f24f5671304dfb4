package cli

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/layout"
)

func init() { register(groupWrite, (*app).fmtVerb) }

// A formatted is what fmt did, or would do, to one file.
type formatted struct {
	File    string `json:"file"`
	Changed bool   `json:"changed"`
	Source  string `json:"source,omitempty"` // for standard input, which cannot be rewritten
}

func (a *app) fmtVerb() *cobra.Command {
	var checkOnly bool
	cmd := &cobra.Command{
		Use:   "fmt FILE...",
		Short: "Lay out source files, keeping their comments and hashes",
		Long: `Fmt rewrites each file in place, as UTF-8 with LF line ends, and lists those
that it changed. A file that cannot be read is left as it is. A FILE of - is
standard input, whose layout goes to standard output.`,
		Example: "  oath fmt *.oath\n  oath fmt --check sort.oath",
		Args:    atLeast(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			results := []formatted{}
			var failures []error
			for _, path := range paths {
				if r, err := a.format(path, checkOnly); err != nil {
					failures = append(failures, err)
				} else {
					results = append(results, r)
				}
			}
			if checkOnly && slices.ContainsFunc(results, func(r formatted) bool { return r.Changed }) {
				a.exitWith(exitError)
			}
			return errors.Join(append(failures, a.reportFormatted(results))...)
		},
	}
	cmd.Flags().BoolVar(&checkOnly, "check", false, "change nothing; list the files that would change, and exit 1 if there are any")
	return a.withJSON(cmd)
}

func (a *app) format(path string, checkOnly bool) (formatted, error) {
	sources, err := a.sources([]string{path})
	if err != nil {
		return formatted{}, err
	}
	src := sources[0]
	file, err := syntax.Parse(src.File, src.Text)
	if err != nil {
		return formatted{}, err
	}
	a.advise(render.Warnings(file.Warnings))
	tidy, err := layout.Format(file)
	r := formatted{File: src.File, Changed: tidy != string(src.Text)}
	switch {
	case err != nil:
		err = &syntax.Error{Pos: syntax.Pos{File: src.File}, Message: err.Error(), Err: err}
	case checkOnly:
	case path == "-":
		r.Source = tidy
	case r.Changed:
		err = output.Edit(path, tidy)
	}
	return r, err
}

func (a *app) reportFormatted(results []formatted) error {
	if a.json {
		return report(a, results, nil)
	}
	return a.printSource(render.Each(results, "", func(r formatted) string {
		if r.Source == "" && r.Changed {
			return text.Safe(r.File) + "\n"
		}
		return r.Source
	}))
}

// printSource writes source text to stdout. Escaping a name would change it, so
// that is done only where a terminal would otherwise obey it.
func (a *app) printSource(source string) error {
	if isTerminal(a.stdout) {
		return a.print(source)
	}
	_, err := io.WriteString(a.stdout, source)
	return err
}
