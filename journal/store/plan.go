package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
)

// A plan is a whole update, as plan.json holds it while the update is under
// way. It has both sides of every change: readers show one or the other, and
// recovery leaves alone what another kernel has changed since.
type plan struct {
	Version int      `json:"version"`
	Offset  int64    `json:"offset"` // the size of the journal before Lines
	Lines   string   `json:"lines"`
	Names   []move   `json:"names"`
	Files   []change `json:"files"`
}

const planVersion = 1

// A move rebinds a name. From is zero for a new one.
type move struct {
	Name string `json:"name"`
	From o1.ID  `json:"from"`
	To   o1.ID  `json:"to"`
}

// A change replaces, creates or removes a file.
type change struct {
	Path   string `json:"path"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

func (p *plan) empty() bool { return p.Lines == "" && len(p.Names) == 0 && len(p.Files) == 0 }

// readPlan returns nil if no update is under way or was interrupted.
func (s *Store) readPlan() (*plan, error) {
	raw, err := s.read(planFile)
	if raw == nil {
		return nil, err
	}
	p, err := s.parsePlan(raw)
	if err != nil {
		return nil, s.damaged(planFile, err)
	}
	return p, nil
}

// parsePlan trusts nothing: the store may be a copy of a stranger's.
func (s *Store) parsePlan(raw []byte) (*plan, error) {
	p := new(plan)
	if err := json.Unmarshal(raw, p); err != nil {
		return nil, err
	}
	if p.Version != planVersion || p.Offset < 0 {
		return nil, fmt.Errorf("it is not a plan of version %d", planVersion)
	}
	for _, c := range p.Files {
		if isHashFile(c.Path) {
			continue
		}
		if err := s.checkWritable(c.Path); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// A progress says how far a plan's lines have got into the journal.
type progress struct {
	written   int64    // bytes of whole lines of the plan, from its offset
	unwritten []string // the other lines
	// foreign is set if the journal has gone on with something else, or was
	// cut back: another kernel or a person has been here since the crash.
	foreign bool
	later   map[string]string // the hashes to which such entries bind names
}

// committed reports whether the plan has passed its commit point: its first
// entry, or for a plan without entries its own publication.
func (pr progress) committed() bool { return pr.written > 0 || len(pr.unwritten) == 0 }

func (s *Store) progressOf(p *plan, j journalExtent) (progress, error) {
	pr := progress{unwritten: slices.Collect(strings.Lines(p.Lines)), foreign: j.size < p.Offset}
	if pr.foreign {
		return pr, nil
	}
	r, err := s.openJournal(j, p.Offset)
	if err != nil {
		return pr, err
	}
	defer r.Close()
	tail, err := io.ReadAll(r)
	if err != nil {
		return pr, err
	}
	for len(pr.unwritten) > 0 && bytes.HasPrefix(tail, []byte(pr.unwritten[0])) {
		n := len(pr.unwritten[0])
		pr.written, pr.unwritten, tail = pr.written+int64(n), pr.unwritten[1:], tail[n:]
	}
	pr.foreign = !isTornFrom(tail, p.Lines[pr.written:])
	if pr.foreign {
		pr.later = map[string]string{}
		for line := range bytes.Lines(tail) {
			if e, err := parseLine(line); err == nil && e.Binds() {
				pr.later[e.Name] = e.Hash
			}
		}
	}
	return pr, nil
}

// isTornFrom reports whether got is what a crash can leave of writing want: a
// prefix of it, with zeros for the blocks that never reached the disk.
func isTornFrom(got []byte, want string) bool {
	for i, c := range got {
		if i >= len(want) || c != want[i] && c != 0 {
			return false
		}
	}
	return true
}

// moves returns the bindings of p that names has yet to take.
func (p *plan) moves(names *nameTable, pr progress) map[string]o1.ID {
	bound := map[string]o1.ID{}
	for _, m := range p.Names {
		later, rebound := pr.later[m.Name]
		if names.lookup(m.Name) == m.From && (!rebound || later == m.To.String()) {
			bound[m.Name] = m.To
		}
	}
	return bound
}
