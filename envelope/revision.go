package envelope

import (
	"strconv"
	"strings"

	"github.com/oath/oath/internal/rules"
	rule "github.com/oath/oath/internal/rules/authority"
)

// A Revision is a count of changes in canonical decimal. It is text because the
// specification forbids any bound on it (ENV-REV-CANONICAL).
type Revision string

// Rev returns the revision n, which must not be negative.
func Rev(n int64) Revision { return Revision(strconv.FormatInt(n, 10)) }

// Next returns r plus one.
func (r Revision) Next() Revision { return Revision(rules.Must(rule.Next(string(r)))) }

func (r Revision) canonical() bool {
	return r == "0" || r != "" && r[0] != '0' && strings.Trim(string(r), "0123456789") == ""
}
