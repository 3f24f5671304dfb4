package explore

import (
	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// Bounds on a dictionary.
const (
	maxLiterals = 1024
	maxCompared = 128
)

// A dictionary holds the values that mean something to a program.
type dictionary struct {
	// The literals, from the property outwards through its cone.
	numbers []eval.Value
	data    []eval.Value
	// Numbers that the program has compared, of which the latest are kept.
	compared []eval.Value
	next     int

	known map[uint64]bool
}

func newDictionary() *dictionary { return &dictionary{known: map[uint64]bool{}} }

// isNew reports whether v is offered for the first time.
func (d *dictionary) isNew(v eval.Value) bool {
	key := v.Hash() + uint64(v.Kind())
	known := d.known[key]
	d.known[key] = true
	return !known
}

func (d *dictionary) addLiteral(t o1.Term) {
	v, _ := eval.FromTerm(t)
	if len(v.Fields()) > 0 && len(d.data) < maxLiterals && d.isNew(v) {
		d.data = append(d.data, v)
	}
	d.addNumbers(v)
}

func (d *dictionary) addNumbers(v eval.Value) {
	if len(d.numbers) == maxLiterals {
		return
	}
	if exact(v) != nil && d.isNew(v) {
		d.numbers = append(d.numbers, v)
	}
	for _, field := range v.Fields() {
		d.addNumbers(field)
	}
}

func (d *dictionary) addCompared(v eval.Value) {
	switch {
	case exact(v) == nil || !d.isNew(v):
	case len(d.compared) < maxCompared:
		d.compared = append(d.compared, v)
	default:
		d.compared[d.next], d.next = v, (d.next+1)%maxCompared
	}
}
