package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/oath/oath/internal/app/verb"
	"github.com/oath/oath/internal/text"
)

// arguments reads those of a call, and refuses what decoding would get wrong in
// silence. An unknown one is only warned of, as the reference kernel ignores it,
// unless it looks like a slip or the tool can change something: a put with "dry_run"
// must not store.
func arguments(v *verb.Verb, raw json.RawMessage) (args verb.Args, warnings string, _ error) {
	var given map[string]json.RawMessage
	notObject := json.Unmarshal(raw, &given)
	if len(raw) > 0 && notObject != nil {
		return nil, "", errors.New("they must be a JSON object")
	}
	params, args := v.ToolParams(), verb.Args{}
	var known []string
	for _, p := range params {
		known = append(known, p.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		var err error
		if i := slices.Index(known, name); !text.IsUnicodeJSON(given[name]) {
			err = fmt.Errorf("%.100q holds invalid UTF-8, or half of a surrogate pair", name)
		} else if i >= 0 {
			err = params[i].Decode(given[name], args)
		} else if near := text.Nearest(name, known); near != "" && given[near] == nil {
			err = fmt.Errorf("%s takes no %.100q; did you mean %q?", v.ToolName(), name, near)
		} else if v.Effect != verb.Reads {
			err = fmt.Errorf("%s takes no argument %.100q, so nothing was done", v.ToolName(), name)
		} else {
			warnings += fmt.Sprintf("warning: %s takes no argument %.100q, so it was ignored\n", v.ToolName(), name)
		}
		if err != nil {
			return nil, "", err
		}
	}
	selects := slices.Contains(known, "all") && (given["all"] != nil || given["names"] != nil)
	for _, p := range params {
		if p.Required && given[p.Name] == nil && !selects {
			return nil, "", fmt.Errorf("%s needs %q", v.ToolName(), p.Name)
		}
	}
	return args, warnings, nil
}
