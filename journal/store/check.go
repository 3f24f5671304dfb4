package store

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/oath/oath/o1"
)

// A Report is what [Check] or [Repair] found.
type Report struct {
	Names   int   `json:"names"`
	Objects int   `json:"objects"`
	Entries int64 `json:"entries"`

	Repaired []*Problem `json:"repaired,omitempty"`
	Problems []*Problem `json:"problems"`        // the store is whole if there are none
	Notes    []string   `json:"notes,omitempty"` // worth knowing, but no damage
}

// A Problem is one thing that is wrong with a store.
type Problem struct {
	Path string `json:"path"`
	Text string `json:"problem"`
	// Remedy is what [Repair] does about it. If it is empty, Advice is what a
	// person can do.
	Remedy string `json:"remedy,omitempty"`
	Advice string `json:"advice,omitempty"`
	// Lost is what the remedy cannot restore, and Kept where it has put a copy
	// of what it replaced.
	Lost string `json:"lost,omitempty"`
	Kept string `json:"kept,omitempty"`

	fix func() error // nil if there is no remedy, or that of another problem covers it
	rel string       // the file to keep a copy of
}

// A Judge knows what a store does not: what evidence means, and how verdicts
// are reached. Either function may be nil.
type Judge struct {
	// Evidence returns what is wrong with the evidence on a definition.
	Evidence func(from Reader, id o1.ID) error
	// Verdicts fills in what tests and analyses say of a function whose
	// metadata is being rebuilt. The store can be read by then, and has the
	// metadata of all that the function depends on.
	Verdicts func(ctx context.Context, id o1.ID, m *o1.Meta) error
}

// Check holds the objects, metadata, evidence, names and journal of the store
// in dir against each other. It writes nothing, and works on a store that
// [Open] refuses for its damage.
func Check(ctx context.Context, dir string, judge Judge) (*Report, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("there is no store to check: %w", err)
	}
	v, err := newStore(dir).snapshot()
	if err != nil {
		return nil, err
	}
	return v.check(ctx, judge)
}

// A checker is one pass over a store.
type checker struct {
	*Snapshot
	ctx    context.Context
	judge  Judge
	report *Report
	past   history
}

func (v *Snapshot) check(ctx context.Context, judge Judge) (*Report, error) {
	if err := v.store.checkEncoding(v.names); err != nil {
		return nil, err
	}
	c := &checker{Snapshot: v, ctx: ctx, judge: judge, report: &Report{Names: v.names.len(), Problems: []*Problem{}}}
	// This is also the order of repair: each step may need those before it.
	for _, step := range []func() error{c.checkPlan, c.checkJournal, c.checkNames, c.checkObjects, c.checkEvidence} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return c.report, nil
}

// problem reports one, and returns it for the caller to complete.
func (c *checker) problem(rel, format string, args ...any) *Problem {
	p := &Problem{Path: c.store.path(rel), Text: fmt.Sprintf(format, args...), rel: rel}
	c.report.Problems = append(c.report.Problems, p)
	return p
}

func (c *checker) note(format string, args ...any) {
	c.report.Notes = append(c.report.Notes, fmt.Sprintf(format, args...))
}

// discard makes it p's remedy to move its file out of the way.
func (c *checker) discard(p *Problem, lost string) {
	p.Remedy, p.Lost = "set the file aside", lost
	p.fix = func() error { return c.store.replace([]change{{Path: p.rel}}) }
}

// causeOf drops the path from a damage error, since a problem has its own.
func causeOf(err error) error {
	if damage, ok := errors.AsType[*DamageError](err); ok {
		return damage.Err
	}
	return err
}

func (c *checker) checkPlan() error {
	switch {
	case c.planDamage != nil:
		c.discard(c.problem(planFile, "%v", causeOf(c.planDamage)), "whatever part of that change is not in the journal")
	case c.pending != nil:
		c.note("a change is under way, or was interrupted; the next writer finishes or drops it")
	}
	return nil
}

func (c *checker) checkEvidence() error {
	files, err := c.ReadDir(evidenceDir)
	if err != nil {
		return err
	}
	for _, id := range idsOf(files, ".json") {
		_, err := c.Def(id)
		switch {
		case errors.Is(err, o1.ErrNotFound) && !c.needed(id):
			c.discard(c.problem(evidenceFile(id), "it is about no stored object"), "")
		case err == nil && c.judge.Evidence != nil:
			if err := c.judge.Evidence(c, id); err != nil {
				c.discard(c.problem(evidenceFile(id), "%v", causeOf(err)), "the counterexamples and extended proofs of "+c.label(id))
			}
		}
	}
	return nil
}

// label names an object without its metadata, which may be what is damaged.
func (c *checker) label(id o1.ID) string {
	if names := c.past.namesOf[id]; len(names) > 0 {
		return names[len(names)-1]
	}
	if names := c.names.namesOf([]o1.ID{id})[id]; len(names) > 0 {
		return names[0]
	}
	return "#" + id.Short()
}

// needed reports whether a name or an entry refers to an object.
func (c *checker) needed(id o1.ID) bool { return len(c.past.namesOf[id]) > 0 || c.names.binds(id) }
