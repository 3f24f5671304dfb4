package journal

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"

	"github.com/oath/oath/envelope"
)

// MaxLineBytes bounds one line of a journal that is being verified.
const MaxLineBytes = 64 << 20

// maxFindings bounds what a [Report] lists, and with it the memory that a
// journal of nothing but faults can take.
const maxFindings = 100

// VerifyJournal checks everything that SPEC §8 asks of a verifier: spelling,
// sequence, chain, entry signatures and authors' statements. The journal is
// valid if the report has no findings. An error means that it could not be read.
//
// It reads r once, and keeps one [Binding] for each name.
func VerifyJournal(ctx context.Context, r io.Reader) (*Report, error) {
	report := new(Report)
	for record, err := range Records(ctx, r) {
		if err != nil {
			return nil, err
		}
		report.Add(record)
	}
	return report, nil
}

// A Report sums up the verification of a journal.
type Report struct {
	Entries    int64 `json:"entries"`
	Unchained  int64 `json:"unchained"`  // entries with no chain member
	Signed     int64 `json:"signed"`     // entries with an entry signature
	Statements int64 `json:"statements"` // entries with a valid author's statement

	// What old entries did not let the verifier compare (SPEC §8.6.4).
	Reconstructed       int64 `json:"reconstructed"`        // bindings that state no transition
	RevisionUnavailable int64 `json:"revision_unavailable"` // publications that state no parent_rev

	Findings []*Finding `json:"findings,omitempty"` // the first hundred
	Omitted  int64      `json:"omitted,omitempty"`  // how many more there are

	// Warnings are the first hundred of the records', and no reason to reject.
	Warnings        []*Finding `json:"warnings,omitempty"`
	WarningsOmitted int64      `json:"warnings_omitted,omitempty"`
}

// Add counts one more record.
func (r *Report) Add(record *Record) {
	count := func(n *int64, condition bool) {
		if condition {
			*n++
		}
	}
	r.Entries++
	if e := record.Entry; e != nil {
		count(&r.Unchained, e.Chain == "")
		count(&r.Signed, e.Sig != "")
		count(&r.Statements, record.Statement != nil)
		count(&r.Reconstructed, e.Binds() && e.Transition == "")
		count(&r.RevisionUnavailable, e.Binds() && record.Statement != nil && e.ParentRev == "")
	}
	list := func(listed *[]*Finding, omitted *int64, more []*Finding) {
		room := min(maxFindings-len(*listed), len(more))
		*listed = append(*listed, more[:room]...)
		*omitted += int64(len(more) - room)
	}
	list(&r.Findings, &r.Omitted, record.Findings)
	list(&r.Warnings, &r.WarningsOmitted, record.Warnings)
}

// A Record is one line of a journal, with what its history makes of it.
type Record struct {
	Line       int64              // from 1
	Entry      *Entry             // nil if the line is unreadable
	Before     Binding            // the state of the entry's name just before it
	Transition Transition         // derived, whatever the entry says
	Statement  envelope.Statement // nil unless the entry has one that verifies
	Findings   []*Finding
	// Warnings say why history does not justify the entry, where SPEC §8 has a
	// verifier accept it all the same.
	Warnings []*Finding
}

// Records verifies a journal as [VerifyJournal] does, and yields each line as it
// goes. An error is the last thing yielded.
func Records(ctx context.Context, r io.Reader) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		v := verifier{names: map[string]*Binding{}}
		lines := bufio.NewScanner(r)
		lines.Buffer(make([]byte, 64<<10), MaxLineBytes)
		lines.Split(splitAfterLF)
		for ctx.Err() == nil && lines.Scan() {
			if !yield(v.next(lines.Bytes()), nil) {
				return
			}
		}
		switch err := lines.Err(); {
		case err == bufio.ErrTooLong:
			yield(nil, fmt.Errorf("line %d of the journal is over the limit of %d bytes", v.line+1, MaxLineBytes))
		case err != nil:
			yield(nil, fmt.Errorf("reading line %d of the journal: %w", v.line+1, err))
		case ctx.Err() != nil:
			yield(nil, ctx.Err())
		}
	}
}

// splitAfterLF keeps each line's end, which [bufio.ScanLines] would tidy away.
func splitAfterLF(data []byte, atEOF bool) (int, []byte, error) {
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		return i + 1, data[:i+1], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}
