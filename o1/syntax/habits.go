package syntax

import (
	"fmt"
	"strings"
)

// valueHabit translates what other languages call an operator or a form. f is
// the term whose name is unknown.
func (e *elaborator) valueHabit(f *Form, name string) string {
	a, b := "a", "b"
	if len(f.Items) == 3 {
		a, b = e.quote(f.Items[1]), e.quote(f.Items[2])
	}
	switch name {
	case ">", ">=": // unknown only to a caller that expands no shorthand
		return fmt.Sprintf("Oath has only < and <=; swap the operands: (<%s %s %s)", name[1:], b, a)
	case "=", "===", "eq", "eq?", "equal?", "equals":
		return fmt.Sprintf("equality is (== %s %s)", a, b)
	case "/=", "<>", "not=", "!==":
		return fmt.Sprintf("write (!= %s %s)", a, b)
	case "&&", "&":
		return fmt.Sprintf("write (and %s %s)", a, b)
	case "||", "|":
		return fmt.Sprintf("write (or %s %s)", a, b)
	case "!":
		return "write (not a)"
	case "=>", "==>":
		return fmt.Sprintf("an implication is (implies %s %s)", a, b)
	case "mod", "rem", "modulo", "remainder":
		return fmt.Sprintf("the remainder is (%% %s %s), with the sign of the first operand", a, b)
	case "div", "quot", "quotient":
		return fmt.Sprintf("(/ %s %s) on Int divides and truncates", a, b)
	case "lambda", "λ", `\`, "fun", "function":
		return "a function is written (fn [(x Type) ...] body)"
	case "when", "unless", "elif", "else", "then":
		return "write (if condition when-true when-false), or (cond (condition value) ... (else value))"
	case "case", "switch":
		return "write (match value ((Ctor x ...) body) ...)"
	case "let*", "letrec", "define", "def", "where":
		return "write (let [(x Type value) ...] body); only a top-level defn can be recursive"
	case "do", "begin", "progn", "return", "set!":
		return "there are no statements: a body is one expression, and (let (x Type value) body) names a step"
	case "for", "while", "loop":
		return "there are no loops; write a function that calls itself"
	case "assoc", "update", "set":
		return "a record with other values is (with record field value ...)"
	case "...":
		return "write an expression in its place"
	case "self", "recur":
		return "a function calls itself by its own name"
	case "forall":
		return "a property's binders stand for all values already: " + propShape
	case "True", "#t", "TRUE":
		return "write true"
	case "False", "#f", "FALSE":
		return "write false"
	case "null", "undefined":
		return "there is no null; use (None) of Option, or (Nil) for the empty list"
	case "car", "cdr":
		return "take a list apart with (match xs ((Nil) ...) ((Cons head tail) ...))"
	case "fn", "let", "if", "match", "list", ".":
		return fmt.Sprintf("%s comes first inside parentheses: (%[1]s ...)", name)
	}
	if isForeignComment(name) {
		return "a comment starts with ;"
	}
	return ""
}

// punctuationHabit explains a name that has swallowed another language's
// punctuation, since only spaces and brackets end a name.
func punctuationHabit(name string) string {
	before, field, dotted := strings.Cut(name, ".")
	switch {
	case strings.HasPrefix(name, "'"):
		return `strings take double quotes, and a character is its code point, an Int; there is no quoting of forms`
	case strings.Contains(name, ","):
		return "separate items with spaces, not commas"
	case strings.Contains(name, ":"):
		return "there are no colons: a record is {field value ...} and a parameter is (name Type)"
	case isDigit(name[0]):
		return "this is not a number: write 12 for an Int, 1.5 or 3/2 for a Rat, and 1.5f for a Float"
	case dotted && field != "":
		if before == "" {
			before = "record"
		}
		return fmt.Sprintf("a field is read with (. %s %s)", before, field)
	case len(name) > 1 && name[0] == '-':
		return fmt.Sprintf("negation is (neg %s)", name[1:])
	case len(name) > 2 && strings.ContainsAny(name, "+*"):
		return "the operator comes first, with spaces between the operands: (+ a b)"
	}
	return ""
}

func typeHabit(name string) string {
	switch strings.ToLower(name) {
	case "string", "text":
		return "the type of strings is Str"
	case "integer", "nat", "long", "i32", "i64", "int64", "number", "uint":
		return "the type of whole numbers is Int, which has no bounds"
	case "boolean":
		return "write Bool"
	case "double", "f64", "float64", "real", "decimal", "rational":
		return "write Float for binary64, or Rat for exact fractions"
	case "char", "rune", "byte":
		return "a character is its code point, an Int"
	case "unit", "void":
		return "the type with one value is the empty record {}"
	case "maybe":
		return "an optional value is an (Option Type)"
	case "array", "vec", "vector":
		return "a sequence is a (List Type)"
	case ":", "::":
		return "a type follows its name with no colon: (x Int)"
	}
	if strings.Contains(name, "<") {
		return "type arguments go in parentheses: (List Int)"
	}
	return ""
}

// standardHint explains a name that looks built in, and is an ordinary
// definition of the standard library.
func standardHint(name string) string {
	var declaration string
	switch name {
	case "List", "Nil", "Cons":
		declaration = "(data List [a] (Nil) (Cons a (List a)))"
	case "Str", "SNil", "SCons":
		declaration = "(data Str [] (SNil) (SCons Int Str))"
	case "Option", "None", "Some":
		declaration = "(data Option [a] (None) (Some a))"
	case "Result", "Ok", "Err":
		declaration = "(data Result [a e] (Ok a) (Err e))"
	case "Pair":
		declaration = "(data Pair [a b] (Pair a b))"
	default:
		return ""
	}
	return "run `oath init` to add the standard library to the store, or declare " + declaration
}

func libraryHint(name string) string {
	switch name {
	case "length", "append", "reverse", "map", "filter", "foldl", "foldr", "sum", "min", "max", "abs", "take", "drop":
		return "no function is built in; run `oath init` for the standard library, or define " + name + " first"
	}
	return ""
}
