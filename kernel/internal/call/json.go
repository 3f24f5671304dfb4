package call

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/internal/budget"
	"github.com/oath/oath/o1"
)

// JSON calls the function id, which is called name, with one JSON text for each of
// its parameters, and returns the result as JSON.
func JSON(ctx context.Context, env o1.Env, name string, id o1.ID, args []json.RawMessage) (json.RawMessage, error) {
	f, err := lookupID(env, name, id)
	if err != nil {
		return nil, err
	}
	params, result := o1.SplitArrow(f.Type)
	r := newResolver(env, f.Naming)
	if len(args) != len(params) {
		return nil, fmt.Errorf("%s takes %d arguments, not %d; its type is %s", name, len(params), len(args), r.printer.Type(f.Type))
	}
	types, err := r.resolveAll(append(params, result))
	if err != nil {
		return nil, err
	}
	inputs := make([]eval.Value, 1+len(args))
	for i, arg := range args {
		inputs[1+i], err = decode(ctx, types[i], arg)
		if err != nil {
			return nil, at(paramName(f.paramNames(), i), err)
		}
	}
	program, err := f.application(eval.NewCompiler(env), len(args))
	if err != nil {
		return nil, err
	}
	v, err := run(ctx, program, inputs)
	if err != nil {
		return nil, err
	}
	var e encoder
	if err := e.value(types[len(args)], v); err != nil {
		return nil, at("result", err)
	}
	return e.text, budget.KeepText(ctx, string(e.text))
}

// opaque is the datatype of a type variable's values. They are the canonical text of
// any JSON, so that equal ones compare equal.
var opaque = eval.NewDatatype(o1.ID{})

// nonFinite has the JSON strings of the floats that are no JSON numbers.
var nonFinite = []string{"NaN", "+Inf", "-Inf"}
