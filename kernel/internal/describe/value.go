package describe

import (
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/source"
)

// An Evaluation is the value of an expression and its type, both as printed.
type Evaluation struct {
	// Value is as SPEC §3.2 prints it.
	Value string `json:"value"`
	// Source is the value with (list …) and "…", to be pasted where its type is known.
	// It is empty if that is Value, or if the value holds a function or is very large.
	Source string `json:"source,omitempty"`
	Type   string `json:"type"`
}

// Value prints the value of the expression in text, whose type is t.
func Value(snap *store.Snapshot, text string, value eval.Value, t o1.Type) (*Evaluation, error) {
	mentioned := o1.RefSet{}
	mentioned.AddTypes(t)
	types, err := o1.Cone(snap, mentioned.Sorted()...)
	if err != nil {
		return nil, err
	}
	env := history.Vocabulary(snap, strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("()[]{} \t\r\n", r) }), types)
	return ValueIn(env, value, t)
}

// ValueIn prints a value of type t in the names of env.
func ValueIn(env o1.Env, value eval.Value, t o1.Type) (*Evaluation, error) {
	printed, err := eval.Format(env, value)
	if err != nil {
		return nil, err
	}
	e := &Evaluation{Value: printed, Type: syntax.Printer{Env: env}.Type(t)}
	if len(printed) > maxQuoted {
		return e, nil
	}
	if literal, err := eval.ToTerm(env, value, t); err == nil {
		e.Source = source.Result(env, literal)
	}
	if e.Source == e.Value {
		e.Source = ""
	}
	return e, nil
}

// maxQuoted is the longest Value that gets a Source, which takes far more memory to write.
const maxQuoted = 1 << 20
