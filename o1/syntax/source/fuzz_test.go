package source_test

import (
	"testing"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/source"
	"github.com/oath/oath/types"
)

// Whatever the text, what comes
// back is a closed term of each type.
func FuzzReadValues(f *testing.F) {
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, `(data Box [a] (Empty) (Box a))`)
	if err != nil {
		f.Fatal(err)
	}
	box := defs[0].ID
	objects := func() ([]o1.ID, error) { return []o1.ID{box}, nil }
	want := []o1.Type{o1.IntType, &o1.DataType{ID: box, Args: []o1.Type{o1.BoolType}}}
	for _, seed := range []string{"1 (Empty)", "(+ 1 2) (Box true) ; note", "1 (Box@" + box.Short() + " false)", "1) (Empty", "(<value>) (Empty)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		terms, err := source.ReadValues(env, objects, text, want)
		if err != nil {
			return
		}
		for i, term := range terms {
			if got, err := types.TypeOf(env, types.Scope{}, term); err != nil || !o1.EqualTypes(got, want[i]) {
				t.Errorf("value %d of %q has the type %v, error %v", i, text, got, err)
			}
		}
	})
}
