package describe

import (
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// An Evaluation is the value of an expression and its type, both as printed.
type Evaluation struct {
	Value string `json:"value"`
	Type  string `json:"type"`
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
	printed, err := eval.Format(env, value)
	if err != nil {
		return nil, err
	}
	return &Evaluation{Value: printed, Type: syntax.Printer{Env: env}.Type(t)}, nil
}
