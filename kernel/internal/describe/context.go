package describe

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// A Slice is the specifications, with no bodies, that an author needs in order
// to build on some definitions (SPEC §8.3).
type Slice struct {
	Sections []Section `json:"sections"`
	Tokens   int       `json:"tokens"`            // an estimate, for all the sections
	Omitted  []string  `json:"omitted,omitempty"` // the names that did not fit
	// Hash identifies the definitions served, for Submitter.Context.
	Hash string `json:"context_hash"`
}

// A Section is one definition's part of a [Slice].
type Section struct {
	Projection
	Text string `json:"text"` // whole lines, which the budget is counted on
}

// Context returns the selected definitions and, breadth first, all that they
// depend on. A section that would pass a positive budget of tokens is left out,
// and later ones may still fit.
func Context(snap *store.Snapshot, sel target.Selection, budget int) (*Slice, error) {
	if budget < 0 {
		return nil, fmt.Errorf("the budget is %d; it takes a number of tokens, or 0 for no limit", budget)
	}
	queue, err := sel.Resolve(snap)
	if err != nil {
		return nil, err
	}
	slice := &Slice{Sections: []Section{}}
	seen, served := o1.RefSet{}, o1.RefSet{}
	for ; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if seen[t.Hash] {
			continue
		}
		seen[t.Hash] = true
		p, err := Project(snap, t, false)
		if err != nil {
			return nil, err
		}
		section := Section{Projection: p, Text: sectionText(p)}
		if tokens := len(section.Text)/4 + 1; budget > 0 && slice.Tokens+tokens > budget {
			slice.Omitted = append(slice.Omitted, t.Name)
		} else {
			slice.Sections, slice.Tokens = append(slice.Sections, section), slice.Tokens+tokens
			served[t.Hash] = true
		}
		def, err := snap.Def(t.Hash)
		if err != nil {
			return nil, err
		}
		for _, dep := range o1.Deps(def) {
			queue = append(queue, target.Target{Name: o1.Label(snap, dep), Hash: dep})
		}
	}
	slice.Hash = contextHash(served)
	return slice, nil
}

// contextHash hashes the identities served, not their text (SPEC §8).
func contextHash(served o1.RefSet) string {
	var lines []string
	for _, id := range served.Sorted() {
		lines = append(lines, id.String())
	}
	sum := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return hex.EncodeToString(sum[:])
}

func sectionText(p Projection) string {
	if p.Kind == "data" {
		return text.SafeLines(p.Signature) + "\n  #" + p.Hash.Short() + "\n"
	}
	lines := append([]string{p.Signature}, p.Props...)
	lines = append(lines, fmt.Sprintf("guarantee: %s%s%s   #%s", p.Headline, p.Score.Suffix(), TotalitySuffix(p.Termination), p.Hash.Short()))
	for _, f := range p.Findings {
		lines = append(lines, f.String())
	}
	if p.Confinement != "" {
		lines = append(lines, "capabilities: "+p.Confinement)
	}
	for i, line := range lines {
		lines[i] = text.Safe(line)
	}
	return strings.Join(lines, "\n  ") + "\n"
}
