package eval

// The number of objects in a machine's first arena, and in its largest.
const (
	minArena = 1 << 7
	maxArena = 1 << 15
)

// An arena holds the objects that a run builds. A property's result is a bare
// Bool, so after each case all of them are dead and the space is used again,
// with no work for the garbage collector. What does not fit comes from Go's
// heap, where a long run's dead values can be collected.
type arena struct {
	objects []object
	fields  []Value
	// The numbers in use.
	nObjects, nFields int

	size       int  // of objects, when it was made
	overflowed bool // in this run
	lent       bool // something outside the machine may point into it
}

func (a *arena) fits(fields int) bool {
	return a.nObjects < len(a.objects) && a.nFields+fields <= len(a.fields)
}

// take returns an object whose fields the caller fills in. It must fit.
func (a *arena) take(head any, fields int) *object {
	o := &a.objects[a.nObjects]
	o.head, o.fields = head, a.fields[a.nFields:a.nFields+fields]
	a.nObjects++
	a.nFields += fields
	return o
}

// new returns an object with a copy of fields.
func (a *arena) new(head any, fields []Value) *object {
	if !a.fits(len(fields)) {
		a.overflowed = true
		return newObject(head, fields)
	}
	o := a.take(head, len(fields))
	copy(o.fields, fields)
	return o
}

// lend notes that a value of this run has left the machine.
func (a *arena) lend() { a.lent = true }

// reset makes the arena ready for the next run.
func (a *arena) reset() {
	switch {
	case a.overflowed && len(a.objects) < maxArena:
		a.size = min(max(4*a.size, minArena), maxArena)
		a.objects, a.fields = make([]object, a.size), make([]Value, 2*a.size)
	case a.lent:
		a.objects, a.fields = a.objects[a.nObjects:], a.fields[a.nFields:]
	}
	a.nObjects, a.nFields, a.overflowed, a.lent = 0, 0, false, false
}
