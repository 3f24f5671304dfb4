package text

import (
	"errors"
	"fmt"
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
	tmp, err := os.CreateTemp(filepath.Dir(path), ".oath-*")
	if err != nil {
		return err
	}
	defer os.Remove(tmp.Name())
	_, err = tmp.WriteString(content)
	if err := errors.Join(err, tmp.Chmod(info.Mode().Perm()), tmp.Sync(), tmp.Close()); err != nil {
		return err
	}
	return os.Rename(tmp.Name(), path)
}
