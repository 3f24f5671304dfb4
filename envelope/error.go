package envelope

import "fmt"

// A Rule is the specification's identifier of one obligation.
type Rule string

// The rules of SPEC §8.6.1 and §8.6.3, on how a statement is spelled.
const (
	RuleTag              Rule = "ENV-TAG"
	ruleFieldCount       Rule = "ENV-FIELD-COUNT"
	ruleFieldOrder       Rule = "ENV-FIELD-ORDER"
	ruleLineLF           Rule = "ENV-LINE-LF"
	ruleValueChars       Rule = "ENV-VALUE-CHARS"
	ruleOpPut            Rule = "ENV-OP-PUT"
	ruleHexLowercase     Rule = "ENV-HEX-LOWERCASE"
	ruleParentForm       Rule = "ENV-PARENT-FORM"
	ruleRevCanonical     Rule = "ENV-REV-CANONICAL"
	ruleNameNonempty     Rule = "ENV-NAME-NONEMPTY"
	ruleParentConsistent Rule = "ENV-PARENT-CONSISTENT"
	ruleAuthorHex        Rule = "ENV-AUTHOR-HEX"
	ruleBase64Dialect    Rule = "ENV-B64-DIALECT"
	ruleBase64Canonical  Rule = "ENV-B64-CANONICAL"
)

// The rules of SPEC §8.6.4, on what a store checks before a name moves.
const (
	ruleStorePrincipal Rule = "ENV-STORE-PRINCIPAL"
	RuleStoreArtifact  Rule = "ENV-STORE-ARTIFACT"
	RuleStoreName      Rule = "ENV-STORE-NAME"
	ruleStoreCAS       Rule = "ENV-STORE-CAS"
	RuleStoreRev       Rule = "ENV-STORE-REV"
)

// The rules of SPEC §8.6.4a, on what counts as a valid signature.
const (
	ruleCofactorless    Rule = "SIG-COFACTORLESS"
	ruleSCanonical      Rule = "SIG-S-CANONICAL"
	rulePointsCanonical Rule = "SIG-POINTS-CANONICAL"
	ruleSmallOrder      Rule = "SIG-SMALL-ORDER"
)

// The rules of SPEC §8.7 that a statement can break by itself, whatever the
// state of the registry.
const (
	ruleReserveParse      Rule = "RES-PARSE-STRICT"
	ruleReserveHex        Rule = "RES-HEX-LOWERCASE"
	ruleReserveConsistent Rule = "RES-AUTHORITY-CONSISTENT"
	rulePattern           Rule = "RES-PATTERN"
	ruleProtocolRoot      Rule = "RES-PROTOCOL-ROOT"
	RuleGrantorIsHolder   Rule = "DEL-GRANTOR-IS-HOLDER"
	ruleNoSelf            Rule = "DEL-NO-SELF"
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
