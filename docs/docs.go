// Package docs holds the pages of the manual that oath itself serves, to people
// and to agents.
package docs

import "embed"

// Guides has the pages on writing and proving programs.
//
//go:embed language.md projects.md proofs.md guiding-proofs.md
var Guides embed.FS
