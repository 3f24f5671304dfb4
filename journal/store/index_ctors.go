package store

import (
	"encoding/binary"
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

func (v *Snapshot) loadCtorTable() *table {
	if t := v.loadTable(ctorTable); t != nil {
		return t
	}
	v.store.ctorsBehind.Store(true)
	return emptyTable(ctorTable)
}

func knownVersions(t *table) map[version]bool {
	values := t.lookup(versionKey)
	known := make(map[version]bool, len(values))
	for _, value := range values {
		known[versionOf(value)] = true
	}
	return known
}

func addVersion(t *table, ver version, m *o1.Meta) {
	t.add(versionKey, ver.bytes())
	for _, name := range m.AllNames() {
		for _, ctor := range m.Naming(name).Ctors {
			t.add(textKey(ctor), ver.bytes())
		}
	}
}

// ctorTableAfter returns the table with the versions that a committed update
// wrote, and with those of all datatypes if it is known to be behind.
func ctorTableAfter(tx *Tx, objects *objectIndex) *table {
	v, t := tx.base, tx.base.loadCtorTable()
	ids := objects.ids(dataKey)
	if !v.store.ctorsBehind.Swap(false) {
		ids = slices.DeleteFunc(ids, func(id o1.ID) bool { return !tx.metas[id] })
	}
	if len(ids) == 0 {
		return t
	}
	known := knownVersions(t)
	for _, id := range ids {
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
	t := v.loadCtorTable()
	known := knownVersions(t)
	c := &ctorNames{table: t, bound: make(map[version][]string, len(versions))}
	for _, ver := range versions {
		if !known[ver] {
			v.store.ctorsBehind.Store(true)
		}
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
	wanted := make(map[o1.ID]bool, len(ids))
	for _, id := range ids {
		wanted[id] = true
	}
	names := make(map[o1.ID][]string, len(ids))
	for i := range t.len() {
		if id := t.id(i); wanted[id] {
			names[id] = append(names[id], string(t.name(i)))
		}
	}
	return names
}
