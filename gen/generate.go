package gen

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/o1"
)

// maxNodes bounds one generated value. Generation burns no fuel, so nothing in
// the specification does.
const maxNodes = 10_000_000

var errTooManyNodes error = &o1.LimitError{What: "a generated value", Max: maxNodes, Unit: "nodes"}

// errNoRoom stops a draw at the memory that it was given.
var errNoRoom = errors.New("no room for the generated values")

// Options change how values are drawn. The zero Options are normative.
type Options struct {
	// StrAlphabet draws a Str by SPEC §4's rule for it, as text over
	// "ab xyz!". Normative runs draw it as any other datatype.
	StrAlphabet bool
}

// A NoBaseCaseError reports a datatype that has no value of size 0, because
// each of its constructors has a recursive field (SPEC §4).
type NoBaseCaseError struct{ Data o1.ID }

// Error has the text that verification reports, which is normative.
func (e *NoBaseCaseError) Error() string {
	return fmt.Sprintf("no base-case constructor for %s; cannot generate finite values", e.Data.Short())
}

// Generate returns the inputs of case c of property number prop of the
// function id. It fails as [Generator.Draw] does.
func Generate(defs o1.Defs, id o1.ID, prop, c int, opts Options) ([]eval.Value, error) {
	f, err := o1.LookupFunc(defs, id)
	if err != nil {
		return nil, err
	}
	if prop < 0 || prop >= len(f.Props) {
		return nil, fmt.Errorf("property %d of #%s: %w", prop, id.Short(), o1.ErrNotFound)
	}
	g, err := NewGenerator(defs, f.Props[prop].Binders, opts)
	if err != nil {
		return nil, err
	}
	return g.Draw(caseSeed(id, prop, c))
}

// A Generator draws values for a list of types. It is safe for concurrent use.
type Generator struct {
	planner planner
	types   []*plan
	opts    Options
}

// NewGenerator returns a generator for types, which must be concrete.
func NewGenerator(defs o1.Defs, types []o1.Type, opts Options) (*Generator, error) {
	g := &Generator{planner: planner{defs: defs, plans: map[string]*plan{}}, opts: opts}
	var err error
	g.types, err = g.planner.planAll(types, nil)
	if err != nil {
		return nil, err
	}
	return g, nil
}

// Draw returns one value of each type, from left to right out of one stream.
// The error is a [*NoBaseCaseError], a [*o1.LimitError] or that of a lookup.
func (g *Generator) Draw(seed uint64, size int) ([]eval.Value, error) {
	var d drawing
	return d.draw(g, seed, size, maxNodes, math.MaxInt)
}

// A drawing is the state of one draw. It can be used again, and then
// overwrites the slice that it last returned.
type drawing struct {
	*Generator
	stream
	nodes int          // so far
	limit int          // on nodes, for the value being drawn
	stack []eval.Value // the finished parts of unfinished values
	err   error
}

// draw is Draw with a given limit on the nodes of each value, and room for
// those of all together.
func (d *drawing) draw(g *Generator, seed uint64, size, nodes, room int) ([]eval.Value, error) {
	*d = drawing{Generator: g, stream: stream(seed), stack: d.stack[:0]}
	for _, t := range g.types {
		d.limit = min(d.nodes+nodes, room)
		v := d.value(t, max(size, 0), 1)
		if d.err == errTooManyNodes && d.limit == room {
			return nil, errNoRoom
		} else if d.err != nil {
			return nil, d.err
		}
		d.stack = append(d.stack, v)
	}
	return d.stack, nil
}

// small reports whether the last draw had so few nodes that it may come again.
func (d *drawing) small() bool { return d.nodes <= 8 }

func (d *drawing) value(t *plan, size, depth int) eval.Value {
	d.nodes++
	switch {
	case d.err != nil:
	case d.nodes > d.limit:
		d.err = errTooManyNodes
	case depth > o1.MaxDepth:
		d.err = &o1.LimitError{What: "the nesting depth of a generated value", Max: o1.MaxDepth, Unit: "levels"}
	case t.form == dataForm:
		return d.data(t, size, depth)
	case t.form == intForm:
		return d.integer()
	case t.form == boolForm:
		return eval.Bool(d.below(2) == 0)
	case t.form == ratForm:
		num := d.intIn(-8, 8)
		return eval.Fraction(num, d.intIn(1, 5))
	case t.form == floatForm:
		return eval.Float(d.float())
	case t.form == recordForm:
		return t.record.New(d.values(t.parts, size, depth+1)...)
	default:
		return d.function(t.parts[0], t.parts[1], size, depth+1)
	}
	return eval.Value{}
}

// values draws one value of each type. The result is good until the next draw.
func (d *drawing) values(types []*plan, size, depth int) []eval.Value {
	first := len(d.stack)
	for _, t := range types {
		v := d.value(t, size, depth)
		d.stack = append(d.stack, v)
	}
	values := d.stack[first:]
	d.stack = d.stack[:first]
	return values
}

func (d *drawing) integer() eval.Value {
	if d.below(4) == 0 {
		return eval.Int(d.intIn(-2, 2))
	}
	return eval.Int(d.intIn(-20, 20))
}

func (d *drawing) float() float64 {
	if d.below(4) == 0 {
		special := [...]float64{0, math.Copysign(0, -1), 1, -1, 0.5, 2, math.Inf(1), math.Inf(-1), math.NaN()}
		return special[d.below(len(special))]
	}
	num := d.intIn(-8, 8)
	return float64(num) / float64(d.intIn(1, 4))
}

func (d *drawing) function(from, to *plan, size, depth int) eval.Value {
	if from.form == intForm && to.form == intForm {
		switch d.below(4) {
		case 0:
			return eval.Identity()
		case 1, 2:
			factor := d.intIn(-3, 3)
			return eval.Affine(factor, d.intIn(-10, 10))
		}
	}
	var room [3]eval.Entry
	entries := room[:1+d.below(len(room))]
	for i := range entries {
		entries[i].Key = d.value(from, size, depth)
		entries[i].Result = d.value(to, size, depth)
	}
	return eval.Table(entries, d.value(to, size, depth))
}

func (d *drawing) data(t *plan, size, depth int) eval.Value {
	ctors, err := d.planner.constructors(t)
	var index int
	switch {
	case err != nil:
		d.err = err
		return eval.Value{}
	case ctors.isStr && d.opts.StrAlphabet:
		return d.text(ctors.Datatype, size)
	case size > 0:
		index = d.below(len(ctors.fields))
	case len(ctors.base) > 0:
		index = ctors.base[d.below(len(ctors.base))] // a draw even if there is no choice
	default:
		d.err = &NoBaseCaseError{t.id}
		return eval.Value{}
	}
	return ctors.New(index, d.values(ctors.fields[index], max(size-1, 0), depth+1)...)
}

func (d *drawing) text(str *eval.Datatype, size int) eval.Value {
	const alphabet = "ab xyz!"
	letters := make([]byte, d.below(size+1))
	for i := range letters {
		letters[i] = alphabet[d.below(len(alphabet))]
	}
	v := str.New(0)
	for _, letter := range slices.Backward(letters) {
		v = str.New(1, eval.Int(int64(letter)), v)
	}
	return v
}
