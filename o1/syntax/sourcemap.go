package syntax

import (
	"sync"

	"github.com/oath/oath/o1"
)

// A SourceMap leads from the nodes of an elaborated term back to the text. It
// knows nodes by their pointers, and builds its table on first use.
type SourceMap struct {
	File *File
	Form *Form // the whole definition or expression

	notes        []note // by node of the draft, inner forms first
	props        []propSource
	draft, final []o1.Term // the roots before and after inference

	index sync.Once
	table map[o1.Term]*note
}

type note struct {
	term    o1.Term
	form    *Form
	binders [][]string // by arm; a lambda or let has one
}

type propSource struct {
	form    *Form
	binders []string
}

func (m *SourceMap) note(t o1.Term, f *Form, binders ...[]string) o1.Term {
	m.notes = append(m.notes, note{t, f, binders})
	return t
}

func (m *SourceMap) find(t o1.Term) *note {
	m.index.Do(func() {
		m.table = make(map[o1.Term]*note, len(m.notes))
		for i := range m.notes {
			m.table[m.notes[i].term] = &m.notes[i]
		}
		for i := range m.draft {
			m.carry(m.draft[i], m.final[i])
		}
	})
	return m.table[t]
}

// carry gives the nodes that inference copied the notes of their originals.
func (m *SourceMap) carry(draft, final o1.Term) {
	if draft == final {
		return
	}
	m.table[final] = m.table[draft]
	finals := o1.Children(final)
	for i, kid := range o1.Children(draft) {
		m.carry(kid, finals[i])
	}
}

// roots returns the body and the properties of d, if it is a function.
func roots(d o1.Def) []o1.Term {
	f, ok := d.(*o1.Func)
	if !ok {
		return nil
	}
	terms := []o1.Term{f.Body}
	for _, p := range f.Props {
		terms = append(terms, p.Body)
	}
	return terms
}

// For returns the same map for d, a definition of the same shape whose
// references or types differ.
func (m *SourceMap) For(d o1.Def) *SourceMap {
	return &SourceMap{File: m.File, Form: m.Form, notes: m.notes, props: m.props, draft: m.draft, final: roots(d)}
}

// Span returns the text that t came from. All the nodes of a literal or of one
// call have the same. For a node from elsewhere it is the whole form, and ok
// is false.
func (m *SourceMap) Span(t o1.Term) (span Span, ok bool) {
	if n := m.find(t); n != nil {
		return n.form.Span, true
	}
	return m.Form.Span, false
}

// Errorf returns an error, or a warning, that points at t.
func (m *SourceMap) Errorf(t o1.Term, format string, args ...any) *Error {
	span, _ := m.Span(t)
	return m.File.Errorf(span, format, args...)
}

// Binders returns the names that t binds: that of a lambda or let, for which
// arm is 0, or those of one arm of a match.
func (m *SourceMap) Binders(t o1.Term, arm int) []string {
	if n := m.find(t); n != nil && 0 <= arm && arm < len(n.binders) {
		return n.binders[arm]
	}
	return nil
}

// Prop returns the text of property i and the names of its binders.
func (m *SourceMap) Prop(i int) (span Span, binders []string) {
	if i < 0 || i >= len(m.props) {
		return m.Form.Span, nil
	}
	return m.props[i].form.Span, m.props[i].binders
}
