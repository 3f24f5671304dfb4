package std_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/golden"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/kernel/internal/stddef"
	"github.com/oath/oath/kernel/std"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

const preface = `# The standard library

<!-- make bless writes this page from kernel/std. -->

These are in scope in every project, and ´oath init´ puts them in a store. Your own names win over them.
Each function is total, and each law is proven. The proofs ship with ´oath´, and your goals use the laws
unasked. ´oath get sort-by --project .´ prints a function with its laws.

A [proof file](guiding-proofs.md) names a law as ´sort-by.stable´, which is about the types that it is written
with. One marked ∀ holds at every type, as ´sort-by/stable´. Names that start with ´std-´ or ´Std´ are helpers.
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
	lemmas := parse(t, []byte(std.Proofs())).Forms
	page := strings.ReplaceAll(preface, "´", "`")
	for _, s := range sections {
		text := testenv.ReadFile(t, s[0]+".oath")
		file, types, rows := parse(t, text), "", ""
		for _, form := range file.Forms {
			d := unlisted[form.Name()]
			delete(unlisted, form.Name())
			switch {
			case d == nil:
				t.Fatalf("std.Source lacks %s", form.Name())
			case strings.HasPrefix(d.Name, "std-"):
			case form.Head() == "data":
				types += fmt.Sprintf("- `%s`\n", declaration(form))
			case file.CommentAbove(form) == "":
				t.Errorf("%s has no comment", d.Name)
			default:
				rows += fmt.Sprintf("|`%s`|`%s`|%s|%s|\n", call(form), source(form.Items[4]), oneLine(file.CommentAbove(form)), laws(d, lemmas))
			}
		}
		about, _, _ := strings.Cut(string(text), "\n\n")
		page += fmt.Sprintf("\n## [%s](../kernel/std/%s.oath)\n", s[1], s[0])
		for _, part := range []string{introduction(about, s[1]), types, "|Call|Result|Meaning|Laws|\n|---|---|---|---|\n" + rows} {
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

func source(form *syntax.Form) string {
	if form.Kind == syntax.Atom {
		return form.Text
	}
	var items []string
	for _, item := range form.Items {
		items = append(items, source(item))
	}
	if form.Kind == syntax.List {
		return "(" + strings.Join(items, " ") + ")"
	}
	return "[" + strings.Join(items, " ") + "]"
}

// declaration is a datatype's, with … for constructors that are helpers.
func declaration(data *syntax.Form) string {
	if head, _, private := strings.Cut(source(data), "(Std"); private {
		return head + "…)"
	}
	return source(data)
}

// call reads like (take n xs).
func call(defn *syntax.Form) string {
	words := []string{defn.Name()}
	for _, param := range defn.Items[3].Items {
		words = append(words, param.Head())
	}
	return "(" + strings.Join(words, " ") + ")"
}

// laws names a function's properties, but for mere examples, and its lemmas.
func laws(d *syntax.Definition, lemmas []*syntax.Form) string {
	var generic, others []string
	hasLemma := map[string]bool{}
	for _, form := range lemmas {
		if law, ok := strings.CutPrefix(form.Items[1].Text, d.Name+"/"); ok && form.Head() == "lemma" {
			generic, hasLemma[law] = append(generic, law+"∀"), true
		}
	}
	for i, prop := range d.Def.(*o1.Func).Props {
		if law := d.Naming.PropName(i); len(prop.Binders) > 0 && !hasLemma[law] {
			others = append(others, law)
		}
	}
	return strings.Join(append(generic, others...), ", ")
}
