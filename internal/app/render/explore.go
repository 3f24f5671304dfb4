package render

import (
	"fmt"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
)

// Explorations returns the outcome of searching each function.
func Explorations(all []kernel.Exploration) string { return Each(all, "", exploration) }

// maxUnreached is how many unreached branches a text report lists.
const maxUnreached = 20

func exploration(x kernel.Exploration) string {
	var p page
	if len(x.Props) == 0 {
		p.line("%-16s #%s  no properties", x.Name, x.Hash.Short())
	} else {
		p.line("%-16s #%s", x.Name, x.Hash.Short())
	}
	for _, prop := range x.Props {
		if !prop.Verdict.HasCounterexample() {
			p.line("  · %-12s %-24s %s", "none found", prop.Name, caseCounts(prop))
			p.guardShares(prop)
			continue
		}
		p.line("  ✗ %-12s %-24s %s", prop.Verdict, prop.Name, caseCounts(prop))
		if prop.Shrunk == nil {
			p.line("      counterexample: %s", shorten(prop.Counterexample, "--json shows it whole"))
		}
		p.shrunk("      ", "counterexample", prop.Shrunk)
	}
	for _, b := range x.Unreached[:min(len(x.Unreached), maxUnreached)] {
		p.line("  no case reached the %s branch of %s", b.Arm, shorten(b.Of, "--json shows it whole"))
	}
	if more := len(x.Unreached) - maxUnreached; more > 0 {
		p.line("  and %d more branches, which --json lists", more)
	}
	return p.String()
}

func caseCounts(prop kernel.PropExploration) string {
	counts := []string{fmt.Sprintf("cases: %d", prop.Cases), fmt.Sprintf("reached the conclusion: %d", prop.Reached)}
	if prop.Skipped > 0 {
		counts = append(counts, fmt.Sprintf("skipped at a bound: %d", prop.Skipped))
	}
	if prop.Witnesses > 0 {
		counts = append(counts, fmt.Sprintf("witnesses: %d", prop.Witnesses))
	}
	if prop.Interrupted {
		counts = append(counts, "stopped early")
	}
	return strings.Join(counts, ", ")
}

// guardShares writes how many of the cases met a property's guards, and each of
// the conditions that they join.
func (p *page) guardShares(prop kernel.PropExploration) {
	if !prop.Guarded || prop.Cases == 0 {
		return
	}
	share := func(cases int) string {
		if cases > 0 && 100*cases < prop.Cases {
			return "<1%"
		}
		return fmt.Sprintf("%d%%", 100*cases/prop.Cases)
	}
	if prop.Reached > 0 {
		p.line("      %s met the guard, with a median size of %d", share(prop.Reached), prop.Size)
	}
	for _, premise := range prop.Premises {
		if len(prop.Premises) > 1 {
			p.line("      %5s met %s", share(premise.Met), shorten(premise.Text, "--json shows it whole"))
		}
	}
}

// ExploreAdvice returns what goes to stderr beside [Explorations]: a warning for
// each property that a whole search left untested.
func ExploreAdvice(all []kernel.Exploration) string {
	var p page
	for _, x := range all {
		for _, prop := range x.Props {
			switch {
			case prop.Reached > 0 || prop.Interrupted || prop.Verdict.HasCounterexample():
			case prop.Cases == 0:
				p.line("warning: property %s of %s has a binder with no finite value, or none that is small enough to build", prop.Name, x.Name)
			case prop.Skipped == prop.Cases:
				p.line("warning: every case of property %s of %s ran out of fuel or depth, or met a limit", prop.Name, x.Name)
			default:
				p.line("warning: no case reached the conclusion of property %s of %s; if an input does, give it: oath explore %s --prop %s --witness 'EXPR...'",
					prop.Name, x.Name, text.ShellWord(x.Name), text.ShellWord(prop.Name))
			}
		}
	}
	return p.String()
}

// maxCommand is the longest replay that is shown. Linux passes no argument over
// 128 KiB to a program.
const maxCommand = 100_000

// shrunk writes a counterexample in its author's terms. s may be nil.
func (p *page) shrunk(indent, label string, s *kernel.Shrunk) {
	if s == nil {
		return
	}
	cut := func(value string) string { return shorten(value, "--json shows it whole") }
	if len(s.Inputs) > 0 {
		p.line("%s%s: %s", indent, label, cut(s.String()))
	}
	if s.CutShort {
		p.line("%s  shrinking was cut short, so a simpler input may fail too", indent)
	}
	if s.Fault != "" {
		p.line("%s  runtime error: %s", indent, s.Fault)
	}
	if c := s.Failed; c != nil {
		claim := fmt.Sprintf("(%s left right)", c.Op)
		if c.Negated {
			claim = "(not " + claim + ")"
		}
		p.line("%s  failed: %s", indent, claim)
		p.line("%s  left:   %s", indent, cut(c.Left))
		p.line("%s  right:  %s", indent, cut(c.Right))
	}
	if s.Command != "" && len(s.Command) <= maxCommand {
		p.line("%s  replay: %s", indent, s.Command)
	}
}
