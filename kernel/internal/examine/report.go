package examine

import (
	"fmt"
	"strings"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Report is what came of one top-level form (SPEC §8.3).
type Report struct {
	Name        string         `json:"name"`
	Hash        o1.ID          `json:"hash,omitzero"`
	Kind        journal.Kind   `json:"kind"`
	Status      journal.Status `json:"status"`
	Guarantee   string         `json:"guarantee,omitempty"`
	Termination o1.Termination `json:"termination,omitempty"`
	Confinement string         `json:"confinement,omitempty"`
	Prev        o1.ID          `json:"prev,omitzero"` // only if the binding changed
	Ctors       int            `json:"ctors,omitempty"`
	Error       string         `json:"error,omitempty"`
	Props       []PropReport   `json:"props,omitempty"`
	// Findings are counterexamples that the cases miss, from an earlier search.
	Findings []evidence.Finding `json:"counterexamples,omitempty"`

	// Assurance and Headline count the proofs of every tier, as Guarantee does not, and
	// Argued a proof of termination. They are set where evidence came with the definition.
	Assurance evidence.Assurance `json:"assurance,omitempty"`
	Headline  string             `json:"headline,omitempty"`
	Argued    bool               `json:"termination_argued,omitempty"`

	// The entry that records the attempt: its seq, and its digest (SPEC §8.2.2).
	JournalPosition int64  `json:"journal_position,omitempty"`
	JournalEntry    string `json:"journal_entry,omitempty"`

	// Diagnostic places a rejection in the source.
	Diagnostic *syntax.Error   `json:"diagnostic,omitempty"`
	Warnings   []*syntax.Error `json:"warnings,omitempty"`
}

// Bound reports whether the name now points at the definition.
func (r Report) Bound() bool { return r.Status == journal.Accepted || r.Status == journal.Falsified }

// Outcome is the status, unless that is accepted and there are findings.
func (r Report) Outcome() journal.Status {
	if r.Status == journal.Accepted && len(r.Findings) > 0 {
		return journal.Falsified
	}
	return r.Status
}

// Report describes c, given its merged metadata, as if its name were bound.
func (c *Candidate) Report(meta *o1.Meta) Report {
	r := Report{Name: c.Name, Hash: c.ID, Kind: journal.Kind(c.Def.Kind()), Status: journal.Accepted, Warnings: c.Warnings}
	if data, ok := c.Def.(*o1.Data); ok {
		r.Ctors = len(data.Ctors)
		return r
	}
	r.Guarantee, r.Termination, r.Confinement = meta.Guarantee.String(), meta.Termination, CapabilitiesText(meta)
	r.Props, r.Findings = c.Tests, c.Findings
	if meta.Guarantee.Level == o1.Falsified {
		r.Status = journal.Falsified
	}
	return r
}

// CapabilitiesText lists the verdicts on higher-order parameters, as in
// "f: confined, o: ESCAPES".
func CapabilitiesText(m *o1.Meta) string {
	var parts []string
	for i, verdict := range m.Confinement {
		switch verdict {
		case o1.Confined:
			parts = append(parts, paramName(m.ParamNames, i)+": confined")
		case o1.Escapes:
			parts = append(parts, paramName(m.ParamNames, i)+": ESCAPES")
		}
	}
	return strings.Join(parts, ", ")
}

// paramName names parameter i. The lambdas that start a body are parameters
// too, and have no stored name.
func paramName(names []string, i int) string {
	if i < len(names) {
		return names[i]
	}
	return fmt.Sprintf("param %d", i)
}
