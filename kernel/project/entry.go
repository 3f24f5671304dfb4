package project

import (
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// An entry is a top-level form, with what earlier loads have learnt of it.
type entry struct {
	file    *syntax.File
	form    *syntax.Form
	damage  *syntax.Error // if its brackets or quotes do not pair up
	defines []use

	// These hold while each of words is as much a definition's name as it was.
	listed *Form
	words  map[string]bool
	uses   []use // each symbol once

	// The last result, which holds while uses mean what they did.
	meanings   []o1.ID
	definition *Definition // with no real view until it has been sound
}

// A use is a symbol, and the first place where a form has it.
type use struct {
	symbol
	at       *syntax.Form
	onlyCtor bool // whether a function of that name is beside the point
}

func newEntry(file *syntax.File, form *syntax.Form, damage *syntax.Error) *entry {
	e := &entry{file: file, form: form, damage: damage}
	if form.Defines() == nil || form.Items[1].Text != form.Name() {
		return e
	}
	name := form.Items[1]
	e.defines = []use{{symbol: symbol{name: name.Text}, at: name}}
	switch form.Head() {
	case "defn":
		e.defines = append(e.defines, use{symbol: symbol{name.Text, true}, at: name})
	case "data":
		for _, ctor := range form.Items[2:] {
			if ctor.Head() != "" {
				ctor = ctor.Items[0]
			}
			if ctor.Kind == syntax.Atom {
				e.defines = append(e.defines, use{symbol: symbol{ctor.Text, true}, at: ctor})
			}
		}
	}
	return e
}

// list finds the names that the form uses, unless that is known.
func (e *entry) list(defined func(word string) bool) {
	current := e.listed != nil
	for word := range e.words {
		current = current && e.words[word] == defined(word)
	}
	if current {
		return
	}
	e.words, e.uses, e.definition = nil, nil, nil
	e.listed = &Form{File: e.file, Form: e.form, Mentions: shorthand.Mentions(e.form, func(word string) bool {
		if e.words == nil {
			e.words = map[string]bool{}
		}
		e.words[word] = defined(word)
		return e.words[word]
	})}
	seen := make(map[use]bool, 16)
	for _, m := range e.listed.Mentions {
		// A pattern may not bind a constructor's name, so binders count too.
		binds := m.Binder == m.Form && m.Role == shorthand.Value
		u := use{symbol: symbol{m.Name, m.Role != shorthand.Type}, onlyCtor: binds || m.Role == shorthand.Constructor}
		if (m.Binder == nil || binds) && !m.Defines && !seen[u] {
			seen[u], u.at = true, m.Form
			e.uses = append(e.uses, u)
		}
	}
}

// place returns the definition of e's form, which has no real view yet.
func (e *entry) place(nominal *syntax.Definition) *Definition {
	return &Definition{Nominal: nominal, Form: e.form, Pos: e.file.Pos(e.form.Span), Comment: e.file.CommentAbove(e.form)}
}
