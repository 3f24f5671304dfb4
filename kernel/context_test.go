package kernel_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// withLibrary returns a store with the standard library, and then some source.
func withLibrary(t *testing.T, src string) *testRegistry {
	r := newTestRegistry(t, "")
	_, err := r.Init(t.Context(), kernel.Submitter{})
	r.ok(err)
	_, err = r.Put(t.Context(), kernel.PutRequest{Sources: sourceOf(src)})
	r.ok(err)
	return r
}

func TestContext(t *testing.T) {
	r := withLibrary(t, `(defn label [] [(who {name Str}) (length Int)] Str (. who name)
		(prop wrong [(n Int)] (== (label {name "a;\"b"} n) ""))
		(prop example [] (== (label {name "Ada"} 1) "Ada"))
		(prop general [(s Str)] (== (label {name s} (sum (list 1 2))) s)))`)
	everything, err := r.Context(kernel.Selection{All: true}, 0)
	r.ok(err)

	t.Run("the most useful laws come first", func(t *testing.T) {
		slice, err := r.Context(kernel.Named("label"), 0)
		r.ok(err)
		_, got, _ := strings.Cut(slice.Sections[0].Text, "(defn")
		const want = ` label [] [(who {name Str}) (length Int)] Str ...
  (prop general [(s Str)] (== (label {name s} (sum (list 1 2))) s))
  (prop example [] (== (label {name "Ada"} 1) "Ada"))
  (prop wrong [(n Int)] (== (label {name "a;\"b"} n) ""))) ; FALSIFIED
`
		if got != want || slice.Sections[0].Assurance != "falsified" {
			t.Errorf("got %+v", slice.Sections[0])
		}
	})

	t.Run("pasted with a body, each section has the same type and laws", func(t *testing.T) {
		snap, err := r.Snapshot()
		r.ok(err)
		for _, section := range everything.Sections {
			if regexp.MustCompile(`[[({] `).MatchString(section.Text) {
				t.Errorf("a bracket has a space after it:\n%s", section.Text)
			}
			stored, err := snap.Def(section.Hash)
			r.ok(err)
			_, err = syntax.Load(o1.NewMemory(snap), section.Text)
			f, isFunc := stored.(*o1.Func)
			if isFunc == (err == nil) {
				t.Fatalf("only a datatype should put as it stands: %v\n%s", err, section.Text)
			} else if !isFunc {
				continue
			}
			head := regexp.MustCompile(`(?m)^\(defn \S+ (\[.*?\]) \[(.*)\] `).FindStringSubmatch(section.Text)
			body := "(" + section.Name + " " + head[1]
			for _, param := range paramNames(t, head[2]) {
				body += " " + param
			}
			defs, err := syntax.Load(o1.NewMemory(snap), strings.Replace(section.Text, " ...", " "+body+")", 1))
			if err != nil {
				t.Fatalf("%v\n%s", err, section.Text)
			}
			if pasted := defs[0].Def.(*o1.Func); !o1.EqualTypes(pasted.Type, f.Type) || !slices.Equal(lawsOf(pasted), lawsOf(f)) {
				t.Errorf("this is not the stored specification:\n%s", section.Text)
			}
		}
	})

	t.Run("the budget holds for the JSON, which accounts for every definition", func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			budget := rapid.IntRange(50, 15000).Draw(t, "budget")
			slice, err := r.ContextJSON(kernel.Selection{All: true}, budget)
			r.ok(err)
			encoded, err := json.Marshal(slice)
			r.ok(err)
			tokens, listed := len(encoded)/4+1, len(slice.Sections)+len(slice.Omitted)+slice.More
			if tokens > budget || listed != len(everything.Sections) || len(slice.Omitted) > 0 && budget > 400 && tokens < budget*2/3 {
				t.Errorf("%d tokens, for %d of %d definitions", tokens, listed, len(everything.Sections))
			}
		})
	})

	t.Run("the budget of the text is met exactly", func(t *testing.T) {
		first := everything.Sections[0]
		for budget, want := range map[int]bool{len(first.Text) / 4: false, len(first.Text)/4 + 1: true} {
			slice, err := r.Context(kernel.Named(first.Name), budget)
			r.ok(err)
			if slices.Contains(slice.Omitted, first.Name) == want {
				t.Errorf("a budget of %d omits %v", budget, slice.Omitted)
			}
		}
	})
}

func paramNames(t *testing.T, binders string) (names []string) {
	file, err := syntax.Parse("", []byte(binders))
	if err != nil {
		t.Fatal(err)
	}
	for _, binder := range file.Forms {
		names = append(names, binder.Head())
	}
	return names
}

func lawsOf(f *o1.Func) (laws []string) {
	for _, p := range f.Props {
		laws = append(laws, fmt.Sprint(o1.EncodeProp(p)))
	}
	slices.Sort(laws)
	return laws
}
