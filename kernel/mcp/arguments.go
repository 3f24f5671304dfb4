package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// selection is the arguments of a tool that takes definitions.
type selection struct {
	Name  string   `json:"name" jsonschema:"a definition's name, or a prefix of its hash"`
	Names []string `json:"names,omitempty" jsonschema:"further definitions"`
	All   bool     `json:"all,omitempty" jsonschema:"take every bound name; name may then be empty"`
}

// selected selects the empty name rather than nothing, so that it is reported.
func (s selection) selected() kernel.Selection {
	if s.Name == "" && (s.All || len(s.Names) > 0) {
		return kernel.Selection{Names: s.Names, All: s.All}
	}
	return kernel.Selection{Names: append([]string{s.Name}, s.Names...), All: s.All}
}

// filter is the arguments of a tool that takes every definition by default.
type filter struct {
	Name  string   `json:"name,omitempty" jsonschema:"only this definition"`
	Names []string `json:"names,omitempty" jsonschema:"only these definitions"`
}

func (f filter) selected() kernel.Selection {
	return selection{Name: f.Name, Names: f.Names, All: f.Name == "" && len(f.Names) == 0}.selected()
}

type sourceText struct {
	Source string `json:"source" jsonschema:"Oath source text: (data ...) and (defn ...) forms, dependencies first"`
}

func (s sourceText) source() kernel.Source { return kernel.Source{Text: []byte(s.Source)} }

type authored struct {
	Author string `json:"author,omitempty" jsonschema:"who to journal; over HTTP the authenticated principal replaces it"`
}

type effort struct {
	Effort smt.Effort `json:"effort,omitempty" jsonschema:"how hard the solver tries; the default is normal"`
}

// schemaOf describes the fields of In, in the plain subset of JSON Schema that
// every model's tool calling takes.
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[smt.Effort]():    {Type: "string", Enum: []any{"quick", "normal", "full"}},
		reflect.TypeFor[audit.Profile](): {Type: "string", Enum: []any{"tested", "total", "proven", "strict"}},
		reflect.TypeFor[[]o1.Op]():       {Type: "array", Items: &jsonschema.Schema{Type: "string"}},
		reflect.TypeFor[[]string]():      {Type: "array", Items: &jsonschema.Schema{Type: "string"}},
	}})
	if err != nil {
		panic(err) // In is one of this package's own structs
	}
	schema.AdditionalProperties = nil
	return schema
}

// checkArguments refuses what decoding would get wrong in silence. An unknown
// argument is only warned of, as the reference kernel ignores it, unless it
// looks like a slip: "dryrun" must not start a real update.
func (t *tool) checkArguments(raw json.RawMessage) (warnings string, err error) {
	var given map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return "", errors.New("bad arguments: they must be a JSON object")
	}
	known := slices.Sorted(maps.Keys(t.schema.Properties))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !isText(given[name]) {
			return "", fmt.Errorf("bad arguments: %.100q holds invalid UTF-8, or half of a surrogate pair", name)
		}
		if slices.Contains(known, name) {
			continue
		}
		if near := text.Nearest(name, known); near != "" && given[near] == nil {
			return "", fmt.Errorf("bad arguments: %s takes no %.100q; did you mean %q?", t.name, name, near)
		}
		warnings += fmt.Sprintf("warning: %s takes no argument %.100q, so it was ignored\n", t.name, name)
	}
	selects := t.schema.Properties["all"] != nil && (given["all"] != nil || given["names"] != nil)
	for _, name := range t.schema.Required {
		if given[name] == nil && !selects {
			return "", fmt.Errorf("bad arguments: %s needs %q", t.name, name)
		}
	}
	return warnings, nil
}

// decodeArguments fills in a tool's struct, and words a mismatch by its schema.
func (t *tool) decodeArguments(raw json.RawMessage, in any) error {
	if len(raw) == 0 {
		return nil
	}
	err := json.Unmarshal(raw, in)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		name := mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:] // past any embedded struct
		if want := t.schema.Properties[name]; want != nil {
			err = fmt.Errorf("%q must be of type %s, and cannot hold this %s", name, want.Type, mismatch.Value)
		}
	}
	if err != nil {
		return fmt.Errorf("bad arguments: %w", err)
	}
	return nil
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
			if i += 6; utf16.DecodeRune(unit, escaped(i)) == unicode.ReplacementChar {
				return false
			}
		}
		i++
	}
	return utf8.Valid(value)
}
