package gate

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// claim takes the lease on a job, and returns how to give it up, or nil if another
// worker has it.
//
// A lease is a locked file whose time its worker keeps fresh. The lock ends with
// the process, so a killed worker's job is free at once, and a hung one's when the
// time is older than the term. A lease only saves work: the job stays in the queue
// until the update that decides it, and that update first looks whether it is there.
func (w Worker) claim(j *job, term time.Duration) (release func(), err error) {
	if w.Store.Dir() == "" {
		return func() {}, nil // a store in memory has no files to lock
	}
	path := filepath.Join(w.Store.Dir(), strings.TrimSuffix(j.path, ".job")+".lease")
	lock := flock.New(path, flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) < term {
			return nil, nil
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	renew := func() { os.Chtimes(path, time.Time{}, time.Now()) } // at worst, another worker joins in
	renew()
	go func() {
		for {
			select {
			case <-time.After(term / 3):
				renew()
			case <-ctx.Done():
				return
			}
		}
	}()
	return func() {
		stop()
		lock.Close()
		os.Remove(path)
	}, nil
}
