package lsp

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/oath/oath/o1/syntax"
)

// A cursor is the place that a request is about.
type cursor struct {
	*view
	doc    *document
	offset int32
}

func (s *server) cursor(at protocol.TextDocumentPositionParams) (cursor, error) {
	v, doc, err := s.open(at.TextDocument)
	if err != nil {
		return cursor{}, err
	}
	return cursor{v, doc, doc.offset(at.Position)}, nil
}

func (c cursor) name() (occurrence, bool) { return c.occurrenceAt(c.doc, c.offset) }

func (s *server) location(doc *document, span syntax.Span) protocol.Location {
	return protocol.Location{URI: s.uriOf(doc.Name), Range: doc.rangeOf(span)}
}

func (s *server) Definition(_ context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	c, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	found := protocol.LocationSlice{}
	o, ok := c.name()
	switch d := c.declarations()[o.symbol]; {
	case ok && o.binder != nil:
		c.eachOccurrence(o.symbol, func(doc *document, o occurrence) {
			if o.defines {
				found = append(found, s.location(doc, o.Span))
			}
		})
	case d != nil:
		path, err := s.fileOf(d.doc)
		if err != nil {
			return nil, err
		}
		found = append(found, protocol.Location{URI: s.uriOf(path), Range: d.doc.rangeOf(d.name.Span)})
	}
	return found, nil
}

func (s *server) References(_ context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	c, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	found := []protocol.Location{}
	if o, ok := c.name(); ok {
		c.eachOccurrence(o.symbol, func(doc *document, o occurrence) {
			if !o.defines || params.Context.IncludeDeclaration {
				found = append(found, s.location(doc, o.Span))
			}
		})
	}
	return found, nil
}

func (d *declaration) kind() protocol.SymbolKind {
	switch head := d.top.Head(); {
	case head == "data" && d.form != d.top:
		return protocol.SymbolKindEnumMember
	case head == "data":
		return protocol.SymbolKindEnum
	case head == "type":
		return protocol.SymbolKindStruct
	case head == "defn" && d.form == d.top:
		return protocol.SymbolKindFunction
	}
	return protocol.SymbolKindProperty
}

func (s *server) DocumentSymbol(_ context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	_, doc, err := s.open(params.TextDocument)
	if err != nil {
		return nil, err
	}
	outline := protocol.DocumentSymbolSlice{}
	add := func(_ symbol, d *declaration) {
		entry := protocol.DocumentSymbol{Name: d.name.Text, Kind: d.kind(), Range: doc.rangeOf(d.form.Span), SelectionRange: doc.rangeOf(d.name.Span)}
		if d.form == d.top {
			outline = append(outline, entry)
		} else {
			parent := &outline[len(outline)-1]
			parent.Children = append(parent.Children, entry)
		}
	}
	for _, top := range doc.Forms {
		declarations(doc, top, add)
		if head := top.Head(); top.Name() != "?" && (head == "proof" || head == "terminates" || head == "tested" || head == "witness") {
			add(symbol{}, &declaration{doc, top, top, top.Items[1]})
		}
	}
	return outline, nil
}

func (s *server) Symbols(_ context.Context, params *protocol.WorkspaceSymbolParams) (protocol.WorkspaceSymbolResult, error) {
	found := protocol.SymbolInformationSlice{}
	for _, w := range s.workspaces {
		v, err := s.current(w)
		if err != nil {
			continue // its last file has been closed or removed
		}
		for _, doc := range v.documents {
			for _, top := range doc.Forms {
				declarations(doc, top, func(sym symbol, d *declaration) {
					if strings.Contains(strings.ToLower(sym.name), strings.ToLower(params.Query)) {
						base := protocol.BaseSymbolInformation{Name: sym.name, Kind: d.kind()}
						found = append(found, protocol.SymbolInformation{BaseSymbolInformation: base, Location: s.location(doc, d.name.Span)})
					}
				})
			}
		}
	}
	return found, nil
}
