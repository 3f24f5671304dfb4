package kernel

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/oath/oath/kernel/internal/call"
	"github.com/oath/oath/kernel/internal/history"
	"github.com/oath/oath/kernel/internal/target"
	"github.com/oath/oath/o1"
)

// A ValueError reports a value or a Go type that does not fit its Oath type. Its Path
// names the field, as in "rules[2].path", and Err is the cause.
type ValueError = call.ValueError

// Bind returns the function name of env as a Go function of type F, which has its
// parameters, optionally after a context, and returns its result and an error. env
// is a [Kernel.Snapshot], or the Nominal view of a project.
//
// Values cross as they do for generated code, and are copied. An Int may also be any
// Go integer or a *big.Int, and an Option a pointer. A struct's fields are found by
// their JSON tags or names. An interface needs variants: a value of its struct for
// each constructor, such as &Circle{}.
//
// A Go type that cannot hold its Oath type is a [*ValueError] here, and a value that
// does not fit is one from the call. The function is safe for concurrent use. It has
// no limit on fuel, so give it a context if the rules may run long.
func Bind[F any](env o1.Env, name string, variants ...any) (none F, _ error) {
	f, err := call.Bind(env, name, reflect.TypeFor[F](), variants...)
	if err != nil {
		return none, err
	}
	return f.Interface().(F), nil
}

// Call runs a stored function on one JSON text for each parameter, and returns its
// result as JSON. A value that does not fit its type is a [*ValueError].
func (k *Kernel) Call(ctx context.Context, name string, args ...json.RawMessage) (json.RawMessage, error) {
	snap, err := k.Snapshot()
	if err != nil {
		return nil, err
	}
	t, err := target.Resolve(snap, name)
	if err != nil {
		return nil, err
	}
	cone, err := o1.Cone(snap, t.Hash)
	if err != nil {
		return nil, err
	}
	return call.JSON(ctx, history.Vocabulary(snap, []string{t.Name}, cone), t.Name, t.Hash, args)
}

// Call is [Kernel.Call] for a function of any env, such as a project's Nominal view.
func Call(ctx context.Context, env o1.Env, name string, args ...json.RawMessage) (json.RawMessage, error) {
	f, err := call.Lookup(env, name)
	if err != nil {
		return nil, err
	}
	return call.JSON(ctx, env, name, f.ID, args)
}
