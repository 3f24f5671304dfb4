package audit

import (
	"strings"

	"github.com/oath/oath/kernel/audit/internal/replay"
	"github.com/oath/oath/smt"
)

// An Assumption is something that an audit cannot check, and a pass rests on.
type Assumption struct {
	// ID is stable.
	ID   string `json:"id"`
	Text string `json:"text"`
}

// assumptions is the one list of what is trusted.
func assumptions(facts *replay.Facts) []Assumption {
	solver := "Z3 " + strings.Join(facts.SolverVersions, " and ") + " answers unsat only where there is no model"
	if len(facts.SolverVersions) == 0 {
		solver = "Z3, pinned at " + smt.PinnedVersion + ", wherever it is asked; here it gave no answer"
	}
	all := []Assumption{
		{"z3", solver},
		{"translation", "the translation to SMT-LIB, and the extended tier's proof checker, keep a program's meaning"},
		{"evaluator", "the evaluator, the gate and the analyses do what the specification says"},
		{"sha-256", "SHA-256 has no known collision, so a hash names one definition"},
		{"ed25519", "an Ed25519 signature comes only from the holder of its key"},
		{"journal", "the journal was not cut short or written anew, which only a checkpoint can show"},
		{"properties", "the properties say what their author meant"},
	}
	if facts.Profile < replay.Proven {
		all = append(all, Assumption{"tests", "a property that passes its test cases holds on other inputs too"})
	}
	for _, op := range facts.Allow {
		all = append(all, Assumption{string(op), string(op) + " is right, and is given only bytes"})
	}
	return all
}
