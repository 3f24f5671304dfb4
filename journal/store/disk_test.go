package store

import (
	"path/filepath"
	"slices"
	"testing"
)

type dirSyncs struct {
	osDisk
	synced *[]string
}

func (d dirSyncs) syncDir(path string) error {
	*d.synced = append(*d.synced, path)
	return d.osDisk.syncDir(path)
}

// The crash sweep starts inside a store. A first change is lost all the same if
// the folders above it are.
func TestANewStoresOwnNameIsSynced(t *testing.T) {
	top := t.TempDir()
	s := open(t, filepath.Join(top, "new", "store"))
	var synced []string
	s.disk = dirSyncs{synced: &synced}
	put(t, s, "one", constant(1))
	for _, parent := range []string{top, filepath.Join(top, "new")} {
		if !slices.Contains(synced, parent) {
			t.Errorf("%s got a new folder, and was not synced", parent)
		}
	}
}
