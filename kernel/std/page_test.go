package std_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/golden"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/kernel/internal/stddef"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1/syntax"
)

const preface = `# The standard library

<!-- make bless writes this page from kernel/std. -->

These are in scope in every project, and ´oath init´ puts them in a store. Your own names win over them.
Each function is total, and each law is proven. The proofs ship with ´oath´, and your goals use the laws
unasked. Names that start with ´std-´ or ´Std´ are helpers.

Each entry has a call, the type of its result, and its laws. A [proof file](guiding-proofs.md) names a law after its
function. One with a slash, such as ´sort-by/stable´, holds at every type. One with a dot is about the types that
´oath get NAME --project .´ shows, usually ´Int´. A law that ends in ´-by-int´ has a twin, ´-by-str´.
`

// sections has the library's files, as the page orders and heads them.
var sections = [][2]string{
	{"types", "Types"}, {"int", "Integers"}, {"arithmetic", "Arithmetic"}, {"list", "Lists"}, {"search", "Searching"},
	{"sort", "Sorting"}, {"str", "Strings"}, {"text", "Text"}, {"codec", "Encodings"}, {"map", "Map and Set"},
	{"ordmap", "OrdMap"}, {"ordset", "OrdSet"},
}

func TestThePageIsCurrent(t *testing.T) {
	unlisted := map[string]*syntax.Definition{}
	for _, d := range stddef.All() {
		unlisted[d.Name] = d
	}
	proofs := parse(t, []byte(std.Proofs()))
	page := strings.ReplaceAll(preface, "´", "`")
	for _, s := range sections {
		text := testenv.ReadFile(t, s[0]+".oath")
		file, types, functions := parse(t, text), "", ""
		for _, form := range file.Forms {
			d := unlisted[form.Name()]
			delete(unlisted, form.Name())
			switch {
			case d == nil:
				t.Fatalf("std.Source lacks %s", form.Name())
			case strings.HasPrefix(d.Name, "std-"):
			case form.Head() == "data":
				types += fmt.Sprintf("- `%s`\n", declaration(source(file, form)))
			case file.CommentAbove(form) == "":
				t.Errorf("%s has no comment", d.Name)
			default:
				functions += fmt.Sprintf("\n%s %s\n  %s\n%s", call(form), source(file, form.Items[4]), oneLine(file.CommentAbove(form)), laws(file, form, proofs))
			}
		}
		about, _, _ := strings.Cut(string(text), "\n\n")
		page += fmt.Sprintf("\n## [%s](../kernel/std/%s.oath)\n", s[1], s[0])
		for _, part := range []string{introduction(about, s[1]), types, "```text" + functions + "```\n"} {
			if part != "" {
				page += "\n" + part
			}
		}
	}
	for name := range unlisted {
		t.Errorf("no section has %s", name)
	}
	golden.File(t, filepath.Join(testenv.Root(t), "docs", "std.md"), []byte(page))
}

func parse(t *testing.T, text []byte) *syntax.File {
	file, err := syntax.Parse("std", text)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// introduction is the comment that a file starts with, unless it only repeats the heading.
func introduction(comment, heading string) string {
	if comment = oneLine(strings.ReplaceAll(comment, ";", "")); comment == heading+"." {
		return ""
	}
	return comment + "\n"
}

var lineBreak = regexp.MustCompile(`\n\s*`)

// source is a form as written, on one line.
func source(file *syntax.File, form *syntax.Form) string {
	return lineBreak.ReplaceAllString(file.Text[form.Start:form.End], " ")
}

// declaration is a datatype's, with … for constructors that are helpers.
func declaration(data string) string {
	if head, _, private := strings.Cut(data, "(Std"); private {
		return head + "…)"
	}
	return data
}

// call reads like (take n xs).
func call(defn *syntax.Form) string {
	words := []string{defn.Name()}
	for _, param := range defn.Items[3].Items {
		words = append(words, param.Head())
	}
	return "(" + strings.Join(words, " ") + ")"
}

// laws states a function's lemmas and its other properties. It leaves out mere
// examples, those about helpers, and the twins for keys that are strings.
func laws(file *syntax.File, defn *syntax.Form, proofs *syntax.File) (text string) {
	seen := map[string]bool{}
	add := func(mark, law, claim string) {
		if !seen[law] && !strings.HasSuffix(law, "-by-str") && !strings.Contains(claim, "(std-") {
			text += fmt.Sprintf("  %s%s %s\n", mark, law, claim)
		}
		seen[law] = true
	}
	for _, form := range proofs.Forms {
		if law, ok := strings.CutPrefix(form.Items[1].Text, defn.Name()+"/"); ok && form.Head() == "lemma" {
			add("/", law, source(proofs, form.Items[4]))
		}
	}
	for _, prop := range defn.Items[6:] {
		if len(prop.Items[2].Items) > 0 {
			add(".", prop.Items[1].Text, source(file, prop.Items[3]))
		}
	}
	return text
}
