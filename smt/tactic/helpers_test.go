package tactic_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/tactic"
)

// A program is some source in memory, with no verdict in its metadata.
type program struct {
	*o1.Memory
	defs []*syntax.Definition
}

func loadBare(t testing.TB, src string) program {
	t.Helper()
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, src)
	if err != nil {
		t.Fatal(err)
	}
	return program{env, defs}
}

func testdata(t testing.TB, elem ...string) string {
	return string(testenv.ReadFile(t, filepath.Join(append([]string{"testdata"}, elem...)...)))
}

// load reads src after the prelude.
func load(t testing.TB, src string) program {
	t.Helper()
	return loadBare(t, testdata(t, "prelude.oath")+src)
}

// prop returns the last property that has the name.
func (p program) prop(t testing.TB, name string) o1.PropRef {
	t.Helper()
	for _, d := range slices.Backward(p.defs) {
		if i := slices.Index(d.Naming.Props, name); i >= 0 {
			return o1.PropRef{Def: d.ID, Prop: i}
		}
	}
	t.Fatalf("no property %s", name)
	return o1.PropRef{}
}

func (p program) id(t testing.TB, name string) o1.ID {
	t.Helper()
	id, err := p.Resolve(name)
	if err != nil {
		t.Fatal(err)
	}
	return id
}

func (p program) prove(t testing.TB, solver smt.Solver, name string) tactic.Result {
	t.Helper()
	r, err := tactic.Prove(t.Context(), p, solver, p.prop(t, name), smt.Normal)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func changeMeta(t testing.TB, env *o1.Memory, id o1.ID, change func(*o1.Meta)) {
	t.Helper()
	meta, err := env.Meta(id)
	if err != nil {
		t.Fatal(err)
	}
	meta = meta.Clone()
	change(meta)
	env.SetMeta(id, meta)
}

// record notes a property as proven, so that it can serve as a lemma.
func record(t testing.TB, env *o1.Memory, ref o1.PropRef) {
	t.Helper()
	changeMeta(t, env, ref.Def, func(m *o1.Meta) { m.ProvenProps = append(slices.Clone(m.ProvenProps), ref.Prop) })
}
