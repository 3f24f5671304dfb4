package store

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/oath/oath/o1"
)

// Paths inside a store are relative and slash-separated, and are called rel.
const (
	// SPEC §8.1.
	objectsDir  = "objects"
	metaDir     = "meta"
	namesFile   = "names.json"
	journalFile = "log.jsonl"

	evidenceDir = "evidence"
	lockFile    = "lock"
	planFile    = "plan.json"
	asideDir    = "set-aside" // torn lines, and what a repair replaced
	indexDir    = "index"     // all that can be deleted without loss
)

func objectFile(id o1.ID) string   { return objectsDir + "/" + id.String() + ".bin" }
func metaFile(id o1.ID) string     { return metaDir + "/" + id.String() + ".json" }
func evidenceFile(id o1.ID) string { return evidenceDir + "/" + id.String() + ".json" }

// idsOf returns the hashes among file names of the form <hash><ext>.
func idsOf(files []string, ext string) []o1.ID {
	var ids []o1.ID
	for _, file := range files {
		stem, ok := strings.CutSuffix(file, ext)
		if id, err := o1.ParseID(stem); ok && err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// tempFile is where the next content of rel waits to be renamed. Writers hold
// the lock, so one name is enough.
func tempFile(rel string) string {
	dir, file := path.Split(rel)
	return dir + "." + file + tempSuffix
}

// tempSuffix is unlike any other program's, since recovery removes such files.
const tempSuffix = ".oath-tmp"

func isTemp(file string) bool {
	return strings.HasPrefix(file, ".") && strings.HasSuffix(file, tempSuffix)
}

// checkLocal refuses a path that could lead out of the store, or to a hidden
// file such as those of version control.
func checkLocal(rel string) error {
	if _, err := filepath.Localize(rel); err != nil || strings.Contains("/"+rel, "/.") {
		return fmt.Errorf("%q is no path inside a store: %w", rel, fs.ErrInvalid)
	}
	return nil
}

// checkSideFile refuses the files that the store writes in its own way.
func checkSideFile(rel string) error {
	top, _, _ := strings.Cut(rel, "/")
	switch top {
	case objectsDir, namesFile, journalFile, lockFile, planFile, indexDir:
		return fmt.Errorf("%q belongs to the store itself: %w", rel, fs.ErrInvalid)
	}
	return checkLocal(rel)
}

func (s *Store) path(rel string) string { return filepath.Join(s.dir, filepath.FromSlash(rel)) }

// isHashFile reports whether rel is an object, its metadata or its evidence.
func isHashFile(rel string) bool {
	id, err := o1.ParseID(strings.TrimSuffix(path.Base(rel), path.Ext(rel)))
	return err == nil && (rel == objectFile(id) || rel == metaFile(id) || rel == evidenceFile(id))
}

// checkWritable is checkSideFile that also refuses a path through a symbolic
// link, by which a plan could write anywhere.
func (s *Store) checkWritable(rel string) error {
	if err := checkSideFile(rel); err != nil {
		return err
	}
	for dir := path.Dir(rel); dir != "."; dir = path.Dir(dir) {
		if info, err := s.files.lstat(s.path(dir)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%q leads through a symbolic link: %w", rel, fs.ErrInvalid)
		}
	}
	return nil
}
