package eval

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/oath/oath/o1"
)

// maxPrintedBytes bounds the text of one call of [Format].
const maxPrintedBytes = 64 << 20

// Format prints values as SPEC §3.2 says, joined by ", " as the inputs of a
// counterexample are. Constructors have the names of their datatype's latest
// put. metas may be nil. Text over 64 MiB is a [*o1.LimitError].
func Format(metas o1.Metas, values ...Value) (string, error) {
	p := printer{metas: metas, names: map[*Datatype][]string{}}
	for i, v := range values {
		if i > 0 {
			p.write(", ")
		}
		if err := p.print(v); err != nil {
			return "", err
		}
	}
	return string(p.text), nil
}

// String is [Format] with no constructor names, for debugging.
func (v Value) String() string {
	text, err := Format(nil, v)
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return text
}

type printer struct {
	metas o1.Metas
	names map[*Datatype][]string
	text  []byte
	// open holds the objects that are partly printed, since a value can be
	// deeper than Go's stack.
	open []openObject
}

type openObject struct {
	*object
	printed int // fields
}

func (p *printer) write(s string) { p.text = append(p.text, s...) }

func (p *printer) print(v Value) error {
	for more := true; more; {
		if err := p.begin(v); err != nil {
			return err
		}
		v, more = p.advance()
		if len(p.text) > maxPrintedBytes {
			return &o1.LimitError{What: "the printed value", Max: maxPrintedBytes, Unit: "bytes"}
		}
	}
	return nil
}

// begin prints v up to its first field.
func (p *printer) begin(v Value) error {
	switch v.Kind() {
	case IntKind:
		if n, small := v.Int64(); small {
			p.text = strconv.AppendInt(p.text, n, 10)
		} else {
			p.text = v.BigInt().Append(p.text, 10)
		}
	case BoolKind:
		p.text = strconv.AppendBool(p.text, v.Bool())
	case RatKind:
		p.write(v.Rat().RatString())
	case FloatKind:
		p.write(o1.FormatFloat(v.Float()))
	case DataKind:
		return p.beginData(v)
	case RecordKind:
		p.enter("{", v)
	default:
		p.beginFunction(v)
	}
	return nil
}

func (p *printer) enter(opening string, v Value) {
	p.write(opening)
	p.open = append(p.open, openObject{object: v.obj})
}

func (p *printer) beginData(v Value) error {
	data := v.obj.head.(*Datatype)
	names, err := p.ctorNames(data)
	if len(v.obj.fields) > 0 {
		p.enter("(", v)
	}
	if v.word < int64(len(names)) {
		p.write(names[v.word])
	} else {
		p.text = fmt.Appendf(p.text, "#%s.%d", data.id.Short(), v.word)
	}
	return err
}

func (p *printer) ctorNames(data *Datatype) ([]string, error) {
	names, known := p.names[data]
	if known || p.metas == nil {
		return names, nil
	}
	switch meta, err := p.metas.Meta(data.id); {
	case err == nil:
		names = meta.CtorNames
	case !errors.Is(err, o1.ErrNotFound):
		return nil, err
	}
	p.names[data] = names
	return names, nil
}

func (p *printer) beginFunction(v Value) {
	switch v.obj.head {
	case identity:
		p.write("<fn x. x>")
	case affine:
		a, b, _ := v.Affine()
		p.text = fmt.Appendf(p.text, "<fn x. %d*x + %d>", a, b)
	case constant:
		p.enter("<fn _. ", v)
	case table:
		p.enter("<fn {", v)
	default:
		p.write("<fn>")
	}
}

// advance prints what stands before the next field, and returns that field.
func (p *printer) advance() (next Value, more bool) {
	for len(p.open) > 0 {
		top := &p.open[len(p.open)-1]
		if top.printed < len(top.fields) {
			p.separate(top)
			top.printed++
			return top.fields[top.printed-1], true
		}
		switch top.head.(type) {
		case *Datatype:
			p.write(")")
		case *RecordShape:
			p.write("}")
		default:
			p.write(">")
		}
		p.open = p.open[:len(p.open)-1]
	}
	return Value{}, false
}

// separate prints what stands between the last field of o and its next.
func (p *printer) separate(o *openObject) {
	switch head := o.head.(type) {
	case *Datatype:
		p.write(" ")
	case *RecordShape:
		if o.printed > 0 {
			p.write(" ")
		}
		p.write(head.names[o.printed])
		p.write(" ")
	case native:
		switch {
		case head == constant:
		case o.printed == len(o.fields)-1:
			p.write("} else ")
		case o.printed%2 == 1:
			p.write("→")
		case o.printed > 0:
			p.write(" ")
		}
	}
}
