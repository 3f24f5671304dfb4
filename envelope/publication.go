package envelope

import (
	"github.com/oath/oath/internal/rules"
	rule "github.com/oath/oath/internal/rules/authority"
)

// A Publication asks that a name be moved from one artifact to another
// (SPEC §8.6.1). It holds no verdict: those are the store's to work out.
type Publication struct {
	Name      string
	Artifact  string   // the hash to bind
	Parent    string   // the hash that the name has now, or None
	ParentRev Revision // how many times the name has moved so far
	Author    string   // the signing key
	License   string   // the SPDX expression asserted, or None; never validated

	// Legacy marks the format oath-publish/1, which had no licence line. That
	// is a different fact from an author who chose to assert nothing.
	Legacy bool
}

// Signer returns p.Author.
func (p *Publication) Signer() string { return p.Author }

func (p *Publication) layout() (string, []field) {
	fields := []field{
		{key: "op", only: "put"},
		{key: "name", value: &p.Name},
		{key: "artifact", value: &p.Artifact},
		{key: "parent", value: &p.Parent},
		{key: "parent_rev", value: (*string)(&p.ParentRev)},
		{key: "author", value: &p.Author},
	}
	if p.Legacy {
		return tagPublish1, fields
	}
	return tagPublish2, append(fields, field{key: "license", value: &p.License})
}

func (p *Publication) check() error {
	switch {
	case p.Name == "":
		return broken(ruleNameNonempty, "the name is empty")
	case !isHex(p.Artifact, 32):
		return broken(ruleHexLowercase, "the artifact is not 64 lowercase hex digits")
	case p.Parent != None && !isHex(p.Parent, 32):
		return broken(ruleParentForm, "the parent is neither - nor 64 lowercase hex digits")
	case !p.ParentRev.canonical():
		return broken(ruleRevCanonical, "parent_rev %.40q is not canonical decimal", p.ParentRev)
	case (p.Parent == None) != (p.ParentRev == "0"):
		return broken(ruleParentConsistent, "the parent must be - exactly when parent_rev is 0")
	case !isHex(p.Author, 32):
		return broken(ruleAuthorHex, "the author is not 64 lowercase hex digits")
	case p.License == "":
		return broken(ruleFieldCount, "the licence is empty; - asserts none")
	case p.Legacy && p.License != None:
		return broken(ruleFieldCount, "%s has no line for a licence", tagPublish1)
	}
	return nil
}

// A Head is where a name stands: the pair that its next publication must cite.
type Head struct {
	Parent    string   `json:"parent"`
	ParentRev Revision `json:"parent_rev"`
}

// Accept makes the checks that a store owes before it moves a name on the
// strength of a signed statement (SPEC §8.6.4). The principal is the key that
// the store authenticated, and artifact is the hash that it computed itself.
func Accept(s Signed, principal, name, artifact string, head Head) (*Publication, error) {
	statement, err := s.Open()
	if err != nil {
		return nil, err
	}
	p, ok := statement.(*Publication)
	switch {
	case !ok:
		return nil, broken(RuleTag, "the statement is not a publication")
	case p.Author != principal:
		return nil, broken(ruleStorePrincipal, "the statement is by key %.12s, which is not the caller's", p.Author)
	case p.Artifact != artifact:
		return nil, broken(RuleStoreArtifact, "the statement is about #%.12s, but the source is #%.12s", p.Artifact, artifact)
	case p.Name != name:
		return nil, broken(RuleStoreName, "the statement is for %.80q, not %.80q", p.Name, name)
	}
	now, cited := rule.Head{Parent: head.Parent, Rev: string(head.ParentRev)}, rule.Head{Parent: p.Parent, Rev: string(p.ParentRev)}
	switch rules.Must(rule.JudgeParent(now, cited)) {
	case rule.Current:
		return p, nil
	case rule.OtherParent:
		return nil, broken(ruleStoreCAS, "the statement was signed over parent %.12s, but the name is now at %.12s", p.Parent, head.Parent)
	default:
		return nil, broken(RuleStoreRev, "the statement was signed over revision %.40s, but the name is now at %s", p.ParentRev, head.ParentRev)
	}
}
