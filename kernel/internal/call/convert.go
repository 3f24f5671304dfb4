package call

import (
	"context"
	"fmt"
	"math/big"
	"reflect"
	"slices"

	"github.com/oath/oath/eval"
	"github.com/oath/oath/kernel/internal/boundary"
)

// A conversion is that of one value. The result shares no memory with it. ctx is
// for the functions that it holds.
type conversion struct {
	meter
	ctx context.Context
}

// FromGo returns the Oath value of v.
func (p *Plan) FromGo(ctx context.Context, v reflect.Value) (eval.Value, error) {
	return (&conversion{ctx: ctx}).fromGo(p, v)
}

// ToGo returns the Go value of v.
func (p *Plan) ToGo(ctx context.Context, v eval.Value) (reflect.Value, error) {
	into := reflect.New(p.Go).Elem()
	return into, (&conversion{ctx: ctx}).toGo(p, v, into)
}

func (c *conversion) fromGo(p *Plan, v reflect.Value) (none eval.Value, err error) {
	err = c.enter()
	defer func() { c.depth-- }()
	if err != nil {
		return none, err
	}
	if is(reflect.Pointer, reflect.Interface, reflect.Func)(p.Go) && v.IsNil() && p.Kind != Option {
		return none, errNil
	}
	switch p.Kind {
	case Int:
		return intFromGo(v)
	case Bool:
		return eval.Bool(v.Bool()), nil
	case Rat:
		r := v.Interface().(*big.Rat)
		return eval.Rat(new(big.Rat).Set(r)), checkBits(max(r.Num().BitLen(), r.Denom().BitLen()))
	case Float:
		return eval.Float(v.Float()), nil
	case Str:
		return boundary.ToStr(p.oath.ctors[0].data, v.String()), nil
	case List:
		elems := make([]eval.Value, v.Len())
		for i := range elems {
			elems[i], err = c.fromGo(p.Parts[0], v.Index(i))
			if err != nil {
				return none, atIndex(i, err)
			}
		}
		return p.oath.list(elems), nil
	case Enum:
		n, _ := intFromGo(v)
		if index, small := n.Int64(); small && 0 <= index && index < int64(len(p.oath.ctors)) {
			return p.oath.ctors[index].build(), nil
		}
		return none, fmt.Errorf("%v is no constructor of %s, which has %d", n, p.oath.text, len(p.oath.ctors))
	case Option, Result:
		return c.taggedFromGo(p, v)
	case Struct:
		return c.structFromGo(p, reflect.Indirect(v))
	case Sum:
		c.depth--
		defer func() { c.depth++ }()
		if i := slices.IndexFunc(p.Parts, func(part *Plan) bool { return part.Go == v.Elem().Type() }); i >= 0 {
			return c.fromGo(p.Parts[i], v.Elem())
		}
		return none, fmt.Errorf("%v is no variant of %s", v.Elem().Type(), p.oath.text)
	}
	return p.hostFunction(c.ctx, v), nil
}

func intFromGo(v reflect.Value) (eval.Value, error) {
	switch {
	case v.CanInt():
		return eval.Int(v.Int()), nil
	case v.CanUint() && int64(v.Uint()) >= 0:
		return eval.Int(int64(v.Uint())), nil
	case v.CanUint():
		return eval.BigInt(new(big.Int).SetUint64(v.Uint())), nil
	}
	n := v.Interface().(*big.Int)
	return eval.BigInt(new(big.Int).Set(n)), checkBits(n.BitLen())
}

// field returns the value of part i of the Go struct v.
func (c *conversion) field(p *Plan, v reflect.Value, i int) (eval.Value, error) {
	value, err := c.fromGo(p.Parts[i], v.Field(p.Fields[i]))
	return value, atField(v, p.Fields[i], err)
}

func atField(v reflect.Value, i int, err error) error {
	if err == nil {
		return nil
	}
	return at("."+v.Type().Field(i).Name, err)
}

func (c *conversion) structFromGo(p *Plan, v reflect.Value) (_ eval.Value, err error) {
	members := make([]eval.Value, len(p.Parts))
	for i := range members {
		members[i], err = c.field(p, v, i)
		if err != nil {
			return eval.Value{}, err
		}
	}
	return p.ctor.build(members...), nil
}

func (c *conversion) taggedFromGo(p *Plan, v reflect.Value) (eval.Value, error) {
	ctors := p.oath.ctors
	switch {
	case p.Fields == nil && v.IsNil(), p.Kind == Option && p.Fields != nil && !v.Field(p.Fields[1]).Bool():
		return ctors[0].build(), nil
	case p.Fields == nil:
		if p.Parts[0].Go != p.Go {
			v = v.Elem()
		}
		some, err := c.fromGo(p.Parts[0], v)
		return ctors[1].build(some), err
	case p.Kind == Option:
		some, err := c.field(p, v, 0)
		return ctors[1].build(some), err
	}
	index := 1
	if v.Field(p.Fields[2]).Bool() {
		index = 0
	}
	content, err := c.field(p, v, index)
	return ctors[index].build(content), err
}

// toGo sets into, which has the zero value.
func (c *conversion) toGo(p *Plan, v eval.Value, into reflect.Value) error {
	err := c.enter()
	defer func() { c.depth-- }()
	if err != nil {
		return err
	}
	switch p.Kind {
	case Int:
		return intToGo(v, into)
	case Bool:
		into.SetBool(v.Bool())
	case Rat:
		into.Set(reflect.ValueOf(new(big.Rat).Set(v.Rat())))
	case Float:
		into.SetFloat(v.Float())
	case Str:
		s, err := boundary.FromStr(v)
		c.nodes += len(s) / 8
		into.SetString(s)
		return err
	case List:
		return c.listToGo(p, v, into)
	case Enum:
		return intToGo(eval.Int(int64(p.oath.ctorOf(v).index)), into)
	case Option, Result:
		return c.taggedToGo(p, v, into)
	case Struct:
		return c.structToGo(p, v, into)
	case Sum:
		part := p.Parts[p.oath.ctorOf(v).index]
		variant := reflect.New(part.Go).Elem()
		err = c.structToGo(part, v, variant)
		into.Set(variant)
	case Function:
		if !p.hasError {
			return fmt.Errorf("%v has no error to return, and an Oath function can fail", p.Go)
		}
		into.Set(p.goFunction(context.WithoutCancel(c.ctx), v, nil))
	}
	return err
}

func intToGo(v eval.Value, into reflect.Value) error {
	n, small := v.Int64()
	switch {
	case into.Kind() == reflect.Pointer:
		into.Set(reflect.ValueOf(new(big.Int).Set(v.BigInt())))
	case into.CanInt() && small && !into.OverflowInt(n):
		into.SetInt(n)
	case into.CanUint() && v.BigInt().IsUint64() && !into.OverflowUint(v.BigInt().Uint64()):
		into.SetUint(v.BigInt().Uint64())
	case v.BigInt().BitLen() > 256:
		return fmt.Errorf("a number of %d bits does not fit in %v", v.BigInt().BitLen(), into.Type())
	default:
		return fmt.Errorf("%v does not fit in %v", v, into.Type())
	}
	return nil
}

func (c *conversion) listToGo(p *Plan, v eval.Value, into reflect.Value) error {
	length := 0
	for cell := v.Fields(); len(cell) > 0; cell = cell[1].Fields() {
		length++
	}
	into.Grow(length)
	into.SetLen(length)
	for i := range length {
		if err := c.toGo(p.Parts[0], v.Fields()[0], into.Index(i)); err != nil {
			return atIndex(i, err)
		}
		v = v.Fields()[1]
	}
	return nil
}

func (c *conversion) setField(p *Plan, v eval.Value, into reflect.Value, i int) error {
	return atField(into, p.Fields[i], c.toGo(p.Parts[i], v, into.Field(p.Fields[i])))
}

// pointTo makes a pointer point to a new value, and returns that.
func pointTo(pointer reflect.Value) reflect.Value {
	pointer.Set(reflect.New(pointer.Type().Elem()))
	return pointer.Elem()
}

func (c *conversion) structToGo(p *Plan, v eval.Value, into reflect.Value) error {
	if into.Kind() == reflect.Pointer {
		into = pointTo(into)
	}
	for i, member := range p.ctor.open(v) {
		if err := c.setField(p, member, into, i); err != nil {
			return err
		}
	}
	return nil
}

func (c *conversion) taggedToGo(p *Plan, v eval.Value, into reflect.Value) error {
	contents, index := v.Fields(), p.oath.ctorOf(v).index
	switch {
	case len(contents) == 0:
		return nil
	case p.Fields == nil && p.Parts[0].Go == p.Go:
		return c.toGo(p.Parts[0], contents[0], into)
	case p.Fields == nil:
		return c.toGo(p.Parts[0], contents[0], pointTo(into))
	case p.Kind == Option:
		index = 0
	}
	into.Field(p.Fields[len(p.Parts)]).SetBool(index == 0)
	return c.setField(p, contents[0], into, index)
}
