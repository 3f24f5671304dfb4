package syntax_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/golden"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
)

func prelude(t testing.TB) *o1.Memory {
	t.Helper()
	mem := o1.NewMemory(nil)
	if _, err := syntax.Load(mem, string(testenv.ReadFile(t, "testdata/prelude.oath"))); err != nil {
		t.Fatal(err)
	}
	return mem
}

// refusal returns the error that src must give.
func refusal(t *testing.T, env o1.Env, src string) *syntax.Error {
	t.Helper()
	_, err := syntax.Load(o1.NewMemory(env), src)
	e, ok := errors.AsType[*syntax.Error](err)
	if !ok {
		t.Fatalf("%.200s: got %v, want a *syntax.Error", src, err)
	}
	return e
}

// TestMistakes keeps what an author is told about each program of
// mistakes.oath.
func TestMistakes(t *testing.T) {
	env := prelude(t)
	var got strings.Builder
	for src := range strings.SplitSeq(string(testenv.ReadFile(t, "testdata/mistakes.oath")), "\n---\n") {
		e := refusal(t, env, src)
		fmt.Fprintf(&got, "[%s] %v\n%s\n", e.Stage, e, e.Detail())
	}
	golden.File(t, "testdata/mistakes.golden", []byte(got.String()))
}

func TestErrorFields(t *testing.T) {
	e := refusal(t, prelude(t), "; one\n(defn f [] [(xs (List Int))] Int\n  (plus 1 xs))")
	got := fmt.Sprintln(e.Line, e.Col, e.Stage, e.Name, e.Kind, e.Want, e.Got, e.Source)
	if want := "3 11 gate f func Int (List Int)   (plus 1 xs))\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if cause, ok := errors.AsType[*types.Error](e); !ok || cause.Code != types.Mismatch {
		t.Errorf("the cause is %v, want a mismatch", e.Err)
	}
}

func TestNameAndKindForTheJournal(t *testing.T) {
	for src, want := range map[string]string{
		"(defn f [] [] Int true)": "gate f func",
		"(data D [])":             "gate D data",
		"(defn f [] [] Int g)":    "elaboration f ",
		"(type T)":                "elaboration T ",
		`(defn "f" [] [] Int 1)`:  "elaboration ? ",
		"42":                      "elaboration ? ",
		"(defn f":                 "reading ? ",
	} {
		if e := refusal(t, nil, src); fmt.Sprint(e.Stage, " ", e.Name, " ", e.Kind) != want {
			t.Errorf("%s: got %s %q %q, want %q", src, e.Stage, e.Name, e.Kind, want)
		}
	}
}

func TestLiteralsPointToInit(t *testing.T) {
	for _, src := range []string{`(defn f [] [] Int "a")`, "(defn f [] [] Int (list 1))", "(defn f [] [(s Str)] Int 1)", "(defn f [] [] Int Nil)"} {
		if e := refusal(t, nil, src); !strings.Contains(e.Hint, "oath init") {
			t.Errorf("%s: the hint is %q", src, e.Hint)
		}
	}
}

func TestErrorsAreSafeForATerminal(t *testing.T) {
	e := refusal(t, nil, "(defn f [] [(a\x1b[2J\u202e Int)] Int a\x1b)")
	if shown := e.Error() + e.Detail(); strings.ContainsAny(shown, "\x1b\u202e") {
		t.Errorf("raw control characters in %q", shown)
	}
}

func TestLongLinesAreCut(t *testing.T) {
	padding := strings.Repeat("é ", 5000)
	e := refusal(t, prelude(t), "(defn f [] [(é Int)] (List Int) (list "+padding+"true "+padding+"))")
	if e.Col != 10039 || len(e.Detail()) > 500 || !strings.Contains(e.Source, "é true é") {
		t.Errorf("column %d:\n%s", e.Col, e.Detail())
	}
}

type brokenStore struct{ o1.Env }

var errDisk = errors.New("disk failure")

func (brokenStore) Def(o1.ID) (o1.Def, error) { return nil, errDisk }

func TestAFailedLookupIsNoUnknownName(t *testing.T) {
	for _, src := range []string{"(defn f [] [] Int (plus 1 2))", "(defn f [] [(s Shape)] Int 1)", "(defn f [] [] Int Dot)"} {
		if e := refusal(t, brokenStore{prelude(t)}, src); !errors.Is(e, errDisk) {
			t.Errorf("%s: got %v", src, e)
		}
	}
}
