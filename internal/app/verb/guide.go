package verb

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/oath/oath/docs"
)

func init() {
	choice := strings.Join(topics(), ", ")
	add(&Verb{
		Name: "guide", Usage: "TOPIC", Group: Write, Page: "language", Store: NoStore, AlsoProject: true,
		Summary: "Print a page of the manual",
		Doc:     "Guide prints a page of the manual. TOPIC is one of " + choice + ".",
		Example: "oath guide language",
		Tool:    "Read a page of the manual: " + choice + ". Read language before you write much. When a proof stays open, read guiding-proofs in a project, and proofs in a store. Most of its commands are tools of the same name.",
		Run: Runs(func(_ *Call, in struct {
			Topic string `arg:"operand,required" help:"the page to read"`
		}) Result {
			i := slices.Index(topics(), strings.TrimSuffix(in.Topic, ".md")) // as a link spells it
			if i < 0 {
				return Fail(fmt.Errorf("there is no guide %.100q; choose from %s", in.Topic, choice))
			}
			return One(Guides()[i], nil, func(g Guide) string { return g.Text })
		}),
	})
}

// A Guide is a page of the manual, in Markdown.
type Guide struct {
	Topic string `json:"topic"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

func topics() []string {
	files, _ := fs.Glob(docs.Guides, "*.md") // they are built in, so nothing can fail
	for i := range files {
		files[i] = strings.TrimSuffix(files[i], ".md")
	}
	return files
}

// Guides returns the pages that the verb guide serves.
func Guides() (guides []Guide) {
	for _, topic := range topics() {
		page, _ := docs.Guides.ReadFile(topic + ".md")
		title, _, _ := strings.Cut(strings.TrimPrefix(string(page), "# "), "\n")
		guides = append(guides, Guide{topic, strings.TrimSpace(title), string(page)})
	}
	return guides
}
