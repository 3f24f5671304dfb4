package render

import (
	"strings"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

// Job returns what the proof worker did about one job.
func Job(r kernel.JobResult) string {
	var p page
	proven := 0
	for _, prop := range r.Props {
		if prop.Verdict == smt.Proven {
			proven++
		}
	}
	switch {
	case r.Retry:
		p.line("… %-16s #%s  the proof was aborted; the job stays in the queue", r.Name, r.Hash.Short())
	case r.Put == nil:
		p.line("· %-16s #%s  %d of %d properties proven", r.Name, r.Hash.Short(), proven, len(r.Props))
	default:
		decision := *r.Put
		decision.Props = nil // the tests were reported when it was put
		p.WriteString(Put([]kernel.PutReport{decision}))
	}
	for _, prop := range r.Props {
		if prop.Verdict != smt.Proven {
			p.line("    prop %-24s %s", prop.Name, strings.TrimSpace(prop.Verdict.String()+" "+prop.Detail))
		}
	}
	return p.String()
}
