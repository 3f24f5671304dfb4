package lsp

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"

	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// shop returns an editor on a small project, with its main file open.
func shop(t *testing.T) *editor {
	mem, packed := o1.NewMemory(nil), new(bytes.Buffer)
	tax := must(syntax.Load(mem, "(defn tax [] [(net Int)] Int (/ net 5))"))[0]
	must(0, must(bundle.Pack(mem, tax.Name, tax.ID)).Write(packed))
	e := newEditor(t, nil, map[string]string{
		"deps/tax.oathpkg": packed.String(),
		"types.oath":       "(type Line {qty Int price Int})\n(data Plan [] (Plan Int) (Free))\n",
		"sub/cost.oath": `; What a line *costs*.
(defn cost [] [(line Line) (plan Plan)] Int
  (match plan
    ((Plan rate) (let (net Int (* rate (. line qty))) (+ net (tax net))))
    (_ 0))
  (prop free [(line Line)] (== (cost line (Free)) 0)))

(defn total [a] [(lines (List Line)) (cost Int)] Int (+ cost (length lines)))
`,
		"sub/cost.proof": `(lemma zero [] [(l Line)] (== (cost l (Free)) 0) (use (cost.free l)))
(proof cost.free [x] (do (hide cost) (match (Free) ((Plan r) auto) (_ auto))))
(terminates cost (decreases (. line qty)))
`,
	})
	e.open("sub/cost.oath")
	return e
}

func (e *editor) hover(name, marked string) string {
	hover := must(e.server.Hover(e.Context(), &protocol.HoverParams{TextDocumentPositionParams: e.at(name, marked)}))
	if hover == nil || hover.Contents == nil {
		return ""
	}
	return hover.Contents.(*protocol.MarkupContent).Value
}

// places returns the references to the name at a place.
func (e *editor) places(name, marked string) string {
	params := &protocol.ReferenceParams{TextDocumentPositionParams: e.at(name, marked), Context: protocol.ReferenceContext{IncludeDeclaration: true}}
	var all []string
	for _, place := range must(e.server.References(e.Context(), params)) {
		all = append(all, e.nameOf(place.URI)+":"+within(e.texts[e.nameOf(place.URI)], place.Range))
	}
	return strings.Join(all, " ")
}

func TestHover(t *testing.T) {
	e := shop(t)
	for marked, want := range map[string]string{
		"(== (co¦st":     "```oath\n(defn cost [] [(line Line) (plan Plan)] Int …)\n```\n\nWhat a line \\*costs\\*.\n\n```oath\n",
		"(defn to¦tal":   "```oath\n(defn total [a] [(lines (List Line)) (cost Int)] Int …)\n```\n\nAssurance: asserted",
		"(+ co¦st":       "```oath\n(cost Int)\n```",
		"(. li¦ne":       "```oath\n(line Line)\n```",
		"(Plan ra¦te)":   "```oath\n(rate Int)\n```",
		"(Fr¦ee)":        "```oath\n(data Plan [] (Plan Int) (Free))\n```",
		"(List Li¦ne)":   "```oath\n(type Line {qty Int price Int})\n```",
		"(ta¦x net)":     "```oath\n(defn tax [] [(net Int)] Int …)\n```\n\nFrom tax.oathpkg.",
		"(len¦gth lines": "```oath\n(defn length [a] [(xs (List a))] Int …)\n```",
	} {
		if got := e.hover("sub/cost.oath", marked); !strings.HasPrefix(got, want) {
			t.Errorf("%s:\n%s", marked, cmp.Diff(want, got))
		}
	}
	if got := e.hover("sub/cost.oath", "a li¦ne"); got != "" {
		t.Errorf("a comment has the hover %s", got)
	}
}

func TestDefinition(t *testing.T) {
	e := shop(t)
	e.open("sub/cost.proof")
	for _, tt := range [][3]string{
		{"sub/cost.oath", "(plan Pl¦an)", "Plan [] (Plan"},
		{"sub/cost.oath", "((Pl¦an rate", "Plan Int)"},
		{"sub/cost.oath", "(+ co¦st", "cost Int)]"},
		{"sub/cost.oath", "(tax n¦et", "net Int (*"},
		{"sub/cost.oath", "(t¦ax net", "tax [] [(net Int)]"},
		{"sub/cost.oath", "(¦length", "length [a]"},
		{"sub/cost.proof", "(use (cost.fr¦ee", "free [(line"},
		{"sub/cost.proof", "(use (co¦st.free", "cost [] [(line"},
		{"sub/cost.proof", "(. li¦ne", "line Line) (plan"},
	} {
		found := must(e.server.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: e.at(tt[0], tt[1])})).(protocol.LocationSlice)
		if len(found) != 1 {
			t.Fatalf("%s leads to %v", tt[1], found)
		}
		text := string(must(os.ReadFile(found[0].URI.FsPath())))
		if got := text[byteOffset(text, found[0].Range.Start):]; !strings.HasPrefix(got, tt[2]) {
			t.Errorf("%s leads to %.30s, want %s", tt[1], got, tt[2])
		}
	}
}

func TestRename(t *testing.T) {
	e := shop(t)
	for _, tt := range []struct{ marked, name, want string }{
		{"(defn co¦st", "price", "sub/cost.oath:2 sub/cost.proof:5"},
		{"(prop fr¦ee", "gratis", "sub/cost.oath:1 sub/cost.proof:2"},
		{"(plan Pl¦an)", "Tariff", "sub/cost.oath:1 types.oath:1"},
		{"(Fr¦ee)", "None", "sub/cost.oath:1 sub/cost.proof:2 types.oath:1"},
		{"(. li¦ne", "item", "sub/cost.oath:2 sub/cost.proof:1"},
		{"(+ co¦st", "base", "sub/cost.oath:2"},
		{"(* ra¦te", "line", "with that name: "},
		{"(defn co¦st", "total", "total is defined twice"},
		{"(defn co¦st", "a b", "is not a name"},
		{"(len¦gth", "size", "length is defined outside the project"},
		{"line q¦ty", "count", "only a definition"},
	} {
		var got []string
		edit, err := e.server.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: e.at("sub/cost.oath", tt.marked), NewName: tt.name})
		if err != nil {
			got = append(got, err.Error())
		} else {
			for u, edits := range edit.Changes {
				got = append(got, fmt.Sprint(e.nameOf(u), ":", len(edits)))
			}
		}
		slices.Sort(got)
		if all := strings.Join(got, " "); all != tt.want && (err == nil || !strings.Contains(all, tt.want)) {
			t.Errorf("%s to %s: got %s, want %s", tt.marked, tt.name, all, tt.want)
		}
	}
}

func TestARenamingThatWouldCaptureIsRefused(t *testing.T) {
	e := newEditor(t, nil, map[string]string{
		"a.oath": "(defn f [] [(a Int) (b Int)] Int (- a b))", "a.proof": "(lemma l [] [(a Int) (b Int)] (== (min a b) (min b a)))",
	})
	e.open("a.oath", "a.proof")
	for _, tt := range [][4]string{
		{"a.oath", "(¦b Int", "a", "would change the meaning of f"},
		{"a.proof", "(¦b Int", "a", "a means something else"},
		{"a.oath", "¦f []", "min", "min means something else"},
	} {
		_, err := e.server.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: e.at(tt[0], tt[1]), NewName: tt[2]})
		if err == nil || !strings.Contains(err.Error(), tt[3]) {
			t.Errorf("%v: got %v", tt, err)
		}
	}
}

func TestCompletion(t *testing.T) {
	e := shop(t)
	e.open("sub/cost.proof")
	whole := map[string]string{"sub/cost.oath": e.texts["sub/cost.oath"], "sub/cost.proof": e.texts["sub/cost.proof"]}
	for _, tt := range []struct{ file, typed, offered, withheld string }{
		{"oath", "(defn f [] [(n Int)] Int (+ (let (gone Int 1) gone) (match (Free) ((Plan r) (+ 1 to", "n r f total tax length Free true", "gone Line zero if"},
		{"oath", "(defn f [] [(n Int)] Int (", "n cost if match", "Line true"},
		{"oath", "(defn f [a] [(n (List ", "a Line Plan Int Str", "cost n"},
		{"oath", "(defn f [] [(n Int)] Int (match n ((", "Plan Free Cons", "cost n"},
		{"oath", "(defn f [] [(l Line)] Int (. l ", "qty price", "cost"},
		{"oath", "(defn f [] [(n Int)] Int n (", "prop", "cost"},
		{"oath", "(de", "defn type", "lemma cost"},
		{"oath", "(defn f [] [(", "", "cost Int"},
		{"oath", "(defn f [] [] Str \"co", "", "cost"},
		{"oath", "(defn f [] [] Str ; co", "", "cost"},
		{"proof", "(", "lemma proof", "cost"},
		{"proof", "(lemma z [] [(n Int)] true (", "use have", "cost"},
		{"proof", "(lemma z [] [(n Int)] true (use (", "zero cost.free", "cost"},
		{"proof", "(lemma z [] [(n Int)] true (use (zero ", "n cost", "zero"},
	} {
		name := "sub/cost." + tt.file
		e.change(name, whole[name]+tt.typed)
		params := &protocol.CompletionParams{TextDocumentPositionParams: e.at(name, whole[name]+tt.typed+"¦")}
		offered := map[string]bool{}
		for _, item := range must(e.server.Completion(t.Context(), params)).(protocol.CompletionItemSlice) {
			offered[item.Label] = true
		}
		for i, words := range []string{tt.offered, tt.withheld} {
			for word := range strings.FieldsSeq(words) {
				if offered[word] != (i == 0) {
					t.Errorf("after %s, %s is offered: %v", tt.typed, word, offered[word])
				}
			}
		}
		e.change(name, whole[name])
	}
}

func TestSignatureHelp(t *testing.T) {
	e := shop(t)
	whole := e.texts["sub/cost.oath"] + "(defn f [] [(tax Int)] Int "
	for typed, want := range map[string]string{
		"(cost ": "(line Line)", "(cost {qty (+ 1 ": "(line Line)", "(cost (with l qty 1) ": "(plan Plan)", "(cost l (Plan ": "Int",
		"(total [Int] xs ": "(cost Int)", "(tax ": "", "(cost l p) ": "",
	} {
		e.change("sub/cost.oath", whole+typed)
		got := ""
		help := must(e.server.SignatureHelp(t.Context(), &protocol.SignatureHelpParams{TextDocumentPositionParams: e.at("sub/cost.oath", whole+typed+"¦")}))
		if help != nil && len(help.Signatures) > 0 {
			active, _ := help.ActiveParameter.Get()
			span := help.Signatures[0].Parameters[active].Label.(protocol.ParameterInformationLabelTuple)
			got = help.Signatures[0].Label[span[0]:span[1]]
		}
		if got != want {
			t.Errorf("after %s the parameter is %q, want %q", typed, got, want)
		}
	}
}

func TestSymbolsAndFormatting(t *testing.T) {
	e := shop(t)
	var names []string
	for _, s := range must(e.server.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: e.id("sub/cost.oath")})).(protocol.DocumentSymbolSlice) {
		names = append(names, fmt.Sprint(s.Name, len(s.Children)))
	}
	for _, s := range must(e.server.Symbols(t.Context(), &protocol.WorkspaceSymbolParams{Query: "FREE"})).(protocol.SymbolInformationSlice) {
		names = append(names, s.Name)
	}
	if got := strings.Join(names, " "); got != "cost1 total0 cost.free Free" {
		t.Errorf("the symbols are %s", got)
	}
	for text, want := range map[string]string{"(type  N\r\nInt) ; 😀": "(type N Int) ; 😀\n", "(type N Int)\r\n": "(type N Int)\r\n", "(type  N": "(type  N"} {
		e.change("sub/cost.oath", text)
		edits := must(e.server.Formatting(t.Context(), &protocol.DocumentFormattingParams{TextDocument: e.id("sub/cost.oath")}))
		if got := e.apply("sub/cost.oath", edits); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}

// Every request must have an answer at every place, however little has been typed.
func TestEveryPlaceOfUnfinishedText(t *testing.T) {
	e := shop(t)
	e.open("sub/cost.proof")
	for _, name := range []string{"sub/cost.oath", "sub/cost.proof"} {
		whole := e.texts[name]
		for i := range len(whole) + 1 {
			for _, text := range []string{whole[:i], whole[:i] + whole[min(i+7, len(whole)):]} {
				e.change(name, text)
				at := e.at(name, whole[:i]+"¦")
				must(e.server.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: at}))
				must(e.server.Completion(t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at}))
				must(e.server.SignatureHelp(t.Context(), &protocol.SignatureHelpParams{TextDocumentPositionParams: at}))
				must(e.server.References(t.Context(), &protocol.ReferenceParams{TextDocumentPositionParams: at}))
				must(e.server.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: at.TextDocument}))
			}
		}
	}
}
