package render

import (
	"fmt"
	"strings"

	"github.com/oath/oath/campaign"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
)

// mutation returns a function's mutants and its score. Only a store keeps waivers.
func mutation(m kernel.Mutation, inStore bool) string {
	var p page
	for _, mutant := range m.Mutants {
		p.mutant(m.Name, mutant, inStore)
	}
	switch {
	case m.Props == 0:
		p.line("%s swears no properties — nothing could kill a mutant, so its spec strength is %s", m.Name, campaign.Unmeasured)
	case len(m.Mutants) == 0:
		p.line("no mutation points in %s (no operator, literal or branch to change), so its spec strength is %s", m.Name, campaign.Unmeasured)
	default:
		waived := ""
		if m.Score.Waived > 0 {
			waived = fmt.Sprintf(" (+%d waived as equivalent)", m.Score.Waived)
		}
		if len(m.LeftOut) > 0 {
			p.line("left out, as their test cases do not pass on %s itself: %s", m.Name, strings.Join(m.LeftOut, ", "))
		} else {
			p.line("campaign: %.12s (%s)", m.Score.Campaign, m.Score.Status)
		}
		p.line("spec strength: %d/%d mutants killed%s", m.Score.Killed, m.Score.Total, waived)
	}
	return p.String()
}

func (p *page) mutant(name string, m kernel.MutantReport, inStore bool) {
	switch {
	case m.Limit != "":
		p.line("✓ killed    %-22s by a limit: %s", m.Description, m.Limit)
	case m.Fate == kernel.Killed:
		p.line("✓ killed    %-22s by %s", m.Description, m.KilledBy)
	case m.Fate == kernel.Waived:
		p.line("○ waived    %-22s — %s (by %s)", m.Description, m.Waiver.Reason, m.Waiver.By)
	default:
		p.line("✗ SURVIVED  %-22s — no property notices this change", m.Description)
		if inStore {
			p.line("    mutant: %s  (waive with: oath waive %s %s \"reason\")", shorten(m.Body, jsonHasAll), text.ShellWord(name), m.Hash.Short())
		}
		p.change(m.Before, m.After)
	}
}

// change shows the lines in which two texts differ, after the line before them.
func (p *page) change(before, after string) {
	was, is := strings.Split(before, "\n"), strings.Split(after, "\n")
	var context []string
	for len(was) > 0 && len(is) > 0 && was[0] == is[0] {
		context, was, is = was[:1], was[1:], is[1:]
	}
	for len(was) > 0 && len(is) > 0 && was[len(was)-1] == is[len(is)-1] {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	for i, lines := range [][]string{context, was, is} {
		for _, line := range lines {
			p.line("      %c %s", " -+"[i], shorten(line, jsonHasAll))
		}
	}
}

// jsonHasAll tells where to find what a report has shortened.
const jsonHasAll = "--json shows it whole"

// Mutations returns the mutants and the score of each function in a store.
func Mutations(ms []kernel.Mutation) string { return mutations(ms, true) }

// ProjectMutations is [Mutations] for a project, with the total of several.
func ProjectMutations(ms []kernel.Mutation) string {
	if len(ms) == 1 {
		return mutations(ms, false)
	}
	var killed, total, bare int
	for _, m := range ms {
		killed, total = killed+m.Score.Killed, total+m.Score.Total
		if m.Props == 0 {
			bare++
		}
	}
	return mutations(ms, false) + fmt.Sprintf("\nin all: %d/%d mutants killed; functions with no property: %d of %d\n", killed, total, bare, len(ms))
}

func mutations(ms []kernel.Mutation, inStore bool) string {
	if len(ms) == 1 {
		return mutation(ms[0], inStore)
	}
	return Each(ms, "\n", func(m kernel.Mutation) string { return heading(m.Target) + mutation(m, inStore) })
}

// Waiver returns the line that confirms a waiver.
func Waiver(r *kernel.WaiveResult) string {
	var p page
	if r.Existing {
		p.line("mutant %.12s already waived: %s", r.Waiver.Hash, r.Waiver.Reason)
	} else {
		p.line("○ waived %.12s (%s): %s", r.Waiver.Hash, r.Waiver.Desc, r.Waiver.Reason)
	}
	return p.String()
}

// Cross returns both directions of a cross-check, and its verdict.
func Cross(r *kernel.CrossResult) string {
	var p page
	p.line("cross-check: %s (#%s)  vs  %s (#%s)", r.A.Name, r.A.Hash.Short(), r.B.Name, r.B.Hash.Short())
	p.line("")
	p.crossSide(r.A, r.B.Name)
	p.crossSide(r.B, r.A.Name)
	p.line("")
	if r.Agree {
		p.line("AGREE — each body passes the other's properties. Both could still miss the brief in the same way.")
	} else {
		p.line("DISAGREE — a property of one fails on the other's body. Check both against the brief.")
	}
	if r.Recorded {
		p.line("recorded to journal (kind=cross, status=%s).", r.Status())
	}
	return p.String()
}

func (p *page) crossSide(spec kernel.CrossSide, body string) {
	if len(spec.Props) == 0 {
		p.line("  %s's spec on %s's body: no properties — imposes no constraint", spec.Name, body)
		return
	}
	p.line("  %s's spec on %s's body:", spec.Name, body)
	for _, prop := range spec.Props {
		sign := "✓"
		if !prop.OK() {
			sign = "✗"
		}
		p.line("    %s %-24s %s", sign, prop.Name, outcome(prop))
		if prop.Failed {
			p.line("        counterexample: %s", shorten(prop.Counterexample, jsonHasAll))
		}
	}
}
