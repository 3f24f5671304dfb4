package render

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/oath/oath/internal/app/sarif"
	"github.com/oath/oath/kernel/audit"
)

// SARIF returns an audit's findings and gaps for code review. A store keeps no
// source positions, so each points at a file in dir, the store's folder.
func SARIF(r *audit.Result, dir string) (string, error) {
	log := sarif.Log{
		Tool:       "oath audit",
		Properties: map[string]any{"outcome": r.Outcome, "profile": r.Profile, "names": r.Names, "assumptions": r.Assumptions},
		Rules: []sarif.Rule{{
			ID:      incompleteRule,
			Summary: "The audit could not check a claim.",
			Help:    "This is no pass. Install the solver, or give the audit more time or effort, and run it again.",
		}},
	}
	for _, rule := range audit.Rules() {
		log.Rules = append(log.Rules, sarif.Rule{
			ID: rule.ID, Summary: rule.Refuses,
			Help: "Run `oath audit --profile " + rule.Profile.String() + "` for the path to the definition, and `oath explain` for its evidence.",
		})
	}
	add := func(rule string, c audit.Culprit, message string) {
		log.Results = append(log.Results, sarif.Result{
			Rule: rule, Message: strings.TrimPrefix(culpritText(c)+": "+message, ": "), Subject: strings.Trim(c.Name+"."+c.Prop, "."),
			File: filepath.Join(dir, cmp.Or(c.File, "names.json")), Line: int(c.Line),
		})
	}
	for _, f := range r.Findings {
		add(f.Rule, f.Culprit, f.Message)
	}
	for _, g := range r.Gaps {
		add(incompleteRule, g.Culprit, g.Message+" ("+string(g.Reason)+")")
	}
	return log.JSON()
}

const incompleteRule = "incomplete"
