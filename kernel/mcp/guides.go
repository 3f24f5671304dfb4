package mcp

import (
	"context"
	_ "embed"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/internal/app/verb"
)

var (
	//go:embed instructions/store.md
	storeLoop string
	//go:embed instructions/project.md
	projectLoop string
	//go:embed instructions/language.md
	primer string
)

// instructions are what a client always shows its model. Some cut them at 2,048
// characters, so the rest is in the guides.
func instructions(onProject bool) string {
	if onProject {
		return projectLoop + "\n" + primer
	}
	return storeLoop + "\n" + primer
}

// addGuides offers as resources the pages that the tool guide has.
func addGuides(server *sdk.Server) {
	for _, g := range verb.Guides() {
		page := &sdk.Resource{URI: "oath://guide/" + g.Topic, Name: g.Topic, Title: g.Title, MIMEType: "text/markdown", Size: int64(len(g.Text))}
		server.AddResource(page, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: page.URI, MIMEType: page.MIMEType, Text: g.Text}}}, nil
		})
	}
}
