package call

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/internal/budget"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/internal/boundary"
	"github.com/oath/oath/o1"
)

// A decoder reads JSON token by token, so that it sees a repeated key.
type decoder struct {
	*json.Decoder
	meter
}

// bytesPerByte is the most memory that values take for each byte of their JSON.
const bytesPerByte = 100

func decode(ctx context.Context, t *oathType, raw []byte) (eval.Value, error) {
	if !text.IsUnicodeJSON(raw) {
		return eval.Value{}, errors.New("it holds invalid UTF-8, or half of a surrogate pair")
	}
	if err := budget.Keep(ctx, bytesPerByte*len(raw)); err != nil {
		return eval.Value{}, err
	}
	d := &decoder{Decoder: json.NewDecoder(bytes.NewReader(raw))}
	d.UseNumber()
	v, err := d.value(t)
	if err != nil {
		return v, err
	}
	if _, err := d.Token(); err != io.EOF {
		return v, errors.New("more follows its JSON")
	}
	return v, nil
}

func (d *decoder) token() (json.Token, error) {
	token, err := d.Token()
	if err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	return token, nil
}

func (d *decoder) value(t *oathType) (eval.Value, error) {
	if t.kind == Variable {
		tree, err := d.anything()
		return opaqueValue(tree), err
	}
	if t.kind == Option && t.elem().kind == Variable {
		tree, err := d.anything()
		if tree == nil {
			return t.ctors[0].build(), err
		}
		return t.ctors[1].build(opaqueValue(tree)), err
	}
	token, err := d.token()
	if err != nil {
		if t.kind == Str || t.kind == Enum {
			err = fmt.Errorf("%w (a string needs double quotes)", err)
		}
		return eval.Value{}, err
	}
	return d.from(t, token)
}

func (d *decoder) anything() (tree any, err error) {
	if err := d.Decode(&tree); err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	return tree, nil
}

// opaqueValue returns decoded JSON as the value of a type variable.
func opaqueValue(tree any) eval.Value {
	var e encoder
	e.plain(tree)
	return boundary.ToStr(opaque, string(e.text))
}

// from reads the value that starts with token.
func (d *decoder) from(t *oathType, token json.Token) (none eval.Value, err error) {
	err = d.enter()
	defer func() { d.depth-- }()
	if err != nil {
		return none, err
	}
	number, isNumber := token.(json.Number)
	text, isText := token.(string)
	truth, isBool := token.(bool)
	isObject := token == json.Delim('{')
	switch {
	case t.kind == Int && isNumber:
		return decodeInt(string(number))
	case t.kind == Bool && isBool:
		return eval.Bool(truth), nil
	case t.kind == Rat && (isNumber || isText):
		r, err := decodeRat(string(number) + text)
		return eval.Rat(r), err
	case t.kind == Float && (isNumber || slices.Contains(nonFinite, text)):
		x, err := strconv.ParseFloat(string(number)+text, 64)
		if err != nil {
			return none, fmt.Errorf("%.40s is too large for a Float", number)
		}
		return eval.Float(x), nil
	case t.kind == Str && isText:
		return boundary.ToStr(t.ctors[0].data, text), nil
	case (t.kind == List || t.kind == Option) && token == nil:
		return t.ctors[0].build(), nil
	case t.kind == List && token == json.Delim('['):
		elems, err := d.array(func(int) *oathType { return t.elem() })
		return t.list(elems), err
	case t.kind == Option && t.elem().kind != Option:
		some, err := d.from(t.elem(), token)
		return t.ctors[1].build(some), err
	case t.kind == Struct && isObject:
		return d.object(t.ctors[0], t)
	case (t.kind == Enum || t.kind == Sum) && isText:
		return t.bareCtor(text)
	case (t.kind == Sum || t.kind == Result || t.kind == Option) && isObject:
		return d.tagged(t)
	case t.kind == Function:
		return none, fmt.Errorf("%s is a function, which JSON cannot give", t.text)
	}
	return none, fmt.Errorf("%s needs %s, not %s", t.text, jsonForms[t.kind], describeToken(token))
}

var jsonForms = map[Kind]string{
	Int: "a whole number", Bool: "true or false", Rat: `a number or a string such as "3/4"`, Float: "a number",
	Str: "a string", List: "an array", Option: `null or {"Some": …}`, Result: `{"Ok": …} or {"Err": …}`,
	Enum: "a constructor's name", Struct: "an object", Sum: `"Constructor" or {"Constructor": …}`,
}

func describeToken(token json.Token) string {
	switch token {
	case nil:
		return "null"
	case json.Delim('['):
		return "an array"
	case json.Delim('{'):
		return "an object"
	}
	if text, ok := token.(string); ok {
		return fmt.Sprintf("%.40q", text)
	}
	return fmt.Sprintf("%.40s", fmt.Sprint(token))
}

func decodeInt(text string) (eval.Value, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return eval.Int(n), nil
	}
	r, err := decodeRat(text)
	if err == nil && !r.IsInt() {
		err = fmt.Errorf("%v needs a whole number, not %.40s", o1.IntType, text)
	}
	return eval.BigInt(r.Num()), err
}

var rational = regexp.MustCompile(`^-?\d+(?:/[1-9]\d*|(?:\.\d+)?(?:[eE][-+]?\d{1,3})?)$`)

// decodeRat never returns nil.
func decodeRat(text string) (*big.Rat, error) {
	const bitsPerDigit = 4 // at most
	r := new(big.Rat)
	if len(text) > o1.MaxIntBits/bitsPerDigit {
		return r, checkBits(bitsPerDigit * len(text))
	}
	// In a fraction, SetString would read a leading zero as octal.
	if numerator, denominator, isFraction := strings.Cut(text, "/"); isFraction && rational.MatchString(text) {
		n, _ := new(big.Int).SetString(numerator, 10)
		text = n.String() + "/" + denominator
	}
	if rational.MatchString(text) {
		if parsed, ok := new(big.Rat).SetString(text); ok {
			return parsed, nil
		}
	}
	return r, fmt.Errorf("%.40q is no number such as 3/4, 0.75 or 75e-2, with an exponent under 1000", text)
}

// array reads elements up to the end of an array. typeOf is nil for one too many.
func (d *decoder) array(typeOf func(int) *oathType) (elems []eval.Value, err error) {
	for i := 0; d.More(); i++ {
		if typeOf(i) == nil {
			return nil, fmt.Errorf("it has more than %d fields", i)
		}
		elem, err := d.value(typeOf(i))
		if err != nil {
			return nil, atIndex(i, err)
		}
		elems = append(elems, elem)
	}
	_, err = d.token()
	return elems, err
}

// object reads the members of c, up to the end of an object.
func (d *decoder) object(c *ctor, t *oathType) (none eval.Value, err error) {
	members, given := make([]eval.Value, len(c.members)), make([]bool, len(c.members))
	for d.More() {
		key, err := d.token()
		if err != nil {
			return none, err
		}
		i := slices.IndexFunc(c.members, func(f boundary.Field) bool { return f.Key == key })
		if i < 0 {
			return none, fmt.Errorf("%s has no field %s", t.text, describeToken(key))
		}
		if given[i] {
			return none, at("."+c.members[i].Key, errors.New("it is given twice"))
		}
		given[i] = true
		members[i], err = d.value(c.types[i])
		if err != nil {
			return none, at("."+c.members[i].Key, err)
		}
	}
	if _, err := d.token(); err != nil {
		return none, err
	}
	for i, member := range c.members {
		if !given[i] && c.types[i].kind != Option {
			return none, at("."+member.Key, fmt.Errorf("it is missing, and is of type %s", c.types[i].text))
		} else if !given[i] {
			members[i] = c.types[i].ctors[0].build()
		}
	}
	return c.build(members...), nil
}

func (t *oathType) ctorNamed(name string) (*ctor, error) {
	if i := slices.IndexFunc(t.ctors, func(c *ctor) bool { return c.name == name }); i >= 0 {
		return t.ctors[i], nil
	}
	return nil, notOneOf(name, t)
}

func (c *ctor) isBare() bool { return len(c.members) == 0 && c.record == nil }

func (t *oathType) bareCtor(name string) (eval.Value, error) {
	c, err := t.ctorNamed(name)
	if err != nil {
		return eval.Value{}, err
	}
	if !c.isBare() {
		return eval.Value{}, fmt.Errorf("%s has fields, so it is written {%q: …}", name, name)
	}
	return c.build(), nil
}

// tagged reads the rest of an object whose one key is a constructor.
func (d *decoder) tagged(t *oathType) (none eval.Value, err error) {
	key, err := d.token()
	name, isKey := key.(string)
	if err != nil || !isKey {
		return none, cmp.Or(err, notOneKey(t))
	}
	c, err := t.ctorNamed(name)
	if err != nil {
		return none, err
	}
	v, err := d.fields(c, t)
	if err != nil {
		return none, at("."+name, err)
	}
	end, err := d.token()
	if end != json.Delim('}') {
		return none, cmp.Or(err, notOneKey(t))
	}
	return v, nil
}

func notOneKey(t *oathType) error {
	return fmt.Errorf("%s needs an object with one key, its constructor", t.text)
}

// fields reads those of a constructor: a record, one value, or an array of several.
func (d *decoder) fields(c *ctor, t *oathType) (none eval.Value, err error) {
	if c.isBare() {
		return none, fmt.Errorf("it has no fields, so it is written %q", c.name)
	}
	if c.record == nil && len(c.types) == 1 {
		field, err := d.value(c.types[0])
		return c.build(field), err
	}
	token, err := d.token()
	switch {
	case err != nil:
		return none, err
	case c.record != nil && token == json.Delim('{'):
		return d.object(c, t)
	case c.record != nil:
		return none, fmt.Errorf("it needs an object, not %s", describeToken(token))
	case token != json.Delim('['):
		return none, fmt.Errorf("it needs an array of %d fields, not %s", len(c.types), describeToken(token))
	}
	types := append(slices.Clip(c.types), nil)
	fields, err := d.array(func(i int) *oathType { return types[i] })
	if err == nil && len(fields) < len(c.types) {
		err = fmt.Errorf("it needs %d fields, not %d", len(c.types), len(fields))
	}
	return c.build(fields...), err
}
