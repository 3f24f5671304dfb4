package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

// A Store is a folder in the layout of SPEC §8.1. It is safe for concurrent
// use, holds nothing open between calls, and needs no closing.
type Store struct {
	// OnRecovery, if set before the first update, hears of everything that
	// an update does about an interrupted one.
	OnRecovery func(Recovery)

	dir   string // empty for a store in memory
	files files
	disk  disk
	now   func() time.Time
	turn  chan struct{} // held by the one goroutine that may wait for the lock

	// What the last snapshot parsed, for the next to reuse if it still holds.
	lastNames  atomic.Pointer[nameTable]
	lastTables [tableCount]atomic.Pointer[savedTable]
	objects    atomic.Pointer[objectCache]
	// ctorsBehind is set by a reader that met metadata which the constructor
	// table does not know, for the next writer to act on.
	ctorsBehind atomic.Bool
}

// Open returns the store in dir. It creates nothing: a folder that does not
// exist is an empty store. A names.json that does not parse is a
// [*DamageError] (SPEC §8.1), and a store of JSON objects is refused.
func Open(dir string) (*Store, error) {
	if dir == "" {
		return nil, errors.New("the name of the store's folder is empty")
	}
	s := newStore(dir)
	names, err := s.readNames()
	if err != nil {
		return nil, err
	}
	if err := s.checkEncoding(names); err != nil {
		return nil, err
	}
	return s, nil
}

// checkEncoding goes by one object, so that opening costs the same in any store.
func (s *Store) checkEncoding(names *nameTable) error {
	if names.len() == 0 {
		return nil
	}
	current := objectFile(names.id(0))
	if !s.exists(current) && s.exists(strings.TrimSuffix(current, ".bin")+".json") {
		return fmt.Errorf("%s: %w", s.dir, errPreO1)
	}
	return nil
}

func newStore(dir string) *Store {
	return &Store{dir: dir, files: osFiles{}, disk: osDisk{}, now: time.Now, turn: make(chan struct{}, 1)}
}

// Dir returns the folder that was opened, or "" for a store in memory.
func (s *Store) Dir() string { return s.dir }

// Update runs change under the store's lock, after dealing with any update
// that was interrupted, and commits all that it wrote or nothing.
//
// A nil result means that the change is on disk for good. An error, be it
// from change or from the disk, means that no name has moved. ctx bounds the
// wait for the lock and is looked at once more before the commit.
//
// Other writers wait while change runs, so it should neither test nor prove,
// and it must not call Update.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := s.recover(); err != nil {
		return err
	}
	base, err := undamaged(s.capture(nil))
	if err != nil {
		return err
	}
	tx := newTx(base)
	if err := change(tx); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return tx.commit()
}

// lockRetry is how long a writer sleeps before it tries the lock again.
const lockRetry = 2 * time.Millisecond

// lock makes the caller the store's only writer. The system releases the lock
// of a process that dies, so there is never a stale one to break.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s.dir == "" {
		return func() { <-s.turn }, nil
	}
	file := flock.New(s.path(lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	err = s.makeDir(".")
	if err == nil {
		_, err = file.TryLockContext(ctx, lockRetry)
	}
	if err != nil {
		<-s.turn
		return nil, fmt.Errorf("cannot write to the store: %w", err)
	}
	return func() {
		file.Close()
		<-s.turn
	}, nil
}
