//go:build !linux && !darwin

package store

import (
	"io/fs"
	"runtime"
)

const (
	canSyncDirs = runtime.GOOS != "windows"
	openFlags   = 0
)

// identity adds nothing here: a stamp goes by size and time of modification.
func identity(fs.FileInfo) (inode, changed int64) { return 0, 0 }

// syncFileSystemOf has no way to sync many files at once here.
func syncFileSystemOf([]string) (done bool, err error) { return false, nil }
