package types

import (
	"strconv"
	"strings"

	"github.com/oath/oath/o1"
)

// Names says what to call the parts of a type. The zero value uses hashes and
// numbers.
type Names struct {
	Data func(o1.ID) string // a stored datatype
	Vars []string           // the type variables in scope
	Rec  string             // the datatype being defined; "self" if empty
}

// Format writes t in the syntax of SPEC §1.4. It stops with "…" once the text
// passes limit bytes, because a type that shares nodes can unfold to any size.
func (n Names) Format(t o1.Type, limit int) string {
	w := typeWriter{Names: n, limit: limit}
	w.write(t)
	if w.cut {
		w.WriteString("…")
	}
	return w.String()
}

func (n Names) data(id o1.ID) string {
	if n.Data == nil {
		return "#" + id.Short()
	}
	return n.Data(id)
}

// hole stands in a message for a type that is not known.
const hole = o1.TypeVar(-1)

type typeWriter struct {
	Names
	strings.Builder
	limit int
	cut   bool
}

func (w *typeWriter) text(s string) {
	w.cut = w.cut || w.Len() > w.limit
	if !w.cut {
		w.WriteString(s)
	}
}

func (w *typeWriter) write(t o1.Type) {
	if w.cut {
		return
	}
	switch t := t.(type) {
	case o1.Basic:
		w.text(t.String())
	case o1.TypeVar:
		switch {
		case t == hole:
			w.text("…")
		case 0 <= t && int(t) < len(w.Vars):
			w.text(w.Vars[t])
		default:
			w.text("t" + strconv.Itoa(int(t)))
		}
	case *o1.FunType:
		params, result := o1.SplitArrow(t)
		w.applied("->", append(params, result))
	case *o1.DataType:
		w.applied(w.data(t.ID), t.Args)
	case *o1.RecType:
		if w.Rec == "" {
			w.applied("self", t.Args)
		} else {
			w.applied(w.Rec, t.Args)
		}
	case *o1.RecordType:
		w.record(t)
	}
}

func (w *typeWriter) applied(head string, args []o1.Type) {
	if len(args) == 0 {
		w.text(head)
		return
	}
	w.text("(" + head)
	for _, arg := range args {
		w.text(" ")
		w.write(arg)
	}
	w.text(")")
}

func (w *typeWriter) record(t *o1.RecordType) {
	w.text("{")
	for i, f := range t.Fields {
		if i > 0 {
			w.text(" ")
		}
		w.text(f.Name + " ")
		w.write(f.Type)
	}
	w.text("}")
}
