package check

import (
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/claim"
)

// A Wire is a proof as it is stored. Entries cite one another by their place in
// Nodes or Steps, counted from 1, and only backwards; 0 cites nothing.
type Wire struct {
	Nodes []Node     `json:"nodes"`
	Steps []WireStep `json:"steps"`
}

// A Node is a sort, a function symbol or a term.
type Node struct {
	Form string `json:"is"`
	// Of is the sort of a variable, number, constructor or selector, the
	// function of a call, the result sort of a function, or the helper that a
	// "define" node completes.
	Of   int   `json:"of,omitempty"`
	Args []int `json:"args,omitempty"` // sorts in a sort or function, else terms
	Ctor int   `json:"ctor,omitempty"`
	N    int64 `json:"n,omitempty"`
	// Text is a number, an opaque function's name, or a record's field names.
	Text []string `json:"text,omitempty"`
	ID   o1.ID    `json:"id,omitzero"`
	Body int      `json:"body,omitempty"`
}

// A WireStep is a stored [Step].
type WireStep struct {
	Formula    int        `json:"formula"`
	Terminates int        `json:"terminates,omitempty"`
	Measure    []int      `json:"measure,omitempty"`
	Facts      []WireFact `json:"facts,omitempty"`
}

// A WireFact is a stored [Fact].
type WireFact struct {
	Rule  Rule      `json:"rule"`
	Term  int       `json:"term,omitempty"`
	Step  int       `json:"step,omitempty"`
	Claim claim.Key `json:"claim,omitzero"`
	Args  []int     `json:"args,omitempty"` // sorts for Known, else terms
}

// termForms names each logic.Op, in order.
var termForms = [...]string{
	"var", "bool", "int", "num", "ctor", "sel", "case", "ite", "not", "eq", "le",
	"add", "scale", "mul", "div", "rem", "to-rat", "floor", "call", "closure", "apply",
}

// funcForms names each logic.FuncKind, in order.
var funcForms = [...]string{"defined", "lambda", "size", "opaque", "helper"}
