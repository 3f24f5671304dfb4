package cache

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// A Dir is a [Storage] in a folder, which is made when first written to. Any
// number of processes may share it: each record is added by one appending
// write, and carries its own checksum. Past some 260,000 scripts, it forgets those
// that were answered longest ago.
type Dir string

// DefaultDir returns OATH_CACHE, or else the user's own cache folder. It fails
// only if the user has none.
func DefaultDir() (Dir, error) {
	if dir := os.Getenv("OATH_CACHE"); dir != "" {
		return Dir(dir), nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	return Dir(filepath.Join(dir, "oath")), nil
}

func (d Dir) file(key string) string { return filepath.Join(string(d), "answers", key[:2], key[2:]) }

// Load returns what can be read of key's file.
func (d Dir) Load(_ context.Context, key string) []byte {
	data, _ := os.ReadFile(d.file(key))
	return data
}

// Append adds to key's file, if it can. Only the user may write there, since
// whoever can write an answer can forge a proof.
func (d Dir) Append(_ context.Context, key string, record []byte) {
	file := d.file(key)
	if os.MkdirAll(filepath.Dir(file), 0o700) != nil {
		return
	}
	if key[2] == '0' { // often enough, and far cheaper than every time
		prune(filepath.Dir(file))
	}
	if f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		f.Write(record)
		f.Close()
	}
}

// maxFiles is for each of the 256 sub-folders.
const maxFiles = 1024

// prune deletes the oldest files of a sub-folder that has too many.
func prune(folder string) {
	files, _ := os.ReadDir(folder)
	if len(files) <= maxFiles {
		return
	}
	written := map[string]time.Time{}
	for _, f := range files {
		if info, err := f.Info(); err == nil {
			written[f.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(files, func(a, b os.DirEntry) int { return written[b.Name()].Compare(written[a.Name()]) })
	for _, f := range files[maxFiles:] {
		os.Remove(filepath.Join(folder, f.Name()))
	}
}
