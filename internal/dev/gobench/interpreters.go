package main

// Each interpreter gets the rule of workloads/text.oath as its users would write
// it, compiled once, and its input already in its own values.

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1"

	"gobench/compiled"
)

func interpreters() []contest {
	routes, request := routing()
	ours := func() (bool, error) { return compiled.Permitted(routes, request) }
	return []contest{
		between("Our evaluator", ours, evaluator(routes, request)),
		between("cel-go", ours, inCEL(routes, request)),
		between("starlark-go", ours, inStarlark(routes, request)),
	}
}

// literal writes strings with the given brackets and separator.
func literal(open, separator, end string, texts []string) string {
	return open + `"` + strings.Join(texts, `"`+separator+`"`) + `"` + end
}

func evaluator(routes []compiled.Route, request compiled.Request) func() bool {
	var text strings.Builder
	for _, r := range routes {
		fmt.Fprintf(&text, "{method %q prefix %q roles %s allow %v}", r.Method, r.Prefix, literal("(list ", " ", ")", r.Roles), r.Allow)
	}
	loader := project.Loader{Overlay: map[string][]byte{"workloads/input.oath": fmt.Appendf(nil,
		"(defn routes [] [] (List Route) (list %s)) (defn request [] [] Request {method %q path %q roles %s})",
		&text, request.Method, request.Path, literal("(list ", " ", ")", request.Roles))}}
	p, ctx := must(loader.Load("workloads")), context.Background()
	must(0, p.Err())
	named := func(name string) o1.Term { return &o1.Ref{ID: p.Lookup(name).ID} }
	inputs := []eval.Value{must(eval.Eval(ctx, p.Real, named("routes"))), must(eval.Eval(ctx, p.Real, named("request")))}
	call := o1.Apply(named("permitted"), &o1.Var{Index: 1}, &o1.Var{Index: 0})
	program, machine := must(eval.NewCompiler(p.Real).Compile(call, 2, nil)), eval.NewMachine()
	return func() bool { return must(machine.Run(ctx, program, inputs...)).Bool() }
}

func inCEL(routes []compiled.Route, request compiled.Request) func() bool {
	// CEL cannot stop at the first match, so this asks only whether a route that allows fits.
	const rule = `routes.exists(r, (r.method == "*" || r.method == method) && path.startsWith(r.prefix) &&
		r.roles.exists(role, role in roles) && r.allow)`
	env := must(cel.NewEnv(cel.Variable("routes", cel.ListType(cel.MapType(cel.StringType, cel.DynType))),
		cel.Variable("method", cel.StringType), cel.Variable("path", cel.StringType), cel.Variable("roles", cel.ListType(cel.StringType))))
	checked, issues := env.Compile(rule)
	program := must(env.Program(must(checked, issues.Err()), cel.EvalOptions(cel.OptOptimize)))
	value := types.DefaultTypeAdapter.NativeToValue
	var list []ref.Val
	for _, r := range routes {
		list = append(list, value(map[string]any{"method": value(r.Method), "prefix": value(r.Prefix), "roles": value(r.Roles), "allow": value(r.Allow)}))
	}
	input := must(cel.NewActivation(map[string]any{"routes": value(list), "method": value(request.Method), "path": value(request.Path), "roles": value(request.Roles)}))
	return func() bool {
		result, _, err := program.Eval(input)
		return must(result, err) == types.True
	}
}

func inStarlark(routes []compiled.Route, request compiled.Request) func() bool {
	var text strings.Builder
	for _, r := range routes {
		fmt.Fprintf(&text, "(%q, %q, %s, %s),", r.Method, r.Prefix, literal("[", ",", "]", r.Roles), starlark.Bool(r.Allow))
	}
	thread := new(starlark.Thread)
	globals := must(starlark.ExecFileOptions(&syntax.FileOptions{}, thread, "rule.star", fmt.Sprintf(`
def permitted(routes, method, path, roles):
    for route_method, prefix, route_roles, allow in routes:
        if (route_method == "*" or route_method == method) and path.startswith(prefix):
            for role in route_roles:
                if role in roles:
                    return allow
    return False

arguments = ([%s], %q, %q, %s)
`, &text, request.Method, request.Path, literal("[", ",", "]", request.Roles)), nil))
	f, args := globals["permitted"], globals["arguments"].(starlark.Tuple)
	return func() bool { return must(starlark.Call(thread, f, args, nil)) == starlark.True }
}
