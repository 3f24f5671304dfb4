package call

import (
	"errors"
	"fmt"
	"strings"

	"github.com/oath/oath/o1"
)

// A ValueError reports a value, or a Go type, that does not fit its Oath type.
type ValueError struct {
	// Path leads from a parameter or the result to the place, as in "rules[2].path".
	Path string
	Err  error
}

func (e *ValueError) Error() string { return e.Path + ": " + e.Err.Error() }
func (e *ValueError) Unwrap() error { return e.Err }

// maxPath bounds the bytes of a path. Of a longer one the start is kept.
const maxPath = 256

// at puts a step before the path of err, which may be nil.
func at(step string, err error) error {
	inner, ok := err.(*ValueError)
	switch {
	case err == nil:
		return nil
	case !ok:
		return &ValueError{step, err}
	}
	path := step + inner.Path
	if len(path) > maxPath {
		path = strings.ToValidUTF8(path[:maxPath], "") + "…"
	}
	return &ValueError{path, inner.Err}
}

func atIndex(i int, err error) error {
	if err == nil {
		return nil
	}
	return at(fmt.Sprintf("[%d]", i), err)
}

// notOneOf is the error for a name that is no constructor of t.
func notOneOf(name string, t *oathType) error {
	const shown = 12
	var names []string
	for _, c := range t.ctors[:min(len(t.ctors), shown)] {
		names = append(names, c.name)
	}
	if len(t.ctors) > shown {
		names = append(names, "…")
	}
	return fmt.Errorf("%.80q is no constructor of %s, which has %s", name, t.text, strings.Join(names, ", "))
}

var errNil = errors.New("it is nil")

// maxNodes bounds one value. A few shared nodes can unfold to any size.
const maxNodes = 1 << 25

// A meter keeps the conversion of one value within the limits, which also ends
// that of a value that contains itself.
type meter struct{ nodes, depth int }

// enter counts a node. The caller lowers depth when it is done with it.
func (m *meter) enter() error {
	m.nodes++
	m.depth++
	switch {
	case m.depth > o1.MaxDepth:
		return &o1.LimitError{What: "the nesting depth of a value", Max: o1.MaxDepth, Unit: "levels"}
	case m.nodes > maxNodes:
		return &o1.LimitError{What: "a value", Max: maxNodes, Unit: "nodes"}
	}
	return nil
}

func checkBits(bits int) error {
	if bits > o1.MaxIntBits {
		return &o1.LimitError{What: "an integer", Max: o1.MaxIntBits, Unit: "bits"}
	}
	return nil
}
