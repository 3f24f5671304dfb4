package store

import (
	"math/big"
	"testing"

	"github.com/oath/oath/o1"
)

func TestAStoreKeepsABoundedCacheOfObjects(t *testing.T) {
	s := newStore(t.TempDir())
	var ids []o1.ID
	err := s.Update(t.Context(), func(tx *Tx) error {
		for i := range maxCachedBytes>>20 + 1 {
			megabyte := new(big.Int).Lsh(big.NewInt(int64(i+1)), 8<<20)
			id, err := tx.PutObject(&o1.Func{Type: o1.IntType, Body: &o1.Int{Value: megabyte}})
			if err != nil {
				return err
			}
			ids = append(ids, id)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	first := func(v *Snapshot) o1.Def {
		def, err := v.Def(ids[0])
		if err != nil {
			t.Fatal(err)
		}
		return def
	}
	snapshot := func() *Snapshot {
		v, err := s.Snapshot()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
	early := snapshot()
	def := first(early)
	if first(snapshot()) != def {
		t.Error("a cache with room was not shared")
	}
	for _, id := range ids {
		early.Def(id)
	}
	if first(snapshot()) == def {
		t.Error("a full cache was kept")
	}
	if first(early) != def {
		t.Error("a snapshot gave two trees for one hash")
	}
}
