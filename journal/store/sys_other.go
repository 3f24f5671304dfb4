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
