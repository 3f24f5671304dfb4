package guide

import (
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// defineGhosts defines the functions, datatypes and aliases of the proof files,
// each after those that it mentions.
func (g *Guide) defineGhosts(forms []topForm) {
	definers := map[string]*topForm{}
	var sound []*topForm
	for i := range forms {
		form := &forms[i]
		names := append(form.Defines(), form.Name())
		if j := slices.IndexFunc(names, func(name string) bool { return definers[name] != nil || g.taken(name) }); j >= 0 {
			g.failed(hinted(form.file.Errorf(form.Span, "%s is defined already", names[j]), "give the ghost a name of its own"))
			continue
		}
		for _, name := range names {
			definers[name] = form
		}
		sound = append(sound, form)
	}
	started := map[*topForm]bool{}
	var define func(form *topForm)
	define = func(form *topForm) {
		if form == nil || started[form] {
			return // in a circle, elaboration reports the name that is not there yet
		}
		started[form] = true
		for _, mention := range shorthand.Mentions(form.Form, func(word string) bool { return definers[word] != nil || g.bound(word) }) {
			if mention.Binder == nil {
				define(definers[mention.Name])
			}
		}
		g.failed(g.defineGhost(*form))
	}
	for _, form := range sound {
		define(form)
	}
}

func (g *Guide) bound(name string) bool {
	_, err := g.program.Env.Resolve(name)
	return err == nil
}

// taken reports whether the author's program gives a name a meaning.
func (g *Guide) taken(name string) bool {
	_, _, err := o1.FindCtor(g.program.Env, name)
	used := err == nil || g.bound(name) || g.program.Env.Aliases[name] != nil
	return used && (g.program.Library == nil || !g.program.Library(name))
}

func (g *Guide) defineGhost(form topForm) error {
	if err := g.env.Declare(form.file, form.Form); err != nil || shorthand.IsAlias(form.Form) {
		return err
	}
	d, err := g.env.Elaborate(form.file, form.Form)
	if err != nil {
		return err
	}
	if len(d.Naming.Props) > 0 {
		span, _ := d.Source.Prop(0)
		return hinted(form.file.Errorf(span, "a ghost has no properties"), "state it as a lemma")
	}
	_, err = g.memory.Define(d.Name, d.Def, d.Naming)
	return err
}
