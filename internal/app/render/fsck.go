package render

import "github.com/oath/oath/journal/store"

// Fsck returns what was repaired, what is wrong, and a summary.
func Fsck(r *store.Report) string {
	var p page
	detail := func(label, value string) {
		if value != "" {
			p.line("    %s: %s", label, value)
		}
	}
	for _, problem := range r.Repaired {
		p.line("✓ %s: %s", problem.Path, problem.Text)
		detail("repaired", problem.Remedy)
		detail("copy kept", problem.Kept)
		detail("could not restore", problem.Lost)
	}
	for _, problem := range r.Problems {
		p.line("✗ %s: %s", problem.Path, problem.Text)
		detail("--repair will", problem.Remedy)
		detail("it could not restore", problem.Lost)
		detail("cannot be repaired", problem.Advice)
	}
	for _, note := range r.Notes {
		p.line("note: %s", note)
	}
	if len(r.Problems) == 0 {
		p.line("the store is whole: %d names, %d objects, %d entries", r.Names, r.Objects, r.Entries)
	} else {
		p.line("problems: %d, in %d names, %d objects, %d entries", len(r.Problems), r.Names, r.Objects, r.Entries)
	}
	return p.String()
}
