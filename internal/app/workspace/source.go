package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/oath/oath/internal/disk"
	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1/syntax"
)

var errTooLarge = fmt.Errorf("a source file has at most %d MiB", syntax.MaxSourceBytes>>20)

// Disk returns the folder's files.
func (w *Workspace) Disk() disk.Disk { return disk.Disk{Root: w.Root} }

// sourcePath returns a client's path as the project would name it.
func sourcePath(given string) (string, error) {
	path := filepath.Clean(given)
	if !project.IsSource(path) {
		return "", fmt.Errorf("%.200q is not a source file of the project: give the relative path of a .oath or .proof file, outside dot-folders and testdata", given)
	}
	return path, nil
}

// Read returns the text of a source or proof file.
func (w *Workspace) Read(path string) (string, error) {
	path, err := sourcePath(path)
	if err != nil {
		return "", err
	}
	file, err := w.Disk().Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, syntax.MaxSourceBytes+1))
	if err == nil && len(raw) > syntax.MaxSourceBytes {
		err = errTooLarge
	}
	var content string
	if err == nil {
		content, err = text.Decode(raw)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}

// Write makes a source or proof file. It replaces one only if it is told to.
func (w *Workspace) Write(path, content string, replace bool) error {
	return w.change(path, func(exists bool) (string, error) {
		if exists && !replace {
			return "", errors.New("it is there already; edit it, or set replace")
		}
		return content, nil
	})
}

// Edit replaces the one place in a file that has the text old. If old is empty, it adds
// to the end of the file. The new text gets the file's line ends.
func (w *Workspace) Edit(path, old, replacement string) error {
	return w.change(path, func(bool) (string, error) {
		content, err := w.Read(path)
		if err != nil {
			return "", err
		}
		return edited(content, old, replacement)
	})
}

func edited(content, old, replacement string) (string, error) {
	if old == "" && content != "" && !strings.HasSuffix(content, "\n") {
		replacement = "\n" + replacement // the last line may be a comment
	}
	if crlf := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n"); strings.Contains(content, "\r\n") {
		replacement = crlf.Replace(replacement)
		if strings.Contains(content, crlf.Replace(old)) {
			old = crlf.Replace(old)
		}
	}
	if old == "" {
		return content + replacement, nil
	}
	lineAt := func(offset int) int { return 1 + strings.Count(content[:offset], "\n") }
	switch first, last := strings.Index(content, old), strings.LastIndex(content, old); {
	case first < 0:
		return "", errors.New("it does not have that text; read it again")
	case first != last:
		return "", fmt.Errorf("it has that text more than once, as at lines %d and %d; give more of it", lineAt(first), lineAt(last))
	}
	return strings.Replace(content, old, replacement, 1), nil
}

// change gives a file new content, all at once or not at all.
func (w *Workspace) change(path string, next func(exists bool) (string, error)) error {
	path, err := sourcePath(path)
	if err != nil {
		return err
	}
	w.files.Lock()
	defer w.files.Unlock()
	var content string
	exists, err := w.plainFile(path)
	if err == nil {
		content, err = next(exists)
	}
	if err == nil && len(content) > syntax.MaxSourceBytes {
		err = errTooLarge
	}
	if err == nil {
		err = w.Disk().MkdirAll(filepath.Dir(path))
	}
	if err == nil {
		err = output.Replace(w.Disk(), path, []byte(content))
	}
	if err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return nil
}

// plainFile reports whether there is a file at path. It refuses one that is reached by
// a link, which even within the folder may lead to what is not source.
func (w *Workspace) plainFile(path string) (exists bool, _ error) {
	for part := path; part != "."; part = filepath.Dir(part) {
		info, err := w.Root.Lstat(part)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return false, err
		case info.Mode()&fs.ModeSymlink != 0:
			return false, fmt.Errorf("%s is a link", part)
		case part == path && !info.Mode().IsRegular():
			return false, errors.New("it is not a plain file")
		case part == path:
			exists = true
		}
	}
	return exists, nil
}
