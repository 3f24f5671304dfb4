package source_test

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/eval"
	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/source"
)

// excerpts returns how each mutant of the last form of src reads.
func excerpts(t rapid.TB, src string) (changes [][2]string) {
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, src)
	if err != nil {
		t.Fatal(err)
	}
	def := defs[len(defs)-1]
	f, ok := def.Def.(*o1.Func)
	if !ok {
		return nil
	}
	// Only the mutants are wanted, so a property that kills at once will do.
	f = &o1.Func{TypeVars: f.TypeVars, Type: f.Type, Body: f.Body, Props: []o1.Prop{{Body: &o1.Bool{}}}}
	id, err := env.Define(def.Name, f, def.Naming)
	if err != nil {
		t.Fatal(err)
	}
	mutants, err := analysis.Mutate(context.Background(), eval.NewCompiler(env), id, 1)
	if err != nil {
		t.Fatal(err)
	}
	e, err := source.NewExcerpter(env, def.Name, f, def.Naming)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range mutants {
		before, after := e.Change(m.Func().Body)
		changes = append(changes, [2]string{before, after})
	}
	return changes
}

func TestExcerpts(t *testing.T) {
	got := excerpts(t, `
		(data Str [] (SNil) (SCons Int Str))
		(data Span [] (Span Int Int))
		(defn label [] [(limit Int) (s Span)] Str
		  (match s ((Span from to) (if (< (- to from) limit) "ok" ""))))`)
	for _, want := range [][2]string{
		{`(< (- n2 n) limit)`, `(< (- n n2) limit)`},
		{`"ok"`, `"ol"`},
		{`(if (< (- n2 n) limit) "ok" "")`, `(if (< (- n2 n) limit) "" "ok")`},
	} {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not among %q", want, got)
		}
	}
}

func TestEveryMutantShowsAChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, change := range excerpts(t, programs.WellTyped(programs.Options{HostileNames: true}).Draw(t, "program").Source()) {
			if change[0] == change[1] {
				t.Fatalf("both sides read %s", change[0])
			}
		}
	})
}
