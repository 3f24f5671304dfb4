package render

import (
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

// EntryAudit returns one entry, who signed what in it, and whether it verifies.
func EntryAudit(a *kernel.EntryAudit) string {
	var p page
	e := a.Entry
	p.WriteString(Entry(e))
	p.line("entry:      %s", a.Digest)
	if e.Hash != "" {
		p.line("artifact:   %s", e.Hash)
	}
	if e.Error != "" {
		p.line("reason:     %s", e.Error)
	}
	if e.Binds() {
		p.line("transition: %s, over revision %s%s", a.Transition, a.ParentRev, unstated(a))
	}
	if e.Pubkey != "" && len(a.Findings) == 0 {
		p.line("written by: key %s", e.Pubkey)
	}
	switch {
	case a.Statement != "":
		p.line("signed by:  key %s", e.AuthorPubkey)
		p.WriteString("\n" + Statement(a.Statement) + "\n")
	case len(a.Findings) == 0:
		p.line("signed by:  nobody; the author is a self-reported label")
	}
	for _, w := range a.Warnings {
		p.line("warning:    %s: %v (%s)", unjustified, w.Err, w.Rule)
	}
	switch {
	case len(a.Findings) > 0:
		for _, f := range a.Findings {
			p.line("✗ %v", f)
		}
	case len(a.Journal.Findings) > 0:
		p.line("✗ the entry has no fault of its own, but the journal does not verify")
	default:
		p.line("✓ verified, with the whole journal")
	}
	return p.String()
}

// unstated discloses what an old entry left the verifier to work out (SPEC §8.6.4).
func unstated(a *kernel.EntryAudit) (s string) {
	if a.Entry.Transition == "" {
		s += "; reconstructed, as the entry states none"
	}
	if a.Statement != "" && a.Entry.ParentRev == "" {
		s += "; the signed revision was unavailable for checking"
	}
	return s
}

const unjustified = "the journal does not justify this entry"

// JournalNotes returns what a verifier should disclose about a journal besides its
// findings, which may be nothing.
func JournalNotes(r *journal.Report) string {
	var p page
	for _, w := range r.Warnings {
		p.line("warning: line %d: %s: %v (%s)", w.Line, unjustified, w.Err, w.Rule)
	}
	if r.WarningsOmitted > 0 {
		p.line("warning: and %d more such entries", r.WarningsOmitted)
	}
	note := func(n int64, what string) {
		if n > 0 {
			p.line("note: %d of %d entries %s", n, r.Entries, what)
		}
	}
	note(r.Unchained, "have no chain of their own")
	note(r.Reconstructed, "state no name_transition, so it was reconstructed")
	note(r.RevisionUnavailable, "state no parent_rev, so their revision was unavailable for checking")
	return p.String()
}
