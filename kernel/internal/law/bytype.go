package law

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/types"
)

// FindType returns the functions that can be used at a type, with their arguments in
// any order and generic ones at any instance. In the type, a letter such as a stands
// for every type.
func FindType(snap *store.Snapshot, query string) ([]Hit, error) {
	wanted, vars, err := readType(snap, query)
	if err != nil {
		return nil, err
	}
	args, result := o1.SplitArrow(wanted)
	names := types.Names{Data: func(id o1.ID) string { return o1.Label(snap, id) }, Vars: vars}
	return search(snap, func(def *syntax.Definition) (*Hit, error) {
		f, ok := def.Def.(*o1.Func)
		if !ok {
			return nil, nil
		}
		params, returned := o1.SplitArrow(f.Type)
		in := make(instance, f.TypeVars)
		if len(params) != len(args) || !in.match(returned, result) {
			return nil, nil
		}
		hit, ordered := new(Hit), slices.Clone(in)
		var why []string
		if slices.EqualFunc(params, args, ordered.match) {
			in = ordered
		} else {
			steps := maxOrderings
			in, ok = reorder(in, params, args, &steps)
			if steps < 0 {
				return nil, &o1.LimitError{What: "the search for an order of its arguments", Max: maxOrderings, Unit: "steps"}
			} else if !ok {
				return nil, nil
			}
			hit.rank, why = 1, []string{"its arguments in another order"}
		}
		for i, t := range in {
			if _, isVar := t.(o1.TypeVar); t != nil && !isVar && i < len(def.Naming.TypeVars) {
				hit.rank, why = hit.rank+2, append(why, def.Naming.TypeVars[i]+" = "+names.Format(t, 200))
			}
		}
		if why != nil {
			hit.Why = "with " + strings.Join(why, ", ")
		}
		return hit, nil
	})
}

// maxOrderings is far more than any function needs that is not made to defeat the search.
const maxOrderings = 1_000_000

// reorder gives each parameter one of args, and returns the instance that this takes.
func reorder(in instance, params, args []o1.Type, steps *int) (instance, bool) {
	if len(params) == 0 {
		return in, true
	}
	var tried []o1.Type // an equal argument would fare no better
	for i, arg := range args {
		*steps--
		if *steps < 0 {
			break
		}
		attempt := slices.Clone(in)
		if !attempt.match(params[0], arg) || slices.ContainsFunc(tried, func(t o1.Type) bool { return o1.EqualTypes(t, arg) }) {
			continue
		}
		tried = append(tried, arg)
		found, ok := reorder(attempt, params[1:], slices.Concat(args[:i], args[i+1:]), steps)
		if ok {
			return found, true
		}
	}
	return nil, false
}

// A longer word is more likely a slip, such as int, than a type variable.
var typeVariable = regexp.MustCompile(`^[a-z][0-9]?$`)

// readType returns the type in a query, and the names of its variables.
func readType(env o1.Env, query string) (t o1.Type, vars []string, _ error) {
	file, err := syntax.Parse("", []byte(query))
	if err != nil {
		return nil, nil, err
	}
	if len(file.Forms) != 1 {
		return nil, nil, errors.New("give one type, such as (-> (List Int) Int)")
	}
	for forms := slices.Clone(file.Forms); len(forms) > 0; forms = append(forms[1:], forms[0].Items...) {
		if f := forms[0]; f.Kind == syntax.Atom && typeVariable.MatchString(f.Text) && !slices.Contains(vars, f.Text) && !isDatatype(env, f.Text) {
			vars = append(vars, f.Text)
		}
	}
	t, err = syntax.ElaborateType(env, file, file.Forms[0], vars)
	return t, vars, err
}

func isDatatype(env o1.Env, name string) bool {
	id, err := env.Resolve(name)
	if err == nil {
		_, err = o1.LookupData(env, id)
	}
	return err == nil
}
