package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/types"
)

// An object is a definition that was read from a file with the right hash.
// Objects never change, so snapshots share them.
type object struct {
	def o1.Def
	// How much of the gate it has been seen to pass.
	checked, signatureChecked atomic.Bool
}

// An objectCache holds the objects that some snapshots have read.
type objectCache struct {
	byID  sync.Map     // o1.ID → *object
	bytes atomic.Int64 // of their files
}

// maxCachedBytes bounds the files whose objects a store keeps for later snapshots.
// Decoded, they take some ten times as much.
const maxCachedBytes = 8 << 20

// objectCache returns the cache for a new snapshot. A full one is left to the
// snapshots that have it, so each always gives the same tree for a hash.
func (s *Store) objectCache() *objectCache {
	cache := s.objects.Load()
	if cache == nil || cache.bytes.Load() > maxCachedBytes {
		cache = new(objectCache)
		s.objects.Store(cache)
	}
	return cache
}

// Def implements [o1.Defs]. An object is checked when first read: its hash,
// its encoding and the gate of SPEC §2 (§8.1). A failure is a [*DamageError].
func (v *Snapshot) Def(id o1.ID) (o1.Def, error) {
	obj, err := v.object(id)
	if err != nil {
		return nil, err
	}
	if err := v.gate(id, obj.def, &obj.checked); err != nil {
		return nil, err
	}
	return obj.def, nil
}

func (v *Snapshot) object(id o1.ID) (*object, error) {
	if obj, ok := v.objects.byID.Load(id); ok {
		return obj.(*object), nil
	}
	def, err := v.decode(id)
	if err != nil {
		return nil, err
	}
	obj, _ := v.objects.byID.LoadOrStore(id, &object{def: def})
	return obj.(*object), nil
}

// decode reads an object's file, past the cache and short of the gate.
func (v *Snapshot) decode(id o1.ID) (o1.Def, error) {
	rel := objectFile(id)
	raw, err := v.read(rel)
	if err != nil {
		return nil, err
	}
	if raw == nil {
		if v.has(metaFile(id)) {
			return nil, v.store.damaged(rel, errMissing)
		}
		return nil, fmt.Errorf("definition %s: %w", v.store.path(rel), o1.ErrNotFound)
	}
	if got := o1.ID(sha256.Sum256(raw)); got != id {
		return nil, v.store.damaged(rel, fmt.Errorf("its content hashes to #%s", got.Short()))
	}
	v.objects.bytes.Add(int64(len(raw)))
	def, err := o1.Decode(raw)
	if err != nil {
		return nil, v.store.damaged(rel, err)
	}
	return def, nil
}

// gate checks def, which stands for the object id, unless it has passed before.
func (v *Snapshot) gate(id o1.ID, def o1.Def, passed *atomic.Bool) error {
	if passed.Load() {
		return nil
	}
	deps := &signatures{view: v}
	err := types.Check(deps, def)
	switch {
	case errors.Is(deps.err, o1.ErrNotFound):
		return v.store.damaged(objectFile(deps.failed), errMissing)
	case deps.err != nil:
		return deps.err
	case err != nil:
		return v.store.damaged(objectFile(id), fmt.Errorf("it does not pass the gate: %w", err))
	}
	passed.Store(true)
	return nil
}

// signatures serves the gate the dependencies of an object. Of a function the
// gate reads only the declared type, so only that is checked here, and the
// body when someone asks for it. Otherwise reading one definition would load
// everything below it.
type signatures struct {
	view   *Snapshot
	failed o1.ID // the dependency that could not be served
	err    error
}

func (s *signatures) Def(id o1.ID) (o1.Def, error) {
	def, err := s.view.signature(id)
	if err != nil {
		s.failed, s.err = id, err
	}
	return def, err
}

func (v *Snapshot) signature(id o1.ID) (o1.Def, error) {
	obj, err := v.object(id)
	if err != nil {
		return nil, err
	}
	f, ok := obj.def.(*o1.Func)
	if !ok || obj.checked.Load() {
		return v.Def(id)
	}
	// A function that takes f's type and returns true is well typed exactly
	// if that type is well formed.
	probe := &o1.Func{
		TypeVars: f.TypeVars,
		Type:     &o1.FunType{Dom: f.Type, Cod: o1.BoolType},
		Body:     &o1.Lam{Param: f.Type, Body: &o1.Bool{Value: true}},
	}
	if err := v.gate(id, probe, &obj.signatureChecked); err != nil {
		return nil, err
	}
	return f, nil
}

// Objects returns the hash of every stored object, bound or not, in ascending
// order. It does not read them.
func (v *Snapshot) Objects() ([]o1.ID, error) {
	files, err := v.ReadDir(objectsDir)
	return idsOf(files, ".bin"), err
}

func sortedIDs(ids []o1.ID) []o1.ID {
	slices.SortFunc(ids, o1.ID.Compare)
	return slices.Compact(ids)
}
