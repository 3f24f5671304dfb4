package lsp

import (
	"cmp"
	"context"
	"path/filepath"
	"regexp"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
)

func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	c, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	o, ok := c.name()
	var text string
	switch d := c.declarations()[o.symbol]; {
	case d != nil:
		text = c.describe(d)
	case ok && o.binder != nil && o.space == valueSpace:
		if t := c.typeOfVariable(o); t != "" {
			text = code("(" + o.name + " " + t + ")")
		}
	}
	if text == "" {
		return nil, nil
	}
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}, Range: new(c.doc.rangeOf(o.Span))}, nil
}

// describe returns a declaration's type, comment, laws and assurance, in Markdown.
func (v *view) describe(d *declaration) string {
	parts := []string{code(d.header())}
	if comment := d.doc.CommentAbove(d.form); comment != "" {
		parts = append(parts, prose(comment))
	}
	var laws []string
	for _, prop := range properties(d.form) {
		law := d.doc.excerpt(prop)
		if verdict := v.workspace.verdicts.word(d.top.Name() + "." + prop.Name()); verdict != "" && !d.doc.isLibrary {
			law = "; " + verdict + "\n" + law
		}
		laws = append(laws, law)
	}
	if len(laws) > 0 {
		parts = append(parts, code(strings.Join(laws, "\n")))
	}
	switch {
	case d.doc.isLibrary:
		parts = append(parts, prose("From "+filepath.Base(d.doc.Name)+"."))
	case d.form != d.top || d.top.Head() != "defn" || d.doc.isProof():
	case len(laws) == 0:
		parts = append(parts, "Assurance: asserted (it has no properties)")
	default:
		parts = append(parts, "Assurance: "+prose(cmp.Or(v.workspace.verdicts.assurance(d.top.Name()), "not known yet")))
	}
	return strings.Join(parts, "\n\n")
}

// header returns a function without its body, a lemma without its proof, the
// datatype of a constructor, and anything else whole.
func (d *declaration) header() string {
	switch head := d.form.Head(); {
	case d.form == d.top && (head == "defn" || head == "lemma") && len(d.form.Items) > 5:
		return d.doc.excerpt(&syntax.Form{Span: syntax.Span{Start: d.form.Start, End: d.form.Items[4].End}}) + " …)"
	case d.top.Head() == "data":
		return d.doc.excerpt(d.top)
	}
	return d.doc.excerpt(d.form)
}

// excerpt returns the text of f, moved to the left margin.
func (d *document) excerpt(f *syntax.Form) string {
	indent := strings.Repeat(" ", d.Pos(f.Span).Col-1)
	return strings.NewReplacer("\r\n"+indent, "\n", "\n"+indent, "\n").Replace(d.Source(f.Span))
}

// code and prose keep the author's text from being read as Markdown.
func code(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "oath\n" + text + "\n" + fence
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>#|~&!]")

func prose(text string) string { return markup.ReplaceAllString(text, `\$0`) }

// typeOfVariable returns the type that is written beside a variable or, for one
// of a pattern, the type that it has where it is used.
func (c cursor) typeOfVariable(o occurrence) string {
	top := c.doc.formAt(c.offset)
	if binder := parentOf(top, o.binder); binder != nil && binder.Head() != "" && binder.Items[0] == o.binder && len(binder.Items) > 1 {
		if around := parentOf(top, binder); around.Head() != "match" {
			return c.doc.excerpt(binder.Items[1])
		}
	}
	d, err := c.Nominal.Elaborate(c.doc.File, top)
	if err != nil {
		return ""
	}
	f := typeFinder{env: c.Nominal, source: d.Source, uses: map[syntax.Span]bool{}}
	for _, use := range c.occurrences(c.doc, top) {
		f.uses[use.Span] = use.symbol == o.symbol && !use.defines
	}
	f.scope.Self, _ = d.Def.(*o1.Func)
	f.walk(f.scope.Self.Body)
	for _, prop := range f.scope.Self.Props {
		f.walk(prop.Body, prop.Binders...)
	}
	if f.found == nil {
		return ""
	}
	return syntax.Printer{Env: c.Nominal, Naming: d.Naming}.Type(f.found)
}

// A typeFinder looks for the type of a variable that is used at given places.
type typeFinder struct {
	env    o1.Defs
	source *syntax.SourceMap
	uses   map[syntax.Span]bool
	scope  types.Scope
	found  o1.Type
}

func (f *typeFinder) walk(t o1.Term, bound ...o1.Type) {
	outer := f.scope.Locals
	f.scope.Locals = append(outer, bound...)
	defer func() { f.scope.Locals = outer }()
	switch t := t.(type) {
	case *o1.Var:
		if span, _ := f.source.Span(t); f.uses[span] {
			f.found = f.scope.Locals[len(f.scope.Locals)-1-t.Index]
		}
	case *o1.Lam:
		f.walk(t.Body, t.Param)
	case *o1.Let:
		f.walk(t.Bound)
		f.walk(t.Body, t.Type)
	case *o1.Match:
		f.walk(t.Scrutinee)
		subject, _ := types.TypeOf(f.env, f.scope, t.Scrutinee) // it has passed the gate
		data, _ := o1.LookupData(f.env, t.Data)
		for i, arm := range t.Arms {
			f.walk(arm, data.Fields(subject.(*o1.DataType), i)...)
		}
	default:
		for _, kid := range o1.Children(t) {
			f.walk(kid)
		}
	}
}
