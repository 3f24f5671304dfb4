package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/oath/oath/internal/text"
)

// WriteDOT writes the graph alone, for Graphviz. An edge goes from a definition
// to one that it uses.
func (r *Report) WriteDOT(w io.Writer) error {
	fills := [...]string{"#fde3e1", "#eceef1", "#fdf0cd", "#d9f3e1", "#e3ecfb"} // by strength
	// A label reads backslashes as escapes, and ampersands as entities.
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	out := bufio.NewWriter(w)
	fmt.Fprintln(out, "digraph oath {")
	fmt.Fprintln(out, `  node [shape=box, style="rounded,filled", fontname="sans-serif"];`)
	for _, n := range r.nodes {
		note, border := "", 1
		if n.WeakestLink {
			note, border = ", weakest link", 3
		}
		if n.Undermined {
			note += ", uses what is falsified"
		}
		fmt.Fprintf(out, `  n%d [label="%s\n%s %s%s", fillcolor="%s", penwidth=%d];`+"\n",
			n.index, quote.Replace(text.Safe(n.Name)), n.Level.Mark(), n.Level, note, fills[n.Level.strength()], border)
		for _, dep := range n.Deps {
			fmt.Fprintf(out, "  n%d -> n%d;\n", n.index, dep)
		}
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}
