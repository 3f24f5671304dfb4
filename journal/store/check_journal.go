package store

import (
	"bytes"
	"io"

	"github.com/oath/oath/journal"
)

// checkJournal verifies the journal, and learns from it what the later steps need.
func (c *checker) checkJournal() error {
	r, err := c.Journal()
	if err != nil {
		return err
	}
	defer r.Close()
	verdict, err := c.readHistory(r)
	if err != nil {
		return err
	}
	torn := verdict.Entries
	if faults := c.faultsOf(verdict); len(faults) > 0 {
		if mendable, err := c.checkStrayBytes(faults[0]); err != nil {
			return err
		} else if !mendable {
			c.reportFaults(faults, verdict.Omitted)
		}
	}
	if len(c.journal.tail) > 0 {
		// Recovery, with which a repair starts and ends, sees to this.
		c.problem(journalFile, "line %d is torn: it has no line feed", torn).Remedy = "end the line if it is a whole entry, or else set it aside"
	}
	return nil
}

// readHistory makes r the journal that names and objects are held against.
func (c *checker) readHistory(r io.Reader) (*journal.Report, error) {
	verdict := new(journal.Report)
	c.past = history{}
	for record, err := range journal.Records(c.ctx, r) {
		if err != nil {
			return nil, err
		}
		verdict.Add(record)
		c.past.add(record)
	}
	c.report.Entries = verdict.Entries
	return verdict, nil
}

// faultsOf leaves out the finding about a torn last line.
func (c *checker) faultsOf(verdict *journal.Report) []*journal.Finding {
	faults := verdict.Findings
	if n := len(faults); n > 0 && len(c.journal.tail) > 0 && faults[n-1].Line == verdict.Entries {
		return faults[:n-1]
	}
	return faults
}

func (c *checker) reportFaults(faults []*journal.Finding, omitted int64) {
	for _, fault := range faults {
		c.problem(journalFile, "%v", fault).Advice = "history is never rewritten: restore the journal from a copy"
	}
	if omitted > 0 {
		c.problem(journalFile, "and %d more findings", omitted)
	}
}

// checkStrayBytes reports whether the journal verifies without its stray bytes,
// and if so makes their removal the remedy. The chain then shows that what is left
// is what was written, so this rewrites no history.
func (c *checker) checkStrayBytes(first *journal.Finding) (bool, error) {
	lines, err := c.store.bareLines(c.journal)
	if lines == nil {
		return false, err
	}
	verdict, err := journal.VerifyJournal(c.ctx, bytes.NewReader(lines))
	if err != nil || len(verdict.Findings) > 0 {
		return false, err
	}
	lines = append(lines, c.journal.tail...)
	p := c.problem(journalFile, "%v", first)
	p.Remedy = "remove the bytes that are part of no entry, without which the journal verifies"
	p.fix = func() error { return c.store.writeFile(journalFile, lines) }
	_, err = c.readHistory(bytes.NewReader(lines))
	return true, err
}
