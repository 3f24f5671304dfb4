package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
)

// commit makes the update last, or leaves the store as it was.
func (tx *Tx) commit() error {
	if tx.err != nil {
		return tx.err
	}
	s := tx.base.store
	p, err := tx.plan()
	if err != nil {
		return err
	}
	// The indexes catch up first, while the files are as they know them.
	indexes := tx.base.currentIndexes()
	if !p.empty() {
		s.protectFromGit()
		names := tx.base.names.with(p.moves(tx.base.names, progress{}))
		files := p.Files
		if names != tx.base.names {
			files = append(slices.Clip(files), change{Path: namesFile, After: names.data})
		}
		if err := s.reachCommitPoint(p, files); err != nil {
			return fmt.Errorf("cannot write to the store: %w", errors.Join(err, s.rollBack(p)))
		}
		if err := s.install(files); err != nil {
			// Readers already go by the plan, and the next writer finishes it.
			s.report(Recovery{action: wasDeferred, Path: s.path(planFile), Err: err})
			return nil
		}
		s.lastNames.Store(names)
	}
	indexes.save(tx)
	return nil
}

// plan leaves out whatever tx would not change.
func (tx *Tx) plan() (*plan, error) {
	p := &plan{Version: planVersion, Offset: tx.base.journal.size, Lines: string(tx.lines)}
	// Descending order installs objects/ before meta/, and that before
	// evidence/, for the sake of readers that know nothing of plans.
	for _, rel := range slices.Backward(slices.Sorted(maps.Keys(tx.files))) {
		before, err := tx.base.read(rel)
		if err != nil {
			return nil, err
		}
		if after := tx.files[rel]; sameContent(before, after) {
			tx.unchanged[rel] = true
		} else {
			p.Files = append(p.Files, change{rel, before, after})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tx.names)) {
		if from, to := tx.base.names.lookup(name), tx.names[name]; from != to {
			p.Names = append(p.Names, move{name, from, to})
		}
	}
	return p, nil
}

// reachCommitPoint does all that needs room on the disk, and last of all
// appends to the journal. Until then nothing is changed that a reader reads.
func (s *Store) reachCommitPoint(p *plan, files []change) error {
	raw, err := json.Marshal(p)
	if err != nil {
		return err
	}
	// The plan's temporary file is the first, so that while there is any
	// other, it or the plan is there to tell the next writer.
	if err := s.stage(append([]change{{Path: planFile, After: raw}}, files...)); err != nil {
		return err
	}
	// A new journal's name must be safe before anything depends on its lines.
	if p.Offset == 0 && p.Lines != "" {
		if err := s.disk.appendTo(s.path(journalFile), nil); err != nil {
			return err
		}
	}
	if err := s.disk.rename(s.path(tempFile(planFile)), s.path(planFile)); err != nil {
		return err
	}
	if err := s.disk.syncDir(s.path(".")); err != nil {
		return err
	}
	if err := s.announce(p); err != nil {
		return err
	}
	if p.Lines == "" {
		return nil
	}
	return s.appendJournal([]byte(p.Lines))
}

func (s *Store) appendJournal(lines []byte) error {
	if err := s.disk.appendTo(s.path(journalFile), lines); err != nil {
		return err
	}
	return s.disk.syncFiles(s.path(journalFile))
}

func (s *Store) cutJournal(size int64) error {
	if err := s.disk.truncate(s.path(journalFile), size); err != nil {
		return err
	}
	return s.disk.syncFiles(s.path(journalFile))
}

// stage writes and syncs each new content under its temporary name (SPEC §8.1).
func (s *Store) stage(files []change) error {
	for _, dir := range dirsOf(files) {
		if err := s.makeDir(dir); err != nil {
			return err
		}
	}
	var temps []string
	for _, c := range files {
		if c.After == nil {
			continue
		}
		temp := s.path(tempFile(c.Path))
		if err := s.disk.create(temp, c.After); err != nil {
			return err
		}
		temps = append(temps, temp)
	}
	return s.disk.syncFiles(temps...)
}

// replace puts staged files in their places, for good.
func (s *Store) replace(files []change) error {
	for _, c := range files {
		var err error
		if c.After == nil {
			err = s.disk.remove(s.path(c.Path))
		} else {
			err = s.disk.rename(s.path(tempFile(c.Path)), s.path(c.Path))
		}
		if err != nil {
			return err
		}
	}
	for _, dir := range dirsOf(files) {
		if err := s.disk.syncDir(s.path(dir)); err != nil {
			return err
		}
	}
	return nil
}

// install ends a committed plan. Its removal needs no sync: to finish a plan
// twice changes nothing.
func (s *Store) install(files []change) error {
	if err := s.replace(files); err != nil {
		return err
	}
	return s.disk.remove(s.path(planFile))
}

// writeFile replaces one file atomically, outside any plan.
func (s *Store) writeFile(rel string, data []byte) error {
	files := []change{{Path: rel, After: data}}
	if err := s.stage(files); err != nil {
		return err
	}
	return s.replace(files)
}

// dirsOf lists the folders of files, and those between them and the store's own: a
// killed writer may have made a folder and not synced its name.
func dirsOf(files []change) []string {
	dirs := map[string]bool{}
	for _, c := range files {
		dirs[path.Dir(c.Path)] = true
		for dir := path.Dir(c.Path); dir != "."; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}

// rollBack takes back a plan that could not reach its commit point. None of
// this needs room on the disk.
func (s *Store) rollBack(p *plan) error {
	if info, err := s.files.stat(s.path(journalFile)); err == nil && p.Lines != "" && info.Size() > p.Offset {
		if err := s.cutJournal(p.Offset); err != nil {
			return fmt.Errorf("the next writer may yet finish this change, which could not be taken back: %w", err)
		}
	}
	return s.dropPlan()
}
