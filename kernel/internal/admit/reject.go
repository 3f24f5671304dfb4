package admit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// Reject journals a form that was refused before it had a hash.
func (tx *Tx) Reject(refused *syntax.Error) (examine.Report, error) {
	r := examine.Report{
		Name: cmp.Or(refused.Name, "?"), Kind: journal.Kind(refused.Kind), Status: journal.Rejected,
		Error: refused.Message, Diagnostic: refused,
	}
	return tx.record(r, journal.Entry{Name: r.Name, Kind: r.Kind, Status: r.Status, Error: withoutText(refused)})
}

// withoutText returns the place and cause of a refusal, and nothing of text that did
// not parse. That may be any file, such as a private key, and a journal is for good.
func withoutText(refused *syntax.Error) string {
	cause := "the text is not a definition"
	switch {
	case errors.As(refused, new(*o1.LimitError)), errors.As(refused, new(*text.EncodingError)):
		return refused.Err.Error()
	case refused.Stage == syntax.Reading:
		cause = "brackets or quotes do not pair up, or a string has an unknown escape"
	case cmp.Or(refused.Name, "?") != "?":
		// A definition's message names what it found in the place of what it expected.
		expected, _, quotes := strings.Cut(refused.Message, ", found ")
		if !quotes || refused.Stage == syntax.Gate {
			return refused.Message
		}
		cause = expected
	}
	return fmt.Sprintf("%d:%d: %s", refused.Line, refused.Col, cause)
}
