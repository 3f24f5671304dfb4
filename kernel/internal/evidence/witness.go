package evidence

import (
	"bytes"
	"slices"

	"github.com/oath/oath/o1"
)

// A Witness is an input, given by an author, that gets past a property's guards.
type Witness struct {
	// Text is what the author wrote.
	Text string `json:"text"`
	// Inputs has, for each binder, the O1 bytes of a constant with its value.
	Inputs [][]byte `json:"inputs"`
}

// WitnessInputs returns the witnesses of property i, each as one closed term for
// each binder. They have not been checked since they were stored.
func (ev *Evidence) WitnessInputs(i int) (inputs [][]o1.Term) {
	for _, w := range ev.Witnesses[i] {
		inputs = append(inputs, DecodeInputs(w.Inputs))
	}
	return inputs
}

// AddWitnesses adds those that property i does not have yet.
func (ev *Evidence) AddWitnesses(i int, witnesses []Witness) {
	for _, w := range witnesses {
		if slices.ContainsFunc(ev.Witnesses[i], func(old Witness) bool { return slices.EqualFunc(old.Inputs, w.Inputs, bytes.Equal) }) {
			continue
		}
		if ev.Witnesses == nil {
			ev.Witnesses = map[int][]Witness{}
		}
		ev.Witnesses[i] = append(ev.Witnesses[i], w)
	}
}
