package syntax_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
	"pgregory.net/rapid"
)

// diagnose returns the mistakes of each form of src.
func diagnose(t *testing.T, env o1.Env, src string) (found []string) {
	t.Helper()
	file, damaged, err := syntax.Salvage("", []byte(src))
	if err != nil {
		t.Fatal(err)
	}
	for _, form := range file.Forms {
		mistakes, _ := syntax.Diagnose(env, file, form)
		if damaged[form] != nil {
			mistakes = []*syntax.Error{damaged[form]}
		}
		for _, e := range mistakes {
			found = append(found, e.Error())
		}
	}
	return found
}

func TestDiagnose(t *testing.T) {
	tests := []struct {
		name, src string
		want      []string
	}{
		{"none", "(defn f [] [] Int (size (list 1)))", nil},
		{"names and types, in order", "(defn f [] [] Int (plus true (plus x 0.5)))",
			[]string{"1:25: expected Int, got Bool", "1:36: unknown name x", "1:38: expected Int, got Rat"}},
		{"the same mistake twice", "(defn f [] [] Int (plus true true))",
			[]string{"1:25: expected Int, got Bool", "1:30: expected Int, got Bool"}},
		{"each type of a signature", "(defn f [] [(a Itn) (b Boll)] Int a)", []string{"1:16: unknown type Itn", "1:24: unknown type Boll"}},
		{"each field", "(data D [] (A Itn) (B Boll))", []string{"1:15: unknown type Itn", "1:23: unknown type Boll"}},
		{"variables stay in place after a mistake", "(defn f [] [(n Int)] Int (plus (let (b Bool true) (neg b)) n))",
			[]string{"1:56: neg takes Int, Rat or Float, got Bool"}},
		{"one annotation fails every element", "(defn f [] [] (List Rat) (if true (list 1 2) (list 3)))", []string{"1:41: expected Rat, got Int"}},
		{"an unknown argument leaves nothing to infer", "(defn f [] [] Int (size ys))", []string{"1:25: unknown name ys"}},
		{"an infix operator is no argument", "(defn f [] [(n Int)] Int (n + 1))", []string{"1:29: + is a primitive, not a value"}},
		{"damaged definitions", "(defn f [] [] Int (neg 1)\n(defn g [] [] Int true)\n(defn h [] [] Int 1]\n)",
			[]string{"1:1: this ( is never closed", "2:19: expected Int, got Bool", "3:20: unexpected ]"}},
		{"a stray bracket", ")\n(defn g [] [] Int 1)", []string{"1:1: unexpected )"}},
	}
	env := prelude(t)
	for _, tt := range tests {
		if got := diagnose(t, env, tt.src); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
	for _, wrong := range []string{" x", " (not 1)"} {
		if got := diagnose(t, env, "(defn f [] [] (List Bool) (list"+strings.Repeat(wrong, 500)+"))"); len(got) != 20 {
			t.Errorf("%s: got %d mistakes, want the first 20", wrong, len(got))
		}
	}
}

// agree holds that Diagnose finds a mistake exactly where Elaborate does, and
// that a stand-in passes the gate.
func agree(t interface{ Fatalf(string, ...any) }, env o1.Env, src []byte) {
	file, _, err := syntax.Salvage("", src)
	if err != nil {
		return
	}
	mem := o1.NewMemory(env)
	for _, form := range file.Forms {
		d, err := syntax.Elaborate(mem, file, form)
		mistakes, standIn := syntax.Diagnose(mem, file, form)
		if (err == nil) != (len(mistakes) == 0) {
			t.Fatalf("%s: Elaborate gives %v, and Diagnose %v", form.Name(), err, mistakes)
		}
		if standIn != nil && types.Check(mem, standIn) != nil {
			t.Fatalf("%s: the stand-in is ill-typed", form.Name())
		}
		if err == nil {
			if _, err := mem.Define(d.Name, d.Def, d.Naming); err != nil {
				t.Fatalf("%v", err)
			}
		}
	}
}

func TestDiagnoseAgreesWithElaborate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		agree(t, nil, []byte(programs.NearMiss(programs.Options{}).Draw(t, "program").Source()))
	})
}

func FuzzSalvage(f *testing.F) {
	for src := range bytes.SplitSeq(testenv.ReadFile(f, "testdata/mistakes.oath"), []byte("\n---\n")) {
		f.Add(src)
	}
	env := prelude(f)
	f.Fuzz(func(t *testing.T, src []byte) { agree(t, env, src) })
}
