// Package inuse waits out a file that another process has open.
//
// Windows will not replace or remove a file while it is open, nor open one that is
// being replaced. Readers of a store, editors and virus scanners all hold a file
// for a moment, so the operation is tried again. Elsewhere nothing is in the way.
package inuse

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

// patience is how long a file may stay in use.
const patience = 5 * time.Second

// What Windows says of such a file.
const (
	accessDenied     syscall.Errno = 5
	sharingViolation syscall.Errno = 32
	pipeBusy         syscall.Errno = 231
)

// Rename is [os.Rename].
func Rename(from, to string) error {
	return retry(runtime.GOOS, func() error { return os.Rename(from, to) })
}

// RenameIn is [os.Root.Rename].
func RenameIn(root *os.Root, from, to string) error {
	return retry(runtime.GOOS, func() error { return root.Rename(from, to) })
}

// Remove is [os.Remove].
func Remove(path string) error {
	return retry(runtime.GOOS, func() error { return os.Remove(path) })
}

// OpenFile is [os.OpenFile], also for a named pipe that is busy.
func OpenFile(path string, flag int, perm os.FileMode) (f *os.File, err error) {
	err = retry(runtime.GOOS, func() error {
		f, err = os.OpenFile(path, flag, perm)
		return err
	})
	return f, err
}

func retry(system string, op func() error) error {
	const pause = 5 * time.Millisecond
	for waited := time.Duration(0); ; waited += pause {
		err := op()
		inUse := system == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation) || errors.Is(err, pipeBusy))
		if !inUse || waited >= patience {
			return err
		}
		time.Sleep(pause)
	}
}
