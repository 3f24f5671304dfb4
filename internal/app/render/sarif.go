package render

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/audit"
)

// An object is a JSON object. SARIF nests too deeply for a struct at each level.
type object = map[string]any

// SARIF returns an audit as a SARIF 2.1.0 log, for code review. Findings are its
// results, and gaps are notifications of a run that did not succeed. dir is the
// store's folder, as the reader of the log would name it.
func SARIF(r *audit.Result, dir string) (string, error) {
	registry := audit.Rules()
	rules, results, notifications := []object{}, []object{}, []object{}
	for _, rule := range registry {
		rules = append(rules, object{"id": rule.ID, "shortDescription": sarifMessage(rule.Refuses)})
	}
	for _, f := range r.Findings {
		results = append(results, object{
			"ruleId":    f.Rule,
			"ruleIndex": slices.IndexFunc(registry, func(rule audit.Rule) bool { return rule.ID == f.Rule }),
			"level":     "error",
			"message":   sarifMessage(culpritText(f.Culprit), f.Message),
			"locations": sarifLocations(f.Culprit, dir),
		})
	}
	for _, g := range r.Gaps {
		notifications = append(notifications, object{
			"descriptor": object{"id": g.Reason},
			"level":      "error",
			"message":    sarifMessage(culpritText(g.Culprit), g.Message),
			"locations":  sarifLocations(g.Culprit, dir),
		})
	}
	return JSON(object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "oath audit", "rules": rules}},
			"invocations": []object{{"executionSuccessful": len(r.Gaps) == 0, "toolExecutionNotifications": notifications}},
			"results":     results,
			"properties":  object{"outcome": r.Outcome, "profile": r.Profile, "names": r.Names, "assumptions": r.Assumptions},
		}},
	})
}

// sarifMessage joins parts, and keeps them from reading as a placeholder
// (SARIF §3.11.5) or a link (§3.11.6).
func sarifMessage(parts ...string) object {
	message := strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": ")
	return object{"text": strings.NewReplacer("{", "{{", "}", "}}", "](", "] (").Replace(text.Safe(message))}
}

// sarifLocations points at a file of the store, which keeps no source positions.
// Review tools drop a result that has no file.
func sarifLocations(c audit.Culprit, dir string) []object {
	uri := url.URL{Path: path.Join(filepath.ToSlash(dir), cmp.Or(c.File, "names.json"))}
	if filepath.IsAbs(dir) {
		uri.Scheme, uri.Path = "file", path.Join("/", uri.Path)
	}
	location := object{"physicalLocation": object{
		"artifactLocation": object{"uri": uri.String()},
		"region":           object{"startLine": max(c.Line, 1)},
	}}
	if c.Name != "" {
		location["logicalLocations"] = []object{{"name": c.Name, "decoratedName": c.Hash}}
	}
	return []object{location}
}
