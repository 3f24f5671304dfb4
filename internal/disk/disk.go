// Package disk lets one piece of code work on the user's own files, or within one
// folder for a caller who may reach no others.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/oath/oath/internal/inuse"
)

// A Disk is the files that can be reached. The zero value has all of the machine's.
type Disk struct {
	// Root, if set, is what paths are relative to. None can lead out of it, whether it
	// is absolute, or goes by ".." or by a link.
	Root *os.Root
}

// Stat is [os.Stat].
func (d Disk) Stat(path string) (fs.FileInfo, error) {
	if d.Root != nil {
		return d.Root.Stat(path)
	}
	return os.Stat(path)
}

// Lstat is [os.Lstat].
func (d Disk) Lstat(path string) (fs.FileInfo, error) {
	if d.Root != nil {
		return d.Root.Lstat(path)
	}
	return os.Lstat(path)
}

// OpenFile is [os.OpenFile].
func (d Disk) OpenFile(path string, flag int, perm fs.FileMode) (*os.File, error) {
	if d.Root != nil {
		return d.Root.OpenFile(path, flag, perm)
	}
	return os.OpenFile(path, flag, perm)
}

// OpenRoot is [os.OpenRoot].
func (d Disk) OpenRoot(path string) (*os.Root, error) {
	if d.Root != nil {
		return d.Root.OpenRoot(path)
	}
	return os.OpenRoot(path)
}

// MkdirAll makes a folder, and those above it.
func (d Disk) MkdirAll(path string) error {
	if d.Root != nil {
		return d.Root.MkdirAll(path, 0o777)
	}
	return os.MkdirAll(path, 0o777)
}

// Remove is [os.Remove].
func (d Disk) Remove(path string) error {
	if d.Root != nil {
		return d.Root.Remove(path)
	}
	return os.Remove(path)
}

// Rename is [inuse.Rename].
func (d Disk) Rename(from, to string) error {
	if d.Root != nil {
		return inuse.RenameIn(d.Root, from, to)
	}
	return inuse.Rename(from, to)
}

// Open opens a plain file or a folder. It refuses a pipe or a device, which could
// keep a reader waiting for ever.
func (d Disk) Open(path string) (*os.File, error) {
	info, err := d.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() && !info.IsDir() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: errors.New("not a plain file")}
	}
	return d.OpenFile(path, os.O_RDONLY, 0)
}

// FS returns what is in the folder dir, for reading.
func (d Disk) FS(dir string) fs.FS { return folder{d, dir} }

type folder struct {
	disk Disk
	dir  string
}

func (f folder) Open(name string) (fs.File, error) {
	file, err := f.disk.Open(filepath.Join(f.dir, filepath.FromSlash(name)))
	if err != nil {
		return nil, err
	}
	return file, nil
}
