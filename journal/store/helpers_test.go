package store

import (
	"context"
	"errors"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// constant is (defn _ [] Int n).
func constant(n int) o1.Def {
	return &o1.Func{Type: o1.IntType, Body: &o1.Int{Value: big.NewInt(int64(n))}}
}

// plus is (defn _ [] Int (+ dep n)).
func plus(dep o1.ID, n int) o1.Def {
	args := []o1.Term{&o1.Ref{ID: dep}, &o1.Int{Value: big.NewInt(int64(n))}}
	return &o1.Func{Type: o1.IntType, Body: &o1.Prim{Op: o1.OpAdd, Args: args}}
}

// enum is a datatype of n constructors without fields.
func enum(n int) o1.Def { return &o1.Data{Ctors: make([][]o1.Type, n)} }

func hashOf(def o1.Def) o1.ID { return must(o1.Hash(def)) }

// define does to tx what a put does.
func define(tx *Tx, name string, def o1.Def, ctors ...string) error {
	id, err := tx.PutObject(def)
	if err != nil {
		return err
	}
	m, err := tx.Meta(id)
	if errors.Is(err, o1.ErrNotFound) {
		m = &o1.Meta{Guarantee: o1.Guarantee{Level: o1.Asserted}}
	} else if err != nil {
		return err
	}
	m = m.Clone()
	m.Rename(name, o1.Naming{Ctors: ctors})
	tx.SetMeta(id, m)
	e := journal.Entry{Author: "test", Name: name, Kind: journal.Kind(def.Kind()), Status: journal.Accepted, Hash: id.String()}
	if prev, err := tx.Resolve(name); err == nil {
		e.Prev = prev.String()
	}
	tx.Bind(name, id)
	_, err = tx.Append(e)
	return err
}

func tryPut(s *Store, name string, def o1.Def, ctors ...string) error {
	return s.Update(context.Background(), func(tx *Tx) error { return define(tx, name, def, ctors...) })
}

func put(t testing.TB, s *Store, name string, def o1.Def, ctors ...string) o1.ID {
	t.Helper()
	check(t, tryPut(s, name, def, ctors...))
	return hashOf(def)
}

func update(t testing.TB, s *Store, change func(*Tx) error) {
	t.Helper()
	check(t, s.Update(context.Background(), change))
}

// prove records a proof of one property, as the prover does.
func prove(tx *Tx, id o1.ID, prop int) error {
	m, err := tx.Meta(id)
	if err != nil {
		return err
	}
	m = m.Clone()
	m.ProvenProps = append(m.ProvenProps, prop)
	tx.SetMeta(id, m)
	return nil
}

// unsynced spares a test the syncs, which only a real loss of power could show.
type unsynced struct{ osDisk }

func (unsynced) syncFiles(...string) error { return nil }
func (unsynced) syncDir(string) error      { return nil }

// open opens dir as a new process would.
func open(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	check(t, err)
	s.disk = unsynced{}
	s.now = func() time.Time { return time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC) }
	return s
}

func fresh(t testing.TB) *Store { return open(t, filepath.Join(t.TempDir(), "codebase")) }

func view(t testing.TB, s *Store) *Snapshot {
	t.Helper()
	v, err := open(t, s.dir).Snapshot()
	check(t, err)
	return v
}

// listen collects what s does about interrupted updates.
func listen(s *Store) *[]action {
	actions := new([]action)
	s.OnRecovery = func(r Recovery) { *actions = append(*actions, r.action) }
	return actions
}

func journalOf(t testing.TB, r Reader) []byte {
	t.Helper()
	j, err := r.Journal()
	check(t, err)
	defer j.Close()
	return must(io.ReadAll(j))
}

// edit rewrites a file in place, as an editor might.
func edit(t testing.TB, s *Store, rel string, change func(string) string) {
	t.Helper()
	check(t, os.WriteFile(s.path(rel), []byte(change(string(must(s.read(rel))))), 0o666))
}

func wantDamage(t testing.TB, err error, path string) {
	t.Helper()
	if damage, ok := errors.AsType[*DamageError](err); !ok || damage.Path != path || errors.Is(err, o1.ErrNotFound) {
		t.Errorf("got %v, want damage at %s", err, path)
	}
}
