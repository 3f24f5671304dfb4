package verb

import (
	"path/filepath"
	"slices"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/layout"
)

func init() {
	add(&Verb{
		Name: "fmt", Usage: "DIR|FILE...", Group: Write, Page: "language", Store: NoStore,
		Summary: "Lay out source files, keeping their comments and hashes",
		Doc: `Fmt rewrites each file in place, as UTF-8 with LF line ends, and lists those
that it changed. A file that cannot be read is left as it is. A DIR stands
for a project's source and proof files. A FILE of - is standard input, whose
layout goes to standard output.

With --portable it changes no file, and prints the source with its shorthand
expanded, for another kernel. A folder is printed as a whole project, with all
that it uses.`,
		Example: "oath fmt .\noath fmt --check sort.oath\noath fmt --portable policy > all.oath",
		Run:     Runs(format),
	})
}

type formatArgs struct {
	Files    []string `arg:"operand,required" value:"file"`
	Check    bool     `help:"change nothing; list the files that would change, and exit 1 if there are any"`
	Portable bool     `help:"print the source with no shorthand in it; the hashes are the same"`
}

// A formatted is what fmt did, or would do, to one file.
type formatted struct {
	File    string `json:"file"`
	Changed bool   `json:"changed"`
	Source  string `json:"source,omitempty"` // for standard input, which cannot be rewritten
}

func (f formatted) text() string {
	if f.Source == "" && f.Changed {
		return text.Safe(f.File) + "\n"
	}
	return f.Source
}

func format(c *Call, in formatArgs) Result {
	if in.Portable {
		return formatPortable(c, in)
	}
	paths, err := eachOf(in.Files, textFiles)
	if err != nil {
		return Fail(err)
	}
	files, err := eachOf(slices.Concat(paths...), func(path string) (formatted, error) { return in.formatFile(c.Terminal, path) })
	r := Result{Value: files, Text: render.Each(files, "", formatted.text), Verbatim: true, Err: err}
	r.Exit.raiseIf(in.Check && slices.ContainsFunc(files, func(f formatted) bool { return f.Changed }), Failed)
	return r
}

// textFiles returns the source and proof files of a folder, or else the path itself.
func textFiles(path string) (paths []string, _ error) {
	if !isFolder(path) {
		return []string{path}, nil
	}
	sources, err := project.Sources(path)
	for _, src := range sources {
		if project.IsSource(filepath.Base(src.Path)) {
			paths = append(paths, src.Path)
		}
	}
	return paths, err
}

func (in formatArgs) formatFile(t *Terminal, path string) (formatted, error) {
	sources, err := t.sources(path)
	if err != nil {
		return formatted{}, err
	}
	src := sources[0]
	file, err := syntax.Parse(src.File, src.Text)
	if err != nil {
		return formatted{}, err
	}
	t.Advise(render.Warnings(file.Warnings))
	tidy, err := layout.Format(file)
	f := formatted{File: src.File, Changed: tidy != string(src.Text)}
	switch {
	case err != nil:
		err = &syntax.Error{Pos: syntax.Pos{File: src.File}, Message: err.Error(), Err: err}
	case in.Check:
	case path == "-":
		f.Source = tidy
	case f.Changed:
		err = output.Edit(path, tidy)
	}
	return f, err
}
