package store

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"slices"

	"github.com/oath/oath/o1"
)

// Constructor names live in the metadata of datatypes, which people edit in
// place. So the constructor table speaks of a version: a datatype with the
// stamp of its metadata. It maps each constructor name to the versions that
// have it, and versionKey to all versions that it knows.
type version struct {
	id    o1.ID
	stamp stamp
}

const versionKey key = 0

func (ver version) bytes() []byte {
	return binary.LittleEndian.AppendUint64(ver.id[:], uint64(ver.stamp))
}

func versionOf(value []byte) version {
	return version{o1.ID(value), stamp(binary.LittleEndian.Uint64(value[len(o1.ID{}):]))}
}

func (v *Snapshot) loadCtorTable() (t *table, known map[version]bool) {
	if t = v.loadTable(ctorTable); t == nil {
		t = emptyTable(ctorTable)
	}
	known = map[version]bool{}
	for _, value := range t.lookup(versionKey) {
		known[versionOf(value)] = true
	}
	return t, known
}

func addVersion(t *table, ver version, m *o1.Meta) {
	t.add(versionKey, ver.bytes())
	for _, name := range m.AllNames() {
		for _, ctor := range m.Naming(name).Ctors {
			t.add(textKey(ctor), ver.bytes())
		}
	}
}

// currentCtorTable returns the table with the version of every datatype that
// is on disk now, for a writer to save.
func (v *Snapshot) currentCtorTable(objects *objectIndex) *table {
	t, known := v.loadCtorTable()
	for _, id := range objects.ids(dataKey) {
		ver := version{id, v.store.stamp(metaFile(id))}
		if known[ver] {
			continue
		}
		raw, _ := v.store.read(metaFile(id))
		if m, err := parseMeta(raw); err == nil {
			addVersion(t, ver, m)
		}
	}
	return t
}

// ctorNames finds the bound names that may have a constructor.
type ctorNames struct {
	table   *table
	bound   map[version][]string
	unknown []string // their metadata cannot be read, so they may have any
}

func (v *Snapshot) loadCtorNames() (*ctorNames, error) {
	objects, err := v.objectIndex()
	if err != nil {
		return nil, err
	}
	bound := v.names.namesOf(objects.ids(dataKey, unreadableKey))
	versions := make([]version, 0, len(bound))
	for id := range bound {
		versions = append(versions, version{id, v.store.stamp(metaFile(id))})
	}
	if err := v.undo.catchUp(); err != nil {
		return nil, err
	}
	t, known := v.loadCtorTable()
	c := &ctorNames{table: t, bound: map[version][]string{}}
	for _, ver := range versions {
		if !known[ver] || v.differs(metaFile(ver.id)) {
			m, err := v.Meta(ver.id)
			if errors.Is(err, ErrStale) {
				return nil, err
			} else if err != nil {
				c.unknown = append(c.unknown, bound[ver.id]...)
				continue
			}
			addVersion(t, ver, m)
		}
		c.bound[ver] = bound[ver.id]
	}
	return c, nil
}

// TypesWith implements [o1.Names].
func (v *Snapshot) TypesWith(ctor string) ([]string, error) {
	c, err := v.typesByCtor()
	if err != nil {
		return nil, err
	}
	names := slices.Clone(c.unknown)
	for _, value := range c.table.lookup(textKey(ctor)) {
		names = append(names, c.bound[versionOf(value)]...)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// namesOf returns the names of those ids that are bound.
func (t *nameTable) namesOf(ids []o1.ID) map[o1.ID][]string {
	byHash := make(map[string]o1.ID, len(ids))
	for _, id := range ids {
		byHash[hex.EncodeToString(id[:])] = id
	}
	names := map[o1.ID][]string{}
	for i := range t.len() {
		if id, ok := byHash[string(t.hash(i))]; ok {
			names[id] = append(names[id], string(t.name(i)))
		}
	}
	return names
}
