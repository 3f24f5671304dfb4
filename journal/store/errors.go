package store

import "errors"

var (
	// errPreO1 refuses a store whose objects are JSON. Its hashes are not
	// those of SPEC §1, so nothing in it can be addressed.
	errPreO1 = errors.New("the store predates the O1 encoding (its objects are JSON): put its sources into a new store")

	// ErrStale is returned by a [Snapshot] that can no longer tell what the
	// store held when it was taken. Take a new one.
	ErrStale = errors.New("the store has changed too much since this command began to read it: run it again")
)

// A DamageError reports a file of the store that is missing or does not hold
// what it must. It never wraps [o1.ErrNotFound]: damage is not absence.
type DamageError struct {
	Path string
	Err  error
}

// Error reads like "codebase/names.json is damaged: unexpected EOF (run oath fsck)".
func (e *DamageError) Error() string {
	return e.Path + " is damaged: " + e.Err.Error() + " (run oath fsck)"
}

func (e *DamageError) Unwrap() error { return e.Err }

var errMissing = errors.New("the file is missing")

func (s *Store) damaged(rel string, err error) error {
	return &DamageError{Path: s.path(rel), Err: err}
}

func isDamage(err error) bool { return errors.As(err, new(*DamageError)) }
