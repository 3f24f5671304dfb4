package render

import (
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

// Init sums up what the standard library added to a store.
func Init(r *kernel.InitResult) string {
	var p page
	bound := 0
	for _, report := range r.Put {
		if report.Bound() {
			bound++
		} else {
			p.WriteString(Put([]kernel.PutReport{report}))
		}
	}
	p.line("standard library: %d definitions put, %d already there; `oath ls` lists them", bound, len(r.Present))
	if len(r.Skipped) > 0 {
		p.line("left out, because the store has its own version of the name or of one that it needs: %s", strings.Join(r.Skipped, ", "))
	}
	return p.String()
}

// Update returns the plan of an update and what came of it.
func Update(r *kernel.UpdateResult) string {
	var p page
	for _, report := range r.Reports {
		switch report.Status {
		case journal.Accepted, journal.Falsified:
			p.line("%s %-16s #%s → #%s  %s%s", mark(report.Outcome()), report.Name, report.Prev.Short(), report.Hash.Short(),
				putDetail(report), kernel.TotalitySuffix(report.Termination, report.Argued))
			for _, prop := range report.Props {
				if !prop.OK() {
					p.prop(prop)
				}
			}
		default:
			p.unbound(report)
		}
	}
	switch {
	case len(r.Reports) == 0:
		p.line("nothing to update")
	case r.Moved:
		p.line("names moved: %d; proofs belong to a hash, so `oath prove` earns them again", len(r.Reports))
	case r.OK():
		p.line("dry run; names that would move: %d", len(r.Reports))
	default:
		p.line("no name moved")
	}
	return p.String()
}

// Outdated returns one line for each use of a superseded version.
func Outdated(uses []kernel.Outdated) string {
	var p page
	for _, u := range uses {
		p.line("%-16s uses %s@%s, which is now #%s", u.Name, u.Uses.Name, u.Uses.Hash.Short(), u.Current.Short())
	}
	if len(uses) == 0 {
		p.line("nothing is outdated")
	}
	return p.String()
}

// Diff returns the change of source between two definitions, then their verdicts.
func Diff(d *kernel.Difference) string {
	var p page
	if d.From.Hash == d.To.Hash {
		p.line("%s and %s are one definition, #%s", d.From.Name, d.To.Name, d.To.Hash.Short())
		return p.String()
	}
	return text.SafeLines(d.Patch) + "\n" + List([]kernel.Info{d.From, d.To})
}
