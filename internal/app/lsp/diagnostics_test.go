package lsp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"github.com/oath/oath/internal/dev/testenv/z3test"
)

func TestErrorsFollowTheUnsavedText(t *testing.T) {
	e := newEditor(t, nil, map[string]string{"a.oath": "(defn a [] [] Int 1)", "sub/b.oath": "(defn b [] [] Int a)"})
	e.open("a.oath")
	e.expect("a.oath")
	e.change("a.oath", "(defn a [] [] Int (+ 1\n(defn c [] [] Int true)")
	e.expect("a.oath", "error (: never closed", "error true: expected Int, got Bool")
	e.change("a.oath", "(defn a [] [] Bool true)")
	e.expect("sub/b.oath", "error a: expected Int, got Bool")

	// What is on disk counts again once the file is closed, and when it changes.
	e.open("sub/b.oath")
	must(0, e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.id("a.oath")}))
	e.expect("sub/b.oath")
	must(0, os.Remove(filepath.Join(e.dir, "a.oath")))
	must(0, e.server.DidChangeWatchedFiles(t.Context(), &protocol.DidChangeWatchedFilesParams{}))
	e.expect("sub/b.oath", "error a: unknown name a")
}

func TestPositionsInAnyText(t *testing.T) {
	const text = "; 😀\n(defn größe [] [] Str (str-append \"😀é漢\" 𝔵𝔶))\n"
	for name, saved := range map[string]string{"LF": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "BOM": "\uFEFF" + text[len("; 😀\n"):]} {
		t.Run(name, func(t *testing.T) {
			e := newEditor(t, nil, map[string]string{"a b#é.oath": saved})
			e.open("a b#é.oath")
			e.expect("a b#é.oath", "error 𝔵𝔶: unknown name 𝔵𝔶")
			e.change("a b#é.oath", strings.Replace(saved, "𝔵𝔶", "größe", 1))
			if got := e.places("a b#é.oath", `漢" größ¦e`); got != "a b#é.oath:größe a b#é.oath:größe" {
				t.Errorf("the references are %s", got)
			}
		})
	}
	if got := (&lines{text: "a\rb\r\nc"}).position(5); got != (protocol.Position{Line: 2}) {
		t.Errorf("after a CR and a CRLF comes %v", got)
	}
}

func TestProjectsAndStrayFilesStayApart(t *testing.T) {
	const text = "(defn a [] [] Int 1)"
	e := newEditor(t, nil, map[string]string{"p/a.oath": text, "q/a.oath": text, "p/testdata/a.oath": text})
	e.texts["untitled:Untitled-1"] = "(defn b [] [] Int a)"
	e.open("p/a.oath", "q/a.oath", "p/testdata/a.oath", "untitled:Untitled-1")
	e.expect("untitled:Untitled-1", "error a: unknown name a")
	for _, name := range []string{"p/a.oath", "q/a.oath", "p/testdata/a.oath"} {
		e.expect(name)
	}
}

func TestFixes(t *testing.T) {
	const shape = "(data S [] (A) (B Int) (C Int Int)) (defn g [] [(xs (List Int))] Int 1)\n(defn f [] [(s S)] Int "
	for _, tt := range [][2]string{
		{"(¦match s ((A) 0))", "(match s ((A) 0) ((B _) ...) ((C _ _) ...))"},
		{"(¦match s\n    ((A) 0))", "(match s\n    ((A) 0)\n    ((B _) ...)\n    ((C _ _) ...))"},
		{"(¦match s ((A) 0) ((B 1) 1) ((C _ _) 2))", "(match s ((A) 0) ((B 1) 1) ((C _ _) 2) ((B _) ...))"},
		{"(g (¦Nil))", "(g (Nil [Int]))"},
		{"(g (¦list))", "(g (Nil [Int]))"},
		{"(g ¦Nil)", "(g (Nil [Int]))"},
		{"(match (¦Ok 1) (_ 0))", "(match (Ok [Type] 1) (_ 0))"},
	} {
		e := newEditor(t, nil, map[string]string{"a.oath": shape + strings.Replace(tt[0], "¦", "", 1) + ")"})
		e.open("a.oath")
		actions := e.actions("a.oath", tt[0])
		if len(actions) != 1 {
			t.Errorf("%s has %d actions", tt[0], len(actions))
		} else if got := e.apply("a.oath", actions[0].Edit.Changes[e.id("a.oath").URI]); got != shape+tt[1]+")" {
			t.Errorf("%s becomes %s, want %s", tt[0], strings.TrimPrefix(got, shape), tt[1])
		}
	}
}

func TestVerdicts(t *testing.T) {
	const text = `(defn fee [] [(n Int)] Int (* 2 n)
  (prop even [(n Int)] (== (% (fee n) 2) 0))
  (prop grows [(amount Int)] (>= (fee amount) amount)))`
	e := newEditor(t, z3test.Solver(t), map[string]string{"a.oath": text})
	e.open("a.oath")
	e.expect("a.oath", "hint even: proven", "error grows: amount = -1")
	e.change("a.oath", "\n"+strings.Replace(text, "2 n", "2 (abs n)", 1))
	if hover := e.hover("a.oath", "(defn f¦ee"); strings.Contains(hover, "falsified") {
		t.Errorf("a verdict outlived an edit: %s", hover)
	}
	e.expect("a.oath", "hint even: proven", "hint grows: proven")
	e.await("a.oath", func(*protocol.PublishDiagnosticsParams) bool {
		return strings.Contains(e.hover("a.oath", "(defn f¦ee"), "Assurance: proven")
	})
	if hover := e.hover("a.oath", "(defn f¦ee"); !strings.Contains(hover, "; proven\n(prop grows") || !strings.Contains(hover, "Assurance: proven") {
		t.Errorf("the hover is %s", hover)
	}
	if entries, _ := os.ReadDir(e.dir); len(entries) != 1 {
		t.Errorf("the project now holds %v", entries)
	}
}

func TestProofFiles(t *testing.T) {
	e := newEditor(t, z3test.Solver(t), map[string]string{
		"a.oath":  "(defn twice [] [(n Int)] Int (+ n n))",
		"a.proof": "(lemma big [] [(n Int)] (> (twic n) n))",
	})
	e.open("a.proof")
	e.expect("a.proof", "error twic: did you mean twice?")
	e.change("a.proof", "(lemma big [] [(n Int)] (>= (twice (abs n)) n) (have (> n 0)))")
	e.expect("a.proof", "warning big: lemma big: open", "warning (> n 0): n = 0")
	e.change("a.proof", "(lemma big [] [(n Int)] (>= (twice (abs n)) n))")
	e.expect("a.proof", "hint big: proven")
}

func TestAStuckProofIsStartedAndFinishedByActions(t *testing.T) {
	e := newEditor(t, z3test.Pinned(t), map[string]string{
		"a.oath": `(defn down [] [(n Int)] Int (if (<= n 0) 0 (+ 2 (down (- n 1)))))
(defn cubes [] [(a Int) (b Int)] Int (+ (* a a a) (* b b b))
  (prop fermat [(a Int) (b Int) (c Int)] (implies (> a 0) (> b 0) (!= (cubes a b) (* c c c)))))`,
		"b.proof": "(lemma l [] [(a Int) (b Int)] (<= 0 (+ (down a) (down b) (length (list a)))) (do (hide down) (if (< a b) auto auto)))",
	})
	e.open("a.oath", "b.proof")
	e.expect("a.oath", "warning fermat: to show:")
	changes := e.actions("a.oath", "(prop fer¦mat")[0].Edit.DocumentChanges
	if created := changes[0].(*protocol.CreateFile).URI; created != e.id("a.proof").URI {
		t.Errorf("the proof goes to %s", created)
	}
	if text := changes[1].(*protocol.TextDocumentEdit).Edits[0].(*protocol.TextEdit).NewText; !strings.Contains(text, "\n(proof cubes.fermat [a b c]") {
		t.Errorf("the proof is %s", text)
	}

	e.change("a.oath", strings.Split(e.texts["a.oath"], "\n")[0])
	e.change("b.proof", e.texts["b.proof"])
	e.expect("b.proof", "warning l: open", "warning auto: would do:", "warning auto: would do:")
	e.change("b.proof", e.apply("b.proof", e.actions("b.proof", "au¦to")[0].Edit.Changes[e.id("b.proof").URI]))
	_, added, _ := strings.Cut(e.texts["b.proof"], "\n(lemma ")
	e.expect("b.proof", "hint l: proven", "hint "+strings.Fields(added)[0]+": proven")
}
