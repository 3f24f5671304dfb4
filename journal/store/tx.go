package store

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// A Tx is one update in the making. It reads like a [Snapshot] that also shows
// its own writes, none of which reaches the disk before the update commits.
//
// It is valid only inside [Store.Update]. Goroutines may read it side by side,
// but not while one writes. A writing method that returns nothing keeps its
// error, and the update then fails with it.
type Tx struct {
	base *Snapshot
	env  *o1.Memory // over base
	err  error

	files     map[string][]byte
	unchanged map[string]bool // those of files that the disk already has
	objects   map[o1.ID]o1.Def
	metas     map[o1.ID]bool
	names     map[string]o1.ID

	tip     *tip
	lines   []byte
	entries []journal.Entry
	// Positions in entries.
	byName     map[string][]int
	statements []int
}

func newTx(base *Snapshot) *Tx {
	return &Tx{
		base:      base,
		env:       o1.NewMemory(base),
		files:     map[string][]byte{},
		unchanged: map[string]bool{},
		objects:   map[o1.ID]o1.Def{},
		metas:     map[o1.ID]bool{},
		names:     map[string]o1.ID{},
		byName:    map[string][]int{},
	}
}

func (tx *Tx) fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// PutObject stores a definition, which must pass the gate of SPEC §2. A
// damaged file of the same hash is made whole.
func (tx *Tx) PutObject(def o1.Def) (o1.ID, error) {
	raw, err := o1.Encode(def)
	if err != nil {
		return o1.ID{}, err
	}
	if err := types.Check(tx, def); err != nil {
		return o1.ID{}, err
	}
	id := o1.ID(sha256.Sum256(raw))
	tx.env.SetDef(id, def)
	tx.objects[id], tx.files[objectFile(id)] = def, raw
	return id, nil
}

// SetMeta replaces the metadata of id, and keeps m. So that no other writer's
// result is lost, m should be made from what [Tx.Meta] returns.
func (tx *Tx) SetMeta(id o1.ID, m *o1.Meta) {
	raw, err := encodeMeta(m)
	if err != nil {
		tx.fail(fmt.Errorf("metadata of #%s: %w", id.Short(), err))
		return
	}
	tx.env.SetMeta(id, m)
	tx.metas[id], tx.files[metaFile(id)] = true, raw
}

// ChangeMeta applies change to a copy of the metadata of id as it now stands, so
// that two writers both keep their results.
func (tx *Tx) ChangeMeta(id o1.ID, change func(*o1.Meta)) error {
	meta, err := tx.Meta(id)
	if err != nil {
		return err
	}
	meta = meta.Clone()
	change(meta)
	tx.SetMeta(id, meta)
	return nil
}

// SetEvidence replaces evidence/<id>.json, or removes it if data is nil.
func (tx *Tx) SetEvidence(id o1.ID, data []byte) { tx.files[evidenceFile(id)] = slices.Clone(data) }

// Bind points name at id, whose object and metadata must be there by now. It
// is for the caller to [Tx.Append] the entry that says so.
func (tx *Tx) Bind(name string, id o1.ID) {
	if len(name) > o1.MaxNameBytes {
		tx.fail(&o1.LimitError{What: "a name", Max: o1.MaxNameBytes, Unit: "bytes"})
	} else if !utf8.ValidString(name) {
		tx.fail(fmt.Errorf("the name %q is not UTF-8, so names.json cannot hold it", name))
	} else if _, err := tx.Def(id); err != nil {
		tx.fail(err)
	} else if _, err := tx.Meta(id); err != nil {
		tx.fail(err)
	} else {
		tx.env.Bind(name, id)
		tx.names[name] = id
	}
}

// Append adds e to the journal, and returns it with the members that the store
// assigns: seq, time, verifier and chain. An entry signature leaves these out
// (SPEC §8.4), so e may be signed already.
func (tx *Tx) Append(e journal.Entry) (_ journal.Entry, err error) {
	if tx.tip == nil {
		tx.tip, err = tx.base.tip()
		if err != nil {
			tx.tip = nil
			return journal.Entry{}, err
		}
	}
	e.Time = tx.base.store.now().UTC().Format(time.RFC3339)
	e.Verifier = journal.KernelVersion
	next := *tx.tip
	line := next.seal(&e)
	if len(line) > journal.MaxLineBytes { // no verifier would get past it
		return journal.Entry{}, &o1.LimitError{What: "a journal entry", Max: journal.MaxLineBytes, Unit: "bytes"}
	}
	*tx.tip, tx.lines = next, append(tx.lines, line...)
	tx.byName[e.Name] = append(tx.byName[e.Name], len(tx.entries))
	if e.AboutAuthority() {
		tx.statements = append(tx.statements, len(tx.entries))
	}
	tx.entries = append(tx.entries, e)
	return e, nil
}

// WriteFile creates or replaces a side file, such as "proofq/x.job".
func (tx *Tx) WriteFile(rel string, data []byte) { tx.setFile(rel, append([]byte{}, data...)) }

// Remove removes a side file, if there is one.
func (tx *Tx) Remove(rel string) { tx.setFile(rel, nil) }

func (tx *Tx) setFile(rel string, data []byte) {
	if err := tx.base.store.checkWritable(rel); err != nil {
		tx.fail(err)
		return
	}
	tx.files[rel] = data
}

func (tx *Tx) read(rel string) ([]byte, error) {
	if data, ok := tx.files[rel]; ok {
		return data, nil
	}
	return tx.base.read(rel)
}

// Def is like [Snapshot.Def].
func (tx *Tx) Def(id o1.ID) (o1.Def, error) { return tx.env.Def(id) }

// Meta is like [Snapshot.Meta].
func (tx *Tx) Meta(id o1.ID) (*o1.Meta, error) { return tx.env.Meta(id) }

// Resolve is like [Snapshot.Resolve].
func (tx *Tx) Resolve(name string) (o1.ID, error) { return tx.env.Resolve(name) }

// Names is like [Snapshot.Names].
func (tx *Tx) Names() ([]string, error) { return tx.env.Names() }

// TypesWith is like [Snapshot.TypesWith].
func (tx *Tx) TypesWith(ctor string) ([]string, error) { return tx.env.TypesWith(ctor) }

// Evidence is like [Snapshot.Evidence].
func (tx *Tx) Evidence(id o1.ID) ([]byte, error) { return tx.read(evidenceFile(id)) }

// ReadFile is like [Snapshot.ReadFile].
func (tx *Tx) ReadFile(rel string) ([]byte, error) { return tx.base.store.readSideFile(rel, tx.read) }

// ReadDir is like [Snapshot.ReadDir].
func (tx *Tx) ReadDir(rel string) ([]string, error) {
	files, err := tx.base.ReadDir(rel)
	if err != nil {
		return nil, err
	}
	return correctListing(rel, files, slices.Collect(maps.Keys(tx.files)), tx.read)
}

// Objects is like [Snapshot.Objects].
func (tx *Tx) Objects() ([]o1.ID, error) {
	files, err := tx.ReadDir(objectsDir)
	return idsOf(files, ".bin"), err
}

// Dependents is like [Snapshot.Dependents].
func (tx *Tx) Dependents(id o1.ID) ([]o1.ID, error) {
	ids, err := tx.base.Dependents(id)
	if err != nil {
		return nil, err
	}
	for other, def := range tx.objects {
		if slices.Contains(o1.Deps(def), id) {
			ids = append(ids, other)
		}
	}
	return sortedIDs(ids), nil
}

// History is like [Snapshot.History].
func (tx *Tx) History(name string) ([]journal.Entry, error) {
	entries, err := tx.base.History(name)
	if err != nil {
		return nil, err
	}
	for _, i := range tx.byName[name] {
		entries = append(entries, tx.entries[i])
	}
	return entries, nil
}

// Statements is like [Snapshot.Statements].
func (tx *Tx) Statements() ([]journal.Entry, error) {
	entries, err := tx.base.Statements()
	if err != nil {
		return nil, err
	}
	for _, i := range tx.statements {
		entries = append(entries, tx.entries[i])
	}
	return entries, nil
}

// Journal is like [Snapshot.Journal].
func (tx *Tx) Journal() (io.ReadCloser, error) {
	return tx.base.store.openJournal(journalExtent{tx.base.journal.size, tx.lines}, 0)
}
