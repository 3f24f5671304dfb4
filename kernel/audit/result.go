package audit

import (
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit/internal/replay"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/cvc5"
)

// An Outcome is how an audit ended.
type Outcome string

// The outcomes. A finding outranks a gap, and a gap never turns into a pass.
const (
	Pass       Outcome = "pass"
	Fail       Outcome = "fail"
	Incomplete Outcome = "incomplete"
)

// A Result is all that an audit has to say.
type Result struct {
	Outcome Outcome         `json:"outcome"`
	Profile Profile         `json:"profile"`
	Names   []kernel.Target `json:"names"`
	// MinScore and Signed repeat the options that add a rule.
	MinScore float64 `json:"min_score,omitempty"`
	Signed   bool    `json:"signed,omitempty"`

	Findings []Finding `json:"findings"`
	Gaps     []Gap     `json:"incomplete"`
	Replayed Counts    `json:"replayed"`
	// SecondSolver is what cvc5 said of the obligations, if it was asked.
	SecondSolver *cvc5.Tally `json:"second_solver,omitempty"`
	// Assumptions are all that a pass would rest on.
	Assumptions []Assumption `json:"assumptions"`
}

// Counts say how much was replayed.
type Counts struct {
	Definitions int `json:"definitions"`
	Properties  int `json:"properties"`
	// Proven counts the properties that the audit proved.
	Proven         int   `json:"proven"`
	JournalEntries int64 `json:"journal_entries"`
}

// A Culprit is what a finding or a gap is about. One about the journal or the
// solver has no definition.
type Culprit struct {
	Name string `json:"name,omitempty"`
	Hash o1.ID  `json:"hash,omitzero"`
	Prop string `json:"prop,omitempty"`
	// Path is a shortest one from an audited name to the definition, both included.
	Path []string `json:"path,omitempty"`
	// AsLemma is set if a step of Path is a proof's use of a lemma, not a dependency.
	AsLemma bool `json:"as_lemma,omitempty"`
	// File is relative to the store's folder, with slashes. Line counts from 1.
	File string `json:"file,omitempty"`
	Line int64  `json:"line,omitempty"`
}

// A Finding is one thing that a rule refuses.
type Finding struct {
	Rule string `json:"rule"`
	Culprit
	Message string `json:"message"`
}

// A Gap is one thing that the audit could not find out.
type Gap struct {
	Reason Reason `json:"reason"`
	Culprit
	Message string `json:"message"`
}

// A Reason is why there is a gap. The set is closed.
type Reason string

// The reasons.
const (
	NoSolver = Reason(replay.NoSolver) // "no-solver": one was needed
	Aborted  = Reason(replay.Aborted)  // "aborted": the environment interfered
	Timeout  = Reason(replay.Timeout)  // "timeout": the context's deadline passed
	Limit    = Reason(replay.Limit)    // "limit": something was too large
	Open     = Reason(replay.Open)     // "open": no proof was found within the effort
)
