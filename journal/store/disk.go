package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/oath/oath/internal/inuse"
)

// A disk is every way in which a store changes its folder. Tests put one here
// that records each operation, or fails it.
type disk interface {
	mkdir(path string) error
	create(path string, data []byte) error            // a new file, in place of any other
	appendTo(path string, data []byte) error          // creates the file if need be
	writeAt(path string, at int64, data []byte) error // likewise
	truncate(path string, size int64) error
	rename(from, to string) error
	remove(path string) error // succeeds if there is no such file
	syncFiles(paths ...string) error
	syncDir(path string) error
}

type osDisk struct{}

func (osDisk) mkdir(path string) error                { return os.Mkdir(path, 0o777) }
func (osDisk) truncate(path string, size int64) error { return os.Truncate(path, size) }
func (osDisk) rename(from, to string) error           { return inuse.Rename(from, to) }
func (osDisk) remove(path string) error               { return ignoreAbsent(inuse.Remove(path)) }

// create never writes through what is already at path, which may be a link.
func (d osDisk) create(path string, data []byte) error {
	const flag = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	err := withFile(path, flag, writing(data))
	if errors.Is(err, fs.ErrExist) && d.remove(path) == nil {
		err = withFile(path, flag, writing(data))
	}
	return err
}

func (osDisk) appendTo(path string, data []byte) error {
	return withFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, writing(data))
}

func (osDisk) writeAt(path string, at int64, data []byte) error {
	return withFile(path, os.O_WRONLY|os.O_CREATE, func(f *os.File) error {
		_, err := f.WriteAt(data, at)
		return err
	})
}

// manyFiles is where it pays to sync a whole file system, although that also
// waits for what other programs have written to it.
const manyFiles = 64

func (osDisk) syncFiles(paths ...string) error {
	if len(paths) >= manyFiles {
		if done, err := syncFileSystemOf(paths); done {
			return err
		}
	}
	for _, path := range paths {
		if err := withFile(path, os.O_WRONLY, (*os.File).Sync); err != nil {
			return err
		}
	}
	return nil
}

func (osDisk) syncDir(path string) error {
	if !canSyncDirs {
		return nil
	}
	return withFile(path, os.O_RDONLY, (*os.File).Sync)
}

func withFile(path string, flag int, use func(*os.File) error) error {
	f, err := openFile(path, flag)
	if err != nil {
		return err
	}
	if err := use(f); err != nil {
		f.Close()
		return err
	}
	return f.Close()
}

func openFile(path string, flag int) (*os.File, error) {
	return inuse.OpenFile(path, flag|openFlags, 0o666)
}

func writing(data []byte) func(*os.File) error {
	return func(f *os.File) error {
		_, err := f.Write(data)
		return err
	}
}

func ignoreAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// makeDir makes sure of a folder and its parents, for good.
func (s *Store) makeDir(rel string) error { return s.makePath(s.path(rel)) }

func (s *Store) makePath(path string) error {
	parent := filepath.Dir(path)
	if _, err := s.files.stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return err
	}
	if err := s.makePath(parent); err != nil {
		return err
	}
	if err := s.disk.mkdir(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return s.disk.syncDir(parent)
}
