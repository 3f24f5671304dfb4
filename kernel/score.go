package kernel

import (
	"fmt"

	"github.com/oath/oath/o1"
)

// A Score is a function's recorded spec strength (SPEC §6.3).
type Score struct {
	Killed int `json:"killed"`
	Total  int `json:"total"`
}

func scoreOf(_ o1.ID, meta *o1.Meta) *Score {
	return &Score{Killed: meta.MutantsKilled, Total: meta.MutantsTotal}
}

// Suffix returns what follows a guarantee in get and context: nothing where no
// score is recorded.
func (s *Score) Suffix() string {
	if s == nil || s.Total == 0 {
		return ""
	}
	return fmt.Sprintf(" · spec strength %d/%d mutants killed", s.Killed, s.Total)
}
