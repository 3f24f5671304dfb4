package store

import (
	"errors"
	"os"
	"syscall"
	"testing"
)

// The crash sweep records calls of a disk, and cannot tell whether the real one
// does what it is asked. Linux refuses to sync a device or a folder of /proc,
// so the refusal shows that the request was made.
func TestSyncReachesTheSystem(t *testing.T) {
	if err := (osDisk{}).syncFiles(os.DevNull); !errors.Is(err, syscall.EINVAL) {
		t.Errorf("syncing %s: got %v, want EINVAL", os.DevNull, err)
	}
	if err := (osDisk{}).syncDir("/proc"); !errors.Is(err, syscall.EINVAL) {
		t.Errorf("syncing /proc: got %v, want EINVAL", err)
	}
}
