// Package output writes the files that verbs make, and loses nothing in doing so.
//
// A verb replaces only an earlier output of its own [Kind], unless the user
// forces it. A [Folder] holds many files to the same rule. [Name] gives a
// definition a file name of its own, and [Edit] rewrites a file that the user
// asked to have changed.
package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/oath/oath/internal/disk"
)

// A Kind is one sort of file that a verb writes.
type Kind struct {
	// Noun names it in messages, as in "a bundle".
	Noun string
	// Is reports whether a file's content is of this kind.
	Is func(content *io.SectionReader) bool
	// Executable files are written with that permission.
	Executable bool
}

// Starts returns a [Kind.Is] that matches a pattern against a file's first 64 KiB.
func Starts(pattern string) func(*io.SectionReader) bool {
	start := regexp.MustCompile(`\A(?:` + pattern + `)`)
	return func(content *io.SectionReader) bool {
		head, err := io.ReadAll(io.LimitReader(content, 64<<10))
		return err == nil && start.Match(head)
	}
}

// Holds reports whether path is a regular file of kind k, or a link to one.
func (k Kind) Holds(path string) bool { return k.HoldsOn(disk.Disk{}, path) }

// HoldsOn is [Kind.Holds] for a path on a given disk.
func (k Kind) HoldsOn(on disk.Disk, path string) bool {
	info, err := on.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := on.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	return k.Is(io.NewSectionReader(f, 0, info.Size()))
}

func inTheWay(path, noun string) error {
	return fmt.Errorf("%s is not %s, so it was left as it is; choose another place, or give --force to replace it", path, noun)
}

// Write makes a file of what write writes, all at once or not at all. Unless it
// is forced, it replaces only an empty file or one of kind k. A link stays a link,
// and a pipe or a terminal is written to.
func (k Kind) Write(path string, force bool, write func(io.Writer) error) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder; name a file", path)
	case info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0:
		return writeThrough(path, write)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case !force && info.Size() > 0 && !k.Holds(path):
		return inTheWay(path, k.Noun)
	}
	perm := fs.FileMode(0o644)
	if k.Executable {
		perm = 0o755
	}
	target, err := followLinks(path)
	if err == nil {
		err = replace(disk.Disk{}, target, perm, write)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// Edit gives a file that people edit new content, all at once or not at all. It
// keeps the file's permissions, and a link to it stays a link.
func Edit(path, content string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	}
	var target string
	if err == nil {
		target, err = followLinks(path)
	}
	if err == nil {
		err = Replace(disk.Disk{}, target, []byte(content))
	}
	if err != nil {
		return fmt.Errorf("%s is unchanged: %w", path, err)
	}
	return nil
}

// Replace puts a file at path, all at once or not at all, with the permissions of any
// that is there. It replaces a link, and not what that leads to.
func Replace(on disk.Disk, path string, content []byte) error {
	perm := fs.FileMode(0o644)
	info, err := on.Lstat(path)
	if err == nil && info.Mode().IsRegular() {
		perm = info.Mode().Perm()
	}
	if perm&0o222 == 0 {
		return errors.New("it is read-only") // which a rename would not notice
	}
	return replace(on, path, perm, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func writeThrough(path string, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}

// replace writes a temporary file beside path, and renames it into place.
func replace(on disk.Disk, path string, perm fs.FileMode, write func(io.Writer) error) error {
	beside := filepath.Join(filepath.Dir(path), ".oath-"+rand.Text())
	tmp, err := on.OpenFile(beside, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer on.Remove(beside)
	err = errors.Join(write(tmp), tmp.Chmod(perm), tmp.Sync(), tmp.Close())
	if err != nil {
		return err
	}
	return on.Rename(beside, path)
}

// followLinks is filepath.EvalSymlinks for a file that need not exist yet. The
// caller's os.Stat has ruled out a loop.
func followLinks(path string) (string, error) {
	dir, name := filepath.Split(path)
	dir, err := filepath.EvalSymlinks(dir + ".")
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, name)
	target, err := os.Readlink(path)
	switch {
	case err != nil:
		return path, nil
	case filepath.IsAbs(target):
		return followLinks(target)
	}
	return followLinks(dir + string(filepath.Separator) + target) // Join would undo a ".." that follows a link
}
