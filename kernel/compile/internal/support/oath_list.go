package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"slices"
	"unsafe"
)

// An oathCall is the scratch state of one call of an exported function.
type oathCall struct {
	rooms [4]oathRoom // the most recent first
	stack oathRoom    // the latest that a list has to itself
	text  oathRoom    // shared by short strings
	ints  []int64     // what is left of an array that short lists share
	depth int         // at the call of a function value

	long   map[unsafe.Pointer]oathRoom // older rooms, by their last element
	pinned int                         // the bytes that long keeps alive
	wasted int                         // the bytes copied beyond what a cons may cost
}

// An oathRoom is an array that fills from its end, so that a list that starts
// at front can take another element in constant time.
type oathRoom struct {
	front      unsafe.Pointer
	free, used int // bytes before front, and from it
}

// take claims size bytes, which must be free.
func (r *oathRoom) take(size int) unsafe.Pointer {
	r.front, r.free, r.used = unsafe.Add(r.front, -size), r.free-size, r.used+size
	return r.front
}

func (r *oathRoom) lastByte() unsafe.Pointer { return unsafe.Add(r.front, r.used-1) }

// oathExtend returns xs with n more elements in front, for the caller to set.
func oathExtend[T any](c *oathCall, n int, xs []T) []T {
	p, size := unsafe.Pointer(unsafe.SliceData(xs)), n*int(unsafe.Sizeof(xs[0]))
	for i := range c.rooms {
		if r := &c.rooms[i]; r.front == p && r.free > size {
			return unsafe.Slice((*T)(r.take(size)), n+len(xs))
		}
	}
	return oathMove(c, n, xs, false)
}

// oathExtendOwn is oathExtend for a list whose array nothing else can reach, so
// that all before it may be overwritten, even what was taken off its front. The
// list takes the whole of its room, and then oathStepBack can do the same.
func oathExtendOwn[T any](c *oathCall, n int, xs []T) []T {
	for i := range c.rooms {
		r := &c.rooms[i]
		if uintptr(unsafe.Pointer(unsafe.SliceData(xs)))-uintptr(r.front) < uintptr(r.used) {
			r.take(max(r.free, 0))
			c.stack = *r
			if longer := oathStepBack(c, n, xs); longer != nil {
				return longer
			}
		}
	}
	return oathMove(c, n, xs, true)
}

// oathStepBack returns nil unless xs is in the room that oathExtendOwn last found.
func oathStepBack[T any](c *oathCall, n int, xs []T) []T {
	p, size := unsafe.Pointer(unsafe.SliceData(xs)), n*int(unsafe.Sizeof(xs[0]))
	if at := uintptr(p) - uintptr(c.stack.front); at < uintptr(size) || at >= uintptr(c.stack.used) {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Add(p, -size)), n+len(xs))
}

// oathShortList is the size in bytes up to which a copy counts as constant time.
const oathShortList = 256

// oathMove extends a list for which no recent room will do.
//
// A long list that is extended twice over has to be copied. If that keeps
// happening the call would take quadratic time, so it is left to the
// interpreter, whose lists are linked.
func oathMove[T any](c *oathCall, n int, xs []T, own bool) []T {
	each := int(unsafe.Sizeof(xs[0]))
	oathCheckSize((n + len(xs)) * max(each, 1))
	if each == 0 {
		return make([]T, n+len(xs))
	}
	p, size, spare := unsafe.Pointer(unsafe.SliceData(xs)), len(xs)*each, len(xs)+max(2, 64/each)
	if size > oathShortList {
		room, seen := c.withdraw(oathRoom{front: p, used: size})
		if own && room.free >= 0 && room.used > size {
			room.take(size - room.used)
		}
		if room.front == p && room.free > n*each {
			p = room.take(n * each)
			c.admit(room)
			return unsafe.Slice((*T)(p), n+len(xs))
		}
		if seen && (room.front != p || room.free < 0) {
			const allowance = 4096
			spare, c.wasted = 8, c.wasted+size-allowance-64*n*each
			oathRequire(c.wasted/16 < size+1<<16)
		} else {
			room.free = -1 // it has moved out, and a second time is waste
		}
		c.park(room)
	}
	array := make([]T, spare+n+len(xs))
	copy(array[spare+n:], xs)
	c.admit(oathRoom{unsafe.Pointer(&array[spare]), spare * each, size + n*each})
	return array[spare:]
}

// withdraw takes out the room that ends as list does, or else returns list.
func (c *oathCall) withdraw(list oathRoom) (room oathRoom, found bool) {
	last := list.lastByte()
	for i, r := range c.rooms {
		if r.used > 0 && r.lastByte() == last {
			c.rooms[i] = oathRoom{}
			return r, true
		}
	}
	room, found = c.long[last]
	if !found {
		return list, false
	}
	delete(c.long, last)
	c.pinned -= room.used
	return room, true
}

// admit makes r the most recent room.
func (c *oathCall) admit(r oathRoom) {
	if oldest := c.rooms[3]; oldest.used > oathShortList {
		c.park(oldest)
	}
	c.rooms = [4]oathRoom{r, c.rooms[0], c.rooms[1], c.rooms[2]}
}

// park remembers r. Dead lists are among those remembered, so now and then all
// are forgotten, which costs each live one a copy.
func (c *oathCall) park(r oathRoom) {
	c.pinned += r.used
	if c.long == nil || c.pinned/8 > 8<<20+r.used {
		c.long, c.pinned = map[unsafe.Pointer]oathRoom{}, r.used
	}
	c.long[r.lastByte()] = r
}

func oathCheckSize(bytes int) {
	if bytes > oathMaxBytes {
		panic(oathOutOfMemory())
	}
}

// oathIntBuffer returns an empty list with room for n integers. Short ones are
// cut from one array, which is small since any of them keeps it alive.
func oathIntBuffer(c *oathCall, n int) []int64 {
	const short, shared = 32, 128
	if n > short {
		return make([]int64, 0, n)
	}
	if c.ints == nil {
		c.ints = make([]int64, n) // many calls need only one
	} else if n > len(c.ints) {
		c.ints = make([]int64, shared)
	}
	buf := c.ints[:0:n]
	c.ints = c.ints[n:]
	return buf
}

// oathPushAll appends xs to a list that is being built.
func oathPushAll[T any](buf, xs []T) []T {
	oathCheckSize((len(buf) + len(xs)) * max(int(unsafe.Sizeof(xs[0])), 1))
	if len(xs) == 1 { // the usual end of a merge, and cheaper than a copy
		return append(buf, xs[0])
	}
	return append(buf, xs...)
}

// oathFinish returns the list that was built in buf.
func oathFinish[T any](buf []T) []T {
	if buf == nil {
		return []T{}
	}
	return buf
}

// oathJoin returns the list that was built in buf, followed by tail. Its cost
// does not depend on the length of tail.
func oathJoin[T any](c *oathCall, buf, tail []T) []T {
	switch {
	case len(buf) == 0:
		return oathFinish(tail)
	case len(tail) <= 8*len(buf)+16:
		return oathPushAll(buf, tail)
	}
	tail = oathExtend(c, len(buf), tail)
	copy(tail, buf)
	return tail
}

// oathConcat is oathJoin for a front that is no buffer.
func oathConcat[T any](c *oathCall, front, tail []T) []T {
	if len(tail) == 0 {
		return append([]T{}, front...)
	}
	return oathJoin(c, slices.Clip(front), tail)
}

// oathDrop branches, so that Go can remove a test whose answer it knows.
func oathDrop[T any](xs []T, n int64) []T {
	if n <= 0 {
		return xs
	} else if n <= int64(len(xs)) {
		return xs[n:]
	}
	return xs[len(xs):]
}

func oathDedupe[T comparable](xs []T) []T {
	out, seen := []T{}, map[T]bool{}
	for _, x := range xs {
		if !seen[x] {
			out, seen[x] = append(out, x), true
		}
	}
	return out
}

func oathReverse[T any](xs []T) []T {
	out := make([]T, len(xs))
	for i := range xs {
		out[len(out)-1-i] = xs[i]
	}
	return out
}

func oathReverseOwn[T any](xs []T) []T {
	slices.Reverse(xs)
	return xs
}

// oathCopyEach replaces each element of xs with its copy.
func oathCopyEach[T any](xs []T, clone func(T) T) []T {
	for i, x := range xs {
		xs[i] = clone(x)
	}
	return xs
}
