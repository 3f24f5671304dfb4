package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func (c cursor) renamable() (occurrence, error) {
	o, ok := c.name()
	switch d := c.declarations()[o.symbol]; {
	case !ok || o.binder == nil && d == nil:
		return o, errors.New("only a definition, a constructor, a property, a lemma or a variable can be renamed")
	case d != nil && d.doc.isLibrary:
		return o, fmt.Errorf("%s is defined outside the project", o.name)
	}
	return o, nil
}

func (s *server) PrepareRename(_ context.Context, params *protocol.PrepareRenameParams) (protocol.PrepareRenameResult, error) {
	c, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	o, err := c.renamable()
	if err != nil {
		return nil, err
	}
	return new(c.doc.rangeOf(o.Span)), nil
}

func (s *server) Rename(_ context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	if !syntax.IsSymbol(params.NewName) {
		return nil, fmt.Errorf("%q is not a name", params.NewName)
	}
	if b, err := s.buffer(params.TextDocument.URI); err == nil {
		b.workspace.view, b.workspace.onDisk = nil, false // an edit to a file that has since changed would garble it
	}
	c, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	o, err := c.renamable()
	if err != nil {
		return nil, err
	}
	spans, changes := map[*document][]syntax.Span{}, map[uri.URI][]protocol.TextEdit{}
	c.eachOccurrence(o.symbol, func(doc *document, o occurrence) {
		u := s.uriOf(doc.Name)
		spans[doc], changes[u] = append(spans[doc], o.Span), append(changes[u], protocol.TextEdit{Range: doc.rangeOf(o.Span), NewText: params.NewName})
	})
	if err := cmp.Or(c.checkRename(spans, params.NewName), c.checkProofs(o.symbol, params.NewName)); err != nil {
		return nil, err
	}
	return &protocol.WorkspaceEdit{Changes: changes}, nil
}

// checkRename tries a renaming out. Names are no part of a hash, so one that
// captures nothing leaves every hash as it was.
func (v *view) checkRename(spans map[*document][]syntax.Span, name string) error {
	loader := project.Loader{Overlay: v.server.overlay(v.workspace)}
	before, err := loader.Load(v.workspace.root)
	if err != nil {
		return err
	}
	if mistakes := allErrors(before); len(mistakes) > 0 {
		return fmt.Errorf("mend the project's errors first, so that the renaming can be checked: %w", mistakes[0])
	}
	for doc, spans := range spans {
		loader.Overlay[doc.Name] = []byte(replaced(doc.Text, spans, name))
	}
	after := loader.Reload()
	if mistakes := allErrors(after); len(mistakes) > 0 {
		return fmt.Errorf("with that name: %w", mistakes[0])
	}
	hashes := map[o1.ID]int{}
	for _, d := range before.Definitions {
		hashes[d.ID]++
	}
	for _, d := range after.Definitions {
		hashes[d.ID]--
		if hashes[d.ID] < 0 {
			return fmt.Errorf("that name would change the meaning of %s, at %s", d.Name, d.Pos)
		}
	}
	return nil
}

// checkProofs refuses a name that a proof has already, where s could capture it.
// A proof has no hash that would show that.
func (v *view) checkProofs(s symbol, name string) error {
	for _, doc := range v.documents {
		for i := 0; doc.isProof() && i < len(doc.Forms); i++ {
			all := v.occurrences(doc, doc.Forms[i])
			mentionsIt := slices.ContainsFunc(all, func(o occurrence) bool { return o.symbol == s })
			for _, o := range all {
				if o.name == name && o.space == s.space && o.symbol != s && (mentionsIt || s.binder == nil && o.binder == nil) {
					return fmt.Errorf("%s means something else at %s", name, doc.Pos(o.Span))
				}
			}
		}
	}
	return nil
}

func replaced(text string, spans []syntax.Span, with string) string {
	slices.SortFunc(spans, func(a, b syntax.Span) int { return int(a.Start - b.Start) })
	var b strings.Builder
	var copied int32
	for _, span := range spans {
		b.WriteString(text[copied:span.Start] + with)
		copied = span.End
	}
	return b.String() + text[copied:]
}
