// Package policy reads a store's policy.json, which says what a definition must
// be, and who must have sent it, before a name may point at it.
//
//	{"rules": [
//	  {"names": ["*"], "forbid_falsified": true},
//	  {"names": ["core/*", "sort"], "require_proven": true}
//	]}
//
// Every rule that matches a name applies to it, and for each key the most specific
// pattern wins, wherever it stands in the file. A policy is a safeguard, so anything
// in the file that is not understood is an error rather than no restriction.
//
// The keys are checked in this order: owner_pubkey, trust_on_first_publish,
// forbid_falsified, require_total, require_authorship_separation, min_mutation_score
// and require_proven. Under a reservation an owner_pubkey needs that authority too.
// A new name's body and properties always have one author. A datatype, or a function
// with no properties or no mutants, passes min_mutation_score. Pending puts of one name
// are decided newest first.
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

// A Rule is what a policy asks of one name.
type Rule struct {
	ForbidFalsified             bool    `json:"forbid_falsified"`
	RequireTotal                bool    `json:"require_total"`
	RequireAuthorshipSeparation bool    `json:"require_authorship_separation"`
	MinMutationScore            float64 `json:"min_mutation_score"` // from 0 to 1
	RequireProven               bool    `json:"require_proven"`
	// AcceptExtendedProofs lets RequireProven count proofs that other kernels cannot repeat.
	AcceptExtendedProofs bool   `json:"accept_extended_proofs"`
	OwnerPubkey          string `json:"owner_pubkey"` // the only key admitted, in lowercase hex
	// TrustOnFirstPublish gives a name to the key that first signs for it. It is set
	// unless a rule says otherwise.
	TrustOnFirstPublish bool `json:"trust_on_first_publish"`
}

// A Policy is a set of rules. The zero value has none.
type Policy struct {
	rules   map[string]json.RawMessage // by pattern; each has been checked
	starred []string                   // the patterns with a * that is part of a name
}

// For merges the rules that match name: that of "*", those of the prefixes that
// cover it from the shortest to the longest, and that of the name itself.
func (p Policy) For(name string) Rule {
	rule := Rule{TrustOnFirstPublish: true}
	apply := func(pattern string) {
		if raw, ok := p.rules[pattern]; ok {
			json.Unmarshal(raw, &rule) // which sets only the keys that raw has
		}
	}
	apply("*")
	for _, pattern := range slices.Backward(envelope.Covering(name)) {
		apply(string(pattern))
	}
	apply(name)
	rule.OwnerPubkey = plainKey(rule.OwnerPubkey)
	return rule
}

func plainKey(key string) string { return strings.ToLower(strings.TrimSpace(key)) }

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
	p := Policy{rules: map[string]json.RawMessage{}}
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
		"accept_extended_proofs":        &r.AcceptExtendedProofs,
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
		if err := envelope.CheckKey(plainKey(*owner)); err != nil {
			return fmt.Errorf("owner_pubkey: %w", err)
		}
	}
	for _, pattern := range patterns {
		if pattern == "" || strings.ContainsAny(pattern, " \t\r\n") {
			return fmt.Errorf("%.80q can match no name: give each pattern a string of its own, with no spaces", pattern)
		}
		if _, repeated := p.rules[pattern]; repeated {
			return fmt.Errorf("the pattern %.80q is given twice; put all of its keys in one rule", pattern)
		}
		p.rules[pattern] = raw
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
