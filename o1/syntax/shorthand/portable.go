package shorthand

import (
	"sort"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// Portable returns a data or defn form as text in the language of SPEC §1.4,
// which has the same hash in any kernel. A form with no shorthand is returned as
// it was written. Any other keeps its comments but not its layout. The error is
// a [*syntax.Error].
func (e *Env) Portable(file *syntax.File, form *syntax.Form) (string, error) {
	x := e.expander(file, form)
	expanded := x.run(x.topLevel)
	switch {
	case len(x.mistakes) > 0:
		return "", named(x.mistakes[0], form)
	case x.hidden != nil:
		return "", named(x.hidden, form)
	case expanded == form:
		return file.Source(form.Span), nil
	}
	first := sort.Search(len(file.Comments), func(i int) bool { return file.Comments[i].Start > form.Start })
	w := writer{file: file, comments: file.Comments[first:], top: expanded}
	w.write(expanded)
	return w.String(), nil
}

// An Expansion writes out the shorthand of whole files, each among the
// definitions and aliases of those before it.
type Expansion struct {
	defined *o1.Memory
	env     Env
}

// NewExpansion returns an Expansion that starts with the names of env.
func NewExpansion(env o1.Env) *Expansion {
	defined := o1.NewMemory(env)
	return &Expansion{defined: defined, env: Env{Env: defined}}
}

// File returns file with each definition as [Env.Portable] has it, and no alias.
// The error is the [*syntax.Error] of the first form with a mistake.
func (e *Expansion) File(file *syntax.File) (*syntax.File, error) {
	var out strings.Builder
	var copied int32
	for _, form := range file.Forms {
		text, err := e.form(file, form)
		if err != nil {
			return nil, err
		}
		out.WriteString(file.Text[copied:form.Start] + text)
		copied = form.End
	}
	// The line feed keeps a name that starts like a byte order mark whole.
	return syntax.Parse(file.Name, []byte("\n"+out.String()+file.Text[copied:]))
}

func (e *Expansion) form(file *syntax.File, form *syntax.Form) (string, error) {
	err := e.env.Declare(file, form)
	if err != nil || IsAlias(form) {
		return "", err
	}
	d, err := e.env.Elaborate(file, form)
	if err != nil {
		return "", err
	}
	text, err := e.env.Portable(file, form)
	if err == nil {
		_, err = e.defined.Define(d.Name, d.Def, d.Naming)
	}
	return text, err
}

type writer struct {
	strings.Builder
	file     *syntax.File
	top      *syntax.Form
	comments []syntax.Span // not yet written
}

func (w *writer) write(f *syntax.Form) {
	w.commentsBefore(f.Start)
	if f.Kind == syntax.Atom || f.Kind == syntax.String {
		w.WriteString(spell(f))
		return
	}
	w.WriteByte("([{"[f.Kind-syntax.List])
	for i, item := range f.Items {
		if i > 0 {
			w.WriteByte(' ')
		}
		w.write(item)
	}
	if f == w.top {
		w.commentsBefore(f.End)
	}
	w.WriteByte(")]}"[f.Kind-syntax.List])
}

func (w *writer) commentsBefore(offset int32) {
	for ; len(w.comments) > 0 && w.comments[0].Start < offset; w.comments = w.comments[1:] {
		w.WriteString("\n" + w.file.Source(w.comments[0]) + "\n")
	}
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

// spell returns the text of an atom or a string.
func spell(f *syntax.Form) string {
	if f.Kind == syntax.String {
		return `"` + escapes.Replace(f.Text) + `"`
	}
	return f.Text
}
