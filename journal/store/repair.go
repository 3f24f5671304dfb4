package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
)

// Repair is [Check] that also rebuilds what can be derived. It keeps a copy of
// every file that it replaces, under set-aside/, and never changes an entry of
// the journal, only what stands between them. It holds the store's lock throughout.
func Repair(ctx context.Context, dir string, judge Judge) (*Report, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("there is no store to repair: %w", err)
	}
	s := newStore(dir)
	var notes []string
	s.OnRecovery = func(r Recovery) { notes = append(notes, r.String()) }
	unlock, err := s.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()

	// Recovery needs a plan and names that can be read. So it comes first
	// where it can, and again after they have been repaired.
	if err := s.recover(); err != nil && !isDamage(err) {
		return nil, err
	}
	found, err := s.checkLocked(ctx, judge)
	if err != nil {
		return nil, err
	}
	repaired := slices.DeleteFunc(found.Problems, func(p *Problem) bool { return p.Remedy == "" })
	if err := s.applyRemedies(repaired); err != nil {
		return nil, fmt.Errorf("the repair was not finished: %w", err)
	}
	report, err := s.checkLocked(ctx, judge)
	if err != nil {
		return nil, err
	}
	report.Repaired, report.Notes = repaired, append(notes, report.Notes...)
	return report, nil
}

func (s *Store) checkLocked(ctx context.Context, judge Judge) (*Report, error) {
	s.objects.Store(nil)
	v, err := s.capture(nil)
	if err != nil {
		return nil, err
	}
	return v.check(ctx, judge)
}

// applyRemedies changes one file at a time, each atomically, so a repair that
// is interrupted can be run again. It ends by building the indexes afresh.
func (s *Store) applyRemedies(problems []*Problem) error {
	for _, p := range problems {
		if p.fix == nil {
			continue
		}
		old, err := s.read(p.rel)
		if old != nil {
			p.Kept, err = s.setAside(p.rel, old)
		}
		if err != nil {
			return err
		}
		if err := p.fix(); err != nil {
			return err
		}
	}
	if err := errors.Join(s.recover(), s.removeTemps(), s.disk.remove(s.path(headFile))); err != nil {
		return err
	}
	base, err := undamaged(s.capture(nil))
	if err != nil {
		return err
	}
	return newTx(base).commit()
}
