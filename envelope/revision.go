package envelope

import (
	"cmp"
	"strconv"
	"strings"
)

// A Revision is a count of changes in canonical decimal. It is text because the
// specification forbids any bound on it (ENV-REV-CANONICAL).
type Revision string

// Rev returns the revision n, which must not be negative.
func Rev(n int64) Revision { return Revision(strconv.FormatInt(n, 10)) }

// Compare orders revisions as the numbers that they spell.
func (r Revision) Compare(other Revision) int {
	return cmp.Or(cmp.Compare(len(r), len(other)), cmp.Compare(r, other))
}

// Next returns r plus one.
func (r Revision) Next() Revision {
	head := strings.TrimRight("0"+string(r), "9")
	last := len(head) - 1
	sum := head[:last] + string(head[last]+1) + strings.Repeat("0", len(r)-last)
	return Revision(strings.TrimPrefix(sum, "0"))
}

func (r Revision) canonical() bool {
	return r == "0" || r != "" && r[0] != '0' && strings.Trim(string(r), "0123456789") == ""
}
