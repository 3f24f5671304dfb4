package verb

import (
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

// ErrUsage is a command line that does not fit the verb's [Verb.Usage].
var ErrUsage = errors.New("usage")

// Parse returns the arguments of a command line. flags has the values of each flag
// that was given, by its name.
func (v *Verb) Parse(flags map[string][]string, operands []string) (Args, error) {
	params := slices.DeleteFunc(slices.Clone(v.Params()), func(p Param) bool { return !p.OnCommand })
	spare := len(operands) // those that no required parameter needs
	for _, p := range params {
		if p.Operand && p.Required {
			spare--
		}
	}
	args, missing, rest := Args{}, false, operands
	for _, p := range params {
		words := flags[p.Flag]
		switch {
		case !p.Operand:
		case p.Type.Kind() == reflect.Slice:
			words, rest = rest, nil
		case p.Required && len(rest) > 0:
			words, rest = rest[:1], rest[1:]
		case spare > 0:
			words, rest, spare = rest[:1], rest[1:], spare-1
		default:
			words = nil
		}
		if len(words) == 0 {
			missing = missing || p.Required
			continue
		}
		value, err := p.parse(words)
		if err != nil {
			return nil, err
		}
		args[p.Name] = value
	}
	if all := args["all"] == true; len(rest) > 0 || all && len(operands) > 0 || missing && !all {
		return nil, ErrUsage
	}
	return args, nil
}

// parse reads what a command line gives for p. Of several words, only a list keeps
// more than the last.
func (p Param) parse(words []string) (any, error) {
	value, word := reflect.New(p.Type), words[len(words)-1]
	if last := len(p.Enum) - 1; last > 0 && !slices.Contains(p.Enum, word) {
		return nil, fmt.Errorf("%q is no %s: use %s or %s", word, p.Name, strings.Join(p.Enum[:last], ", "), p.Enum[last])
	}
	var err error
	switch into := value.Interface().(type) {
	case encoding.TextUnmarshaler:
		err = into.UnmarshalText([]byte(word))
	case *[]string:
		*into = words
		if p.commas {
			*into = strings.FieldsFunc(strings.Join(words, ","), func(r rune) bool { return r == ',' })
		}
	case *string:
		*into = word
	case *bool:
		*into, err = strconv.ParseBool(word)
	case *int:
		*into, err = strconv.Atoi(word)
	case *uint64:
		*into, err = strconv.ParseUint(word, 10, 64)
	case *float64:
		*into, err = strconv.ParseFloat(word, 64)
	case *time.Duration:
		*into, err = time.ParseDuration(word)
	default:
		panic("no argument can be a " + p.Type.String())
	}
	if err == nil && p.inRange(value.Elem()) {
		return value.Elem().Interface(), nil
	}
	name := "--" + p.Flag
	if p.Operand {
		name = "the " + p.Name
	}
	return nil, fmt.Errorf("%s is %s; it takes %s", name, word, p.takes())
}

var durationType = reflect.TypeFor[time.Duration]()

func (p Param) inRange(value reflect.Value) bool {
	return !p.positive && p.Type != durationType || value.Int() > 0
}

func (p Param) takes() string {
	switch {
	case p.Type == durationType:
		return "a time such as 30s"
	case p.positive:
		return "1 or more"
	}
	return map[string]string{"boolean": "true or false", "integer": "a whole number", "number": "a number", "string": "a valid " + p.Name}[p.JSONType()]
}

// JSONType returns p's type in JSON Schema. A duration is a number of seconds.
func (p Param) JSONType() string {
	switch kind := p.Type.Kind(); {
	case kind == reflect.String, reflect.PointerTo(p.Type).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Slice:
		return "array"
	case kind == reflect.Float64, p.Type == durationType:
		return "number"
	}
	return "integer"
}

// Decode reads a tool's argument into args. A zero value counts as left out, since
// some clients fill in every argument.
func (p Param) Decode(raw json.RawMessage, args Args) error {
	value := reflect.New(p.Type).Elem()
	var err error
	if p.Type == durationType {
		var seconds float64
		err = json.Unmarshal(raw, &seconds)
		value.SetInt(int64(min(seconds, 1e9) * float64(time.Second)))
	} else if string(raw) != `""` {
		err = json.Unmarshal(raw, value.Addr().Interface())
	}
	mismatch, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case mistyped:
		return fmt.Errorf("%q must be of type %s, and cannot hold this %s", p.Name, p.JSONType(), mismatch.Value)
	case err != nil || value.IsZero():
		return err
	case !p.inRange(value):
		return fmt.Errorf("%q must not be negative", p.Name)
	}
	args[p.Name] = value.Interface()
	return nil
}
