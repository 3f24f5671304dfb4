package examine

import (
	"errors"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// A Source is the bytes of one source file.
type Source struct {
	File string // what positions call it; may be empty
	Text []byte
	// Exact keeps a put to the language of SPEC §1.4, with no shorthand, as a
	// test of conformance needs.
	Exact bool
}

// A Form is a top-level form that is no alias, or the error of a file that has
// none to give.
type Form struct {
	File *syntax.File
	*syntax.Form
	Err error

	sequence *shorthand.Sequence // nil if the source is exact
	index    int                 // in that
}

// Parse returns the forms of sources, up to the first unreadable file, and the
// warnings about each file as a whole. An alias holds for the forms after it.
func Parse(sources ...Source) (forms []Form, warnings []*syntax.Error) {
	sequence := new(shorthand.Sequence)
	var unused []Form // aliases that no definition has followed yet
	for _, src := range sources {
		file, err := syntax.Parse(src.File, src.Text)
		if err != nil {
			return append(forms, Form{Err: err}), warnings
		}
		warnings = append(warnings, file.Warnings...)
		for _, f := range file.Forms {
			if src.Exact {
				forms = append(forms, Form{File: file, Form: f})
				continue
			}
			index := sequence.Add(file, f)
			if !shorthand.IsAlias(f) {
				forms, unused = append(forms, Form{File: file, Form: f, sequence: sequence, index: index}), nil
			} else {
				unused = append(unused, Form{File: file, Form: f})
			}
		}
	}
	for _, f := range unused {
		// Its shape can be judged here, though not its names.
		err := (&shorthand.Env{Env: o1.NewMemory(nil)}).Declare(f.File, f.Form)
		if mistake, ok := errors.AsType[*syntax.Error](err); ok && mistake.Unknown == "" {
			return append(forms, Form{Err: err}), warnings
		}
	}
	if len(unused) > 0 {
		w := unused[0].File.Errorf(unused[0].Span, "no definition follows this alias, and a store keeps no aliases")
		w.Hint = "put this file together with those that use it, and before them"
		warnings = append(warnings, w)
	}
	return forms, warnings
}

// Elaborate makes a definition of f among the names of env. A [*syntax.Error] is a
// refusal of the form; any other error says nothing about it.
func (f Form) Elaborate(env o1.Env) (*syntax.Definition, error) {
	def, err := f.elaborate(env)
	if refusal, ok := errors.AsType[*syntax.Error](err); ok && f.Err == nil && f.Defines() == nil {
		refusal.Name = "?" // the second word of what is no definition names nothing
	}
	return def, err
}

func (f Form) elaborate(env o1.Env) (*syntax.Definition, error) {
	switch {
	case f.Err != nil:
		return nil, f.Err
	case f.sequence == nil:
		return syntax.Elaborate(env, f.File, f.Form)
	}
	scope, err := f.sequence.At(f.index, env)
	if err != nil {
		return nil, err
	}
	return scope.Elaborate(f.File, f.Form)
}

// Portable returns the text of f, which has been elaborated in env, with no shorthand.
func (f Form) Portable(env o1.Env) (string, error) {
	if f.sequence == nil {
		return f.File.Source(f.Span), nil
	}
	scope, err := f.sequence.At(f.index, env)
	if err != nil {
		return "", err
	}
	return scope.Portable(f.File, f.Form)
}
