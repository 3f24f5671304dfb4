package mcp

import (
	"context"
	_ "embed"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/internal/app/verb"
)

// instructions are what a client always shows its model. Some cut them at 2,048
// characters, so the rest is in the guides.
//
//go:embed instructions.md
var instructions string

// addGuides offers as resources the pages that the tool guide has.
func addGuides(server *sdk.Server) {
	for _, g := range verb.Guides() {
		page := &sdk.Resource{URI: "oath://guide/" + g.Topic, Name: g.Topic, Title: g.Title, MIMEType: "text/markdown", Size: int64(len(g.Text))}
		server.AddResource(page, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: page.URI, MIMEType: page.MIMEType, Text: g.Text}}}, nil
		})
	}
}
