package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

const delimiters = " \t\r\n()[]{};\""

// word returns the span of the name that the cursor is in or after, which may be empty.
func (c cursor) word() syntax.Span {
	end := strings.IndexAny(c.doc.Text[c.offset:]+" ", delimiters)
	return syntax.Span{Start: int32(strings.LastIndexAny(c.doc.Text[:c.offset], delimiters) + 1), End: c.offset + int32(end)}
}

// rewritten reads the top-level form at the cursor as far as the present word, and
// then text. What follows the cursor is likely to be unfinished. It returns nil,
// or the form and the offset of text within its file.
func (c cursor) rewritten(text string) (top *syntax.Form, at int32) {
	end := c.word().Start
	top = c.doc.formAt(end)
	if top == nil {
		return nil, 0
	}
	file, _, err := syntax.Salvage("", []byte(c.doc.Text[top.Start:end]+text))
	if err != nil || len(file.Forms) == 0 {
		return nil, 0
	}
	return file.Forms[len(file.Forms)-1], end - top.Start
}

// around returns the forms that hold the present word, outermost first, with a
// placeholder for it as the last item of each. It returns nil within a comment
// or a string.
func (c cursor) around() (path []*syntax.Form) {
	f, _ := c.rewritten(placeholder)
	for ; f != nil && len(f.Items) > 0; f = f.Items[len(f.Items)-1] {
		path = append(path, f)
	}
	if f == nil || f.Kind != syntax.Atom || f.Text != placeholder {
		return nil
	}
	return path
}

// placeholder stands for the name that is being typed.
const placeholder = "\x00"

var (
	topLevelWords = strings.Fields("defn data type")
	proofWords    = strings.Fields("lemma proof terminates tested witness")
	stepWords     = strings.Fields("auto use have do decreases unfold hide")
	typeWords     = strings.Fields("Int Bool Rat Float ->")
	headWords     = strings.Fields("fn let if cond else match list with implies and or not neg fp-eq to-rat to-float floor hmac-sha256 bytes-eq-ct")
)

// A menu is the completions of one word.
type menu struct {
	cursor
	replaces protocol.Range
	items    []protocol.CompletionItem
}

// add offers a name. Those of a lower rank come first.
func (m *menu) add(rank int, name string, kind protocol.CompletionItemKind, detail string) {
	entry := protocol.CompletionItem{
		Label: name, Kind: kind, SortText: protocol.NewOptional(string(rune('0'+rank)) + name),
		TextEdit: &protocol.TextEdit{Range: m.replaces, NewText: name},
	}
	if detail != "" {
		entry.Detail.Set(strings.Join(strings.Fields(detail), " "))
	}
	m.items = append(m.items, entry)
}

func (m *menu) keywords(words ...string) {
	for _, word := range words {
		m.add(2, word, protocol.CompletionItemKindKeyword, "")
	}
}

func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	c, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	m := &menu{cursor: c, replaces: c.doc.rangeOf(syntax.Span{Start: c.word().Start, End: c.offset}), items: []protocol.CompletionItem{}}
	if path := c.around(); len(path) > 0 {
		m.fill(path[0], path[len(path)-1])
	}
	slices.SortFunc(m.items, func(a, b protocol.CompletionItem) int { return cmp.Compare(a.Label, b.Label) })
	return protocol.CompletionItemSlice(m.items), nil
}

// fill offers what can stand at the placeholder, which is the last item of parent.
func (m *menu) fill(top, parent *syntax.Form) {
	isHead := parent.Head() == placeholder
	mentions, claimed := m.mentionsIn(top)
	i := slices.IndexFunc(mentions, func(mention shorthand.Mention) bool { return mention.Name == placeholder })
	switch claim := slices.IndexFunc(claimed, func(o occurrence) bool { return o.name == placeholder }); {
	case isHead && parent == top && m.doc.isProof():
		m.keywords(slices.Concat(topLevelWords, proofWords)...)
	case isHead && parent == top:
		m.keywords(topLevelWords...)
	case claim >= 0 && !claimed[claim].defines:
		m.declared(claimed[claim].space, false)
	case i < 0:
		m.unmentioned(top, parent)
	case mentions[i].Defines || mentions[i].Binder != nil: // the author is making a name up
	case mentions[i].Role == shorthand.Type:
		if !isHead {
			m.variables(mentions, "(-> ")
		}
		m.declared(typeSpace, false)
		m.keywords(typeWords...)
	case mentions[i].Role == shorthand.Constructor:
		m.declared(valueSpace, true)
	default:
		if isHead {
			m.keywords(headWords...)
			m.variables(mentions, "if ")
		} else {
			m.keywords("true", "false")
			m.variables(mentions, "(if ")
		}
		m.declared(valueSpace, false)
	}
}

// unmentioned is for a place that holds no name of a definition or variable.
func (m *menu) unmentioned(top, parent *syntax.Form) {
	switch {
	case parent.Head() == "." || parent.Head() == "with" || parent.Kind == syntax.Brace:
		m.fields()
	case top.Head() == "defn" && parent.Head() == placeholder && slices.Index(top.Items, parent) > 5:
		m.keywords("prop")
	case slices.Contains(proofWords, top.Head()):
		m.keywords(append(stepWords, "if", "match", "let")...)
	}
}

func (m *menu) declared(in space, onlyCtors bool) {
	kinds := map[protocol.SymbolKind]protocol.CompletionItemKind{
		protocol.SymbolKindEnumMember: protocol.CompletionItemKindEnumMember, protocol.SymbolKindEnum: protocol.CompletionItemKindEnum,
		protocol.SymbolKindStruct: protocol.CompletionItemKindStruct, protocol.SymbolKindFunction: protocol.CompletionItemKindFunction,
		protocol.SymbolKindProperty: protocol.CompletionItemKindProperty,
	}
	for s, d := range m.declarations() {
		isCtor := d.kind() == protocol.SymbolKindEnumMember
		if s.space != in || onlyCtors && !isCtor || d.doc.isProof() && !m.doc.isProof() {
			continue
		}
		rank := 1
		if d.doc.isLibrary {
			rank = 3
		}
		detail, _ := d.signature()
		m.add(rank, s.name, kinds[d.kind()], detail)
	}
}

// variables offers those in scope. To learn which they are, it writes all that
// the form binds at the cursor, as the operands of opening.
func (m *menu) variables(mentions []shorthand.Mention, opening string) {
	var bound []string
	for _, mention := range mentions {
		if mention.Binder != nil {
			bound = append(bound, mention.Name)
		}
	}
	slices.Sort(bound)
	top, at := m.rewritten(opening + strings.Join(slices.Compact(bound), " "))
	mentions, _ = m.mentionsIn(top)
	for _, mention := range mentions {
		if mention.Binder != nil && mention.Form.Start >= at {
			m.add(0, mention.Name, protocol.CompletionItemKindVariable, "")
		}
	}
}

// fields offers those of every record type that the project's declarations spell.
func (m *menu) fields() {
	seen := map[string]bool{}
	var visit func(doc *document, f *syntax.Form)
	visit = func(doc *document, f *syntax.Form) {
		for i, item := range f.Items {
			if f.Kind == syntax.Brace && i%2 == 1 && f.Items[i-1].Kind == syntax.Atom && !seen[f.Items[i-1].Text] {
				seen[f.Items[i-1].Text] = true
				m.add(0, f.Items[i-1].Text, protocol.CompletionItemKindField, doc.Source(item.Span))
			}
			if f.Head() != "defn" || i < 5 {
				visit(doc, item)
			}
		}
	}
	for _, doc := range m.documents {
		for _, top := range doc.Forms {
			visit(doc, top)
		}
	}
}
