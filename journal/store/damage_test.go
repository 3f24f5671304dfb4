package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
)

func TestDamageIsReportedByPath(t *testing.T) {
	def := func(id o1.ID) func(*Snapshot) error {
		return func(v *Snapshot) error { _, err := v.Def(id); return err }
	}
	meta := func(v *Snapshot) error { _, err := v.Meta(two); return err }
	reput := func(v *Snapshot) error { return tryPut(v.store, "two", plus(oldOne, 1)) }
	dependents := func(v *Snapshot) error { _, err := v.Dependents(oldOne); return err }
	ctor := func(v *Snapshot) error { _, _, err := o1.FindCtor(v, "A"); return err }
	history := func(v *Snapshot) error { _, err := v.History("two"); return err }
	statements := func(v *Snapshot) error { _, err := v.Statements(); return err }
	tests := []struct {
		name  string
		spoil spoiler
		rel   string
		uses  []func(*Snapshot) error
	}{
		{"other bytes", writingOver(objectFile(two), "x"), objectFile(two), []func(*Snapshot) error{def(two), dependents}},
		{"another object's bytes", writingOver(objectFile(two), string(must(o1.Encode(constant(7))))), objectFile(two), []func(*Snapshot) error{def(two)}},
		{"a missing object", removing(objectFile(two)), objectFile(two), []func(*Snapshot) error{def(two), dependents}},
		{"a damaged dependency", writingOver(objectFile(oldOne), ""), objectFile(oldOne), []func(*Snapshot) error{def(two), reput}},
		{"metadata cut short", cutting(metaFile(two), "}"), metaFile(two), []func(*Snapshot) error{meta, reput}},
		{"null for metadata", writingOver(metaFile(two), "null"), metaFile(two), []func(*Snapshot) error{meta, reput}},
		{"missing metadata", removing(metaFile(two)), metaFile(two), []func(*Snapshot) error{meta, reput}},
		{"a type's metadata", writingOver(metaFile(enumT), ""), metaFile(enumT), []func(*Snapshot) error{ctor}},
		{"a garbled entry", replacing(journalFile, `{"seq":2`, `{"envelope_b64"`), journalFile, []func(*Snapshot) error{history, statements}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s := sample(t)
			tt.spoil(t, s)
			for range 2 { // with the indexes, then without
				for _, use := range tt.uses {
					wantDamage(t, use(view(t, s)), s.path(tt.rel))
				}
				check(t, os.RemoveAll(s.path(indexDir)))
			}
		})
	}
}

func TestPlantedObjectsDoNotPassTheGate(t *testing.T) {
	s := sample(t)
	plant := func(def o1.Def) o1.ID {
		writingOver(objectFile(hashOf(def)), string(must(o1.Encode(def))))(t, s)
		return hashOf(def)
	}
	badBody := plant(&o1.Func{Type: o1.IntType, Body: &o1.Bool{}})
	badType := plant(&o1.Func{Type: o1.TypeVar(3), Body: &o1.Bool{}})
	for id, culprit := range map[o1.ID]o1.ID{badBody: badBody, plant(plus(badType, 1)): badType, plant(plus(o1.ID{9}, 1)): {9}} {
		_, err := view(t, s).Def(id)
		wantDamage(t, err, s.path(objectFile(culprit)))
	}
	// To have served as a dependency is not to have passed.
	v := view(t, s)
	must(v.Def(plant(plus(badBody, 1))))
	_, err := v.Def(badBody)
	wantDamage(t, err, s.path(objectFile(badBody)))
}

func TestPutMakesAnObjectWhole(t *testing.T) {
	s := sample(t)
	writingOver(objectFile(two), "x")(t, s)
	check(t, os.RemoveAll(s.path(indexDir)))
	put(t, open(t, s.dir), "two", plus(oldOne, 1))
	if got := must(view(t, s).Dependents(oldOne)); !slices.Equal(got, []o1.ID{two}) {
		t.Errorf("dependents: got %v", got)
	}
}

func TestEndOfJournalWithoutAPlan(t *testing.T) {
	long := `{"seq":5,"error":"` + strings.Repeat("x", 10_000)
	for _, tt := range []struct {
		spoil spoiler
		want  action
	}{
		{func(t testing.TB, s *Store) { s.disk.appendTo(s.path(journalFile), []byte(long)) }, wasSetAside},
		{cutting(journalFile, "\n"), lineWasEnded},
	} {
		s := sample(t)
		tt.spoil(t, s)
		spoilt, held := string(must(s.read(journalFile))), view(t, s)
		var got []Recovery
		s.OnRecovery = func(r Recovery) { got = append(got, r) }
		put(t, s, "three", constant(3))
		if len(got) != 1 || got[0].action != tt.want || !strings.Contains(got[0].String(), got[0].Path) {
			t.Fatalf("got %v, want action %d", got, tt.want)
		}
		if kept := must(os.ReadFile(got[0].Path)); tt.want == wasSetAside && string(kept) != long {
			t.Errorf("set aside %d bytes of %d", len(kept), len(long))
		}
		if string(journalOf(t, held)) != spoilt || len(must(held.History("one"))) != 2 {
			t.Error("a reader from before no longer sees the journal as it was")
		}
		wantWhole(t, s)
	}
}

// The other kernel knows nothing of plans, and goes on from the files.
func TestAnotherKernelWritesAfterACrash(t *testing.T) {
	for written, want := range []string{"[T b one two]", "[T a b c one two]", "[T a b c one two]", "[T a b c one two]"} {
		s := sample(t)
		s.disk = recorder{s.dir, func(o op, do func(op) error) error {
			if o.path == journalFile {
				o.data = []byte(strings.Join(slices.Collect(strings.Lines(string(o.data)))[:written], ""))
				do(o)
				panic("killed")
			}
			return do(o)
		}}
		func() {
			defer func() { recover() }()
			update(t, s, func(tx *Tx) error {
				return errors.Join(define(tx, "a", constant(10)), define(tx, "b", constant(11)), define(tx, "c", constant(12)), prove(tx, two, 0))
			})
		}()
		check(t, os.Rename(s.path(planFile), s.path("hidden")))
		other := open(t, s.dir)
		update(t, other, func(tx *Tx) error { return define(tx, "b", plus(oldOne, 1)) })
		check(t, os.Rename(s.path("hidden"), s.path(planFile)))

		update(t, other, func(*Tx) error { return nil })
		v := view(t, s)
		if got := fmt.Sprint(must(v.Names())); got != want || must(v.Resolve("b")) != two || must(v.Meta(two)).Name != "b" {
			t.Errorf("%d entries written: got %s, want %s and the other kernel's b", written, got, want)
		}
		wantWhole(t, s)
	}
}

// Permissions do not bind the superuser, so here it is the disk that refuses.
func TestReadOnlyStore(t *testing.T) {
	s := sample(t)
	want := stateOf(t, view(t, s))
	check(t, os.RemoveAll(s.path(indexDir)))
	before := filesOf(t, s.dir)
	s.disk = recorder{s.dir, func(o op, _ func(op) error) error {
		if o.kind == "remove" || o.kind == "syncdir" {
			return nil
		}
		return fs.ErrPermission
	}}
	if diff := cmp.Diff(want, stateOf(t, must(s.Snapshot()))); diff != "" {
		t.Error(diff)
	}
	if err := tryPut(s, "three", constant(3)); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v, want the disk's refusal", err)
	}
	if diff := cmp.Diff(before, filesOf(t, s.dir)); diff != "" {
		t.Error(diff)
	}
}

func TestSnapshotOutlivesUpdates(t *testing.T) {
	s := sample(t)
	want, held, forgotten := stateOf(t, view(t, s)), view(t, s), view(t, s)
	fillUndo := func() {
		check(t, s.disk.appendTo(s.path(undoFile), append(make([]byte, maxUndoSize), '\n')))
	}
	for round := range 3 {
		update(t, s, func(tx *Tx) error {
			tx.WriteFile("proofq/x.job", []byte{byte(round)})
			tx.SetEvidence(newOne, []byte{byte(round)})
			_, err := tx.Append(journal.Entry{Name: "one", Status: journal.Rejected})
			return errors.Join(err, prove(tx, two, round), define(tx, "T", enum(2), "C", "A"), define(tx, "more", plus(oldOne, 2+round)))
		})
		if round > 0 {
			check(t, held.undo.catchUp())
		}
		fillUndo()
	}
	if diff := cmp.Diff(want, stateOf(t, held)); diff != "" {
		t.Error(diff)
	}
	if _, err := forgotten.Meta(two); !errors.Is(err, ErrStale) {
		t.Errorf("two logs later: got %v, want ErrStale", err)
	}
}

func TestRecoveryTouchesOnlyTheStoresOwnFiles(t *testing.T) {
	s, outside := sample(t), t.TempDir()
	writingOver(tempFile(planFile), "")(t, s)
	writingOver("notes/.draft.tmp", "someone's work")(t, s)
	put(t, s, "three", constant(3))
	if s.exists(tempFile(planFile)) || !s.exists("notes/.draft.tmp") {
		t.Errorf("after recovery: %v", slices.Sorted(maps.Keys(filesOf(t, s.dir))))
	}

	if err := os.Symlink(outside, s.path("link")); err != nil {
		t.Skip(err)
	}
	writingOver(planFile, `{"version":1,"files":[{"path":"link/x","after":""}]}`)(t, s)
	wantDamage(t, tryPut(s, "four", constant(4)), s.path(planFile))
	if files := filesOf(t, outside); len(files) > 0 {
		t.Errorf("a plan wrote %v outside the store", files)
	}
}
