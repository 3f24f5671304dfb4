package render

import (
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1/syntax"
)

// Check returns the report of a check: that of a put, what was skipped, and
// the totals.
func Check(result *kernel.CheckResult) string {
	var p page
	p.WriteString(Put(result.Reports))
	for _, s := range result.Skipped {
		p.line("- %-16s not tested: it needs %s", s.Name, s.Needs)
	}
	if result.Truncated {
		p.line("stopped early: too many mistakes")
	}
	counts := map[journal.Status]int{}
	for _, r := range result.Reports {
		counts[r.Outcome()]++
	}
	p.line("mistakes: %d, falsified: %d, passed: %d; nothing was stored", len(result.Errors), counts[journal.Falsified], counts[journal.Accepted])
	return p.String()
}

// CheckAdvice returns what goes to stderr beside [Check]: the warnings, and
// each mistake in its place.
func CheckAdvice(result *kernel.CheckResult) string {
	return PutAdvice(&kernel.PutResult{Reports: result.Reports, Warnings: result.Warnings}) +
		Each(result.Errors, "", func(e *syntax.Error) string { return Error(e) })
}
