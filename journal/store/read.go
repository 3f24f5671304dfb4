package store

import (
	"bytes"
	"encoding/binary"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"slices"
)

// files is every way in which a store reads its folder.
type files interface {
	open(path string) (file, error)
	stat(path string) (fs.FileInfo, error)
	lstat(path string) (fs.FileInfo, error)
}

type file interface {
	fs.File
	io.ReaderAt
	Readdirnames(n int) ([]string, error)
}

type osFiles struct{}

func (osFiles) open(path string) (file, error)         { return openFile(path, os.O_RDONLY) }
func (osFiles) stat(path string) (fs.FileInfo, error)  { return os.Stat(path) }
func (osFiles) lstat(path string) (fs.FileInfo, error) { return os.Lstat(path) }

func (s *Store) reading(rel string, use func(file) error) error {
	f, err := s.files.open(s.path(rel))
	if err != nil {
		return err
	}
	defer f.Close()
	return use(f)
}

// Throughout this package the content of a file is nil if there is no such
// file, and empty but not nil if the file is empty.

func sameContent(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// read returns the content of a file as it is now.
func (s *Store) read(rel string) (data []byte, err error) {
	err = s.reading(rel, func(f file) error {
		info, err := f.Stat()
		if err != nil {
			return err
		}
		data = make([]byte, info.Size())
		n, err := f.ReadAt(data, 0)
		data = data[:n]
		if err == io.EOF {
			return nil
		}
		return err
	})
	return data, ignoreAbsent(err)
}

// holds reports whether a file has just this content, which must not be empty.
// To compare a piece at a time costs far less than memory for all of it.
func (s *Store) holds(rel string, want []byte) bool {
	return len(want) > 0 && s.reading(rel, func(f file) error {
		piece := make([]byte, min(len(want)+1, 32<<10))
		for {
			n, err := f.Read(piece)
			rest, same := bytes.CutPrefix(want, piece[:n])
			want = rest
			if !same || err != nil && len(want) > 0 {
				return fs.ErrInvalid
			} else if err != nil {
				return err
			}
		}
	}) == io.EOF
}

// list returns the names in a folder as it is now, in no order and without
// temporary files.
func (s *Store) list(rel string) (files []string, err error) {
	err = s.reading(rel, func(f file) (err error) {
		files, err = f.Readdirnames(0)
		return err
	})
	return slices.DeleteFunc(files, isTemp), ignoreAbsent(err)
}

func (s *Store) exists(rel string) bool {
	_, err := s.files.lstat(s.path(rel))
	return err == nil
}

// A stamp stands for one version of a file or folder. It changes when the file
// is written, replaced or copied, even by a tool that keeps its time. It is
// zero for a file that cannot be seen.
type stamp uint64

func (s *Store) stamp(rel string) stamp {
	info, err := s.files.stat(s.path(rel))
	if err != nil {
		return 0
	}
	return stampOf(info)
}

func stampOf(info fs.FileInfo) stamp {
	inode, changed := identity(info)
	var b [32]byte
	for i, n := range [...]int64{info.Size(), info.ModTime().UnixNano(), inode, changed} {
		binary.LittleEndian.PutUint64(b[8*i:], uint64(n))
	}
	h := fnv.New64a()
	h.Write(b[:])
	return stamp(h.Sum64())
}
