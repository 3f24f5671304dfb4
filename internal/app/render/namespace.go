package render

import (
	"strings"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal/authority"
	"github.com/oath/oath/kernel"
)

// Statement returns the octets that a key is about to sign, or has signed.
func Statement(octets string) string {
	var p page
	for line := range strings.Lines(octets) {
		p.line("%s", strings.TrimSuffix(line, "\n"))
	}
	return p.String()
}

// Declaration returns what came of a reservation, grant or revocation.
func Declaration(s envelope.Statement, d *kernel.Declaration) string {
	var p page
	switch s, _ := s.(*envelope.Delegation); {
	case s == nil:
		p.line("✓ reserved %s for key %s (revision %s)", d.Pattern, d.Holder, d.Rev)
	case s.Op == envelope.Grant:
		p.line("✓ delegated %s to key %s", d.Pattern, s.Subject)
	default:
		p.line("✓ revoked key %s from %s; the holder controls the names that it published", s.Subject, d.Pattern)
	}
	for _, r := range d.Retained {
		p.line("    retained: %s stays with key %s, which published it first", r.Name, r.Owner)
	}
	p.line("    journal entry %d: %s", d.JournalPosition, d.JournalEntry)
	return p.String()
}

// Authority returns who governs a prefix or a name.
func Authority(a *kernel.Authority) string {
	var p page
	if a.Name == "" {
		p.line("%s", a.Pattern)
		p.prefix(a.Prefix)
		for _, other := range a.Overlapping {
			p.line("  overlaps:  %s, held by %s", other.Pattern, other.Holder)
		}
		return p.String()
	}
	p.line("%s", a.Name)
	if a.Held() {
		p.line("  namespace: %s", a.Pattern)
		p.prefix(a.Prefix)
	}
	if a.Owner != "" {
		p.line("  first by:  %s", a.Owner)
	}
	p.line("  may bind:  %s", binders(a))
	return p.String()
}

func (p *page) prefix(state authority.Prefix) {
	if state.Held() {
		p.line("  holder:    %s", state.Holder)
	} else {
		p.line("  holder:    - (not reserved)")
	}
	p.line("  revision:  %s", state.Rev)
	for _, key := range state.Delegates {
		p.line("  delegate:  %s", key)
	}
}

func binders(a *kernel.Authority) string {
	var conditions []string
	switch {
	case a.Retained:
		conditions = append(conditions, "only its first publisher, who retained it when the namespace was reserved")
	case a.Held():
		conditions = append(conditions, "the holder and its delegates")
	}
	if a.PolicyKey != "" {
		conditions = append(conditions, "only key "+a.PolicyKey)
	}
	if conditions == nil {
		return "anyone; no reservation or policy protects it"
	}
	return strings.Join(conditions, "; and ")
}
