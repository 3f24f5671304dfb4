package store

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/o1"
)

// Meta implements [o1.Metas]. Metadata that does not parse, or that a bound
// definition lacks, is a [*DamageError]: were it taken for absent, the next
// put would write over whatever proofs it held.
func (v *Snapshot) Meta(id o1.ID) (*o1.Meta, error) {
	if m, ok := v.metas.Load(id); ok {
		return m.(*o1.Meta), nil
	}
	rel := metaFile(id)
	raw, err := v.read(rel)
	if err != nil {
		return nil, err
	}
	if raw == nil {
		if v.store.exists(objectFile(id)) && v.names.binds(id) {
			return nil, v.store.damaged(rel, errMissing)
		}
		return nil, fmt.Errorf("metadata %s: %w", v.store.path(rel), o1.ErrNotFound)
	}
	m, err := parseMeta(raw)
	if err != nil {
		return nil, v.store.damaged(rel, err)
	}
	v.metas.Store(id, m)
	return m, nil
}

// Evidence returns the content of evidence/<id>.json, or nil if there is none.
func (v *Snapshot) Evidence(id o1.ID) ([]byte, error) { return v.read(evidenceFile(id)) }

func parseMeta(raw []byte) (*o1.Meta, error) {
	src, err := text.Decode(raw)
	if err != nil {
		return nil, err
	}
	m := new(o1.Meta)
	if err := json.Unmarshal([]byte(src), m); err != nil {
		return nil, err
	}
	return m, checkLevel(m)
}

func encodeMeta(m *o1.Meta) ([]byte, error) {
	if err := checkLevel(m); err != nil {
		return nil, err
	}
	return json.MarshalIndent(m, "", "  ")
}

// checkLevel tells metadata from other JSON, such as {} or null.
func checkLevel(m *o1.Meta) error {
	switch m.Guarantee.Level {
	case o1.Asserted, o1.Tested, o1.Falsified, o1.Proven:
		return nil
	case "":
		return errors.New("it has no guarantee level")
	}
	return fmt.Errorf("%q is no guarantee level", m.Guarantee.Level)
}
