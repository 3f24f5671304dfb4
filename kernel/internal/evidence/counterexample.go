package evidence

import (
	"context"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
)

// A Counterexample is an input, outside the cases of SPEC §4, on which the
// evaluator has seen a property fail.
type Counterexample struct {
	// Verdict is refuted if the property is false there, and faults if it
	// raises a runtime error.
	Verdict smt.Verdict `json:"verdict"`
	// Text shows the input, and the error if there is one.
	Text string `json:"text"`
	// Tier says what found it.
	Tier Tier `json:"tier,omitempty"`
	// Inputs has, for each binder, the O1 bytes of a constant with its value.
	Inputs [][]byte `json:"inputs,omitempty"`
}

// NewCounterexample records a witness against prop. Its text is that of a failed
// test (SPEC §3.2), except that a function is shown as a lambda.
func NewCounterexample(env o1.Env, prop o1.Prop, w *smt.Witness, tier Tier) (*Counterexample, error) {
	objects, err := EncodeInputs(prop, w.Inputs)
	if err != nil {
		return nil, err
	}
	c := &Counterexample{Verdict: w.Verdict(), Tier: tier, Inputs: objects}
	texts := make([]string, len(w.Inputs))
	for i, input := range w.Inputs {
		value, ok := eval.FromTerm(input)
		if !ok {
			texts[i] = syntax.Printer{Env: env}.Term(input)
			continue
		}
		texts[i], err = eval.Format(env, value)
		if err != nil {
			return nil, err
		}
	}
	c.Text = strings.Join(texts, ", ")
	if w.Fault != nil {
		c.Text += runtimeError + w.Fault.Error() + ")"
	}
	return c, nil
}

// Source returns c as its author would write it, like `xs = (list 0), s = "a"`. names
// are those of the binders. Where the inputs are missing or damaged, it is c.Text.
func (c *Counterexample) Source(env o1.Env, ref o1.PropRef, names []string) string {
	written, err := explore.Bindings(env, ref, DecodeInputs(c.Inputs), names)
	if err != nil || written == "" {
		return c.Text
	}
	if _, fault, faults := strings.Cut(c.Text, runtimeError); faults {
		written += runtimeError + fault
	}
	return written
}

const runtimeError = "  (runtime error: "

// Confirm runs the property on c's inputs again. The witness is nil unless the
// property fails there.
func (c *Counterexample) Confirm(ctx context.Context, defs o1.Defs, prop o1.PropRef) (*smt.Witness, error) {
	return smt.Confirm(ctx, defs, prop, DecodeInputs(c.Inputs))
}

// EncodeInputs returns, for each binder of prop, a constant with its input as value.
func EncodeInputs(prop o1.Prop, inputs []o1.Term) (objects [][]byte, err error) {
	for i, input := range inputs {
		object, err := o1.Encode(&o1.Func{Type: prop.Binders[i], Body: input})
		if err != nil {
			return nil, err
		}
		objects = append(objects, object)
	}
	return objects, nil
}

// DecodeInputs undoes EncodeInputs. If an object is damaged it returns nil, which
// fits no property that has binders.
func DecodeInputs(objects [][]byte) (inputs []o1.Term) {
	for _, object := range objects {
		def, _ := o1.Decode(object)
		constant, ok := def.(*o1.Func)
		if !ok {
			return nil
		}
		inputs = append(inputs, constant.Body)
	}
	return inputs
}

// Supersedes reports whether c is worth keeping in place of old, which may be
// nil. That a property is false says more than that it faults.
func (c *Counterexample) Supersedes(old *Counterexample) bool {
	return old == nil || c.Verdict == smt.Refuted || old.Verdict != smt.Refuted
}
