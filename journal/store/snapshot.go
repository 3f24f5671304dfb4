package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
)

// A Reader is what a [Snapshot] and a [Tx] have in common.
type Reader interface {
	o1.Env
	Evidence(id o1.ID) ([]byte, error)
	Objects() ([]o1.ID, error)
	Dependents(id o1.ID) ([]o1.ID, error)
	History(name string) ([]journal.Entry, error)
	Statements() ([]journal.Entry, error)
	Journal() (io.ReadCloser, error)
	ReadFile(rel string) ([]byte, error)
	ReadDir(rel string) ([]string, error)
}

// A Snapshot is the store as it stood at one moment between two updates. It
// does not show later ones, not even those of the same [Store].
//
// It is safe for concurrent use, writes nothing, holds no lock and needs no
// closing. Files are read when they are asked for; if an update has replaced
// one meanwhile, its old content comes from the undo log.
type Snapshot struct {
	store   *Store
	names   *nameTable
	journal journalExtent
	head    head
	undo    *undoReader       // nil under the lock, where nothing changes
	pending map[string]change // files that a plan may or may not have replaced yet

	// Only [Check] goes on with a snapshot that has either of these. It shows
	// the damaged file as absent.
	namesDamage, planDamage error

	objects      *objectCache
	metas        sync.Map // o1.ID → *o1.Meta
	journalIndex func() (*journalIndex, error)
	objectIndex  func() (*objectIndex, error)
	typesByCtor  func() (*ctorNames, error)
}

// maxCaptures bounds how often writers can overtake a snapshot being taken.
const maxCaptures = 10_000

// Snapshot returns the store's present state. It never waits for a writer.
func (s *Store) Snapshot() (*Snapshot, error) { return undamaged(s.snapshot()) }

func undamaged(v *Snapshot, err error) (*Snapshot, error) {
	if err != nil {
		return nil, err
	}
	if err := errors.Join(v.namesDamage, v.planDamage); err != nil {
		return nil, err
	}
	return v, nil
}

func (s *Store) snapshot() (*Snapshot, error) {
	for range maxCaptures {
		// A writer publishes its plan, then adds to the undo log, and only then
		// changes anything. So while the log stands still, all that can change
		// is what the plan read here describes.
		undo, err := s.followUndo()
		if err != nil {
			return nil, err
		}
		v, err := s.capture(undo)
		if !undo.moved() && !errors.Is(err, errJournalShrank) {
			return v, err
		}
	}
	return nil, ErrStale
}

// capture reads all that must be read at one moment. The order matters: if the
// journal shows that the plan is not committed, names.json was read before the
// plan could replace it.
func (s *Store) capture(undo *undoReader) (v *Snapshot, err error) {
	v = &Snapshot{store: s, undo: undo, head: s.readHead(), objects: s.objectCache()}
	v.journalIndex = sync.OnceValues(v.loadJournalIndex)
	v.objectIndex = sync.OnceValues(v.loadObjectIndex)
	v.typesByCtor = sync.OnceValues(v.loadCtorNames)
	p, err := s.readPlan()
	if isDamage(err) {
		v.planDamage = err
	} else if err != nil {
		return nil, err
	}
	v.names, err = s.readNames()
	if isDamage(err) {
		v.names, v.namesDamage = new(nameTable), err
	} else if err != nil {
		return nil, err
	}
	v.journal, err = s.measureJournal()
	if err != nil {
		return nil, err
	}
	if p != nil {
		err = v.settle(p)
	}
	return v, err
}

// settle shows all of a plan or none of it, whichever files it has reached.
func (v *Snapshot) settle(p *plan) error {
	pr, err := v.store.progressOf(p, v.journal)
	if err != nil {
		return err
	}
	v.pending = map[string]change{}
	switch {
	case len(pr.unwritten) == 0:
		v.names = v.names.with(p.moves(v.names, pr))
		for _, c := range p.Files {
			v.pending[c.Path] = c
		}
	case !pr.foreign:
		v.journal = journalExtent{size: p.Offset}
		for _, c := range p.Files {
			v.pending[c.Path] = change{Before: c.After, After: c.Before}
		}
	}
	return nil
}

// read returns the content that a file had when v was taken.
func (v *Snapshot) read(rel string) ([]byte, error) {
	data, err := v.store.read(rel)
	if err != nil {
		return nil, err
	}
	// Only now is it certain that the log has whatever replaced the file.
	if err := v.undo.catchUp(); err != nil {
		return nil, err
	}
	if old, ok := v.undo.before(rel); ok {
		data = old
	}
	if c, ok := v.pending[rel]; ok && sameContent(data, c.Before) {
		data = c.After
	}
	return data, nil
}

func (v *Snapshot) has(rel string) bool {
	data, _ := v.read(rel)
	return data != nil
}

// differs reports whether a file on disk may be other than v shows it, as far
// as the undo log has been read.
func (v *Snapshot) differs(rel string) bool {
	_, undone := v.undo.before(rel)
	_, pending := v.pending[rel]
	return undone || pending
}

// ReadFile returns a side file, such as "proofq/x.job" or "policy.json". The
// error wraps [fs.ErrNotExist] if there is none.
func (v *Snapshot) ReadFile(rel string) ([]byte, error) { return v.store.readSideFile(rel, v.read) }

func (s *Store) readSideFile(rel string, read func(string) ([]byte, error)) ([]byte, error) {
	if err := checkSideFile(rel); err != nil {
		return nil, err
	}
	data, err := read(rel)
	if err == nil && data == nil {
		err = &fs.PathError{Op: "open", Path: s.path(rel), Err: fs.ErrNotExist}
	}
	return data, err
}

// ReadDir returns the names of the files in a folder of the store, in
// ascending order. A folder that does not exist is empty.
func (v *Snapshot) ReadDir(rel string) ([]string, error) {
	if err := checkLocal(rel); err != nil {
		return nil, err
	}
	files, err := v.store.list(rel)
	if err != nil {
		return nil, err
	}
	if err := v.undo.catchUp(); err != nil {
		return nil, err
	}
	return correctListing(rel, files, slices.AppendSeq(v.undo.paths(), maps.Keys(v.pending)), v.read)
}

// correctListing sorts the files of dir, after asking read whether each of the
// doubtful paths exists.
func correctListing(dir string, files, doubtful []string, read func(string) ([]byte, error)) ([]string, error) {
	gone := map[string]bool{}
	for _, rel := range doubtful {
		if path.Dir(rel) != dir {
			continue
		}
		data, err := read(rel)
		if err != nil {
			return nil, err
		}
		files = append(files, path.Base(rel))
		gone[path.Base(rel)] = data == nil
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return gone[file] }), nil
}

// Resolve implements [o1.Names].
func (v *Snapshot) Resolve(name string) (o1.ID, error) {
	i, found := v.names.search(name)
	if !found {
		return o1.ID{}, fmt.Errorf("name %s: %w", name, o1.ErrNotFound)
	}
	return v.names.id(i), nil
}

// Names implements [o1.Names].
func (v *Snapshot) Names() ([]string, error) {
	names := make([]string, v.names.len())
	for i := range names {
		names[i] = string(v.names.name(i))
	}
	return names, nil
}
