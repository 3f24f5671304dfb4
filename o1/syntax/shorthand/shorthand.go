// Package shorthand adds everyday forms to the language of SPEC §1.4: type
// aliases, >, >= and !=, operators of many operands, implies, cond, a let of
// many variables, with, and nested, literal and wildcard patterns.
//
// Each form is expanded to §1.4 before elaboration, so it has the hash of its
// expansion, and the expansions never change. A word is shorthand only where
// nothing else has that name, so source that [syntax.Elaborate] accepts means
// the same here. Errors and source maps point at what was written.
//
// An [Env] has the entry points of package syntax as methods. [Env.Portable]
// writes the expansion, and [Mentions] lists the names that a form uses.
package shorthand

import (
	"cmp"
	"errors"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// An Env is the definitions and the type aliases that source can mention. An
// alias hides a datatype of its name. Only [Env.Declare] changes an Env.
type Env struct {
	o1.Env
	Aliases map[string]o1.Type
}

// IsAlias reports whether a top-level form is a (type Name Type).
func IsAlias(form *syntax.Form) bool { return form.Head() == "type" }

// IsWord reports whether name is shorthand wherever nothing is called that. To
// bind it changes the meaning of source that uses the shorthand.
func IsWord(name string) bool { return name == "else" || name == "list" || isHeadWord(name) }

// Declare is called with each top-level form of a sequence in turn. It records
// an alias, which the later forms then see. A datatype takes its name back from
// an alias. The error is a [*syntax.Error].
func (e *Env) Declare(file *syntax.File, form *syntax.Form) error {
	if !IsAlias(form) {
		if isData(form) {
			delete(e.Aliases, form.Name())
		}
		return nil
	}
	t, err := e.alias(file, form)
	if err != nil {
		delete(e.Aliases, form.Name())
		return named(err, form)
	}
	if e.Aliases == nil {
		e.Aliases = map[string]o1.Type{}
	}
	e.Aliases[form.Name()] = t
	return nil
}

// Elaborate is [syntax.Elaborate] for a data or defn form with shorthand in it.
func (e *Env) Elaborate(file *syntax.File, form *syntax.Form) (*syntax.Definition, error) {
	x := e.expander(file, form)
	expanded := x.run(x.topLevel)
	if len(x.mistakes) > 0 {
		return nil, named(x.mistakes[0], form)
	}
	d, err := syntax.Elaborate(x.env, file, expanded)
	if err != nil {
		return nil, err
	}
	d.Warnings = distinct(x.warnings)
	return d, nil
}

// Diagnose is [syntax.Diagnose] for a data or defn form with shorthand in it.
func (e *Env) Diagnose(file *syntax.File, form *syntax.Form) (mistakes []*syntax.Error, standIn *o1.Func) {
	x := e.expander(file, form)
	expanded := x.run(x.topLevel)
	if expanded != nil {
		mistakes, standIn = syntax.Diagnose(x.env, file, expanded)
	}
	for _, mistake := range x.mistakes {
		mistakes = append(mistakes, named(mistake, form))
	}
	return distinct(slices.DeleteFunc(mistakes, isAboutHole)), standIn
}

// Expr is [syntax.ElaborateIn] for a form with shorthand in it.
func (e *Env) Expr(file *syntax.File, form *syntax.Form, in syntax.Scope, want o1.Type) (*syntax.Expr, error) {
	x := e.expander(file, form)
	x.enter(in)
	expanded := x.run(x.term)
	if len(x.mistakes) > 0 {
		return nil, x.mistakes[0]
	}
	return syntax.ElaborateIn(x.env, file, expanded, in, want)
}

// Type is [syntax.ElaborateType] for a form that may mention aliases.
func (e *Env) Type(file *syntax.File, form *syntax.Form, typeVars []string) (o1.Type, error) {
	x := e.expander(file, form)
	x.setTypeVars(typeVars)
	expanded := x.run(x.typ)
	if len(x.mistakes) > 0 {
		return nil, x.mistakes[0]
	}
	return syntax.ElaborateType(x.env, file, expanded, typeVars)
}

// Load is [syntax.Load] for source with shorthand in it.
func Load(mem *o1.Memory, src string) ([]*syntax.Definition, error) {
	file, err := syntax.Parse("", []byte(src))
	if err != nil {
		return nil, err
	}
	env := &Env{Env: mem}
	var defs []*syntax.Definition
	for _, form := range file.Forms {
		if err := env.Declare(file, form); err != nil {
			return defs, err
		}
		if IsAlias(form) {
			continue
		}
		d, err := env.Elaborate(file, form)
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

// named says which top-level form a mistake is in.
func named(err error, form *syntax.Form) *syntax.Error {
	mistake := asMistake(err)
	mistake.Name = form.Name()
	if mistake.Stage == syntax.Gate {
		mistake.Kind = (*o1.Func)(nil).Kind()
	}
	return mistake
}

// asMistake is for the errors of package syntax, which are all of one type.
func asMistake(err error) *syntax.Error {
	mistake, _ := errors.AsType[*syntax.Error](err)
	return mistake
}

// distinct puts mistakes in the order of the source, each once: an arm that
// stands for many cases is expanded and checked many times.
func distinct(mistakes []*syntax.Error) []*syntax.Error {
	slices.SortStableFunc(mistakes, func(a, b *syntax.Error) int {
		return cmp.Or(cmp.Compare(a.Span().Start, b.Span().Start), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(mistakes, func(a, b *syntax.Error) bool { return a.Span() == b.Span() && a.Message == b.Message })
}
