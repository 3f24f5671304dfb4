package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
)

// A history is what the journal says of names and objects.
type history struct {
	names   map[string]*nameHistory
	namesOf map[o1.ID][]string // of the entries that stored an object, the latest last
	garbled int64              // the last line that is no entry
	suspect bool               // some line does not verify
}

type nameHistory struct {
	bound o1.ID // by the last entry that surely binds the name
	line  int64 // of that entry
	// doubtful is the hash of a later entry that may or may not have bound it.
	doubtful     o1.ID
	doubtfulLine int64
	doubt        string
}

func (h *history) add(r *journal.Record) {
	if h.names == nil {
		h.names, h.namesOf = map[string]*nameHistory{}, map[o1.ID][]string{}
	}
	h.suspect = h.suspect || len(r.Findings) > 0
	e := r.Entry
	if e == nil {
		h.garbled = r.Line
		return
	}
	id, err := o1.ParseID(e.Hash)
	if err != nil || e.Status == journal.Rejected || e.Kind == journal.KindCross || e.Kind == journal.KindProve {
		return
	}
	name := strings.Clone(e.Name)
	h.namesOf[id] = append(slices.DeleteFunc(h.namesOf[id], func(other string) bool { return other == name }), name)
	// Another kernel's proof worker and its migration move names outside the fold.
	unfolded := e.Kind == journal.KindPut && e.Status == journal.Accepted || e.Status == "migrated"
	if !e.Binds() && !unfolded {
		return
	}
	if h.names[name] == nil {
		h.names[name] = new(nameHistory)
	}
	if doubt := doubtAbout(r); doubt != "" {
		n := h.names[name]
		n.doubtful, n.doubtfulLine, n.doubt = id, r.Line, doubt
	} else {
		*h.names[name] = nameHistory{bound: id, line: r.Line}
	}
}

// doubtAbout says why an entry is no ground to move its name, if it is not.
func doubtAbout(r *journal.Record) string {
	e := r.Entry
	for _, finding := range r.Findings {
		// Older kernels spell some characters otherwise, and mean the same.
		if !errors.As(finding, new(*journal.SyntaxError)) {
			return "does not verify"
		}
	}
	switch {
	case e.ForeignImport():
		return "is another kernel's import, which is journaled whether or not it binds"
	case !e.Binds():
		return "does not record whether it moved the name"
	}
	return ""
}

// checkNames holds names.json against the journal, which is the commit point.
// One rewrite of the file is the remedy of all that it finds.
func (c *checker) checkNames() error {
	right := make(map[string]o1.ID, c.names.len())
	for i := range c.names.len() {
		right[string(c.names.name(i))] = c.names.id(i)
	}
	first := len(c.report.Problems)
	if c.namesDamage != nil {
		p := c.problem(namesFile, "%v", causeOf(c.namesDamage))
		p.Remedy, p.Lost = "rebuild it from the journal", "any binding that the journal does not record"
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(right)), maps.Keys(c.past.names))))) {
		right[name] = c.checkName(name, right[name])
		if right[name].IsZero() {
			delete(right, name)
		}
	}
	if i := slices.IndexFunc(c.report.Problems[first:], func(p *Problem) bool { return p.Remedy != "" }); i >= 0 {
		c.report.Problems[first+i].fix = func() error {
			raw, err := json.MarshalIndent(right, "", "  ")
			if err != nil {
				return err
			}
			return c.store.writeFile(namesFile, raw)
		}
	}
	return nil
}

// checkName returns what name should be bound to. The zero ID is nothing.
func (c *checker) checkName(name string, now o1.ID) o1.ID {
	var n nameHistory
	if known := c.past.names[name]; known != nil {
		n = *known
	}
	disagree := func(says string, args ...any) *Problem {
		return c.problem(namesFile, "%s is %s, but %s", name, boundTo(now), fmt.Sprintf(says, args...))
	}
	const putAgain = "put the version that is meant again"
	switch {
	case c.namesDamage != nil:
		return n.bound
	case n.doubt != "":
		if now != n.doubtful {
			disagree("line %d of the journal has #%s; that entry %s", n.doubtfulLine, n.doubtful.Short(), n.doubt).Advice = putAgain
		}
	case now == n.bound:
	case !now.IsZero() && c.past.garbled > n.line:
		disagree("the journal lacks the entry that says so").Advice = fmt.Sprintf("line %d may be that entry: restore the journal from a copy", c.past.garbled)
	case !now.IsZero() && c.entryIsLost(name, now):
		disagree("the journal lacks the entry that says so").Advice = "the journal may have lost entries: restore it from a copy, or " + putAgain
	case n.bound.IsZero():
		disagree("it was never put").Remedy = "unbind " + name
		return n.bound
	default:
		disagree("line %d of the journal binds it to #%s", n.line, n.bound.Short()).Remedy = "bind " + name + " to #" + n.bound.Short()
		return n.bound
	}
	return now
}

// entryIsLost reports whether id was put under name, as its metadata shows,
// with no entry to say so. Then it is the journal that is at fault, and to
// follow it would undo a put.
func (c *checker) entryIsLost(name string, id o1.ID) bool {
	m, err := c.Meta(id)
	return err == nil && slices.Contains(m.AllNames(), name) && !slices.Contains(c.past.namesOf[id], name)
}

func boundTo(id o1.ID) string {
	if id.IsZero() {
		return "not bound"
	}
	return "bound to #" + id.Short()
}
