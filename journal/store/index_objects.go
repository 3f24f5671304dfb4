package store

import (
	"errors"
	"maps"
	"slices"

	"github.com/oath/oath/o1"
)

// An objectIndex finds the objects that depend on a hash, and those of the
// keys below. What it says of an object stays true, so it only ever grows.
type objectIndex struct{ table *table }

const (
	funcKey       key = iota
	dataKey           // datatypes
	unreadableKey     // damaged or missing when indexed: they may be anything
)

func (v *Snapshot) loadObjectIndex() (*objectIndex, error) {
	ix := &objectIndex{v.loadTable(objectTable)}
	if ix.table == nil {
		ix.table = emptyTable(objectTable)
	} else if v.pending == nil && v.journalUnchanged() && v.head.ObjectsStamp == v.store.stamp(objectsDir) {
		return ix, nil
	}
	ids, err := v.Objects()
	if err != nil {
		return nil, err
	}
	for i := range v.names.len() {
		ids = append(ids, v.names.id(i))
	}
	known := map[o1.ID]bool{}
	for _, id := range ix.ids(funcKey, dataKey, unreadableKey) {
		known[id] = true
	}
	for _, id := range ids {
		if !known[id] {
			known[id] = true
			def, _ := v.decode(id)
			ix.add(id, def)
		}
	}
	return ix, nil
}

// add indexes an object, whose definition is nil if it cannot be read.
func (ix *objectIndex) add(id o1.ID, def o1.Def) {
	switch def.(type) {
	case *o1.Func:
		ix.table.add(funcKey, id[:])
	case *o1.Data:
		ix.table.add(dataKey, id[:])
	default:
		ix.table.add(unreadableKey, id[:])
		return
	}
	for _, dep := range o1.Deps(def) {
		ix.table.add(idKey(dep), id[:])
	}
}

// addUpdate indexes the objects that a committed plan created.
func (ix *objectIndex) addUpdate(tx *Tx) {
	for _, id := range sortedIDs(slices.Collect(maps.Keys(tx.objects))) {
		if !tx.unchanged[objectFile(id)] {
			ix.add(id, tx.objects[id])
		}
	}
}

func (ix *objectIndex) ids(keys ...key) (ids []o1.ID) {
	for _, k := range keys {
		for _, value := range ix.table.lookup(k) {
			ids = append(ids, o1.ID(value))
		}
	}
	return ids
}

// Dependents returns the objects, bound or not, that mention id directly, in
// ascending order (SPEC §8.3). If a damaged object may be one of them, the
// result is that damage and never a shorter list.
func (v *Snapshot) Dependents(id o1.ID) ([]o1.ID, error) {
	ix, err := v.objectIndex()
	if err != nil {
		return nil, err
	}
	var dependents []o1.ID
	for _, other := range sortedIDs(ix.ids(idKey(id), unreadableKey)) {
		def, err := v.Def(other)
		switch {
		case errors.Is(err, o1.ErrNotFound):
			if v.names.binds(other) {
				return nil, v.store.damaged(objectFile(other), errMissing)
			}
		case err != nil:
			return nil, err
		case slices.Contains(o1.Deps(def), id):
			dependents = append(dependents, other)
		}
	}
	return dependents, nil
}
