package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/oath/oath/o1"
)

// Whoever has changed the files, the answers are those of a store that has no
// indexes, before the next update and after it.
func TestIndexesAreNeverBelievedOverTheFiles(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(r *rapid.T) {
		dir := must(os.MkdirTemp(root, ""))
		defer os.RemoveAll(dir)
		s, index, hidden := open(t, dir), filepath.Join(dir, indexDir), filepath.Join(dir, "hidden")
		put(t, s, "one", constant(1))
		put(t, s, "T", enum(2), "A", "B")
		withoutIndexes := func(do func()) {
			check(t, os.Rename(index, hidden))
			do()
			check(t, errors.Join(os.RemoveAll(index), os.Rename(hidden, index)))
		}
		name := rapid.SampledFrom([]string{"one", "two", "S", "T"})
		putSomething := func(s *Store) {
			n := rapid.IntRange(1, 3).Draw(r, "n")
			if rapid.Bool().Draw(r, "a type") {
				put(t, s, name.Draw(r, "name"), enum(n), rapid.Permutation([]string{"A", "B", "C"}).Draw(r, "constructors")[:n]...)
			} else {
				put(t, s, name.Draw(r, "name"), plus(oldOne, n))
			}
		}
		swap := func(rel, a, b string) { edit(t, s, rel, strings.NewReplacer(a, b, b, a).Replace) }
		actions := []func(){
			func() { putSomething(s) },
			func() { withoutIndexes(func() { putSomething(open(t, dir)) }) },
			func() { swap(journalFile, `"one"`, `"two"`) },
			func() { swap(namesFile, `"T"`, `"S"`) },
			func() { swap(metaFile(enumT), `"A"`, `"C"`) },
			func() { cutting(journalFile, `{"seq"`)(t, s); put(t, s, "two", constant(1)) },
			func() {
				rel := rapid.SampledFrom([]string{headFile, journalTable.file(), objectTable.file(), ctorTable.file()}).Draw(r, "file")
				edit(t, s, rel, func(old string) string {
					at := rapid.IntRange(0, len(old)).Draw(r, "at")
					return old[:at] + rapid.SampledFrom([]string{"", "\xff" + old[min(at+1, len(old)):]}).Draw(r, "rest")
				})
			},
		}
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(actions)-1), 1, 4).Draw(r, "actions") {
			actions[i]()
			var want state
			withoutIndexes(func() { want = stateOf(t, view(t, s)) })
			if diff := cmp.Diff(want, stateOf(t, must(s.Snapshot()))); diff != "" {
				r.Fatal(diff)
			}
		}
	})
}

// An index that is never used would pass the test above.
func TestWriterBringsIndexesUpToDate(t *testing.T) {
	behind := func(s *Store) string {
		v := view(t, s)
		added := func(t *table) int { return len(t.added.data) / t.kind.recordLen() }
		return fmt.Sprint(v.journalUnchanged(), added(must(v.journalIndex()).table), added(must(v.objectIndex()).table), added(must(v.typesByCtor()).table))
	}
	s := sample(t)
	copied := fresh(t)
	check(t, os.CopyFS(copied.dir, os.DirFS(s.dir)))
	bare := sample(t)
	check(t, os.RemoveAll(bare.path(indexDir)))
	for s, want := range map[*Store]string{s: "true 0 0 0", copied: "false 0 0 3", bare: "false 4 5 3"} {
		if got := behind(s); got != want {
			t.Errorf("a reader takes the journal as unchanged, and adds records: got %s, want %s", got, want)
		}
		put(t, s, "U", enum(3), "A", "B", "C")
		if got := behind(s); got != "true 0 0 0" {
			t.Errorf("after an update: got %s", got)
		}
	}
}

func TestManyLookupsInOneUpdate(t *testing.T) {
	s := sample(t)
	update(t, s, func(tx *Tx) error {
		for i := range 3 * maxScans {
			data, _, err := o1.FindCtor(tx, "B")
			if got := len(must(tx.History("one"))); got != 2+i || data != enumT || err != nil {
				t.Fatalf("lookup %d: %d entries, #%s, %v", i, got, data.Short(), err)
			}
			check(t, define(tx, "one", constant(i)))
		}
		return nil
	})
}
