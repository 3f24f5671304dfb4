package lsp

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/oath/oath/o1/syntax"
)

// signature returns a declaration on one line, and where each parameter is in
// that line, in the protocol's units.
func (d *declaration) signature() (label string, params []protocol.ParameterInformation) {
	oneLine := func(f *syntax.Form) string { return strings.Join(strings.Fields(d.doc.Source(f.Span)), " ") }
	var operands []*syntax.Form
	name, result := d.name.Text, ""
	switch head := d.form.Head(); {
	case d.form != d.top && d.top.Head() == "data":
		operands, result = d.form.Items[1:], " : "+d.top.Name()
	case d.form != d.top:
		name, operands = d.top.Name()+"."+name, item(d.form, 2).Items
	case head == "defn":
		operands, result = item(d.form, 3).Items, " : "+oneLine(item(d.form, 4))
	case head == "lemma":
		operands = item(d.form, 3).Items
	default:
		return oneLine(d.form), nil
	}
	label = "(" + name
	for _, operand := range operands {
		start := units(label) + 1
		label += " " + oneLine(operand)
		params = append(params, protocol.ParameterInformation{Label: protocol.ParameterInformationLabelTuple{uint32(start), uint32(units(label))}})
	}
	return label + ")" + result, params
}

func (s *server) SignatureHelp(_ context.Context, params *protocol.SignatureHelpParams) (*protocol.SignatureHelp, error) {
	c, err := s.cursor(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	path := c.around()
	if len(path) == 0 {
		return nil, nil
	}
	all := c.occurrences(c.doc, path[0])
	for _, call := range slices.Backward(path) {
		i := slices.IndexFunc(all, func(o occurrence) bool { return call.Head() != "" && o.End == call.Items[0].End && !o.defines })
		if i < 0 || all[i].space == typeSpace || c.declarations()[all[i].symbol] == nil {
			continue
		}
		d := c.declarations()[all[i].symbol]
		active := uint32(len(call.Items) - 2)
		if active > 0 && call.Items[1].Kind == syntax.Brack {
			active--
		}
		signature := protocol.SignatureInformation{Documentation: protocol.String(d.doc.CommentAbove(d.form))}
		signature.Label, signature.Parameters = d.signature()
		return &protocol.SignatureHelp{Signatures: []protocol.SignatureInformation{signature}, ActiveSignature: new(uint32(0)), ActiveParameter: protocol.NewNullable(active)}, nil
	}
	return nil, nil
}
