package std_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/stddef"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// released returns the names.json that `oath init` wrote in the last release.
func released(t *testing.T) (names map[string]o1.ID) {
	if err := json.Unmarshal(testenv.ReadFile(t, "testdata/released.json"), &names); err != nil {
		t.Fatal(err)
	}
	return names
}

func TestReleasedHashesNeverChange(t *testing.T) {
	for name, id := range released(t) {
		if !stddef.Has(name, id) {
			t.Errorf("%s is no longer #%s", name, id.Short())
		}
	}
}

// Each program uses all of the newer names in its own way.
func TestAProgramMeansWhatItDidWithTheReleasedLibrary(t *testing.T) {
	old := released(t)
	for what, each := range map[string]string{
		"functions":    "(defn NAME [] [(t Tree)] Int (match t ((Leaf) #) ((Node l x r) (NAME l)))) (defn uses-# [] [] Int (abs (NAME (tip))))",
		"constructors": "(data T# [] (NAME {f# Int}) (Other#)) (defn uses-# [] [] T# (NAME {f# 1}))",
		"types":        "(data NAME [] (Make# {f# Int})) (defn uses-# [] [(x NAME)] (List NAME) (list x))",
		"variables":    "(defn uses-# [] [(NAME (-> Int Int))] Int (NAME #))",
	} {
		t.Run(what, func(t *testing.T) {
			before := o1.NewMemory(nil)
			src := "(data Tree [] (Leaf) (Node Tree Int Tree)) (defn tip [] [] Tree (Node (Leaf) 0 (Leaf)))\n"
			for i, d := range stddef.All() {
				if old[d.Name] == d.ID {
					before.Define(d.Name, d.Def, d.Naming) // it has a hash already
				} else {
					src += strings.NewReplacer("NAME", d.Name, "#", fmt.Sprint(i)).Replace(each) + "\n"
				}
			}
			defs, err := syntax.Load(before, src)
			if err != nil {
				t.Fatal(err)
			}
			want, inStore, inProject := map[string]o1.ID{}, map[string]o1.ID{}, map[string]o1.ID{}
			for _, d := range defs {
				want[d.Name] = d.ID
			}

			k := initialised(t, kernel.Options{})
			result, err := k.Put(t.Context(), kernel.PutRequest{Sources: []kernel.Source{{File: "a.oath", Text: []byte(src)}}})
			if err != nil {
				t.Fatal(err)
			}
			for _, r := range result.Reports {
				inStore[r.Name] = r.Hash
				if r.Status != journal.Accepted || len(r.Warnings) > 0 {
					t.Errorf("%s is %s: %s %v", r.Name, r.Status, r.Error, r.Warnings)
				}
			}
			p := project.LoadSources(project.Source{Path: "a.oath", Text: []byte(src)})
			for _, d := range p.Definitions {
				inProject[d.Name] = d.ID
			}
			if !maps.Equal(inStore, want) || !maps.Equal(inProject, want) {
				t.Errorf("of %d hashes, some differ among the store's %d or the project's %d (%v)", len(want), len(inStore), len(inProject), p.Err())
			}

			// What is left of the library still means what it did.
			if stale, err := k.Outdated(everything); err != nil || len(stale) > 0 {
				t.Errorf("outdated: %v, %v", stale, err)
			}
			if update, err := k.Update(t.Context(), kernel.UpdateRequest{Selection: everything}); err != nil || len(update.Reports) > 0 {
				t.Errorf("update: %+v, %v", update, err)
			}
		})
	}
}
