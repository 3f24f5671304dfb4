package lsp

import (
	"slices"
	"strings"

	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

// A symbol is what a name means.
type symbol struct {
	space  space
	name   string       // for a property, FUNC.PROP
	binder *syntax.Form // for a variable or type variable
}

type space uint8

const (
	valueSpace space = iota // variables, functions and constructors
	typeSpace
	claimSpace // properties and lemmas
)

// An occurrence is a place where a symbol is written.
type occurrence struct {
	symbol
	syntax.Span
	defines bool
}

// occurrences returns those within a top-level form.
func (v *view) occurrences(doc *document, top *syntax.Form) (all []occurrence) {
	mentions, listed := doc.mentions[top]
	if !listed {
		mentions, all = v.mentionsIn(top)
	}
	for _, m := range mentions {
		if m.Form.Kind != syntax.Atom {
			continue // a literal does not spell its constructors
		}
		o := occurrence{symbol{valueSpace, m.Name, m.Binder}, m.Form.Span, m.Defines || m.Binder == m.Form}
		if m.Role == shorthand.Type {
			o.space = typeSpace
		}
		all = append(all, o)
	}
	for _, prop := range properties(top) {
		all = append(all, occurrence{symbol{space: claimSpace, name: top.Name() + "." + prop.Name()}, prop.Items[1].Span, true})
	}
	return all
}

func properties(top *syntax.Form) (props []*syntax.Form) {
	for _, item := range top.Items {
		if top.Head() == "defn" && item.Head() == "prop" && len(item.Items) > 1 {
			props = append(props, item)
		}
	}
	return props
}

// occurrenceAt returns the name under the cursor.
func (v *view) occurrenceAt(doc *document, offset int32) (occurrence, bool) {
	if top := doc.formAt(offset); top != nil {
		for _, o := range v.occurrences(doc, top) {
			if touches(o.Span, offset) {
				return o, true
			}
		}
	}
	return occurrence{}, false
}

// eachOccurrence visits every place in the project where s is written.
func (v *view) eachOccurrence(s symbol, visit func(*document, occurrence)) {
	for _, doc := range v.documents {
		for _, top := range doc.Forms {
			// A property's own name does not spell its function's.
			if !strings.Contains(doc.Source(top.Span), s.name[strings.LastIndex(s.name, ".")+1:]) {
				continue
			}
			for _, o := range v.occurrences(doc, top) {
				if o.symbol == s {
					visit(doc, o)
				}
			}
		}
	}
}

// A declaration is where a symbol that is no variable is defined.
type declaration struct {
	doc  *document
	top  *syntax.Form
	form *syntax.Form // top, or one of its constructors or properties
	name *syntax.Form
}

// declarations visits those of a top-level form.
func declarations(doc *document, top *syntax.Form, visit func(symbol, *declaration)) {
	space, declares := map[string]space{"defn": valueSpace, "data": typeSpace, "type": typeSpace, "lemma": claimSpace}[top.Head()]
	if !declares || len(top.Items) < 2 || top.Items[1].Text != top.Name() {
		return
	}
	visit(symbol{space: space, name: top.Name()}, &declaration{doc, top, top, top.Items[1]})
	for _, item := range top.Items[2:] {
		if top.Head() == "data" && item.Head() != "" {
			visit(symbol{space: valueSpace, name: item.Head()}, &declaration{doc, top, item, item.Items[0]})
		}
	}
	for _, prop := range properties(top) {
		visit(symbol{space: claimSpace, name: top.Name() + "." + prop.Name()}, &declaration{doc, top, prop, prop.Items[1]})
	}
}

// declarations returns all that the project can mention. Its own hide the library's.
func (v *view) declarations() map[symbol]*declaration {
	if v.declared == nil {
		v.declared = map[symbol]*declaration{}
		for _, doc := range slices.Concat(v.documents, v.library()) {
			for _, top := range doc.Forms {
				declarations(doc, top, func(s symbol, d *declaration) {
					if v.declared[s] == nil && (!doc.isLibrary || v.isFrom(doc, top.Name())) {
						v.declared[s] = d
					}
				})
			}
		}
	}
	return v.declared
}

func (v *view) isDefined(word string) bool { return v.declarations()[symbol{name: word}] != nil }
