// Package license derives what a composition permits from the terms that its
// members' publishers asserted (SPEC §12).
//
// Describe a definition and everything it depends on as a [Composition], and
// pass it to [Evaluate] with a [Model]: [DefaultModel], or one read by
// [ParseModel]. The [Evaluation] answers five questions with YES, NO or
// UNSTATED, and has a digest that an auditor can recompute with no store. Its
// [Grants] have an [Answer] ([Yes], [No] or [Unstated]) for each of [Commercial],
// [Redistribute], [Modify], [PatentGrant] and [ShareAlike], and each member's
// [Reading] says whether its terms were [Modelled]. A value that would make the
// digest ambiguous is an [*AmbiguousError].
//
// An evaluation is what one fallible model makes of some signed assertions. It
// is neither a proof nor legal advice, and UNSTATED is not permission.
//
// For a permission, any NO gives NO. For ShareAlike, any YES gives YES. Otherwise any
// UNSTATED gives UNSTATED. Identifiers match exactly, and a compound expression is
// UNSTATED. A model's file is shaped like model.json, where patent_grant is YES only
// for an express grant, and share_alike for any reciprocal term, however narrow.
package license

import "github.com/oath/oath/internal/rules/licence"

const (
	// Engine names this implementation of SPEC §12 (LICENSE-ENGINE-DEFINED).
	Engine = "oath-license/1"
	// PolicyComposition selects an artifact and its exact transitive closure.
	// It is the only policy that the specification defines.
	PolicyComposition = "composition"
	// None stands for no assertion, or no known publication.
	None = "-"
)

// An Answer is one of three values, in the order No < Unstated < Yes. The zero
// value is Unstated, so that whatever was left out grants nothing.
type Answer int8

// The answers.
const (
	No Answer = iota - 1
	Unstated
	Yes
)

// String returns "NO", "UNSTATED" or "YES".
func (a Answer) String() string {
	switch a {
	case No:
		return "NO"
	case Yes:
		return "YES"
	}
	return "UNSTATED"
}

// MarshalText returns the result of [Answer.String].
func (a Answer) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// A Dimension is one question asked of a licence (SPEC §12.1).
type Dimension string

// Four permissions ("may I?") and one obligation ("must I?").
const (
	Commercial   Dimension = "commercial"
	Redistribute Dimension = "redistribute"
	Modify       Dimension = "modify"
	PatentGrant  Dimension = "patent_grant"
	ShareAlike   Dimension = "share_alike"
)

// Dimensions returns all five, in the specification's order.
func Dimensions() []Dimension {
	return []Dimension{Commercial, Redistribute, Modify, PatentGrant, ShareAlike}
}

// Grants holds an answer for each dimension.
type Grants map[Dimension]Answer

// kind says how the members' answers combine (SPEC §12.2).
func (d Dimension) kind() licence.Kind {
	if d == ShareAlike {
		return licence.Obligation
	}
	return licence.Permission
}

// The rules number the answers in the same order, from zero.
func toRules(a Answer) licence.Answer   { return licence.Answer(a - No) }
func fromRules(a licence.Answer) Answer { return Answer(a) + No }
