package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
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
	return int64(st.Ino), st.Ctim.Nano()
}

// syncFileSystemOf syncs the files with one call for each of their folders,
// where syncfs(2) is as good as an fsync of each. Over a network or FUSE it is not.
func syncFileSystemOf(paths []string) (done bool, err error) {
	synced := map[string]bool{}
	for _, path := range paths {
		dir := filepath.Dir(path)
		if synced[dir] {
			continue
		}
		var info unix.Statfs_t
		if unix.Statfs(dir, &info) != nil {
			return false, nil
		}
		switch uint32(info.Type) {
		case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.OVERLAYFS_SUPER_MAGIC:
		default:
			return false, nil
		}
		if err := withFile(dir, os.O_RDONLY, func(f *os.File) error { return unix.Syncfs(int(f.Fd())) }); err != nil {
			return true, &fs.PathError{Op: "sync", Path: dir, Err: err}
		}
		synced[dir] = true
	}
	return true, nil
}
