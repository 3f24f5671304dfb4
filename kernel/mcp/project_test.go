package mcp

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/smt"
)

// An agent is the SDK's client of a server on the folder project/ in home.
type agent struct {
	*testing.T
	session   *sdk.ClientSession
	home, dir string
}

// newAgent starts with some files, whose paths are relative to the project.
func newAgent(t *testing.T, solver smt.Solver, files map[string]string) agent {
	a := agent{T: t, home: t.TempDir()}
	a.dir = filepath.Join(a.home, "project")
	must(t, os.Mkdir(a.dir, 0o777))
	for path, content := range files {
		must(t, os.MkdirAll(filepath.Dir(a.path(path)), 0o777))
		must(t, os.WriteFile(a.path(path), []byte(content), 0o666))
	}
	server := New(nil, Options{Project: a.dir, AuditSolver: solver})
	var err error
	a.session, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), streamTo(t, server), nil)
	must(t, err)
	t.Cleanup(func() { a.session.Close() })
	return a
}

func (a agent) path(name string) string { return filepath.Join(a.dir, name) }

func (a agent) onDisk(name string) string { return string(testenv.ReadFile(a.T, a.path(name))) }

// snapshot returns the digest of each plain file in and around the project.
func (a agent) snapshot() map[string]string { return fixture{dir: a.home}.files(a.T) }

// call uses a tool, and checks that its text and JSON have all that is wanted, and
// nothing of where the project is.
func (a agent) call(tool string, arguments args, wants ...string) (shown, structured string) {
	a.Helper()
	shown, structured = use(a.T, a.session, tool, arguments)
	contains(a.T, tool, shown+"\n"+structured, wants...)
	if strings.Contains(shown+structured, a.home) && !strings.Contains(fmt.Sprint(arguments), a.home) {
		a.Errorf("%s shows the server's path:\n%s\n%s", tool, shown, structured)
	}
	return shown, structured
}

// patient gives a search all the time that a busy machine needs.
func patient(arguments args) args {
	arguments["effort"], arguments["timeout"] = "quick", 600
	return arguments
}

func TestAnAgentGoesFromAFalsePropertyToGo(t *testing.T) {
	source, proof := testenv.ReadFile(t, "testdata/gcd.oath"), string(testenv.ReadFile(t, "testdata/gcd.proof"))
	a := newAgent(t, z3test.Pinned(t), nil)
	a.call("test", nil, "failed: error: the project has no .oath file yet")
	a.call("write_file", args{"path": "gcd.oath", "text": string(source)}, "ok: saved gcd.oath\nthe project typechecks")
	a.call("test", patient(args{}), "gcd.oath:5:3: euclid.is-greatest: ", "counterexample: a = ", `"standing":"counterexample"`, `"ok":false`)

	a.call("compile", args{"output": "gcd"}, "failed: error: euclid is falsified")

	a.call("edit_file", args{"path": "gcd.oath", "old": "(< d (euclid", "new": "(<= d (euclid"}, "ok: saved")
	before := a.snapshot()
	shown, _ := a.call("goal", patient(args{"name": "euclid.is-greatest"}), "euclid.is-greatest: open", "stuck", `"skeleton":"; `, `"ok":false`)
	skeleton := shown[strings.Index(shown, "(proof euclid.is-greatest [a b d]"):]
	a.call("try", patient(args{"forms": skeleton}), "<try>:1:1: proof euclid.is-greatest: open", "to show:", `"ok":false`)
	a.call("try", patient(args{"forms": "(lemma multiple [] [(d Int) (k Int)] (divides d (* d k)))"}), "multiple is false", "d = 0", `"ok":false`)
	a.call("try", patient(args{"forms": proof}), "ok: ok: 4 proven\n", `"ok":true`)
	if diff := cmp.Diff(before, a.snapshot()); diff != "" {
		t.Errorf("goal and try changed the project:\n%s", diff)
	}

	a.call("write_file", args{"path": "gcd.proof", "text": proof}, "the project typechecks")
	a.call("test", patient(args{}), "ok: ok: 4 proven; certs/ has ", `"counts":{"proven":4}`, `"ok":true`)
	a.call("test", patient(args{"frozen": true}), "ok: ok: 4 proven\n")
	a.call("context", args{"names": []string{"euclid"}}, `"assurance":"proven"`)

	a.call("compile", args{"output": "gcd"}, "ok: compiled package gcd", `"functions":["Divides","Euclid"]`)
	must(t, os.WriteFile(a.path("go.mod"), []byte("module example\n\ngo 1.26\n"), 0o666))
	must(t, os.WriteFile(a.path("main.go"), []byte(`package main; import ("fmt"; "example/gcd"); func main() { fmt.Println(gcd.Euclid(84, 36)) }`), 0o666))
	if got := testenv.Run(t, a.dir, nil, "go", "run", "."); got != "12 <nil>\n" {
		t.Errorf("the Go program printed %q", got)
	}
	a.call("compile", args{"output": ".", "export": []string{"euclid"}}, "ok: compiled package main", `"functions":["Euclid"]`)
}

func TestTriedFormsStandInForSavedOnes(t *testing.T) {
	a := newAgent(t, z3test.Solver(t), map[string]string{
		"a.oath":  double,
		"a.proof": "; é\n(lemma grows [] [(x Int)]\n  (< x (double x)))\n(tested double.twice \"later\")\n(lemma broken [] [] zz)",
	})
	a.call("goal", patient(args{"name": "grows"}), "grows is false", "x = 0")
	const forms = "(lemma grows [] [(x Int)] (implies (< 0 x) (< x (double x)))) (proof double.twice [x] auto)"
	a.call("try", patient(args{"forms": forms}), "a.proof:5:21: ", `"counts":{"mistake":1,"proven":2}`)
	a.call("edit_file", args{"path": "a.proof", "old": "(lemma broken [] [] zz)", "new": ""}, "the project typechecks")
	a.call("try", patient(args{"forms": "(lemma one [] [] (== (double 1) 2))", "goals": []string{"double.thrice"}}), `failed: error: the project has no property or lemma "double.thrice"`)
	a.call("try", patient(args{"forms": "; nothing"}), "failed: error: there is nothing to try")
	a.call("try", patient(args{"forms": "(lemma one [] [] (== 1"}), "<try>:1:", `"ok":false`)
	a.call("goal", patient(args{"name": "double"}), "failed: ", "FUNCTION.PROPERTY")
}

func TestAProjectsServerHasItsOwnInstructions(t *testing.T) {
	a := newAgent(t, nil, nil)
	a.call("write_file", args{"path": "a.oath", "text": checkInstructions(t, a.session)}, "the project typechecks")
}

func TestReadingToolsSeeTheProjectAndItsLibrary(t *testing.T) {
	a := newAgent(t, z3test.Solver(t), map[string]string{"a.oath": quad + "\n" + double + "\n(data Usd [] (Usd Int)) (data Eur [] (Eur Int)) (type Count Int)"})
	a.call("eval", args{"expr": "(let (n Count 2) (Eur (quad n)))"}, "ok: (Eur 8) : Eur")
	a.call("call", args{"name": "quad", "args": []int{3}}, "ok: 12\n")
	a.call("find_words", args{"words": "reverse"}, "(defn reverse ", `"assurance":"proven"`)
	a.call("find_type", args{"type": "(-> Int Int)"}, "(defn quad ")
	a.call("find_spec", args{"source": wanted}, `"double"`)
	a.call("find", args{"name": "double"}, "· twice")
	a.call("get", args{"name": "quad", "source": true}, "(defn double ")
	a.call("mutate", args{"name": "double"}, "1/1 mutants killed")
	a.call("dependents", args{"name": "double"}, "ok: quad\n")

	a.call("edit_file", args{"path": "a.oath", "old": "(double (double x))", "new": "(double zz)"}, "ok: saved a.oath\na.oath:1:", `"standing":"mistake"`)
	a.call("context", args{"names": []string{"quad"}}, `failed: error: no definition named "quad"`, "warning: definitions are left out")
	a.call("eval", args{"expr": "(double 2)"}, "ok: 4 : Int", "warning: definitions are left out")
}

func TestFilesAreListedAndReadInParts(t *testing.T) {
	long := strings.Repeat("; "+strings.Repeat("x", 1021)+"\n", 40)
	files := map[string]string{"a.oath": "\n" + double, "bad.oath": "\xff", "long.proof": long, "wide.oath": ";" + strings.Repeat("é", 20_000), "notes.txt": "", ".git/b.oath": ""}
	for i := range 200 {
		files[fmt.Sprintf("m/%03d.oath", i)] = ""
	}
	a := newAgent(t, nil, files)
	a.call("list_files", nil, "ok: a.oath\nbad.oath\nlong.proof\n", "196.oath\nnote: 4 more follow")
	a.call("list_files", args{"after": filepath.FromSlash("m/199.oath")}, `{"results":[{"path":"wide.oath"}]}`)
	a.call("list_files", args{"defines": "double"}, "ok: a.oath:2\n")
	a.call("read_file", args{"path": "./a.oath", "line": 2}, "ok: "+double)
	a.call("read_file", args{"path": "a.oath", "line": 3}, "failed: error: a.oath ends at line 2")
	a.call("read_file", args{"path": "a.oath", "lines": 1}, `"next_line":2,"text":"\n"`)
	a.call("read_file", args{"path": "long.proof"}, `"next_line":33`)
	a.call("read_file", args{"path": "wide.oath"}, "éwarning: line 1 has 40001 bytes")
	a.call("read_file", args{"path": "bad.oath"}, "failed: error: bad.oath: ", "UTF-8")
}

func TestAnEditChangesOnePlaceOrNothing(t *testing.T) {
	tests := []struct{ name, file, old, new, want, refusal string }{
		{"one place", "; a\n; b\n", "a\n; b", "c", "; c\n", ""},
		{"the end, after a comment", "; a", "", "; b\n", "; a\n; b\n", ""},
		{"line ends are the file's", "; a\r\n; b\r\n", "a\n; b", "c\n; d", "; c\r\n; d\r\n", ""},
		{"line ends as they were read", "; a\r\n; b\r\n", "a\r\n; b", "c\r\n; d", "; c\r\n; d\r\n", ""},
		{"mixed line ends", "; a\r\n; b\n; c", "b\n; c", "d", "; a\r\n; d", ""},
		{"UTF-16", "\xff\xfe;\x00a\x00", "a", "b", ";b", ""},
		{"no place", "; a", "b", "c", "; a", "does not have that text"},
		{"two places", "; a\n; a", "a", "b", "; a\n; a", "lines 1 and 2"},
		{"two that overlap", ";;;", ";;", "", ";;;", "more than once"},
	}
	a := newAgent(t, nil, nil)
	for _, tt := range tests {
		must(t, os.WriteFile(a.path("a.oath"), []byte(tt.file), 0o666))
		shown, _ := a.call("edit_file", args{"path": "a.oath", "old": tt.old, "new": tt.new}, tt.refusal)
		if got := a.onDisk("a.oath"); got != tt.want || strings.HasPrefix(shown, "ok: ") != (tt.refusal == "") {
			t.Errorf("%s: the file has %q, want %q; %s", tt.name, got, tt.want, shown)
		}
	}
	a.call("edit_file", args{"path": "b.oath", "new": ";"}, "failed: error: b.oath was not written")
	a.call("write_file", args{"path": "a.oath", "text": "; new"}, "failed: ", "set replace")
	a.call("write_file", args{"path": "a.oath", "text": "; new", "replace": true}, "ok: ")
	a.call("write_file", args{"path": "sub/c.proof", "text": "(lemma"}, "ok: ", "c.proof:1:")
	if got := a.onDisk("a.oath") + a.onDisk("sub/c.proof"); got != "; new(lemma" {
		t.Errorf("the files have %q", got)
	}
}

func TestATestOfAnySizeHasAShortReportWithTheGravestFirst(t *testing.T) {
	var source strings.Builder
	for i := range 300 {
		fmt.Fprintf(&source, "(defn f%d [] [(x Int)] Int %d (prop p [(x Int)] (< (f%d x) 0)))\n", i, i, i)
	}
	a := newAgent(t, z3test.Solver(t), map[string]string{"a.oath": source.String(), "z.oath": "(defn g [] [] Int true)"})
	shown, structured := a.call("test", patient(args{}), "ok: z.oath:1:", "more\nFAIL: 0 proven, 300 false, 1 mistake\n")
	contains(t, "test", structured, `"counts":{"counterexample":300,"mistake":1}`, `"more":`)
	if size := max(len(shown), len(structured)); size > 16<<10 {
		t.Errorf("the report has %d bytes", size)
	}
}

type countingSolver struct {
	smt.Solver
	asked atomic.Int64
}

func (s *countingSolver) Solve(ctx context.Context, a smt.Attempt) (smt.Answer, error) {
	s.asked.Add(1)
	return s.Solver.Solve(ctx, a)
}

func TestASecondTestRedoesOnlyWhatHasChanged(t *testing.T) {
	solver := &countingSolver{Solver: z3test.Pinned(t)}
	a := newAgent(t, solver, map[string]string{"a.oath": double})
	a.call("test", patient(args{}), "ok: ok: 1 proven; certs/ has 1 new")
	solver.asked.Store(0)
	a.call("test", patient(args{}), "ok: ok: 1 proven\n")
	if n := solver.asked.Load(); n > 0 {
		t.Errorf("the solver was asked %d times", n)
	}
	a.call("edit_file", args{"path": "a.oath", "old": "(+ x x)", "new": "(if (== x 123456) 0 (+ x x))"})
	a.call("test", patient(args{}), "x = 123456", `"ok":false`)
}
