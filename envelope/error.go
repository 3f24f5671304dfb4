package envelope

import "fmt"

// A Rule is the specification's identifier of one obligation.
type Rule string

// The rules of SPEC §8.6.1 and §8.6.3, on how a statement is spelled.
const (
	RuleTag              Rule = "ENV-TAG"
	RuleFieldCount       Rule = "ENV-FIELD-COUNT"
	RuleFieldOrder       Rule = "ENV-FIELD-ORDER"
	RuleLineLF           Rule = "ENV-LINE-LF"
	RuleValueChars       Rule = "ENV-VALUE-CHARS"
	RuleOpPut            Rule = "ENV-OP-PUT"
	RuleHexLowercase     Rule = "ENV-HEX-LOWERCASE"
	RuleParentForm       Rule = "ENV-PARENT-FORM"
	RuleRevCanonical     Rule = "ENV-REV-CANONICAL"
	RuleNameNonempty     Rule = "ENV-NAME-NONEMPTY"
	RuleParentConsistent Rule = "ENV-PARENT-CONSISTENT"
	RuleAuthorHex        Rule = "ENV-AUTHOR-HEX"
	RuleBase64Dialect    Rule = "ENV-B64-DIALECT"
	RuleBase64Canonical  Rule = "ENV-B64-CANONICAL"
)

// The rules of SPEC §8.6.4, on what a store checks before a name moves.
const (
	RuleStorePrincipal Rule = "ENV-STORE-PRINCIPAL"
	RuleStoreArtifact  Rule = "ENV-STORE-ARTIFACT"
	RuleStoreName      Rule = "ENV-STORE-NAME"
	RuleStoreCAS       Rule = "ENV-STORE-CAS"
	RuleStoreRev       Rule = "ENV-STORE-REV"
)

// The rules of SPEC §8.6.4a, on what counts as a valid signature.
const (
	RuleCofactorless    Rule = "SIG-COFACTORLESS"
	RuleSCanonical      Rule = "SIG-S-CANONICAL"
	RulePointsCanonical Rule = "SIG-POINTS-CANONICAL"
	RuleSmallOrder      Rule = "SIG-SMALL-ORDER"
)

// The rules of SPEC §8.7 that a statement can break by itself, whatever the
// state of the registry.
const (
	RuleReserveParse      Rule = "RES-PARSE-STRICT"
	RuleReserveHex        Rule = "RES-HEX-LOWERCASE"
	RuleReserveConsistent Rule = "RES-AUTHORITY-CONSISTENT"
	RulePattern           Rule = "RES-PATTERN"
	RuleProtocolRoot      Rule = "RES-PROTOCOL-ROOT"
	RuleGrantorIsHolder   Rule = "DEL-GRANTOR-IS-HOLDER"
	RuleNoSelf            Rule = "DEL-NO-SELF"
)

// An Error reports a statement or signature that breaks a rule.
type Error struct {
	Rule   Rule
	Detail string
}

// Error reads like "the name is empty (ENV-NAME-NONEMPTY)".
func (e *Error) Error() string { return fmt.Sprintf("%s (%s)", e.Detail, e.Rule) }

func broken(rule Rule, format string, args ...any) *Error {
	return &Error{Rule: rule, Detail: fmt.Sprintf(format, args...)}
}
