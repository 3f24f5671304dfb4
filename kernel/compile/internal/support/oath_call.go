package support

//lint:file-ignore U1000 Generated code uses it.

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
)

// Every error of this package wraps one of these, or is the error that a
// function given as an argument returned.
var (
	// ErrFault is a runtime error of the language, such as a division by zero.
	ErrFault = errors.New("runtime error")
	// ErrArgument is a Go value that stands for no Oath value, such as nil.
	ErrArgument = errors.New("invalid argument")
	// ErrResult is a result that its Go type cannot hold.
	ErrResult = errors.New("result out of range")
	// ErrLimit is a call that nests too deep or needs too much memory.
	ErrLimit = errors.New("limit reached")
)

// An oathFailure is the panic that carries an error to the exported function.
type oathFailure struct{ err error }

func oathFail(kind error, format string, args ...any) oathFailure {
	return oathFailure{fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))}
}

// An oathFault is the panic for a runtime error. Compiled code may meet errors
// in another order than the language does, so only the interpreter's counts.
type oathFault string

// oathRetry is the panic by which compiled code leaves a call to the
// interpreter. Functions are pure, so the call can start again.
type oathRetry struct{}

// oathRequire leaves the call to the interpreter unless ok.
func oathRequire(ok bool) {
	if !ok {
		panic(oathRetry{})
	}
}

// oathIs reports whether x, which must not be nil, is the constructor C.
func oathIs[C any](x any) bool {
	_, is := x.(C)
	oathRequire(x != nil)
	return is
}

// oathChecked returns x, which must be one of the n values of its type.
func oathChecked[E ~int](x E, n uint) E {
	if uint(x) >= n {
		panic(oathRetry{})
	}
	return x
}

// oathCatch ends a panic with an error.
func oathCatch(err *error) {
	switch r := recover().(type) {
	case nil:
	case oathFailure:
		*err = r.err
	case oathFault:
		*err = oathFail(ErrFault, "%s", r).err
	default:
		*err = fmt.Errorf("%w: panic: %v", ErrArgument, r)
	}
}

// oathResult unwraps what a function value returned.
func oathResult[T any](result T, err error) T {
	if err != nil {
		panic(oathFailure{err})
	}
	return result
}

// A depth counts the stack that a call has used, in units of about 512 bytes.
// Once it has the bit oathStackFull, the call goes on with a fresh stack, and
// the bits above count those.
const (
	oathStackFull = 1 << 15
	oathMaxStacks = 256
)

// oathDeeper runs f on a new goroutine and waits for it. Go cannot recover from
// a stack overflow, so no one stack may come near the limit.
func oathDeeper(depth int, f func(depth int)) {
	stacks := depth/(2*oathStackFull) + 1
	if stacks >= oathMaxStacks {
		panic(oathFail(ErrLimit, "recursion too deep (likely non-termination)"))
	}
	var failure any
	returned, done := false, make(chan struct{})
	go func() {
		defer close(done)
		defer func() { failure = recover() }()
		f(stacks * 2 * oathStackFull)
		returned = true
	}()
	<-done
	if failure != nil {
		panic(failure)
	} else if !returned {
		runtime.Goexit()
	}
}

// oathMaxBytes bounds one list or string, and what a loop may add to the heap.
const oathMaxBytes = 1 << 30

func oathOutOfMemory() oathFailure {
	return oathFail(ErrLimit, "values of more than 1 GiB (likely non-termination)")
}

// An oathWatch stops a loop that allocates and may never end.
type oathWatch struct {
	turns uint32
	start uint64
}

func (w *oathWatch) turn() {
	if w.turns++; w.turns%4096 == 0 {
		w.start = oathCheckHeap(w.start)
	}
}

// oathCheckHeap fails if the live heap has grown too far from start. The first
// call has 0 for it, and returns it.
func oathCheckHeap(start uint64) uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := sample[0].Value.Uint64()
	if start == 0 {
		return live + 1
	}
	if live > start+oathMaxBytes {
		panic(oathOutOfMemory())
	}
	return start
}
