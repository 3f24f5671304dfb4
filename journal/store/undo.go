package store

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
)

// The undo log lets a snapshot outlive updates without holding them up. Before
// an update replaces files it appends their old contents, as one line of JSON.
// Only live readers need the log, so it is never synced.
//
// Its first line is its own random name and that of the log before it. A full
// log becomes the old one, and the one before that is dropped.
const (
	undoFile    = indexDir + "/undo"
	oldUndoFile = indexDir + "/undo.old"
	maxUndoSize = 16 << 20
)

// An undoLog is the state of one such file. The zero value is no file.
type undoLog struct {
	name, follows string
	size          int64
	stamp         stamp
}

// readUndo describes a log. If it has the name of from, it also returns all
// that has been added since; if it follows that log, all its records.
func (s *Store) readUndo(rel string, from *undoLog) (log undoLog, added []byte, err error) {
	err = s.reading(rel, func(f file) error {
		info, err := f.Stat()
		if err != nil {
			return err
		}
		var start [128]byte
		n, _ := f.ReadAt(start[:], 0)
		header, _, _ := strings.Cut(string(start[:n]), "\n")
		log = undoLog{size: info.Size(), stamp: stampOf(info)}
		log.name, log.follows, _ = strings.Cut(header, " ")
		switch {
		case from == nil:
		case log.name == from.name:
			added, err = io.ReadAll(io.NewSectionReader(f, from.size, log.size-from.size))
		case log.follows == from.name:
			added, err = io.ReadAll(io.NewSectionReader(f, 0, log.size))
		}
		return err
	})
	return log, added, ignoreAbsent(err)
}

// announce tells readers that the files of p are about to change.
func (s *Store) announce(p *plan) error {
	log, _, err := s.readUndo(undoFile, nil)
	if err != nil {
		return err
	}
	if log.name == "" || log.size > maxUndoSize {
		if err := s.startUndo(log); err != nil {
			return err
		}
	}
	old := make(map[string][]byte, len(p.Files))
	for _, c := range p.Files {
		old[c.Path] = c.Before
	}
	record, err := json.Marshal(old)
	if err != nil {
		return err
	}
	// The first line feed ends whatever a killed writer left.
	return s.disk.appendTo(s.path(undoFile), slices.Concat([]byte("\n"), record, []byte("\n")))
}

func (s *Store) startUndo(full undoLog) error {
	if err := s.makeIndexDir(); err != nil {
		return err
	}
	temp := s.path(tempFile(undoFile))
	if err := s.disk.create(temp, []byte(rand.Text()+" "+full.name+"\n")); err != nil {
		return err
	}
	if full.name != "" {
		if err := s.disk.rename(s.path(undoFile), s.path(oldUndoFile)); err != nil {
			return err
		}
	}
	return s.disk.rename(temp, s.path(undoFile))
}

// An undoReader collects the old contents of the files that have been replaced
// since a snapshot was taken. The nil reader knows of none.
type undoReader struct {
	store *Store

	mu  sync.RWMutex
	at  undoLog // its size is how far the log has been read
	old map[string][]byte
}

func (s *Store) followUndo() (*undoReader, error) {
	log, _, err := s.readUndo(undoFile, nil)
	return &undoReader{store: s, at: log, old: map[string][]byte{}}, err
}

func (r *undoReader) moved() bool {
	now := r.store.stamp(undoFile)
	r.mu.RLock()
	defer r.mu.RUnlock()
	return now != r.at.stamp
}

// catchUp reads what has been added to the log.
func (r *undoReader) catchUp() error {
	if r == nil || !r.moved() {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	log, added, err := r.store.readUndo(undoFile, &r.at)
	if err != nil {
		return err
	}
	if log.name != r.at.name && r.at.name != "" {
		old, rest, err := r.store.readUndo(oldUndoFile, &r.at)
		if err != nil {
			return err
		}
		if old.name != r.at.name {
			return ErrStale
		}
		r.absorb(rest)
		if log.name == "" {
			return nil // between the two renames of startUndo
		}
	}
	if log.name != r.at.name && log.follows != r.at.name {
		return ErrStale
	}
	log.size -= int64(r.absorb(added))
	r.at = log
	return nil
}

// absorb takes in records, and returns how many bytes of an unfinished one are
// left. A line that is no record is the header, or was cut short before its
// writer had changed anything.
func (r *undoReader) absorb(records []byte) (left int) {
	for line := range bytes.Lines(records) {
		if line[len(line)-1] != '\n' {
			return len(line)
		}
		var old map[string][]byte
		if json.Unmarshal(line, &old) != nil {
			continue
		}
		for rel, data := range old {
			if _, earlier := r.old[rel]; !earlier {
				r.old[rel] = data
			}
		}
	}
	return 0
}

func (r *undoReader) before(rel string) (data []byte, replaced bool) {
	if r == nil {
		return nil, false
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	data, replaced = r.old[rel]
	return data, replaced
}

func (r *undoReader) paths() []string {
	if r == nil {
		return nil
	}
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Collect(maps.Keys(r.old))
}
