package store

import (
	"bytes"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// OpenMemory returns an empty store that is in no folder, and ends with the process.
// It behaves as any other does.
func OpenMemory() *Store {
	s := newStore("")
	m := &memory{inodes: map[string]inode{".": {entries: map[string]bool{}}}}
	s.files, s.disk = m, m
	return s
}

// A memory is the files of a store, and its disk.
type memory struct {
	mu      sync.RWMutex
	inodes  map[string]inode // by path
	version int64
}

// An inode is one version of a file or folder, and its own [fs.FileInfo]. No byte of data
// is ever changed, so an open file needs no lock.
type inode struct {
	data    []byte
	entries map[string]bool // nil for a file
	version int64
}

func (n inode) Name() string       { return "" }
func (n inode) Size() int64        { return int64(len(n.data)) }
func (n inode) Mode() fs.FileMode  { return 0 }
func (n inode) ModTime() time.Time { return time.Unix(0, n.version) }
func (n inode) IsDir() bool        { return n.entries != nil }
func (n inode) Sys() any           { return nil }

type memoryFile struct {
	*bytes.Reader
	info  inode
	names []string
}

func (f memoryFile) Stat() (fs.FileInfo, error)         { return f.info, nil }
func (f memoryFile) Readdirnames(int) ([]string, error) { return f.names, nil }
func (f memoryFile) Close() error                       { return nil }

func (m *memory) find(path string) (inode, error) {
	n, ok := m.inodes[path]
	if !ok {
		return n, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	return n, nil
}

func (m *memory) open(path string) (file, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	n, err := m.find(path)
	return memoryFile{bytes.NewReader(n.data), n, slices.Collect(maps.Keys(n.entries))}, err
}

func (m *memory) stat(path string) (fs.FileInfo, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.find(path)
}

func (m *memory) lstat(path string) (fs.FileInfo, error) { return m.stat(path) }

// change replaces the inode at path, which is the zero one if there is none.
func (m *memory) change(path string, edit func(*inode)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	n := m.inodes[path]
	edit(&n)
	m.set(path, &n)
	return nil
}

// set puts n at path, or for nil removes what is there. As on a disk, a folder has a new
// version whenever a name in it comes or goes.
func (m *memory) set(path string, n *inode) {
	m.version++
	dir, name := m.inodes[filepath.Dir(path)], filepath.Base(path)
	if dir.entries[name] != (n != nil) {
		dir.version = m.version
		m.inodes[filepath.Dir(path)] = dir
	}
	if n == nil {
		delete(m.inodes, path)
		delete(dir.entries, name)
		return
	}
	n.version = m.version
	m.inodes[path], dir.entries[name] = *n, true
}

func (m *memory) mkdir(path string) error {
	return m.change(path, func(n *inode) { n.entries = map[string]bool{} })
}

func (m *memory) create(path string, data []byte) error {
	return m.change(path, func(n *inode) { n.data = bytes.Clone(data) })
}

func (m *memory) appendTo(path string, data []byte) error {
	return m.change(path, func(n *inode) { n.data = append(n.data, data...) })
}

// writeAt changes a copy, unless it only appends.
func (m *memory) writeAt(path string, at int64, data []byte) error {
	return m.change(path, func(n *inode) {
		if at == n.Size() {
			n.data = append(n.data, data...)
			return
		}
		changed := make([]byte, max(n.Size(), at+int64(len(data))))
		copy(changed, n.data)
		copy(changed[at:], data)
		n.data = changed
	})
}

func (m *memory) truncate(path string, size int64) error {
	return m.change(path, func(n *inode) { n.data = n.data[:size:size] })
}

func (m *memory) rename(from, to string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	n, err := m.find(from)
	if err == nil {
		m.set(from, nil)
		m.set(to, &n)
	}
	return err
}

func (m *memory) remove(path string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.set(path, nil)
	return nil
}

func (m *memory) syncFiles(...string) error { return nil }
func (m *memory) syncDir(string) error      { return nil }
