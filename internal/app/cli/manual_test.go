package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/internal/app/verb"
	"github.com/oath/oath/internal/dev/golden"
	"github.com/oath/oath/internal/dev/testenv"
)

const manualHead = "<!-- Written by `make bless` from the table in internal/app/verb. -->\n# Verbs and tools\n\n" +
	"`oath VERB --help` has each verb's flags and an example. A verb marked † also works on\n" +
	"[a registry](sharing.md#publish-to-a-registry), with `--remote`.\n"

const toolsHead = "\n## MCP tools\n\nRequired arguments are in bold, but `all` can stand in for a name. A caller who may only read gets\n" +
	"the result of a tool that records, and nothing is kept. A tool that writes refuses such a caller.\n\n| Tool | Arguments | On | Effect |\n|---|---|---|---|\n"

// TestTheManualListsEveryVerb also writes that page, under make bless.
func TestTheManualListsEveryVerb(t *testing.T) {
	verbs := newApp().verbs()
	slices.SortFunc(verbs, func(a, b *verb.Verb) int { return cmp.Compare(a.Name, b.Name) })
	page := manualHead
	for _, group := range verb.Groups() {
		page += fmt.Sprintf("\n| %s | |\n|---|---|\n", group)
		for _, v := range verbs {
			if v.Group == group {
				page += commandRow(v)
			}
		}
	}
	page += toolsHead
	for _, v := range verbs {
		if v.Tool != "" {
			page += toolRow(v)
		}
	}
	golden.File(t, filepath.Join(testenv.Root(t), "docs", "verbs.md"), []byte(page))
}

func commandRow(v *verb.Verb) string {
	usage, remote := strings.TrimSpace(v.Name+" "+v.Usage), ""
	if slices.ContainsFunc(v.Params(), func(p verb.Param) bool { return p.Name == "remote" }) {
		remote = " †"
	}
	return fmt.Sprintf("| [`%s`](%s.md)%s | %s |\n", strings.ReplaceAll(usage, "|", `\|`), v.Page, remote, v.Summary)
}

func toolRow(v *verb.Verb) string {
	var arguments []string
	for _, p := range v.ToolParams() {
		shown := "`" + p.Name + "`"
		if p.Required {
			shown = "**" + shown + "**"
		}
		arguments = append(arguments, shown)
	}
	on := "a store"
	switch {
	case v.Project:
		on = "a project"
	case v.AlsoProject:
		on = "either"
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s |\n", v.ToolName(), strings.Join(arguments, ", "), on, v.Effect)
}
