package inuse

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyAFileInUseIsWaitedFor(t *testing.T) {
	for _, tt := range []struct {
		system       string
		cause        error
		lasts, waits time.Duration
	}{
		{"windows", accessDenied, time.Second, time.Second},
		{"windows", sharingViolation, time.Second, time.Second},
		{"windows", pipeBusy, time.Second, time.Second},
		{"windows", sharingViolation, time.Hour, patience},
		{"windows", fs.ErrNotExist, time.Second, 0},
		{"linux", accessDenied, time.Second, 0}, // where the number means an I/O error
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			err := retry(tt.system, func() error {
				if time.Since(start) < tt.lasts {
					return &os.LinkError{Op: "rename", Err: tt.cause}
				}
				return nil
			})
			if waited := time.Since(start); waited != tt.waits || errors.Is(err, tt.cause) != (tt.waits < tt.lasts) {
				t.Errorf("%+v: got %v after %v", tt, err, waited)
			}
		})
	}
}

// Only on Windows is the open file in the way.
func TestRenameOverAnOpenFile(t *testing.T) {
	from, to := filepath.Join(t.TempDir(), "new"), filepath.Join(t.TempDir(), "old")
	written := os.WriteFile(from, []byte("new"), 0o666)
	reader, err := OpenFile(to, os.O_RDWR|os.O_CREATE, 0o666)
	if written != nil || err != nil {
		t.Fatal(written, err)
	}
	defer reader.Close()
	time.AfterFunc(100*time.Millisecond, func() { reader.Close() })
	err = Rename(from, to)
	if got, _ := os.ReadFile(to); err != nil || string(got) != "new" {
		t.Errorf("got %q, %v", got, err)
	}
}
