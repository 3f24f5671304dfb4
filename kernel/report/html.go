package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/oath/oath/internal/text"
)

var (
	//go:embed assets/page.html
	pageTemplate string
	//go:embed assets/page.css
	style string
	//go:embed assets/definition.js
	definitionScript string
	//go:embed assets/address.js
	addressScript string
	//go:embed assets/graph.js
	graphScript string
	//go:embed assets/panel.js
	panelScript string
	//go:embed assets/page.js
	pageScript string
)

// A page is what the template shows.
type page struct {
	Title   string
	Project bool
	Count   int
	Tallies []tally
	Weakest *node
	Rows    [][]*node
	Nodes   []*node

	Policy string
	Style  template.CSS
	Script template.JS
}

type tally struct {
	Level level
	Count int
}

// WriteHTML writes the report as one page. Its Content-Security-Policy lets it
// run its own script and style, and load nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	if r.graphOnly {
		return errors.New("the report was built with GraphOnly, and so has no page")
	}
	t, err := template.New("page").Funcs(template.FuncMap{"safe": text.Safe}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	script := definitionScript + addressScript + graphScript + panelScript + pageScript
	p := page{
		Title: r.title(), Project: r.project != "", Count: len(r.nodes), Rows: r.rows(), Nodes: r.nodes,
		Style: template.CSS(style), Script: template.JS(script),
		Policy: fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; img-src data:; "+
			"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'", hashSource(script), hashSource(style)),
	}
	counts := map[level]int{}
	for _, n := range r.nodes {
		counts[n.Level]++
		if n.WeakestLink {
			p.Weakest = n
		}
	}
	for _, l := range levels() {
		if counts[l] > 0 {
			p.Tallies = append(p.Tallies, tally{l, counts[l]})
		}
	}
	return t.Execute(w, p)
}

// hashSource names an inline script or style in a policy.
func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (r *Report) title() string {
	const shown = 4
	switch {
	case r.project != "":
		return r.project
	case len(r.names) == 0:
		return "The whole store"
	case len(r.names) > shown:
		return fmt.Sprintf("%s and %d more", strings.Join(r.names[:shown-1], ", "), len(r.names)-shown+1)
	}
	return strings.Join(r.names, ", ")
}
