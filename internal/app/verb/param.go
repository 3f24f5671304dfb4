package verb

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// A Param is one argument of a verb. It is declared as an exported field of the
// verb's struct or of one that this embeds: a bool, string, number, time.Duration,
// encoding.TextUnmarshaler or slice of strings. SpecOnly is the flag --spec-only,
// and the tool's argument spec_only.
//
// The field's tag has help, and may have value, enum, flag and short, for the fields
// below. Its arg, or that of the struct that it comes with, lists any of these words:
//
//	operand   a word of the command line rather than a flag, in the order of the fields
//	required  it must be given, unless the verb has All and that is
//	command   only the command has it, as anything that names a path or a URL must
//	tool      only the tool has it
//	positive  a number above 0, which a duration always is
//	commas    a flag that takes a list as a,b
//	dash      an operand that may begin with a dash, as -5 does
//	rest      an operand that takes all further words, flags included
type Param struct {
	// Name is the tool's name for it, and its key in [Args].
	Name string
	// Flag is the command's name for it, and Short a single letter or none.
	Flag, Short string
	// Value stands for the flag's value in the help, as "file" does.
	Value, Help string
	// Enum has the values that it may take, if there are few.
	Enum []string
	// Default is for the help. It is empty if there is nothing to say.
	Default string
	Type    reflect.Type

	OnCommand, OnTool, Operand, Required, Dash, Rest bool

	positive, commas bool
	index            []int
}

// Args are the arguments that a caller gave, each of its [Param]'s type.
type Args map[string]any

func paramsOf(defaults any) (params []Param) {
	all := reflect.ValueOf(defaults)
	for _, field := range reflect.VisibleFields(all.Type()) {
		if field.Anonymous {
			continue
		}
		tag, name := field.Tag.Get, snakeCase(field.Name)
		words := strings.Split(tag("arg")+","+all.Type().Field(field.Index[0]).Tag.Get("arg"), ",")
		is := func(word string) bool { return slices.Contains(words, word) }
		p := Param{
			Name: name, Flag: cmp.Or(tag("flag"), strings.ReplaceAll(name, "_", "-")), Short: tag("short"),
			Value: tag("value"), Help: tag("help"), Enum: strings.Fields(tag("enum")), Type: field.Type,
			OnCommand: !is("tool"), OnTool: !is("command"), Operand: is("operand"), Required: is("required"),
			Dash: is("dash"), Rest: is("rest"), positive: is("positive"), commas: is("commas"), index: field.Index,
		}
		if value := all.FieldByIndex(field.Index); !value.IsZero() || len(p.Enum) > 0 {
			p.Default = fmt.Sprint(value)
		}
		params = append(params, p)
	}
	return params
}

// snakeCase turns NameB into name_b, and TLSCert into tls_cert.
func snakeCase(name string) string {
	var b strings.Builder
	isLower := func(i int) bool { return i < len(name) && unicode.IsLower(rune(name[i])) }
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && (isLower(i-1) || isLower(i+1)) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// bind returns in with the given arguments in their fields.
func bind[In any](in In, params []Param, args Args) In {
	for _, p := range params {
		if value, given := args[p.Name]; given {
			reflect.ValueOf(&in).Elem().FieldByIndex(p.index).Set(reflect.ValueOf(value))
		}
	}
	return in
}
