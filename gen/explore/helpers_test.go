package explore_test

import (
	"path/filepath"
	"testing"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func testdata(t testing.TB, name string) string {
	return string(testenv.ReadFile(t, filepath.Join("testdata", name)))
}

// load defines the prelude and then src, and returns the definitions of src.
func load(t testing.TB, src string) (*o1.Memory, []*syntax.Definition) {
	t.Helper()
	env := o1.NewMemory(nil)
	if _, err := syntax.Load(env, testdata(t, "prelude.oath")); err != nil {
		t.Fatal(err)
	}
	defs, err := syntax.Load(env, src)
	if err != nil {
		t.Fatal(err)
	}
	return env, defs
}

// loadLast is load for the first property of the last definition.
func loadLast(t testing.TB, src string) (*o1.Memory, *syntax.Definition, o1.PropRef) {
	t.Helper()
	env, defs := load(t, src)
	def := defs[len(defs)-1]
	return env, def, o1.PropRef{Def: def.ID}
}

func search(t testing.TB, env o1.Env, ref o1.PropRef, opts explore.Options) *explore.Result {
	t.Helper()
	result, err := explore.Search(t.Context(), env, ref, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func describe(t testing.TB, env o1.Env, def *syntax.Definition, prop int, f *explore.Failure) *explore.Description {
	t.Helper()
	if f == nil {
		t.Fatalf("%s: no failure", def.Name)
	}
	_, binders := def.Source.Prop(prop)
	d, err := explore.Describe(t.Context(), env, o1.PropRef{Def: def.ID, Prop: prop}, f, binders)
	if err != nil {
		t.Fatal(err)
	}
	return d
}
