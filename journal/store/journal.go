package store

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/oath/oath/journal"
)

// A journalExtent is the part of the journal that one view shows.
type journalExtent struct {
	size int64  // of the whole lines in the file, which no writer changes
	tail []byte // what follows: a last line with no line feed, or lines not yet written
}

// errJournalShrank means that a writer set a torn line aside while it was
// being read.
var errJournalShrank = errors.New("the journal shrank while it was being read")

func (s *Store) measureJournal() (j journalExtent, err error) {
	err = s.reading(journalFile, func(f file) error {
		info, err := f.Stat()
		if err != nil {
			return err
		}
		for j.size = info.Size(); j.size > 0; {
			block := make([]byte, min(j.size, int64(1+len(j.tail))))
			if _, err := f.ReadAt(block, j.size-int64(len(block))); err == io.EOF {
				return errJournalShrank
			} else if err != nil {
				return err
			}
			end := bytes.LastIndexByte(block, '\n') + 1
			j.size -= int64(len(block) - end)
			j.tail = slices.Concat(block[end:], j.tail)
			if end > 0 {
				break
			}
		}
		return nil
	})
	return j, ignoreAbsent(err)
}

// openJournal reads j from an offset within its whole lines.
func (s *Store) openJournal(j journalExtent, offset int64) (io.ReadCloser, error) {
	if offset == j.size {
		return io.NopCloser(bytes.NewReader(j.tail)), nil
	}
	f, err := s.files.open(s.path(journalFile))
	if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(io.NewSectionReader(f, offset, j.size-offset), bytes.NewReader(j.tail)), f}, nil
}

// Journal returns the bytes of the journal. They leave out an update that is
// under way or was interrupted, but not a torn line that no plan explains:
// that is for a verifier to report.
func (v *Snapshot) Journal() (io.ReadCloser, error) { return v.store.openJournal(v.journal, 0) }

// eachLine calls visit on the lines of j from an offset on, each with its line
// feed if it has one. The line is only valid during the call.
func (s *Store) eachLine(j journalExtent, offset int64, visit func(line []byte)) error {
	r, err := s.openJournal(j, offset)
	if err != nil {
		return err
	}
	defer r.Close()
	lines := bufio.NewReaderSize(r, int(min(j.size-offset, 64<<10)))
	for {
		line, err := lines.ReadBytes('\n')
		if len(line) > 0 {
			visit(line)
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// linesAt returns the lines of the journal that start at the given offsets.
func (s *Store) linesAt(offsets []int64) (lines [][]byte, err error) {
	if len(offsets) == 0 {
		return nil, nil
	}
	err = s.reading(journalFile, func(f file) error {
		r := bufio.NewReaderSize(nil, 2048)
		for _, at := range offsets {
			r.Reset(io.NewSectionReader(f, at, 1<<62))
			line, err := r.ReadBytes('\n')
			if err == io.EOF {
				return s.damaged(journalFile, errJournalShrank)
			} else if err != nil {
				return err
			}
			lines = append(lines, line)
		}
		return nil
	})
	return lines, err
}

// A tip is the end of the journal, where the next entry goes.
type tip struct {
	lines  int64
	anchor string
}

// seal gives e the next place (SPEC §8, §8.2), and returns its line.
func (t *tip) seal(e *journal.Entry) []byte {
	t.lines++
	e.Seq = t.lines
	e.Link(t.anchor)
	t.anchor = e.Chain
	return append(e.Line(), '\n')
}

func (v *Snapshot) tip() (*tip, error) {
	ix, err := v.journalIndex()
	if err != nil {
		return nil, err
	}
	if ix.LastChained < 0 {
		var legacy journal.Anchor
		err := v.store.eachLine(v.journal, 0, func(line []byte) {
			line = bare(line)
			if len(line) > 0 {
				legacy.Add(line, "")
			}
		})
		return &tip{ix.Lines, legacy.String()}, err
	}
	lines, err := v.store.linesAt([]int64{ix.LastChained})
	if err != nil {
		return nil, err
	}
	last, err := parseLine(lines[0])
	if err != nil {
		return nil, v.store.damaged(journalFile, err)
	}
	return &tip{ix.Lines, last.Chain}, nil
}
