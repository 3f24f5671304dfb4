package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/oath/oath/internal/disk"
)

// A Folder is the files that a verb keeps in a folder, which may hold other
// people's too. Paths are slash-separated, and none can lead out of the folder.
type Folder struct {
	// Dir is where it is on Disk.
	Dir  string
	Disk disk.Disk
	// Noun names one of the files in messages, as in "a fixture".
	Noun string
	// Files are what the verb wants there.
	Files map[string][]byte
	// Earlier are the paths that it knows for its own, as by [Kind.Holds]. They are
	// replaced, or removed if they are not among Files.
	Earlier []string
	// Force replaces any file that is in the way.
	Force bool
}

// Write brings the folder up to date. It touches no file that is right already,
// and none at all if another is in the way.
func (f Folder) Write() error {
	err := f.Disk.MkdirAll(f.Dir)
	if err != nil {
		return err
	}
	root, err := f.Disk.OpenRoot(f.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	changed, err := f.changed(root)
	if err != nil {
		return err
	}
	unwanted := slices.DeleteFunc(slices.Clone(f.Earlier), func(path string) bool {
		_, wanted := f.Files[path]
		return wanted
	})
	for _, path := range slices.Concat(unwanted, changed) {
		err := root.Remove(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, path := range changed {
		err := create(root, path, f.Files[path])
		if err != nil {
			return err
		}
	}
	return nil
}

// changed returns the paths that are to be written, if each of them may be.
func (f Folder) changed(root *os.Root) (paths []string, _ error) {
	earlier := map[string]bool{}
	for _, path := range f.Earlier {
		earlier[path] = true
	}
	for _, path := range slices.Sorted(maps.Keys(f.Files)) {
		info, err := root.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, fmt.Errorf("cannot write in %s: %w", f.Dir, err)
		case info.IsDir():
			return nil, fmt.Errorf("%s is a folder, where %s belongs", filepath.Join(f.Dir, path), f.Noun)
		case info.Mode().IsRegular() && holds(root, path, info.Size(), f.Files[path]):
			continue
		case !f.Force && !earlier[path]:
			return nil, inTheWay(filepath.Join(f.Dir, path), f.Noun)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func holds(root *os.Root, path string, size int64, want []byte) bool {
	if size != int64(len(want)) {
		return false
	}
	got, err := root.ReadFile(path)
	return err == nil && bytes.Equal(got, want)
}

// create never overwrites, so two paths that the disk takes for one are an error
// and not a lost file.
func create(root *os.Root, path string, content []byte) error {
	err := root.MkdirAll(filepath.Dir(path), 0o777)
	if err != nil {
		return err
	}
	f, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("this disk cannot tell %s from another file: %w", path, err)
	} else if err != nil {
		return err
	}
	_, err = f.Write(content)
	return errors.Join(err, f.Close())
}
