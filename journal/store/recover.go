package store

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
)

// A Recovery is one thing that a writer did about an interrupted update.
type Recovery struct {
	action action
	Path   string // the file that it is about
	Err    error  // why it could not be finished
}

// An action is a kind of [Recovery].
type action int

// The actions.
const (
	wasFinished  action = iota + 1 // an update had passed its commit point, and was completed
	wasDropped                     // an update had not, and its files were removed
	wasSetAside                    // a torn last line was moved out of the journal, to Path
	lineWasEnded                   // the last entry was whole but for its line feed, which was added
	wasDeferred                    // this update is committed, but the next writer must finish it
)

// String describes r for the user.
func (r Recovery) String() string {
	switch r.action {
	case wasFinished:
		return "finished a change to the store that had been interrupted"
	case wasDropped:
		return "dropped a change to the store that was interrupted before it reached the journal"
	case wasSetAside:
		return "the journal ended in a torn line, which was set aside in " + r.Path
	case lineWasEnded:
		return "added the missing line feed at the end of " + r.Path
	}
	return fmt.Sprintf("the change is committed, but the next writer must finish %s: %v", r.Path, r.Err)
}

func (s *Store) report(r Recovery) {
	if s.OnRecovery != nil {
		s.OnRecovery(r)
	}
}

// recover leaves the store with no plan and a journal of whole lines. It may
// itself be interrupted at any point.
func (s *Store) recover() error {
	p, err := s.readPlan()
	if err != nil {
		return err
	}
	if p != nil {
		if err := s.secureCommitPoint(); err != nil {
			return fmt.Errorf("cannot recover from an interrupted change: %w", err)
		}
	}
	if err := s.mendJournal(p); err != nil {
		return fmt.Errorf("cannot mend the end of the journal: %w", err)
	}
	if p == nil && !s.exists(tempFile(planFile)) {
		return nil
	}
	action, err := s.resolve(p)
	if err != nil {
		return fmt.Errorf("cannot recover from an interrupted change: %w", err)
	}
	s.report(Recovery{action: action, Path: s.path(planFile)})
	return nil
}

// secureCommitPoint syncs the plan's name and the journal, which a killed writer
// may not have done. Else a loss of power could take back what recovery has acted on.
func (s *Store) secureCommitPoint() error {
	if err := s.disk.syncDir(s.path(".")); err != nil || !s.exists(journalFile) {
		return err
	}
	return s.disk.syncFiles(s.path(journalFile))
}

// mendJournal makes sure that the next entry is glued to nothing. p, which may
// be nil, tells which bytes a crash has left of its lines.
func (s *Store) mendJournal(p *plan) error {
	j, err := s.measureJournal()
	if err != nil {
		return err
	}
	keep := j.size
	if p != nil {
		pr, err := s.progressOf(p, j)
		if err != nil {
			return err
		}
		if !pr.foreign {
			keep = p.Offset + pr.written
		}
	}
	if keep < j.size {
		return s.setAsideFrom(j, keep)
	}
	if len(j.tail) == 0 {
		return nil
	}
	// An editor may drop the last line feed. Names have moved on that entry.
	// A loss of power may leave a zero where it was being put back.
	line, zeroed := bytes.CutSuffix(j.tail, []byte{0})
	if _, err := parseLine(line); err != nil {
		return s.setAsideFrom(j, keep)
	}
	if zeroed {
		if err := s.cutJournal(j.size + int64(len(line))); err != nil {
			return err
		}
	}
	if err := s.appendJournal([]byte("\n")); err != nil {
		return err
	}
	s.report(Recovery{action: lineWasEnded, Path: s.path(journalFile)})
	return nil
}

func (s *Store) setAsideFrom(j journalExtent, offset int64) error {
	r, err := s.openJournal(j, offset)
	if err != nil {
		return err
	}
	torn, err := io.ReadAll(r)
	r.Close()
	if err != nil {
		return err
	}
	kept, err := s.setAside(fmt.Sprintf("%s.at-%d", journalFile, offset), torn)
	if err != nil {
		return err
	}
	if err := s.cutJournal(offset); err != nil {
		return err
	}
	s.report(Recovery{action: wasSetAside, Path: kept})
	return nil
}

// setAside keeps data that is about to be removed, and returns where. The name
// depends on the content, so nothing that was kept is ever written over.
func (s *Store) setAside(rel string, data []byte) (string, error) {
	sum := sha256.Sum256(data)
	kept := fmt.Sprintf("%s.%x", path.Join(asideDir, rel), sum[:6])
	return s.path(kept), s.writeFile(kept, data)
}

// resolve finishes or drops p, which is nil if it was never published.
func (s *Store) resolve(p *plan) (action, error) {
	if p == nil {
		return wasDropped, s.dropPlan()
	}
	j, err := s.measureJournal()
	if err != nil {
		return 0, err
	}
	pr, err := s.progressOf(p, j)
	if err != nil {
		return 0, err
	}
	if !pr.committed() {
		return wasDropped, s.dropPlan()
	}
	return wasFinished, s.finish(p, pr)
}

// finish redoes a committed plan from its own content, since temporary files
// may not have survived.
func (s *Store) finish(p *plan, pr progress) error {
	if err := s.announce(p); err != nil {
		return err
	}
	if err := s.finishJournal(p, pr); err != nil {
		return err
	}
	var files []change
	for _, c := range p.Files {
		now, err := s.read(c.Path)
		if err != nil {
			return err
		}
		// What is in place is written again, as it may not be synced.
		if sameContent(now, c.Before) || sameContent(now, c.After) {
			files = append(files, c)
		}
	}
	names, err := s.readNames()
	if err != nil {
		return err
	}
	if len(p.Names) > 0 {
		files = append(files, change{Path: namesFile, After: names.with(p.moves(names, pr)).data})
	}
	if err := s.removeTemps(); err != nil {
		return err
	}
	if err := s.stage(files); err != nil {
		return err
	}
	return s.install(files)
}

// finishJournal appends the plan's remaining entries. If another kernel has
// appended since, they are sealed again to follow its entries, and those for
// names that have been bound meanwhile are left out.
func (s *Store) finishJournal(p *plan, pr progress) error {
	if p.Lines == "" {
		return nil
	}
	if !pr.foreign || len(pr.unwritten) == 0 {
		return s.appendJournal([]byte(p.Lines[pr.written:]))
	}
	v, err := s.capture(nil)
	if err != nil {
		return err
	}
	tip, err := v.tip()
	if err != nil {
		return err
	}
	var lines []byte
	for _, line := range pr.unwritten {
		e, err := parseLine([]byte(line))
		if err != nil {
			return s.damaged(planFile, err)
		}
		if _, rebound := pr.later[e.Name]; !rebound {
			lines = append(lines, tip.seal(e)...)
		}
	}
	return s.appendJournal(lines)
}

// dropPlan removes every trace of an update that was not committed, and for
// good: a plan without entries would count as committed if it came back.
func (s *Store) dropPlan() error {
	if err := s.removeTemps(); err != nil {
		return err
	}
	if err := s.disk.remove(s.path(planFile)); err != nil {
		return err
	}
	return s.disk.syncDir(s.path("."))
}

// removeTemps goes backwards, so that the plan's temporary file, which tells
// of the others, is the last to go.
func (s *Store) removeTemps() error {
	temps, err := s.temps()
	for _, rel := range slices.Backward(temps) {
		if err := s.disk.remove(s.path(rel)); err != nil {
			return err
		}
	}
	return err
}

// temps lists the temporary files. Folders that are hidden or closed to us,
// such as .git and lost+found, have none.
func (s *Store) temps() (temps []string, err error) {
	if s.dir == "" {
		return nil, nil // in memory no write is cut short
	}
	err = fs.WalkDir(os.DirFS(s.path(".")), ".", func(rel string, d fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrPermission):
		case err != nil:
			return ignoreAbsent(err)
		case d.IsDir() && rel != "." && d.Name()[0] == '.':
			return fs.SkipDir
		case !d.IsDir() && isTemp(d.Name()):
			temps = append(temps, rel)
		}
		return nil
	})
	return temps, err
}
