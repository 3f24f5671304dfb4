package render

import (
	"fmt"
	"strings"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
)

// EmptyLog stands in for a listing of no entries.
const EmptyLog = "journal is empty\n"

// NamesLost is the warning for kernel.Kernel.NamesLost.
const NamesLost = "warning: names.json lacks names that the journal has bound; `oath fsck --repair` restores them\n"

// NoEntries returns the warning that the journal has nothing under some names.
func NoEntries(names []string) string {
	var p page
	p.line("warning: the journal has no entry for %s", strings.Join(names, " or "))
	return p.String()
}

// Entry returns the line of one journal entry.
func Entry(e *journal.Entry) string {
	hashes := ""
	if e.Hash != "" {
		hashes = "#" + short(e.Hash)
	}
	if e.Prev != "" && e.Kind == journal.KindCross {
		hashes += " (vs #" + short(e.Prev) + ")"
	} else if e.Prev != "" {
		hashes += " (was #" + short(e.Prev) + ")"
	}
	detail := e.Guarantee
	if e.Status == journal.Rejected {
		detail = e.Error
	} else if e.AboutAuthority() {
		detail = declared(e)
	} else if o1.Termination(e.Termination).Total() {
		detail += " · total"
	}
	var p page
	p.line("%-4d %s  %-20s %s %-10s %-16s %s  %s", e.Seq, e.Time, e.Author, mark(e.Status), e.Status, e.Name, hashes, detail)
	return p.String()
}

// JournalFindings returns an error for each reason that a journal does not verify.
func JournalFindings(verdict *journal.Report) (findings []error) {
	for _, finding := range verdict.Findings {
		findings = append(findings, fmt.Errorf("the journal does not verify: %w", finding))
	}
	if verdict.Omitted > 0 {
		findings = append(findings, fmt.Errorf("and %d more findings", verdict.Omitted))
	}
	return findings
}

// declared says what a reservation or delegation asks for.
func declared(e *journal.Entry) string {
	octets, _ := envelope.FromBase64(e.EnvelopeB64)
	switch s, _ := envelope.Parse(octets); s := s.(type) {
	case *envelope.Reservation:
		return "reserve"
	case *envelope.Delegation:
		return string(s.Op) + " " + s.Subject
	}
	return ""
}

// short cuts a hash that another writer recorded, whatever its length.
func short(hash string) string { return hash[:min(len(hash), 12)] }
