package call

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/o1"
)

// An encoder writes values as JSON.
type encoder struct {
	meter
	text []byte
}

func (e *encoder) write(s string) { e.text = append(e.text, s...) }

// plain writes a string, a finite float, or what was decoded from JSON.
func (e *encoder) plain(v any) {
	out := bytes.NewBuffer(e.text)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.Encode(v) // none of them can fail
	e.text = bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

const maxJSONBytes = 64 << 20

// maxJSONDepth keeps a result within the 10,000 levels that encoding/json reads, at
// two for each constructor.
const maxJSONDepth = 4900

func (e *encoder) value(t *oathType, v eval.Value) error {
	err := e.enter()
	defer func() { e.depth-- }()
	switch {
	case err != nil:
		return err
	case e.depth > maxJSONDepth:
		return &o1.LimitError{What: "the nesting depth of a value in JSON", Max: maxJSONDepth, Unit: "levels"}
	case len(e.text) > maxJSONBytes:
		return &o1.LimitError{What: "the printed value", Max: maxJSONBytes, Unit: "bytes"}
	}
	switch t.kind {
	case Int, Bool:
		e.write(v.String())
	case Rat:
		e.plain(v.Rat().RatString())
	case Float:
		if x := v.Float(); math.IsNaN(x) || math.IsInf(x, 0) {
			e.plain(strconv.FormatFloat(x, 'g', -1, 64))
		} else {
			e.plain(x)
		}
	case Variable:
		text, err := boundary.FromStr(v)
		e.write(text)
		return err
	case Str:
		text, err := boundary.FromStr(v)
		if err == nil && !utf8.ValidString(text) {
			err = errors.New("the string is not UTF-8, so JSON cannot hold it")
		}
		e.plain(text)
		return err
	case List:
		var elems []eval.Value
		for cell := v.Fields(); len(cell) > 0; cell = cell[1].Fields() {
			elems = append(elems, cell[0])
		}
		return e.array(elems, func(int) *oathType { return t.elem() })
	case Struct:
		return e.object(t.ctors[0], v)
	case Function:
		return fmt.Errorf("%s is a function, which JSON cannot hold", t.text)
	default:
		return e.constructor(t, v)
	}
	return nil
}

func (e *encoder) array(elems []eval.Value, typeOf func(int) *oathType) error {
	e.write("[")
	for i, elem := range elems {
		if i > 0 {
			e.write(",")
		}
		if err := e.value(typeOf(i), elem); err != nil {
			return atIndex(i, err)
		}
	}
	e.write("]")
	return nil
}

func (e *encoder) object(c *ctor, v eval.Value) error {
	e.write("{")
	for i, member := range c.open(v) {
		if i > 0 {
			e.write(",")
		}
		e.plain(c.members[i].Key)
		e.write(":")
		if err := e.value(c.types[i], member); err != nil {
			return at("."+c.members[i].Key, err)
		}
	}
	e.write("}")
	return nil
}

// constructor writes an Option, a Result, an enum or a sum.
func (e *encoder) constructor(t *oathType, v eval.Value) (err error) {
	c, fields := t.ctorOf(v), v.Fields()
	switch {
	case t.kind == Option && c.isBare():
		e.write("null")
		return nil
	case t.kind == Option && t.elem().kind != Option:
		return e.value(t.elem(), fields[0])
	case c.isBare():
		e.plain(c.name)
		return nil
	}
	e.write("{")
	e.plain(c.name)
	e.write(":")
	switch {
	case c.record != nil:
		err = e.object(c, v)
	case len(fields) == 1:
		err = e.value(c.types[0], fields[0])
	default:
		err = e.array(fields, func(i int) *oathType { return c.types[i] })
	}
	e.write("}")
	return at("."+c.name, err)
}
