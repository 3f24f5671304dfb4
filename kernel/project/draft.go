package project

import (
	"maps"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// carryOver gives each form of a draft the result that the same text had in the
// file's last version.
func (f *file) carryOver(before *file) {
	known := make(map[string]*entry, len(before.entries))
	for _, e := range before.entries {
		if e.definition != nil && len(e.definition.Warnings) == 0 {
			known[e.file.Source(e.form.Span)] = e
		}
	}
	for _, e := range f.entries {
		text := e.file.Source(e.form.Span)
		if old := known[text]; old != nil && maps.Equal(old.words, e.words) {
			e.meanings, e.definition = old.meanings, e.place(old.definition.Nominal)
			e.definition.Definition = e.definition.Nominal
			delete(known, text)
		}
	}
}

// detach returns a copy of d that shares no memory with its file, so that a draft
// does not keep every version of the file in which some form last changed.
func detach(d *syntax.Definition) *syntax.Definition {
	encoded, _ := o1.Encode(d.Def) // it has been hashed
	def, _ := o1.Decode(encoded)
	names := func(all []string) []string { return each(all, strings.Clone) }
	return &syntax.Definition{
		Name: strings.Clone(d.Name), Def: def, ID: d.ID, Warnings: d.Warnings,
		Naming: o1.Naming{TypeVars: names(d.Naming.TypeVars), Ctors: names(d.Naming.Ctors), Props: names(d.Naming.Props), Params: names(d.Naming.Params)},
	}
}
