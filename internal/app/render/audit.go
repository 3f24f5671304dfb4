package render

import (
	"fmt"
	"strings"

	"github.com/oath/oath/kernel/audit"
)

// Audit shows an audit: what it was of, its findings and gaps, what a pass would
// rest on, and last its outcome.
func Audit(r *audit.Result) string {
	var p page
	names := make([]string, len(r.Names))
	for i, t := range r.Names {
		names[i] = t.Name
	}
	p.line("audited:  %s", strings.Join(names, ", "))
	p.line("profile:  %s", auditProfile(r))
	n := r.Replayed
	p.line("replayed: %s, %s (%d proven here), %s", counted(n.Definitions, "definition", "definitions"),
		counted(n.Properties, "property", "properties"), n.Proven, counted(int(n.JournalEntries), "journal entry", "journal entries"))
	if r.SecondSolver != nil {
		p.line("second:   %s", r.SecondSolver)
	}
	for _, f := range r.Findings {
		p.line("")
		p.culprit("✗ "+f.Rule, f.Culprit)
		p.line("    %s", shorten(f.Message, "see --json"))
	}
	p.gaps(r.Gaps)
	p.line("")
	p.line("a pass rests on:")
	for _, a := range r.Assumptions {
		p.line("  - %s", a.Text)
	}
	p.line("")
	switch r.Outcome {
	case audit.Pass:
		p.line("PASS")
	case audit.Fail:
		p.line("FAIL: %s", counted(len(r.Findings), "finding", "findings"))
	default:
		p.line("INCOMPLETE: %s could not be found out", counted(len(r.Gaps), "thing", "things"))
	}
	return p.String()
}

func auditProfile(r *audit.Result) string {
	text := r.Profile.String()
	if r.MinScore > 0 {
		text += fmt.Sprintf(", with a score of at least %v", r.MinScore)
	}
	if r.Signed {
		text += ", signed"
	}
	return text
}

// maxAlike is how many gaps with one cause a text report shows.
const maxAlike = 10

// gaps shows those with one cause together, since one missing solver makes many.
func (p *page) gaps(gaps []audit.Gap) {
	type cause struct {
		reason  audit.Reason
		message string
	}
	var causes []cause
	alike := map[cause][]audit.Culprit{}
	for _, g := range gaps {
		c := cause{g.Reason, g.Message}
		if alike[c] == nil {
			causes = append(causes, c)
		}
		alike[c] = append(alike[c], g.Culprit)
	}
	for _, c := range causes {
		p.line("")
		shown := alike[c][:min(len(alike[c]), maxAlike)]
		for _, at := range shown {
			p.culprit("? "+string(c.reason), at)
		}
		if more := len(alike[c]) - len(shown); more > 0 {
			p.line("? %s: %d more, which --json lists", c.reason, more)
		}
		p.line("    %s", c.message)
	}
}

func (p *page) culprit(heading string, c audit.Culprit) {
	if place := culpritText(c); place != "" {
		heading += ": " + place
	}
	p.line("%s", heading)
}

// culpritText reads like "sort → insert, prop keeps-length".
func culpritText(c audit.Culprit) string {
	if c.Name == "" {
		return c.File
	}
	text := strings.Join(c.Path, " → ")
	if c.Prop != "" {
		text += ", prop " + c.Prop
	}
	if c.AsLemma {
		text += " (reached through a lemma)"
	}
	return text
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
