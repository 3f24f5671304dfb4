package cache

import (
	"context"
	"os"
	"path/filepath"
)

// A Dir is a [Storage] in a folder, which is made when first written to. Any
// number of processes may share it: each record is added by one appending
// write, and carries its own checksum.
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
	if os.MkdirAll(filepath.Dir(file), 0o755) != nil {
		return
	}
	if f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644); err == nil {
		f.Write(record)
		f.Close()
	}
}
