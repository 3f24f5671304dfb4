package project

import (
	"errors"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// maxAdvised is how many errors get advice that takes a search of all names.
const maxAdvised = 50

// elaborate settles n, once all that it uses is settled. meanings has the
// identities of those, and missing the names under which nothing stands.
func (l *linker) elaborate(n *node, meanings []o1.ID, missing map[string]bool) {
	l.nominal.unlisted = len(missing) > 0 || len(l.Errors) >= maxAdvised
	switch {
	case n.repeats:
	case shorthand.IsAlias(n.form):
		l.alias(n)
	case n.damage != nil || len(missing) > 0:
		l.diagnose(n)
	default:
		l.definition(n, meanings)
	}
	l.nominal.unlisted = false

	n.mistakes = slices.DeleteFunc(n.mistakes, func(err *syntax.Error) bool { return missing[err.Unknown] })
	if n.damage != nil {
		n.mistakes = []*syntax.Error{n.damage}
	}
	switch {
	case len(n.mistakes) > 0:
		n.needs = n.form.Name()
		l.Errors = append(l.Errors, n.mistakes...)
	case n.needs != "" && n.needs != n.form.Name() && !shorthand.IsAlias(n.form):
		l.Skipped = append(l.Skipped, Skipped{Name: n.form.Name(), Needs: n.needs})
	}
	if n.needs != "" && !n.id.IsZero() {
		l.unsound = append(l.unsound, n)
	}
}

func (n *node) isSound() bool { return n.needs == "" && len(n.mistakes) == 0 && n.damage == nil }

func (n *node) note(err error) {
	mistake, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		mistake = n.errorf(n.form, "", "%v", err)
		mistake.Err = err
	}
	n.mistakes = append(n.mistakes, mistake)
}

func (l *linker) alias(n *node) {
	if err := l.Nominal.Declare(n.file, n.form); err != nil {
		n.note(err)
		return
	}
	name := n.form.Name()
	t := l.Nominal.Aliases[name]
	id, err := o1.Hash(&o1.Data{Ctors: [][]o1.Type{{t}}})
	if err != nil {
		delete(l.Nominal.Aliases, name)
		n.note(err)
		return
	}
	n.id = salt(id, "type "+name, nil)
	if n.isSound() {
		l.Real.Aliases[name] = relinker(l.realID).typ(t)
		l.Aliases = append(l.Aliases, &Alias{Name: name, Type: t, Form: n.form, Pos: n.file.Pos(n.form.Span), Comment: n.file.CommentAbove(n.form)})
	}
}

func (l *linker) definition(n *node, meanings []o1.ID) {
	if n.definition == nil || !n.isSound() || !slices.Equal(n.meanings, meanings) {
		nominal, err := l.Nominal.Elaborate(n.file, n.form)
		if err != nil {
			l.diagnose(n)
			if len(n.mistakes) == 0 {
				n.note(err) // a limit on the finished object
			}
			return
		}
		nominal.ID = nominalID(nominal.ID, nominal.Name, nominal.Naming.Ctors)
		if !n.isSound() {
			l.standIn(n, nominal)
			return
		}
		n.definition, n.meanings = l.complete(n, nominal), meanings
	}
	n.id = n.definition.Nominal.ID
	l.define(n.definition)
	l.Definitions = append(l.Definitions, n.definition)
	l.Warnings = append(l.Warnings, n.definition.Warnings...)
}

// complete adds the real view to a sound definition.
func (l *linker) complete(n *node, nominal *syntax.Definition) *Definition {
	real := *nominal
	real.Def = relinker(l.realID).def(nominal.Def)
	real.ID, _ = o1.Hash(real.Def) // it is the size of the nominal one, which has a hash
	real.Source = nominal.Source.For(real.Def)
	return &Definition{Definition: &real, Nominal: nominal, Form: n.form, Pos: n.file.Pos(n.form.Span), Comment: n.file.CommentAbove(n.form)}
}

// diagnose finds all of n's mistakes, and lets its signature stand for it.
func (l *linker) diagnose(n *node) {
	mistakes, standIn := l.Nominal.Diagnose(n.file, n.form)
	n.mistakes = append(n.mistakes, mistakes...)
	if standIn == nil {
		return
	}
	if id, err := o1.Hash(standIn); err == nil {
		l.standIn(n, &syntax.Definition{Name: n.form.Name(), Def: standIn, ID: id})
	}
}

// standIn defines d for as long as the users of n are being checked.
func (l *linker) standIn(n *node, d *syntax.Definition) {
	if l.scope.byID[d.ID] == nil {
		d.ID = salt(d.ID, "unsound "+d.Name, nil)
	}
	n.id = d.ID
	l.nominal.define(d)
}

// withdrawUnsound leaves in the nominal view only what is in the real one.
func (l *linker) withdrawUnsound() {
	for _, n := range l.unsound {
		delete(l.Nominal.Aliases, n.form.Name())
		delete(l.nominal.names, n.form.Name())
		if l.scope.byID[n.id] == nil {
			delete(l.nominal.defs, n.id)
			delete(l.nominal.metas, n.id)
		}
	}
}
