package tactic

import (
	"encoding/json"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// Version changes whenever the search may decide something that it did not before.
const Version = 4

// A Result is the outcome for one property.
type Result struct {
	smt.Result
	// Tree is the stored form of the Theorem's certificate, for [Replay] and [Lemmas].
	Tree json.RawMessage
	// Total are the functions in the property's reach that the proof shows to
	// end on every input, whatever SPEC §6.1 says of them. [Search] leaves it empty.
	Total []o1.ID

	// failure is the verdict if there is neither a proof nor a witness.
	failure smt.Verdict
}

// Verdict returns the verdict. It is Proven only with a Theorem.
func (r Result) Verdict() smt.Verdict {
	switch {
	case r.Witness != nil:
		return r.Witness.Verdict()
	case r.failure != smt.Open:
		return r.failure
	}
	return r.Result.Verdict()
}

func failed(verdict smt.Verdict, detail string) Result {
	return Result{Result: smt.Result{Detail: detail}, failure: verdict}
}
