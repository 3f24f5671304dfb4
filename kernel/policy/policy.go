// Package policy reads a store's policy.json, which says what a definition must
// be, and who must have sent it, before a name may point at it.
//
//	{"rules": [
//	  {"names": ["*"], "forbid_falsified": true},
//	  {"names": ["core/*", "sort"], "require_proven": true}
//	]}
//
// One rule applies to a name: that of its most specific pattern, wherever it
// stands in the file. Rules are not merged. A policy is a safeguard, so anything
// in the file that is not understood is an error rather than no restriction.
package policy

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/jsonobj"
	"github.com/oath/oath/internal/text"
)

// A Rule is what a policy asks of one name. The zero value asks nothing.
type Rule struct {
	ForbidFalsified             bool
	RequireTotal                bool
	RequireAuthorshipSeparation bool
	MinMutationScore            float64 // from 0 to 1
	RequireProven               bool
	OwnerPubkey                 string // the only key admitted, in lowercase hex
	TrustOnFirstPublish         bool
}

// A Policy is a set of rules. The zero value has none.
type Policy struct {
	rules   map[string]Rule // by pattern
	starred []string        // the patterns with a * that is part of a name
}

// For returns the rule of the name itself, or else of the longest prefix pattern
// that covers it, or else of "*".
func (p Policy) For(name string) Rule {
	if rule, ok := p.rules[name]; ok {
		return rule
	}
	for _, pattern := range envelope.Covering(name) {
		if rule, ok := p.rules[string(pattern)]; ok {
			return rule
		}
	}
	return p.rules["*"]
}

// NearMiss returns a pattern that was probably meant to cover name, and does not,
// or else "". It has a * where that is only part of a name, as in a* or a/**.
func (p Policy) NearMiss(name string) string {
	if _, exact := p.rules[name]; exact {
		return ""
	}
	for _, pattern := range p.starred {
		rest, ok := strings.CutPrefix(name, pattern[:strings.Index(pattern, "*")])
		if ok && strings.HasSuffix(rest, pattern[strings.LastIndex(pattern, "*")+1:]) {
			return pattern
		}
	}
	return ""
}

// Load reads a policy file. A file that does not exist is the empty policy; one
// that cannot be read, such as a link to nowhere, is an error.
func Load(path string) (Policy, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return Policy{}, nil
	}
	source, err := text.ReadFile(path)
	if err != nil {
		return Policy{}, fmt.Errorf("cannot read the policy: %w", err)
	}
	p, err := Parse(source)
	if err != nil {
		return Policy{}, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// Parse reads the text of a policy file.
func Parse(source string) (Policy, error) {
	var rules []json.RawMessage
	if err := decode([]byte(source), map[string]any{"rules": &rules}); err != nil {
		return Policy{}, err
	}
	p := Policy{rules: map[string]Rule{}}
	for i, raw := range rules {
		if err := p.add(raw); err != nil {
			return Policy{}, fmt.Errorf("rule %d: %w", i+1, err)
		}
	}
	return p, nil
}

func (p *Policy) add(raw json.RawMessage) error {
	var r Rule
	var patterns []string
	var owner *string
	err := decode(raw, map[string]any{
		"names":                         &patterns,
		"forbid_falsified":              &r.ForbidFalsified,
		"require_total":                 &r.RequireTotal,
		"require_authorship_separation": &r.RequireAuthorshipSeparation,
		"min_mutation_score":            &r.MinMutationScore,
		"require_proven":                &r.RequireProven,
		"owner_pubkey":                  &owner,
		"trust_on_first_publish":        &r.TrustOnFirstPublish,
	})
	switch {
	case err != nil:
		return err
	case len(patterns) == 0:
		return errors.New(`"names" must list at least one name, prefix/* or *`)
	case r.MinMutationScore < 0 || r.MinMutationScore > 1:
		return fmt.Errorf("min_mutation_score is %v; it is a fraction from 0 to 1, such as 0.9", r.MinMutationScore)
	case owner != nil:
		r.OwnerPubkey = strings.ToLower(strings.TrimSpace(*owner))
		if err := envelope.CheckKey(r.OwnerPubkey); err != nil {
			return fmt.Errorf("owner_pubkey: %w", err)
		}
	}
	for _, pattern := range patterns {
		if pattern == "" || strings.ContainsAny(pattern, " \t\r\n") {
			return fmt.Errorf("%.80q can match no name: give each pattern a string of its own, with no spaces", pattern)
		}
		if _, repeated := p.rules[pattern]; repeated {
			return fmt.Errorf("the pattern %.80q is given twice; only one rule can apply to it", pattern)
		}
		p.rules[pattern] = r
		if pattern != "*" && strings.Contains(pattern, "*") && !strings.HasSuffix(pattern, "/*") {
			p.starred = append(p.starred, pattern)
		}
	}
	return nil
}

// decode reads each member of a JSON object into the target of its key.
func decode(raw []byte, targets map[string]any) error {
	members, err := jsonobj.Members(raw)
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		target, known := targets[key]
		if !known {
			return fmt.Errorf("unknown key %.80q; the keys here are %s", key, strings.Join(slices.Sorted(maps.Keys(targets)), ", "))
		}
		if string(members[key]) == "null" || json.Unmarshal(members[key], target) != nil {
			return fmt.Errorf("%s must be %s, not %.40s", key, describe(target), members[key])
		}
	}
	return nil
}

func describe(target any) string {
	switch target.(type) {
	case *bool:
		return "true or false"
	case *float64:
		return "a number"
	case **string:
		return "a string"
	case *[]string:
		return "a list of strings"
	}
	return "a list"
}
