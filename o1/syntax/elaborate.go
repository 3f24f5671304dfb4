package syntax

import (
	"errors"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// A Definition is a top-level form that has passed the gate.
type Definition struct {
	Name   string
	Def    o1.Def // with every type argument filled in
	ID     o1.ID
	Naming o1.Naming
	Source *SourceMap
	// Warnings are about what is legal but probably not meant.
	Warnings []*Error
}

// Elaborate turns a top-level form of file into a definition: it resolves
// names in env (SPEC §1.4), infers omitted type arguments and applies the gate
// (SPEC §2). It stores nothing. The error is an [*Error], whose Stage tells
// the two steps apart.
func Elaborate(env o1.Env, file *File, form *Form) (*Definition, error) {
	e := newElaborator(env, file, form)
	d := &Definition{Name: form.Name(), Source: e.source}
	var draft o1.Def
	if err := e.run(func() { draft = e.topLevel(form) }); err != nil {
		return nil, err
	}
	var err error
	d.Def, err = types.Infer(env, draft)
	if err == nil {
		d.ID, err = o1.Hash(d.Def)
	}
	if err != nil {
		refusal := e.gateError(err)
		refusal.Kind = draft.Kind()
		return nil, refusal
	}
	d.Naming = e.naming
	e.source.draft, e.source.final = roots(draft), roots(d.Def)
	return d, nil
}

// Load elaborates each form of src and defines it in mem, with no tests or
// analyses. It stops at the first error, and returns what it defined.
func Load(mem *o1.Memory, src string) ([]*Definition, error) {
	file, err := Parse("", []byte(src))
	if err != nil {
		return nil, err
	}
	var defs []*Definition
	for _, form := range file.Forms {
		d, err := Elaborate(mem, file, form)
		if err == nil {
			_, err = mem.Define(d.Name, d.Def, d.Naming)
		}
		if err != nil {
			return defs, err
		}
		defs = append(defs, d)
	}
	return defs, nil
}

// An elaborator holds the state of one top-level form. Its methods report a
// mistake by panicking with an *Error, which run recovers.
type elaborator struct {
	env    o1.Env
	file   *File
	form   *Form
	source *SourceMap
	naming o1.Naming

	expr     *place // where an expression that is no part of a definition stands
	funcName string // the function being defined, if any
	funcVars int    // how many type variables it has
	dataName string // the datatype being defined, if any
	typeVars map[string]o1.TypeVar
	inProp   bool
	scope    scope
	globals  map[string]*global // names already looked up in env
	ctors    o1.CtorFinder
	recForms map[o1.Type]*Form // where each rec type is written

	tolerant  bool // whether to note a mistake in a term or type, and go on
	mistakes  []*Error
	signature *o1.Func // the function's type, once that is read without a mistake

	depth int // of the node being built
	size  int // a lower bound on the encoded bytes so far
}

// Room for the notes of a typical form is reserved at once.
const (
	bytesPerNode = 6
	maxReserved  = 256
)

func newElaborator(env o1.Env, file *File, form *Form) *elaborator {
	return &elaborator{
		env: env, file: file, form: form,
		source:  &SourceMap{File: file, Form: form, notes: make([]note, 0, min(maxReserved, (form.End-form.Start)/bytesPerNode))},
		globals: map[string]*global{},
		ctors:   o1.CtorFinder{Env: env},
	}
}

func (e *elaborator) run(step func()) (err *Error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			err = e.complete(r)
		default:
			panic(r)
		}
	}()
	step()
	return nil
}

func (e *elaborator) complete(err *Error) *Error {
	err = e.blameCharacter(err)
	err.Stage, err.Name = Elaboration, e.form.Name()
	return err
}

func (e *elaborator) errorf(at *Form, format string, args ...any) *Error {
	return e.file.Errorf(at.Span, format, args...)
}

// found reports whether a lookup made for the form at succeeded, and stops
// elaboration if the store itself failed.
func (e *elaborator) found(at *Form, err error) bool {
	if err != nil && !errors.Is(err, o1.ErrNotFound) {
		panic(e.file.wrap(at.Span, err))
	}
	return err == nil
}

// descend moves n levels down the tree being built, or up if n is negative.
// Sugar makes that tree deeper than the source: a literal is a chain.
func (e *elaborator) descend(at *Form, n int) {
	e.depth += n
	if e.depth > o1.MaxDepth {
		panic(e.file.overLimit(at.Span, "the nesting depth of the object", o1.MaxDepth, "levels"))
	}
}

// grow refuses an object that is too large before it has been built.
func (e *elaborator) grow(at *Form, bytes int) {
	e.size += bytes
	if e.size > o1.MaxObjectBytes {
		panic(e.file.overLimit(at.Span, "the encoded object", o1.MaxObjectBytes, "bytes"))
	}
}

// name returns the symbol f. role says what it should name.
func (e *elaborator) name(f *Form, role string) string {
	if isName(f) {
		return f.Text
	}
	if f.Kind == Atom && len(f.Text) > o1.MaxNameBytes {
		panic(e.file.overLimit(f.Span, "a name", o1.MaxNameBytes, "bytes"))
	}
	panic(e.errorf(f, "expected the name of %s, found %s", role, describe(f)))
}
