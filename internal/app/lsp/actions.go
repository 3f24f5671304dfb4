package lsp

import (
	"context"
	"path/filepath"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/oath/oath/o1/syntax"
)

func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	v, doc, err := s.open(params.TextDocument)
	if err != nil {
		return nil, err
	}
	actions := []protocol.CommandOrCodeAction{}
	start, end := doc.offset(params.Range.Start), doc.offset(params.Range.End)
	for _, f := range v.findings() {
		if f.path != doc.Name || f.span.End < start || end < f.span.Start {
			continue
		}
		action := &protocol.CodeAction{Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: []protocol.Diagnostic{v.diagnostic(f)}}
		switch {
		case f.fix != nil:
			action.Title, action.Edit = f.fix.Title, s.edit(doc, f.fix.Span, f.fix.Text)
		case f.proof != "":
			path := strings.TrimSuffix(doc.Name, filepath.Ext(doc.Name)) + ".proof"
			action.Title, action.Edit = "Start a proof in "+filepath.Base(path), v.appendTo(path, f.proof)
		default:
			continue
		}
		actions = append(actions, action)
	}
	return actions, nil
}

func (s *server) edit(doc *document, span syntax.Span, text string) *protocol.WorkspaceEdit {
	return &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{s.uriOf(doc.Name): {{Range: doc.rangeOf(span), NewText: text}}}}
}

// appendTo returns the edit that ends a file with text, and makes the file if need be.
func (v *view) appendTo(path, text string) *protocol.WorkspaceEdit {
	if doc := v.byPath[path]; doc != nil {
		end := int32(len(doc.Text))
		return v.server.edit(doc, syntax.Span{Start: end, End: end}, "\n"+text)
	}
	file := protocol.TextDocumentIdentifier{URI: uri.File(path)}
	return &protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{
		&protocol.CreateFile{Kind: "create", URI: file.URI, Options: &protocol.CreateFileOptions{IgnoreIfExists: new(true)}},
		&protocol.TextDocumentEdit{
			TextDocument: protocol.OptionalVersionedTextDocumentIdentifier{TextDocumentIdentifier: file},
			Edits:        []protocol.TextDocumentEditElement{&protocol.TextEdit{NewText: text}},
		},
	}}
}
