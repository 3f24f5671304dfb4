package syntax

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// Print returns d as `oath get` shows it, without a final line feed. This is a
// projection for reading: it is not source, and nothing in it is escaped.
func Print(env o1.Env, name string, d o1.Def, n o1.Naming) string {
	p := Printer{Env: env, Name: name, Naming: n}
	switch d := d.(type) {
	case *o1.Data:
		return p.Data(d)
	case *o1.Func:
		lines := []string{p.Signature(d), "  = " + p.Body(d.Body)}
		for i, prop := range d.Props {
			lines = append(lines, "  "+p.Prop(i, prop))
		}
		return strings.Join(lines, "\n")
	}
	return ""
}

// A Printer writes the parts of one definition. Terms show every type argument
// and no sugar. Only Env is needed for closed types and terms.
type Printer struct {
	Env    o1.Env
	Name   string // of the definition
	Naming o1.Naming
}

// Type reads like "(-> (List a) Int)".
func (p Printer) Type(t o1.Type) string { return p.newWriter().typeText(t) }

// Signature reads like "length : (-> (List a) Int)   forall a".
func (p Printer) Signature(f *o1.Func) string {
	s := p.Name + " : " + p.Type(f.Type)
	if f.TypeVars > 0 {
		s += "   forall " + p.typeVars(f.TypeVars)
	}
	return s
}

// Data returns a datatype's heading and one indented line per constructor.
func (p Printer) Data(d *o1.Data) string {
	w := p.newWriter()
	w.text("data ", p.Name)
	if d.TypeVars > 0 {
		w.text(" [", p.typeVars(d.TypeVars), "]")
	}
	for i, fields := range d.Ctors {
		w.text("\n  (", nameAt(p.Naming.Ctors, i, "C"))
		for _, field := range fields {
			w.text(" ", w.typeText(field))
		}
		w.text(")")
	}
	return w.String()
}

// Body returns a function's body, or a mutant of it. Its parameters have their
// names, and other binders are x0, x1 and so on.
func (p Printer) Body(t o1.Term) string {
	w := p.newWriter()
	if lam, ok := t.(*o1.Lam); ok {
		w.lambda(lam, p.Naming.Params)
	} else {
		w.term(t)
	}
	return w.String()
}

// Term returns t, whose free variables have the given names, outermost first.
func (p Printer) Term(t o1.Term, locals ...string) string {
	w := p.newWriter()
	w.locals = append(w.locals, locals...)
	w.next = len(locals)
	w.term(t)
	return w.String()
}

// Prop returns property number i, like "prop even: forall [(x0 Int)]. true".
func (p Printer) Prop(i int, prop o1.Prop) string {
	w := p.newWriter()
	w.text("prop ", nameAt(p.Naming.Props, i, "prop"), ": forall [")
	for j, binder := range prop.Binders {
		w.binder(j, w.fresh(), binder)
	}
	w.text("]. ")
	w.term(prop.Body)
	return w.String()
}

func (p Printer) typeVars(n int) string {
	names := make([]string, n)
	for i := range names {
		names[i] = nameAt(p.Naming.TypeVars, i, "t")
	}
	return strings.Join(names, " ")
}

// nameAt returns names[i], or makes a name up where metadata has none.
func nameAt(names []string, i int, prefix string) string {
	if i < len(names) {
		return names[i]
	}
	return prefix + strconv.Itoa(i)
}

// ctorName returns what the latest put of a datatype calls a constructor
// (SPEC §3.2).
func ctorName(metas o1.Metas, data o1.ID, index int) string {
	if m, err := metas.Meta(data); err == nil && index < len(m.CtorNames) {
		return m.CtorNames[index]
	}
	return fmt.Sprintf("#%s.%d", data.Short(), index)
}

// A writer prints one term or declaration. It stops with "…" at the limit on a
// printed value.
type writer struct {
	Printer
	strings.Builder
	full   bool
	labels map[o1.ID]string
	locals []string
	next   int             // the number of the next binder
	counts map[o1.Term]int // binders within each call that has been counted
}

func (p Printer) newWriter() *writer { return &writer{Printer: p, labels: map[o1.ID]string{}} }

func (w *writer) text(parts ...string) {
	for _, s := range parts {
		if w.full {
			return
		}
		w.full = w.Len() > o1.MaxObjectBytes
		if w.full {
			s = "…"
		}
		w.WriteString(s)
	}
}

func (w *writer) label(id o1.ID) string {
	if _, ok := w.labels[id]; !ok {
		w.labels[id] = o1.Label(w.Env, id)
	}
	return w.labels[id]
}

func (w *writer) typeText(t o1.Type) string {
	return types.Names{Data: w.label, Vars: w.Naming.TypeVars}.Format(t, o1.MaxObjectBytes-w.Len())
}
