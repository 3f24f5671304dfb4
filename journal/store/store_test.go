package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
)

func TestReadingCreatesNothing(t *testing.T) {
	s := fresh(t)
	v := view(t, s)
	if n := len(must(v.Names())) + len(must(v.Objects())) + len(must(v.History("a"))) + len(must(v.Statements())) +
		len(must(v.TypesWith("A"))) + len(must(v.Dependents(o1.ID{1}))) + len(must(v.ReadDir("proofq"))) + len(journalOf(t, v)); n != 0 {
		t.Errorf("an empty store holds %d things", n)
	}
	if _, err := os.Stat(s.Dir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder: %v", err)
	}
}

func TestOpenRefusesPreO1(t *testing.T) {
	s := fresh(t)
	id := put(t, s, "a", constant(1))
	check(t, os.Rename(s.path(objectFile(id)), s.path("objects/"+id.String()+".json")))
	if _, err := Open(s.dir); !errors.Is(err, errPreO1) {
		t.Errorf("got %v, want errPreO1", err)
	}
}

func TestTxSeesItsOwnWrites(t *testing.T) {
	s := fresh(t)
	one := put(t, s, "one", constant(1))
	update(t, s, func(tx *Tx) error { tx.WriteFile("proofq/old.job", nil); return nil })
	var inside state
	update(t, s, func(tx *Tx) error {
		tx.SetEvidence(one, []byte("{}"))
		tx.Remove("proofq/old.job")
		tx.WriteFile("proofq/new.job", []byte("job"))
		err := errors.Join(define(tx, "two", plus(one, 1)), define(tx, "T", enum(2), "A", "B"), define(tx, "one", constant(-1)), reserve(tx, "a/*"))
		inside = stateOf(t, tx)
		return err
	})
	after := stateOf(t, view(t, s))
	if diff := cmp.Diff(after, inside); diff != "" {
		t.Errorf("-after the commit +inside it:\n%s", diff)
	}
	for key, want := range map[string]string{
		"dependents " + one.Short(): fmt.Sprint([]o1.ID{hashOf(plus(one, 1))}),
		"evidence " + one.Short():   "{}",
		"history one":               "[1 4]",
		"statements":                "[5]",
		"ctor B":                    hashOf(enum(2)).Short() + ".1",
		"proofq/new.job":            "job",
		"proofq":                    "[new.job]",
	} {
		if after[key] != want {
			t.Errorf("%s: got %q, want %q", key, after[key], want)
		}
	}
	wantWhole(t, s)
}

func TestFailedUpdateWritesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	one := hashOf(constant(1))
	illTyped := &o1.Func{Type: o1.BoolType, Body: &o1.Ref{ID: one}}
	tests := []struct {
		want  string
		spoil func(*Tx) error
	}{
		{"changed its mind", func(*Tx) error { return errors.New("changed its mind") }},
		{"Bool", func(tx *Tx) error { _, err := tx.PutObject(illTyped); return err }},
		{"not found", func(tx *Tx) error { tx.Bind("x", o1.ID{1}); return nil }},
		{"metadata", func(tx *Tx) error { tx.Bind("x", must(tx.PutObject(constant(3)))); return nil }},
		{"not UTF-8", func(tx *Tx) error { tx.Bind("\xff", one); return nil }},
		{"1024 bytes", func(tx *Tx) error { tx.Bind(strings.Repeat("x", 1025), one); return nil }},
		{"a journal entry is over", func(tx *Tx) error {
			_, err := tx.Append(journal.Entry{Error: strings.Repeat("x", journal.MaxLineBytes)})
			return err
		}},
		{"no guarantee level", func(tx *Tx) error { tx.SetMeta(one, &o1.Meta{}); return nil }},
		{"no path inside", func(tx *Tx) error { tx.WriteFile("../out", nil); return nil }},
		{"the store itself", func(tx *Tx) error { tx.Remove("log.jsonl"); return nil }},
		{"canceled", func(*Tx) error { cancel(); return nil }},
	}
	s := fresh(t)
	put(t, s, "one", constant(1))
	before := filesOf(t, s.dir)
	for _, tt := range tests {
		err := s.Update(ctx, func(tx *Tx) error { return errors.Join(define(tx, "two", constant(2)), tt.spoil(tx)) })
		if err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("got %v, want an error with %q", err, tt.want)
		}
		if diff := cmp.Diff(before, filesOf(t, s.dir)); diff != "" {
			t.Fatalf("after %q:\n%s", tt.want, diff)
		}
	}
}

func TestUnchangedFilesAreNotRewritten(t *testing.T) {
	s := fresh(t)
	id := put(t, s, "a", constant(1))
	stamps := func() []stamp { return []stamp{s.stamp(namesFile), s.stamp(objectFile(id)), s.stamp(metaFile(id))} }
	before := stamps()
	put(t, s, "a", constant(1))
	if !slices.Equal(before, stamps()) {
		t.Error("a second put of the same definition wrote more than its entry")
	}
}

func TestWaitForLockEndsWithContext(t *testing.T) {
	s := fresh(t)
	update(t, s, func(*Tx) error {
		for _, other := range []*Store{s, open(t, s.dir)} {
			ctx, cancel := context.WithTimeout(context.Background(), 2*lockRetry)
			defer cancel()
			err := other.Update(ctx, func(*Tx) error { return errors.New("two writers hold the lock") })
			if !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v, want the context's error", err)
			}
		}
		return nil
	})
}

// Writers add two names and a proof in each update, so a reader that sees
// half of one finds the counts at odds.
func TestWritersAndReadersShareAStore(t *testing.T) {
	const writers, rounds = 4, 15
	s := fresh(t)
	shared := put(t, s, "shared", constant(-1))
	var writing, reading sync.WaitGroup
	for w := range writers {
		own := []*Store{s, open(t, s.dir)}[w%2]
		writing.Go(func() {
			for n := w * rounds; n < (w+1)*rounds; n++ {
				if err := own.Update(t.Context(), func(tx *Tx) error {
					return errors.Join(define(tx, fmt.Sprint("a", n), constant(n)), prove(tx, shared, n), define(tx, fmt.Sprint("b", n), plus(shared, n)))
				}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	updatesIn := func(v *Snapshot) int {
		n := len(must(v.Meta(shared)).ProvenProps)
		got := []int{len(must(v.Names())), len(must(v.Objects())), bytes.Count(journalOf(t, v), []byte("\n")), 1 + 2*len(must(v.Dependents(shared)))}
		if want := slices.Repeat([]int{1 + 2*n}, 4); !slices.Equal(got, want) {
			t.Errorf("with %d proofs: names, objects, entries and dependents give %v, want %v", n, got, want)
		}
		return n
	}
	ctx, stop := context.WithCancel(t.Context())
	for range 2 {
		reading.Go(func() {
			for ctx.Err() == nil && !t.Failed() {
				updatesIn(must(s.Snapshot()))
			}
		})
	}
	writing.Wait()
	stop()
	reading.Wait()
	if n := updatesIn(view(t, s)); n != writers*rounds {
		t.Errorf("%d of %d proofs were kept", n, writers*rounds)
	}
	wantWhole(t, s)
}

func TestPublishedStore(t *testing.T) {
	s := fresh(t)
	check(t, os.CopyFS(s.dir, os.DirFS(testenv.Suite(t, "store"))))
	before := filesOf(t, s.dir)
	v, want := view(t, s), testenv.Published(t)
	if diff := cmp.Diff(must(want.Names()), must(v.Names())); diff != "" {
		t.Fatal(diff)
	}
	update(t, s, func(tx *Tx) error {
		for _, id := range must(v.Objects()) {
			must(tx.PutObject(must(v.Def(id))))
			tx.SetMeta(id, must(v.Meta(id)))
		}
		return nil
	})
	for rel, after := range filesOf(t, s.dir) {
		var indented bytes.Buffer // some of the published files are on one line
		if old, ok := before[rel]; ok && old != after && (json.Indent(&indented, []byte(old), "", "  ") != nil || indented.String() != after) {
			t.Errorf("%s is written in other bytes than the reference's:\n%s\n%s", rel, old, after)
		}
	}
	if data, _, err := o1.FindCtor(v, "Cons"); err != nil || data != must(v.Resolve("List")) {
		t.Errorf("Cons is of #%s, %v", data.Short(), err)
	}

	put(t, s, "a<b", constant(1))
	var names map[string]string
	check(t, json.Unmarshal(must(s.read(namesFile)), &names))
	if got := must(s.read(namesFile)); !bytes.Equal(got, must(json.MarshalIndent(names, "", "  "))) || names["a<b"] == "" {
		t.Errorf("names.json is not as the reference lays it out:\n%s", got)
	}
	wantWhole(t, s)
}

func TestFirstEntrySealsALegacyJournal(t *testing.T) {
	s := fresh(t)
	check(t, os.MkdirAll(s.dir, 0o777))
	old := journal.Entry{Seq: 1, Name: "?", Status: journal.Rejected}
	edit(t, s, journalFile, func(string) string { return string(old.Line()) + "\n" })
	put(t, s, "a", constant(1))
	wantWhole(t, s)
}
