package o1

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// A Memory is an [Env] held in memory, safe for concurrent use. It can lie
// over another Env, which it reads but never changes.
type Memory struct {
	under Env // may be nil

	mu    sync.RWMutex
	defs  map[ID]Def
	metas map[ID]*Meta
	names map[string]ID
	ctors map[string]map[string]bool // constructor → type names that have had it
}

// NewMemory returns an empty Memory over under, which may be nil.
func NewMemory(under Env) *Memory {
	return &Memory{
		under: under,
		defs:  map[ID]Def{},
		metas: map[ID]*Meta{},
		names: map[string]ID{},
		ctors: map[string]map[string]bool{},
	}
}

// Define stores d under name, as a put does but with no tests or analyses:
// verdicts that d already has are kept. The caller promises that d has passed
// the gate.
func (m *Memory) Define(name string, d Def, n Naming) (ID, error) {
	id, err := Hash(d)
	if err != nil {
		return ID{}, err
	}
	meta, err := m.Meta(id)
	if errors.Is(err, ErrNotFound) {
		meta = &Meta{Guarantee: Guarantee{Level: Asserted}}
	} else if err != nil {
		return ID{}, err
	}
	meta = meta.Clone()
	meta.Rename(name, n)
	m.SetDef(id, d)
	m.SetMeta(id, meta)
	m.Bind(name, id)
	return id, nil
}

// SetDef stores d. The caller promises that id is its hash and that it has
// passed the gate.
func (m *Memory) SetDef(id ID, d Def) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.defs[id] = d
}

// SetMeta replaces the metadata of id. The Memory keeps meta.
func (m *Memory) SetMeta(id ID, meta *Meta) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.metas[id] = meta
	m.indexCtors(meta.Name, meta)
	for name := range meta.Aliases {
		m.indexCtors(name, meta)
	}
}

// Bind points name at id, whose metadata should be set first.
func (m *Memory) Bind(name string, id ID) {
	meta, err := m.Meta(id)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.names[name] = id
	if err == nil {
		m.indexCtors(name, meta)
	}
}

func (m *Memory) indexCtors(name string, meta *Meta) {
	for _, ctor := range meta.Naming(name).Ctors {
		if m.ctors[ctor] == nil {
			m.ctors[ctor] = map[string]bool{}
		}
		m.ctors[ctor][name] = true
	}
}

// Def implements [Defs].
func (m *Memory) Def(id ID) (Def, error) {
	if d, ok := read(m, m.defs, id); ok {
		return d, nil
	}
	if m.under != nil {
		return m.under.Def(id)
	}
	return nil, fmt.Errorf("definition #%s: %w", id.Short(), ErrNotFound)
}

// Meta implements [Metas].
func (m *Memory) Meta(id ID) (*Meta, error) {
	if meta, ok := read(m, m.metas, id); ok {
		return meta, nil
	}
	if m.under != nil {
		return m.under.Meta(id)
	}
	return nil, fmt.Errorf("metadata of #%s: %w", id.Short(), ErrNotFound)
}

// Resolve implements [Names].
func (m *Memory) Resolve(name string) (ID, error) {
	if id, ok := read(m, m.names, name); ok {
		return id, nil
	}
	if m.under != nil {
		return m.under.Resolve(name)
	}
	return ID{}, fmt.Errorf("name %s: %w", name, ErrNotFound)
}

// Names implements [Names].
func (m *Memory) Names() (names []string, err error) {
	if m.under != nil {
		names, err = m.under.Names()
		if err != nil {
			return nil, err
		}
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	names = slices.AppendSeq(slices.Clone(names), maps.Keys(m.names))
	slices.Sort(names)
	return slices.Compact(names), nil
}

// TypesWith implements [Names].
func (m *Memory) TypesWith(ctor string) (names []string, err error) {
	if m.under != nil {
		names, err = m.under.TypesWith(ctor)
		if err != nil {
			return nil, err
		}
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.AppendSeq(slices.Clone(names), maps.Keys(m.ctors[ctor])), nil
}

func read[K comparable, V any](m *Memory, table map[K]V, key K) (V, bool) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	v, ok := table[key]
	return v, ok
}
