package text

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// ReplaceFile gives a file that people edit new content, all at once or not at
// all. It keeps the file's permissions, and a link to it stays a link.
func ReplaceFile(path, content string) error {
	if err := replaceFile(path, content); err != nil {
		return fmt.Errorf("%s is unchanged: %w", path, err)
	}
	return nil
}

func replaceFile(path, content string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	case info.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only") // which a rename would not notice
	}
	return writeAside(path, info.Mode().Perm(), func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

// CreateFile makes a file of what write writes, all at once or not at all. A
// device, a pipe or a link that is already there is written through.
func CreateFile(path string, perm fs.FileMode, write func(io.Writer) error) error {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().IsRegular() {
		if err := writeAside(path, perm, write); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
		return nil
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, perm)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}

// writeAside writes a temporary file beside path, and renames it into place.
func writeAside(path string, perm fs.FileMode, write func(io.Writer) error) error {
	tmp, err := os.CreateTemp(filepath.Dir(path), ".oath-*")
	if err != nil {
		return err
	}
	defer os.Remove(tmp.Name())
	if err := errors.Join(write(tmp), tmp.Chmod(perm), tmp.Sync(), tmp.Close()); err != nil {
		return err
	}
	return os.Rename(tmp.Name(), path)
}
