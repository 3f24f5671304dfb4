package examine

import (
	"errors"
	"fmt"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// A Candidate is a definition that has passed the gate and been tested and
// analysed. Its Source is nil unless it came from source text.
type Candidate struct {
	*syntax.Definition
	// Meta is its metadata, merged with that of the snapshot.
	Meta  *o1.Meta
	Tests []PropReport
	// Findings are the counterexamples that the store has, beyond those of Tests.
	Findings []evidence.Finding
	Binders  [][]string // by property, where their names are known
	Warnings []*syntax.Error
	// TotalCallees holds the verdicts, better than the stored ones, that its own
	// termination rests on.
	TotalCallees map[o1.ID]o1.Termination
	// Ends is set by a gate that has replayed a proof of termination, which Meta does not count.
	Ends bool

	totality     analysis.Totality
	capabilities []analysis.Capability
}

// Merge returns the metadata that c's object has once c is put. Verdicts
// belong to the hash, so proofs, scores and hints carry over (SPEC §8.1).
func (c *Candidate) Merge(metas o1.Metas) (*o1.Meta, error) {
	meta, err := metas.Meta(c.ID)
	if errors.Is(err, o1.ErrNotFound) {
		meta = &o1.Meta{}
	} else if err != nil {
		return nil, err
	}
	meta = meta.Clone()
	meta.Rename(c.Name, c.Naming)
	c.recordVerdicts(meta)
	return meta, nil
}

func (c *Candidate) recordVerdicts(meta *o1.Meta) {
	RecordTests(meta, c.Tests)
	// What a solver once showed stays true where there is none.
	if !c.totality.Unranked || meta.Termination != o1.Measure {
		meta.Termination = c.totality.Verdict
	}
	meta.Confinement = nil
	for _, capability := range c.capabilities {
		meta.Confinement = append(meta.Confinement, capability.Verdict)
	}
}

// Warning returns a warning about the node at of c, or about all of c if at is
// nil. It has a position where c came from source.
func (c *Candidate) Warning(at o1.Term, format string, args ...any) *syntax.Error {
	w := &syntax.Error{Message: fmt.Sprintf(format, args...)}
	if c.Source != nil {
		w = c.Source.Errorf(at, "%s", w.Message)
	}
	w.Name = c.Name
	return w
}

// Warn adds a warning to c and returns it, for the caller to give it a hint.
func (c *Candidate) Warn(at o1.Term, format string, args ...any) *syntax.Error {
	w := c.Warning(at, format, args...)
	c.Warnings = append(c.Warnings, w)
	return w
}
