package eval

import "github.com/oath/oath/o1"

// A native is the head of a generated function (SPEC §3.2). The function's
// parameters are the fields of its object.
type native uint8

const (
	identity native = iota // no fields
	affine                 // factor, offset
	constant               // result
	table                  // key, result, key, result, …, default
)

// A hostFunc is the head of a function written in Go.
type hostFunc struct{ call func(Value) (Value, error) }

// Identity returns the function that gives back its argument.
func Identity() Value { return Value{obj: &object{head: identity}} }

// Affine returns the function a*x + b on integers.
func Affine(a, b int64) Value { return Value{obj: newObject(affine, []Value{Int(a), Int(b)})} }

// Constant returns the function that always gives v.
func Constant(v Value) Value { return Value{obj: newObject(constant, []Value{v})} }

// An Entry is one row of a [Table].
type Entry struct{ Key, Result Value }

// Table returns the function that gives the result of the first entry whose
// key equals the argument, or else the default (SPEC §4).
func Table(entries []Entry, otherwise Value) Value {
	fields := make([]Value, 0, 2*len(entries)+1)
	for _, e := range entries {
		fields = append(fields, e.Key, e.Result)
	}
	return Value{obj: &object{table, append(fields, otherwise)}}
}

// Table takes apart a function made by [Table], or by [Constant], which has no
// entries.
func (v Value) Table() (entries []Entry, otherwise Value, ok bool) {
	if head := v.head(); head != table && head != constant {
		return nil, Value{}, false
	}
	rest := v.obj.fields
	for ; len(rest) > 1; rest = rest[2:] {
		entries = append(entries, Entry{rest[0], rest[1]})
	}
	return entries, rest[0], true
}

// Affine takes apart a function made by [Affine], or by [Identity].
func (v Value) Affine() (a, b int64, ok bool) {
	switch v.head() {
	case identity:
		return 1, 0, true
	case affine:
		return v.obj.fields[0].word, v.obj.fields[1].word, true
	}
	return 0, 0, false
}

// Host returns a function value that calls f. An error from f ends the run and
// is returned as it is. f may keep its argument, but must not use the machine
// that calls it.
func Host(f func(Value) (Value, error)) Value {
	return Value{obj: &object{head: &hostFunc{f}}}
}

// applyNative applies a function that is no closure.
func (m *Machine) applyNative(f, arg Value) (Value, error) {
	if host, ok := f.obj.head.(*hostFunc); ok {
		// A call of the host cannot be made twice, so it needs an exact run.
		if m.estimator.active {
			return Value{}, errInexact
		}
		m.estimator.allowed = false
		m.arena.lend()
		return host.call(arg)
	}
	fields := f.obj.fields
	switch f.obj.head.(native) {
	case identity:
		return arg, nil
	case affine:
		product, err := m.primitive(o1.OpMul, fields[0], arg)
		if err != nil {
			return Value{}, err
		}
		return m.primitive(o1.OpAdd, product, fields[1])
	}
	for ; len(fields) > 1; fields = fields[2:] {
		// A key that holds a function matches nothing.
		switch m.comparison.compare(fields[0], arg, byLanguage) {
		case alike:
			return fields[1], nil
		case uncertain:
			return Value{}, errInexact
		}
	}
	return fields[0], nil
}
