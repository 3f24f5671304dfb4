package lsp

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/layout"
)

// Formatting is `oath fmt`, except that line ends are left to the editor. It
// changes nothing in a file whose brackets do not pair up, which has its error.
func (s *server) Formatting(_ context.Context, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	_, doc, err := s.open(params.TextDocument)
	if err != nil {
		return nil, err
	}
	edits := []protocol.TextEdit{}
	file, unreadable := syntax.Parse(doc.Name, []byte(doc.Text))
	if unreadable != nil {
		return edits, nil
	}
	tidy, err := layout.Format(file)
	if err == nil && tidy != doc.Text && tidy != strings.ReplaceAll(doc.Text, "\r\n", "\n") {
		edits = append(edits, protocol.TextEdit{Range: doc.rangeOf(syntax.Span{End: int32(len(doc.Text))}), NewText: tidy})
	}
	return edits, err
}
