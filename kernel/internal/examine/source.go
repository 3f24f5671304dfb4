package examine

import (
	"errors"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Source is the bytes of one source file.
type Source struct {
	File string // what positions call it; may be empty
	Text []byte
}

// A Form is a top-level form, or the error of a file that has none to give.
type Form struct {
	File *syntax.File
	*syntax.Form
	Err error
}

// Parse returns the forms of sources, up to the first unreadable file, and the
// warnings about each file as a whole.
func Parse(sources ...Source) (forms []Form, warnings []*syntax.Error) {
	for _, src := range sources {
		file, err := syntax.Parse(src.File, src.Text)
		if err != nil {
			return append(forms, Form{Err: err}), warnings
		}
		warnings = append(warnings, file.Warnings...)
		for _, f := range file.Forms {
			forms = append(forms, Form{File: file, Form: f})
		}
	}
	return forms, warnings
}

// Elaborate makes a definition of f among the names of env. A [*syntax.Error] is a
// refusal of the form; any other error says nothing about it.
func (f Form) Elaborate(env o1.Env) (*syntax.Definition, error) {
	if f.Err != nil {
		return nil, f.Err
	}
	def, err := syntax.Elaborate(env, f.File, f.Form)
	if refusal, ok := errors.AsType[*syntax.Error](err); ok && f.Defines() == nil {
		refusal.Name = "?" // the second word of what is no definition names nothing
	}
	return def, err
}
