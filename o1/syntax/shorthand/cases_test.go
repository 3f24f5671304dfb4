package shorthand_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

func parse(t *testing.T, src string) *syntax.File {
	t.Helper()
	file, err := syntax.Parse("", []byte(src))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestCasesGivesEachLeafItsScope(t *testing.T) {
	env := &shorthand.Env{Env: standard()}
	file := parse(t, "(List Int) (match xs ((Cons 0 rest) first) (ys second))")
	ints, err := env.Type(file, file.Forms[0], nil)
	if err != nil {
		t.Fatal(err)
	}
	tree, leaves, err := env.Cases(file, file.Forms[1], syntax.Scope{Locals: []syntax.Local{{Name: "xs", Type: ints}}})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	var walk func(t o1.Term, depth int)
	walk = func(t o1.Term, depth int) {
		switch t := t.(type) {
		case *o1.Match:
			walk(t.Arms[0], depth)
			walk(t.Arms[1], depth+2)
		case *o1.If:
			walk(t.Then, depth)
			walk(t.Else, depth)
		case *o1.Let:
			walk(t.Body, depth+1)
		case *o1.Int:
			leaf := leaves[t.Value.Int64()]
			line := fmt.Sprint(leaf.Body.Text, " under ", depth, ":")
			for _, local := range leaf.Scope.Locals {
				line += fmt.Sprintf(" %s=%s", local.Name, syntax.Printer{Env: env}.Type(local.Type))
			}
			got = append(got, line)
		}
	}
	walk(tree, 1)
	const want = `second under 2: xs=(List Int) ys=(List Int)
first under 3: xs=(List Int) =Int rest=(List Int)
second under 4: xs=(List Int) =Int =(List Int) ys=(List Int)`
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), want)
	}
}

func TestASequenceCanGoBack(t *testing.T) {
	file := parse(t, "(type T Int) (defn a [] [] T 1) (type T Bool) (defn b [] [] T true) (data T [] (T)) (defn c [] [] Int 1)")
	var s shorthand.Sequence
	for _, form := range file.Forms {
		s.Add(file, form)
	}
	for _, step := range []struct {
		index int
		want  o1.Type
	}{{1, o1.IntType}, {3, o1.BoolType}, {4, nil}, {5, nil}, {3, o1.BoolType}, {1, o1.IntType}, {3, o1.BoolType}} {
		if env, err := s.At(step.index, standard()); err != nil || env.Aliases["T"] != step.want {
			t.Errorf("at form %d: got %v, %v; want T to be %v", step.index, env, err, step.want)
		}
	}
}
