package journal

import (
	"encoding/json"
	"fmt"

	"github.com/oath/oath/envelope"
)

// The rules that a journal can break. Where the specification gives a rule no
// identifier, its section stands in.
const (
	RuleChain          envelope.Rule = "§8"
	RuleSequence       envelope.Rule = "§8.2"
	RuleCanonical      envelope.Rule = "§8.2.1"
	RuleEntrySignature envelope.Rule = "§8.4"

	RulePresent    envelope.Rule = "ENV-VERIFY-PRESENT"
	RuleDecode     envelope.Rule = "ENV-VERIFY-DECODE"
	RuleAuthor     envelope.Rule = "ENV-VERIFY-AUTHOR"
	RuleSignature  envelope.Rule = "ENV-VERIFY-SIGNATURE"
	RuleAgrees     envelope.Rule = "ENV-VERIFY-AGREES"
	RuleRevision   envelope.Rule = "ENV-VERIFY-REVISION"
	RuleTransition envelope.Rule = "ENV-VERIFY-DERIVED-TRANSITION"
)

// A Finding is one reason to reject a journal or, as a warning, to doubt an entry.
type Finding struct {
	Line int64 // from 1
	Rule envelope.Rule
	Err  error // may wrap a [*SyntaxError], or an [*envelope.Error] with a finer rule
}

// Error reads like "line 7: seq is 9, not 7 (§8.2)".
func (f *Finding) Error() string {
	if f.Line == 0 {
		return fmt.Sprintf("%v (%s)", f.Err, f.Rule)
	}
	return fmt.Sprintf("line %d: %v (%s)", f.Line, f.Err, f.Rule)
}

func (f *Finding) Unwrap() error { return f.Err }

// MarshalJSON writes the members line, rule and detail.
func (f *Finding) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Line   int64         `json:"line"`
		Rule   envelope.Rule `json:"rule"`
		Detail string        `json:"detail"`
	}{f.Line, f.Rule, f.Err.Error()})
}

func found(rule envelope.Rule, format string, args ...any) *Finding {
	return &Finding{Rule: rule, Err: fmt.Errorf(format, args...)}
}
