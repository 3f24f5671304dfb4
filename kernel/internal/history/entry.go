package history

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/target"
)

// ErrNoEntry reports that nothing in the journal answers to a digest or position.
var ErrNoEntry = errors.New("no such journal entry")

// An EntryAudit is one journal entry, and what can be established about it.
type EntryAudit struct {
	Position int64          `json:"journal_position"`
	Digest   string         `json:"journal_entry"`
	Entry    *journal.Entry `json:"entry"`

	// What history makes of the entry, whatever it says itself (SPEC §8.6.4).
	Transition journal.Transition `json:"transition"`
	ParentRev  envelope.Revision  `json:"parent_rev"`

	// Statement is the text that the author signed, if it is there and verifies.
	Statement string `json:"statement,omitempty"`
	// Findings are the entry's own faults. It means little unless the whole
	// Journal verifies too.
	Findings []*journal.Finding `json:"findings,omitempty"`
	Journal  *journal.Report    `json:"journal"`
	// Warnings say why history does not justify the entry, though it verifies.
	Warnings []*journal.Finding `json:"warnings,omitempty"`
}

// AuditEntry verifies the journal and returns the entry with the given digest
// (SPEC §8.2.2), of which a prefix that fits only one will do.
func AuditEntry(ctx context.Context, snap *store.Snapshot, digest string) (*EntryAudit, error) {
	digest = strings.ToLower(strings.TrimSpace(digest))
	if len(digest) < target.MinPrefix {
		return nil, fmt.Errorf("%q is too short for an entry digest: give %d hex digits or more", digest, target.MinPrefix)
	}
	return auditEntry(ctx, snap, fmt.Sprintf("digest %.80q", digest), func(r *journal.Record) bool {
		return strings.HasPrefix(r.Entry.Digest(), digest)
	})
}

// AuditPosition verifies the journal and returns its entry on the given line.
func AuditPosition(ctx context.Context, snap *store.Snapshot, position int64) (*EntryAudit, error) {
	return auditEntry(ctx, snap, fmt.Sprint("position ", position), func(r *journal.Record) bool { return r.Line == position })
}

func auditEntry(ctx context.Context, snap *store.Snapshot, what string, wanted func(*journal.Record) bool) (*EntryAudit, error) {
	var found *journal.Record
	report, err := Log(ctx, snap, nil, func(r *journal.Record) error {
		if !wanted(r) {
			return nil
		}
		if found != nil {
			return fmt.Errorf("entries %d and %d both have %s; give more of it, or a position", found.Line, r.Line, what)
		}
		found = r
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case found == nil && len(report.Findings) > 0:
		return nil, fmt.Errorf("%w: %s; the journal does not verify: %w", ErrNoEntry, what, report.Findings[0])
	case found == nil:
		return nil, fmt.Errorf("%w: %s, among %d", ErrNoEntry, what, report.Entries)
	}
	audit := &EntryAudit{
		Position: found.Line, Digest: found.Entry.Digest(), Entry: found.Entry,
		Transition: found.Transition, ParentRev: envelope.Rev(found.Before.Rev), Journal: report,
		Findings: found.Findings, Warnings: found.Warnings,
	}
	if found.Statement != nil {
		octets, _ := envelope.FromBase64(found.Entry.EnvelopeB64)
		audit.Statement = string(octets)
	}
	return audit, nil
}
