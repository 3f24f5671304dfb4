package store

import (
	"io/fs"
	"syscall"
)

const (
	canSyncDirs = true
	// O_NONBLOCK means nothing to a regular file, but spares package os the
	// four calls with which it would set the flag and clear it again.
	openFlags = syscall.O_NONBLOCK
)

// identity returns a file's inode and the time of its last change, which
// unlike the time of modification cannot be set back.
func identity(info fs.FileInfo) (inode, changed int64) {
	st, onDisk := info.Sys().(*syscall.Stat_t)
	if !onDisk {
		return 0, 0
	}
	return int64(st.Ino), st.Ctimespec.Nano()
}

// syncFileSystemOf has no way to sync many files at once here.
func syncFileSystemOf([]string) (done bool, err error) { return false, nil }
