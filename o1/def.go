package o1

// A Def is a [*Data] or a [*Func]: the only thing that is ever hashed.
type Def interface {
	// Kind is "data" or "func", as the journal and reports have it.
	Kind() string
	isDef()
}

// A Data defines a datatype. Ctors holds each constructor's field types.
type Data struct {
	TypeVars int
	Ctors    [][]Type
}

// A Func defines a value, usually a function, and the properties it swears.
type Func struct {
	TypeVars int
	Type     Type
	Body     Term
	Props    []Prop
}

// A Prop claims that Body is true for all values of its binders. The first
// binder is the outermost.
type Prop struct {
	Binders []Type
	Body    Term
}

// A PropRef names one property of a stored function.
type PropRef struct {
	Def  ID  `json:"def"`
	Prop int `json:"prop"`
}

// Kind returns "data".
func (*Data) Kind() string { return "data" }

// Kind returns "func".
func (*Func) Kind() string { return "func" }

func (*Data) isDef() {}
func (*Func) isDef() {}

// Fields returns the field types of constructor ctor in the instance t of d:
// type arguments substituted, and rec resolved to t's datatype (SPEC §2.1).
func (d *Data) Fields(t *DataType, ctor int) []Type {
	s := substitution{args: t.Args, self: t}
	fields := make([]Type, len(d.Ctors[ctor]))
	for i, f := range d.Ctors[ctor] {
		fields[i] = s.apply(f)
	}
	return fields
}
