package project

import (
	"cmp"
	"errors"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// maxAdvised is how many errors get advice that takes a search of all names.
const maxAdvised = 50

// elaborateAll settles forms that do not use each other, once all that they use
// is settled. They are elaborated side by side, and then defined in turn.
func (l *linker) elaborateAll(nodes []*node) {
	var stale []*node
	for _, n := range nodes {
		n.inherit()
		if n.isElaborated() && (n.definition == nil || n.isSound() && n.definition.Definition == nil) {
			stale = append(stale, n)
		}
	}
	l.nominal.unlisted = true
	inParallel(len(stale), func(i int) { l.elaborate(stale[i]) })
	for _, n := range nodes {
		l.nominal.unlisted = len(n.missing) > 0 || len(l.Errors) >= maxAdvised
		l.settle(n)
	}
	l.nominal.unlisted = false
}

// inherit takes note of how the forms that n uses have fared, and forgets n's
// last result if one of them has changed.
func (n *node) inherit() {
	if len(n.meanings) != len(n.used) {
		n.meanings, n.definition = make([]o1.ID, len(n.used)), nil
	}
	for i, used := range n.used {
		var id o1.ID
		if used != nil {
			id, n.needs = used.id, cmp.Or(n.needs, used.needs)
		}
		if used != nil && id.IsZero() {
			if n.missing == nil {
				n.missing = map[string]bool{}
			}
			n.missing[n.uses[i].name] = true
		}
		if n.meanings[i] != id {
			n.meanings[i], n.definition = id, nil
		}
	}
}

// isElaborated reports whether n is a definition that is worth trying as a whole.
func (n *node) isElaborated() bool {
	return !n.repeats && n.damage == nil && len(n.missing) == 0 && !shorthand.IsAlias(n.form)
}

func (n *node) isSound() bool { return n.needs == "" && len(n.mistakes) == 0 && n.damage == nil }

// elaborate brings n's definition up to date. It changes nothing but n.
func (l *linker) elaborate(n *node) {
	var nominal *syntax.Definition
	if n.definition != nil {
		nominal = n.definition.Nominal
	} else {
		nominal, n.refusal = l.Nominal.Elaborate(n.file, n.form)
		if n.refusal != nil {
			return
		}
		nominal.ID = l.identify(nominal)
	}
	d := n.place(nominal)
	switch {
	case l.draft:
		d.Nominal = detach(nominal)
		d.Definition = d.Nominal
	case n.isSound():
		real := *nominal
		real.Def = relinker(l.realID).def(nominal.Def)
		real.ID, _ = o1.Hash(real.Def) // it is the size of the nominal one, which has a hash
		real.Source = nominal.Source.For(real.Def)
		d.Definition = &real
	}
	n.definition = d
}

// identify returns the nominal identity of d, whose ID is the hash of its tree.
func (l *linker) identify(d *syntax.Definition) o1.ID {
	if f, ok := d.Def.(*o1.Func); ok && l.draft {
		return signatureID(d.Name, f.TypeVars, f.Type)
	}
	return nominalID(d.ID, d.Name, d.Naming.Ctors)
}

// signatureID returns an identity that covers a name and a type, or zero if the
// type is too large to encode.
func signatureID(name string, typeVars int, t o1.Type) o1.ID {
	id, err := o1.Hash(&o1.Data{TypeVars: typeVars, Ctors: [][]o1.Type{{t}}})
	if err != nil {
		return o1.ID{}
	}
	return salt(id, "signature of "+name, nil)
}

// settle records n's mistakes, and puts under its name what its users are to be
// checked against.
func (l *linker) settle(n *node) {
	switch {
	case n.repeats:
	case shorthand.IsAlias(n.form):
		l.settleAlias(n)
	case !n.isElaborated() || n.refusal != nil:
		l.diagnose(n)
	case n.isSound() || l.draft:
		n.id = n.definition.Nominal.ID
		l.define(n.definition)
	default:
		n.id = n.definition.Nominal.ID
		l.nominal.define(n.definition.Nominal)
	}
	n.mistakes = slices.DeleteFunc(n.mistakes, func(err *syntax.Error) bool { return n.missing[err.Unknown] })
	if n.damage != nil {
		n.mistakes = []*syntax.Error{n.damage}
	}
	if len(n.mistakes) > 0 {
		n.needs = n.form.Name()
		l.Errors = append(l.Errors, n.mistakes...)
	}
}

func (n *node) note(err error) {
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		n.mistakes = append(n.mistakes, mistake)
	}
}

func (l *linker) settleAlias(n *node) {
	n.note(l.Nominal.Declare(n.file, n.form))
	if t := l.Nominal.Aliases[n.form.Name()]; t != nil {
		n.id = signatureID("type "+n.form.Name(), 0, t)
	}
}

// diagnose finds all of n's mistakes, and lets its signature stand for it.
func (l *linker) diagnose(n *node) {
	mistakes, standIn := l.Nominal.Diagnose(n.file, n.form)
	n.mistakes = append(n.mistakes, mistakes...)
	if len(mistakes) == 0 {
		n.note(n.refusal) // a limit on the finished object
	}
	if standIn != nil {
		n.id = signatureID(n.form.Name(), standIn.TypeVars, standIn.Type)
	}
	if !n.id.IsZero() {
		l.nominal.define(&syntax.Definition{Name: n.form.Name(), Def: standIn, ID: n.id})
	}
}

// publish lists n in the project if it is sound. If not, it withdraws what stood
// for it, so that the nominal view holds only what the real one does.
func (l *linker) publish(n *node) {
	name, isAlias := n.form.Name(), shorthand.IsAlias(n.form)
	switch {
	case n.isSound() && isAlias:
		t := l.Nominal.Aliases[name]
		l.Aliases = append(l.Aliases, &Alias{Name: name, Type: t, Form: n.form, Pos: n.file.Pos(n.form.Span), Comment: n.file.CommentAbove(n.form)})
		if !l.draft {
			t = relinker(l.realID).typ(t)
		}
		l.Real.Aliases[name] = t
		return
	case n.isSound():
		l.Definitions = append(l.Definitions, n.definition)
		l.Warnings = append(l.Warnings, n.definition.Warnings...)
		return
	case n.needs != name && !isAlias:
		l.Skipped = append(l.Skipped, Skipped{Name: name, Needs: n.needs, Pos: n.file.Pos(n.form.Span)})
	}
	if l.draft || n.id.IsZero() {
		return
	}
	delete(l.Nominal.Aliases, name)
	delete(l.nominal.names, name)
	if l.scope.byID[n.id] == nil { // it may be a copy of one of the library's
		delete(l.nominal.defs, n.id)
		delete(l.nominal.metas, n.id)
	}
}
