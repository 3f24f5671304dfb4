package oathtest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"path"
	"reflect"
	"runtime"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel/internal/call"
	"github.com/oath/oath/o1"
)

// A subject is a Go function under test, beside the Oath function that models it.
type subject struct {
	fn     reflect.Value
	plan   *call.Plan
	params []o1.Type
	result o1.Type
	model  *eval.Program // the call of the Oath function
}

// newSubject matches impl with f at some type arguments.
func (m *Model) newSubject(f *call.Func, typeArgs []o1.Type, impl any, o options) (s *subject, err error) {
	instance := *f
	instance.Func = &o1.Func{Type: o1.Subst(f.Type, typeArgs)}
	s = &subject{fn: reflect.ValueOf(impl)}
	s.plan, err = call.NewPlanner(m.env, f.Naming, o.variants...).Signature(&instance, reflect.TypeOf(impl))
	if err != nil {
		return nil, err
	}
	s.params, s.result = o1.SplitArrow(instance.Type)
	if len(s.params) == 0 || len(s.params) != len(s.plan.Parts)-1 {
		return nil, fmt.Errorf("%s must have parameters, and %T all of them", f.Name, impl)
	}
	s.model, err = eval.NewCompiler(m.env).Compile(s.applied(&o1.Ref{ID: f.ID, TypeArgs: typeArgs}), len(s.params), nil)
	return s, err
}

// applied returns head applied to the innermost variables, one for each parameter.
func (s *subject) applied(head o1.Term) o1.Term {
	for i := range s.params {
		head = &o1.App{Fn: head, Arg: &o1.Var{Index: len(s.params) - 1 - i}}
	}
	return head
}

// The ways in which a subject fails, other than by a wrong result. A search takes
// them for runtime errors, and so keeps each as it shrinks.
const (
	errPanicked eval.Error = "the Go function panicked"
	errRefused  eval.Error = "the Go function returned an error"
	errInvalid  eval.Error = "the Go function returned what is no Oath value"
)

// errNoVerdict makes a search pass over a case.
var errNoVerdict = &o1.LimitError{What: "a value that Go's types must hold"}

// apply calls the Go function for a search. It may return an error only where the
// model fails too, or has a result that Go's type cannot hold.
func (s *subject) apply(values []eval.Value) (none eval.Value, _ error) {
	ctx := context.Background()
	args, err := s.plan.Arguments(ctx, values)
	if err != nil {
		return none, errNoVerdict
	}
	out, err := s.plan.Invoke(ctx, s.fn, args)
	if _, panicked := errors.AsType[*call.PanicError](err); panicked {
		return none, errPanicked
	}
	if err != nil {
		if _, err := s.expected(values); err != nil {
			return none, errNoVerdict
		}
		return none, errRefused
	}
	v, err := s.resultPlan().FromGo(ctx, out)
	if err != nil {
		return none, errInvalid
	}
	return v, nil
}

func (s *subject) resultPlan() *call.Plan { return s.plan.Parts[len(s.params)] }

// fits reports whether the Go function can be given values.
func (s *subject) fits(values []eval.Value) (eval.Value, error) {
	_, err := s.plan.Arguments(context.Background(), values)
	return eval.Bool(err == nil), nil
}

// edges returns the numbers at which the Go function's integers overflow.
func (s *subject) edges() []eval.Value {
	edges, seen := []eval.Value{eval.Int(-1)}, map[*call.Plan]bool{}
	for plans := []*call.Plan{s.plan}; len(plans) > 0; plans = plans[1:] {
		p := plans[0]
		if seen[p] {
			continue
		}
		seen[p], plans = true, append(plans, p.Parts...)
		if zero := reflect.Zero(p.Go); p.Kind == call.Int && zero.CanInt() {
			least := int64(-1) << (p.Go.Bits() - 1)
			edges = append(edges, eval.Int(least), eval.Int(^least))
		} else if p.Kind == call.Int && zero.CanUint() {
			edges = append(edges, eval.BigInt(new(big.Int).SetUint64(math.MaxUint64>>(64-p.Go.Bits()))))
		}
	}
	return edges
}

// expected returns the model's result as a Go value.
func (s *subject) expected(values []eval.Value) (reflect.Value, error) {
	v, err := eval.NewMachine().Run(context.Background(), s.model, values...)
	if err != nil {
		return reflect.Value{}, err
	}
	return s.resultPlan().ToGo(context.Background(), v)
}

// show returns a call of the Go function as source, and what comes of it. functions
// has the text of each argument that is a function, if it is known.
func (s *subject) show(values []eval.Value, functions []string) (source, outcome string) {
	ctx := context.Background()
	args, err := s.plan.Arguments(ctx, values)
	if err != nil {
		return s.name() + "(…)", err.Error()
	}
	var written []string
	if s.fn.Type().NumIn() > len(args) {
		written = append(written, "ctx")
	}
	for i, arg := range args {
		written = append(written, literal(arg))
		if arg.Kind() == reflect.Func && i < len(functions) {
			written[len(written)-1] = "/* " + functions[i] + " */"
		}
	}
	source = s.name() + "(" + strings.Join(written, ", ") + ")"
	return source, describe(s.plan.Invoke(ctx, s.fn, args))
}

func describe(result reflect.Value, err error) string {
	if _, panicked := errors.AsType[*call.PanicError](err); panicked {
		return err.Error()
	} else if err != nil {
		return "error: " + err.Error()
	}
	return literal(result)
}

func (s *subject) name() string { return path.Base(runtime.FuncForPC(s.fn.Pointer()).Name()) }
