package verb

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1/syntax"
)

// This file has the tools for a project's files. A person has an editor instead.

func init() {
	add(&Verb{
		Name: "list-files", Project: true, Store: NoStore,
		Tool: "List the project's .oath and .proof files, or find the file and line that define a name.",
		Run:  Runs(listFiles),
	}, &Verb{
		Name: "read-file", Project: true, Store: NoStore,
		Tool: "Read a .oath or .proof file of the project. A long one comes in parts.",
		Run:  Runs(readLines),
	}, &Verb{
		Name: "write-file", Project: true, Store: NoStore, Effect: Writes,
		Tool: "Write a whole .oath or .proof file, and typecheck the project. The file is saved even if it has mistakes. Definitions may stand in any order and any file.",
		Run: Runs(func(c *Call, in struct {
			sourceFile
			Text    string `arg:"required" help:"all that the file is to hold"`
			Replace bool   `help:"overwrite the file if it exists"`
		}) Result {
			return c.saved(in.Path, c.Project.Write(in.Path, in.Text, in.Replace))
		}),
	}, &Verb{
		Name: "edit-file", Project: true, Store: NoStore, Effect: Writes,
		Tool: "Replace one piece of a .oath or .proof file, or add to its end, and typecheck the project. The edit is saved even if it brings mistakes.",
		Run: Runs(func(c *Call, in struct {
			sourceFile
			Old string `help:"exact text that the file has just once; with none, the new text is added at the end"`
			New string `arg:"required" help:"the text to put there"`
		}) Result {
			return c.saved(in.Path, c.Project.Edit(in.Path, in.Old, in.New))
		}),
	})
}

// What one call returns at the most.
const (
	maxListed    = 200
	maxReadBytes = 32 << 10
)

type sourceFile struct {
	Path string `arg:"required" value:"file" help:"relative to the project, such as billing/tax.oath"`
}

type listedFile struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
}

func (f listedFile) text() string {
	if f.Line == 0 {
		return text.Safe(f.Path) + "\n"
	}
	return fmt.Sprintf("%s:%d\n", text.Safe(f.Path), f.Line)
}

func listFiles(c *Call, in struct {
	Defines string `help:"only where this function, type or constructor is defined"`
	After   string `help:"only the paths that sort after this one, to go on with a long list"`
}) Result {
	files := []listedFile{}
	p := c.Project.Load()
	for _, form := range p.Forms() {
		if in.Defines != "" && slices.Contains(form.Defines(), in.Defines) {
			files = append(files, listedFile{form.File.Name, form.File.Pos(form.Span).Line})
		}
	}
	if in.Defines == "" {
		files = append(files, filesOf(p)...)
	}
	files = slices.DeleteFunc(files, func(f listedFile) bool { return f.Path <= in.After })
	shown := files[:min(len(files), maxListed)]
	r := Result{Value: shown, Text: cmp.Or(render.Each(shown, "", listedFile.text), "no files\n")}
	if more := len(files) - len(shown); more > 0 {
		r.Advice = fmt.Sprintf("note: %d more follow; set after to the last of these\n", more)
	}
	return r
}

// filesOf returns the source and proof files, even those that could not be read.
func filesOf(p *project.Project) (files []listedFile) {
	for _, f := range p.Files {
		files = append(files, listedFile{Path: f.Name})
	}
	for _, src := range p.Proofs {
		files = append(files, listedFile{Path: src.Path})
	}
	for _, mistake := range p.Errors {
		if project.IsSource(mistake.File) {
			files = append(files, listedFile{Path: mistake.File})
		}
	}
	slices.SortFunc(files, func(a, b listedFile) int { return cmp.Compare(a.Path, b.Path) })
	return slices.Compact(files)
}

// An excerpt is some whole lines of a file.
type excerpt struct {
	Text     string `json:"text"`
	NextLine int    `json:"next_line,omitempty"` // if the file goes on
}

func readLines(c *Call, in struct {
	sourceFile
	Line  int `arg:"positive" help:"the first line to read (default 1)"`
	Lines int `arg:"positive" help:"how many lines to read (default: as many as fit)"`
}) Result {
	content, err := c.Project.Read(in.Path)
	if err != nil {
		return Fail(err)
	}
	lines, first := slices.Collect(strings.Lines(content)), max(in.Line, 1)-1
	if first > 0 && first >= len(lines) {
		return Fail(fmt.Errorf("%s ends at line %d", in.Path, len(lines)))
	}
	end, size := first, 0
	for ; end < len(lines) && (in.Lines == 0 || end-first < in.Lines); end++ {
		size += len(lines[end])
		if size > maxReadBytes && end > first {
			break
		}
	}
	part, advice := excerpt{Text: strings.Join(lines[first:end], "")}, ""
	if len(part.Text) > maxReadBytes {
		part.Text = strings.ToValidUTF8(part.Text[:maxReadBytes], "")
		advice = fmt.Sprintf("warning: line %d has %d bytes, and only its start is shown\n", end, len(lines[first]))
	}
	if end < len(lines) {
		part.NextLine = end + 1
		advice += fmt.Sprintf("note: the file goes on from line %d to line %d\n", part.NextLine, len(lines))
	}
	return Result{Value: part, Text: part.Text, Advice: advice}
}

// saved returns the result of a change to a file, with the mistakes that the project
// then has.
func (c *Call) saved(path string, err error) Result {
	if err != nil {
		return Fail(err)
	}
	p := c.Project.Load()
	mistakes := render.Mistakes(slices.Concat(p.Errors, p.Guide().Errors))
	here := slices.DeleteFunc(slices.Clone(p.Warnings), func(w *syntax.Error) bool { return w.File != filepath.Clean(path) })
	return Result{
		Value:  mistakes,
		Text:   "saved " + text.Safe(path) + "\n" + cmp.Or(mistakes.String(), "the project typechecks; test runs its properties\n"),
		Advice: render.FirstWarnings(here),
	}
}
