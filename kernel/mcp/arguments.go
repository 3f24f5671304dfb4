package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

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
		if i := slices.Index(known, name); !isText(given[name]) {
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

// isText reports whether the strings in a valid JSON value are Unicode text.
// encoding/json puts U+FFFD in place of anything else, and a source changed in
// that way would get another hash.
func isText(value []byte) bool {
	escaped := func(at int) rune { // the code unit of a \uXXXX there, or else 0
		if at+6 > len(value) || string(value[at:at+2]) != `\u` {
			return 0
		}
		unit, _ := strconv.ParseUint(string(value[at+2:at+6]), 16, 16)
		return rune(unit)
	}
	for i := 0; i < len(value); i++ {
		if value[i] != '\\' {
			continue
		}
		if unit := escaped(i); utf16.IsSurrogate(unit) {
			i += 6
			if utf16.DecodeRune(unit, escaped(i)) == unicode.ReplacementChar {
				return false
			}
		}
		i++
	}
	return utf8.Valid(value)
}
