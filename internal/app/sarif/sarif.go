// Package sarif writes results as a SARIF 2.1.0 log that GitHub's code scanning
// accepts.
//
// Code scanning drops a whole run that says that it did not succeed, and a result
// that has no file. So a log always says that it succeeded, and whatever a run left
// unsettled has to be among its results.
package sarif

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
)

// maxResults is the most that code scanning takes in one run.
const maxResults = 25_000

// A Log is one run of one verb.
type Log struct {
	Tool       string // such as "oath audit"
	Rules      []Rule
	Results    []Result
	Properties map[string]any
}

// A Rule is one kind of result.
type Rule struct {
	ID      string
	Summary string // a sentence on what it finds
	Help    string // what to do about it
}

// A Result is one error at one place.
type Result struct {
	Rule    string
	Message string
	// Subject names what it is about, such as "sort.is-sorted". With Rule and File, it
	// tells code scanning that an alert is the same one after an edit has moved it.
	Subject string
	File    string
	// Lines and columns count from 1, and columns in characters. The end is just past
	// the last character. The zero values stand for the start of the file or line.
	Line, Column, EndLine, EndColumn int
}

// An object is a JSON object. SARIF nests too deeply for a struct at each level.
type object = map[string]any

// JSON returns the log as a file's text.
func (l Log) JSON() (string, error) {
	rules, results := []object{}, []object{}
	for _, r := range l.Rules {
		rules = append(rules, object{"id": r.ID, "shortDescription": message(r.Summary), "fullDescription": message(r.Summary), "help": message(r.Help)})
	}
	seen := map[string]int{}
	for _, r := range l.Results[:min(len(l.Results), maxResults)] {
		rule := slices.IndexFunc(l.Rules, func(rule Rule) bool { return rule.ID == r.Rule })
		if rule < 0 {
			return "", fmt.Errorf("a result has the rule %q, which the log does not describe", r.Rule)
		}
		identity := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", r.Rule, cmp.Or(r.Subject, r.Message))))[:16]
		seen[identity]++
		results = append(results, object{
			"ruleId": r.Rule, "ruleIndex": rule, "level": "error", "message": message(r.Message),
			"locations":           []object{r.location()},
			"partialFingerprints": object{"primaryLocationLineHash": fmt.Sprintf("%s:%d", identity, seen[identity])},
		})
	}
	run := object{
		"tool":        object{"driver": object{"name": l.Tool, "rules": rules}},
		"invocations": []object{{"executionSuccessful": true}},
		"columnKind":  "unicodeCodePoints",
		"results":     results,
	}
	if l.Properties != nil {
		run["properties"] = l.Properties
	}
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(object{
		"$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
		"version": "2.1.0",
		"runs":    []object{run},
	})
	return b.String(), err
}

// message keeps text from reading as a placeholder (SARIF §3.11.5) or a link (§3.11.6).
func message(s string) object {
	return object{"text": strings.NewReplacer("{", "{{", "}", "}}", "](", "] (").Replace(text.SafeLines(s))}
}

func (r Result) location() object {
	uri := url.URL{Path: path.Clean(filepath.ToSlash(r.File))}
	if filepath.IsAbs(r.File) {
		uri.Scheme, uri.Path = "file", path.Join("/", uri.Path)
	}
	line, column := max(r.Line, 1), max(r.Column, 1)
	location := object{"physicalLocation": object{
		"artifactLocation": object{"uri": uri.String()},
		"region":           object{"startLine": line, "startColumn": column, "endLine": cmp.Or(r.EndLine, line), "endColumn": cmp.Or(r.EndColumn, column+1)},
	}}
	if r.Subject != "" {
		location["logicalLocations"] = []object{{"name": text.Safe(r.Subject)}}
	}
	return location
}
