package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/oath/oath/smt"
)

// A record is what the solver printed for a script at one budget.
type record struct {
	rlimit uint64
	output string
}

// keyOf names a script for one version of the solver. The budget is left out,
// because one record may answer for many.
func keyOf(version, script string) string {
	return digest("oath answers 1\n" + version + "\n" + script)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// encode returns the line "CHECKSUM RLIMIT QUOTED-OUTPUT". The checksum covers
// the key, so a record is worthless under any other. The line begins with a
// newline, so that one torn by a crash does not spoil the next.
func (r record) encode(key string) []byte {
	body := fmt.Sprintf("%d %q", r.rlimit, r.output)
	return fmt.Appendf(nil, "\n%s %s", digest(key+body), body)
}

// decode returns the records that are intact.
func decode(key string, data []byte) []record {
	var records []record
	for line := range strings.SplitSeq(string(data), "\n") {
		sum, body, _ := strings.Cut(line, " ")
		if sum != digest(key+body) {
			continue
		}
		var r record
		if _, err := fmt.Sscanf(body, "%d %q", &r.rlimit, &r.output); err == nil {
			records = append(records, r)
		}
	}
	return records
}

// reuse returns an output that stands for a run at the given budget, from that
// very budget if there is one.
func reuse(records []record, budget uint64) (output string, ok bool) {
	for _, r := range records {
		if r.holdsAt(budget) && (!ok || r.rlimit == budget) {
			output, ok = r.output, true
		}
	}
	return output, ok
}

// holdsAt reports whether a run at the given budget would find what r found.
//
// A run that ended within its budget never met the limit, so it is the same
// under any limit that it stays within. Z3 checks the limit only now and then,
// so it may also decide after passing it; such an answer, with its count, holds
// for that budget alone. What exhausts one budget exhausts any smaller one.
func (r record) holdsAt(budget uint64) bool {
	j := smt.Judge(smt.Attempt{Rlimit: r.rlimit}, smt.Answer{Output: r.output})
	switch {
	case j.Finding == smt.Invalid, j.Consumed == 0: // with no count, it was cut short
		return false
	case budget == r.rlimit:
		return true
	case j.Finding == smt.Exhausted:
		return budget < r.rlimit
	}
	return j.Consumed < min(budget, r.rlimit)
}
