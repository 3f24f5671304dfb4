// Package trial runs terms of the logic on concrete inputs, so that the search
// spends no effort on what is false. It is not trusted: a counterexample found
// here counts only once Oath's evaluator has confirmed it.
package trial

import (
	"math/big"
	"slices"

	"github.com/oath/oath/smt/internal/trusted/logic"
)

// A Value is the result of a run. Values are immutable, and two of one sort
// are taken to be equal when their hashes are.
type Value struct {
	Hash uint64
	// N is an integer, a truth value, a constructor's index, or the seed of a
	// float or of a generated function.
	N    int64
	Args []*Value // fields, or what a closure captured
	Rat  *big.Rat

	code    *logic.Func // of a closure
	hole    *hole       // if the value depends on an input not yet chosen
	rival   *Value      // if it depends on whether that input, an integer, is this one
	unknown bool        // a hole, or undefined
	partial bool        // unknown, or with an unknown part
}

// Known reports whether v has no unknown part.
func (v *Value) Known() bool { return !v.partial }

// Is reports whether v is the given truth value.
func (v *Value) Is(b bool) bool { return !v.unknown && (v.N == 1) == b }

// undefined is the result of a fault, an overflow or a run that is too long.
// It spoils only what looks at it.
var undefined = &Value{Hash: 1, unknown: true, partial: true}

var truths = [2]Value{{Hash: 2}, {Hash: 3, N: 1}}

func truth(b bool) *Value {
	if b {
		return &truths[1]
	}
	return &truths[0]
}

func mix(h, x uint64) uint64 {
	h = (h*0xbf58476d1ce4e5b9 ^ x) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return h ^ h>>32
}

// maxInt bounds integers, so that no sum or product of two overflows.
const maxInt = 1 << 31

func (m *Machine) integer(n int64) *Value {
	if n < -maxInt || n > maxInt {
		return undefined
	}
	cached := &m.ints[uint64(n)%uint64(len(m.ints))]
	if *cached == nil || (*cached).N != n {
		*cached = &Value{Hash: mix(4, uint64(n)), N: n}
	}
	return *cached
}

func rational(r *big.Rat) *Value {
	if r.Num().BitLen() > 62 || r.Denom().BitLen() > 62 {
		return undefined
	}
	return &Value{Hash: mix(mix(5, uint64(r.Num().Int64())), r.Denom().Uint64()), Rat: r}
}

// construct builds a datum or a closure. It copies args.
func construct(tag int, code *logic.Func, args []*Value) *Value {
	var cell struct {
		Value
		inline [2]*Value
	}
	v := &cell.Value
	v.Hash, v.N, v.code, v.Args = mix(6, uint64(tag)), int64(tag), code, append(cell.inline[:0], args...)
	for _, a := range args {
		v.Hash = mix(v.Hash, a.Hash)
		v.partial = v.partial || a.partial
	}
	return v
}

// blocks returns the result of an operation that needs the unknown v. That is
// never a hole itself, which a comparison would take it for.
func (v *Value) blocks() *Value {
	if v.hole != nil && v.hole.pending == v {
		return v.hole.blocked
	}
	return v
}

// comparedWith returns whether the unknown v equals other.
func (v *Value) comparedWith(other *Value) *Value {
	h := v.hole
	switch {
	case h == nil || h.pending != v || h.sort.Kind != logic.IntSort || other.unknown:
		return v.blocks()
	case slices.Contains(h.excluded, other.N):
		return truth(false)
	}
	return &Value{Hash: mix(v.Hash, other.Hash), hole: h, rival: other, unknown: true, partial: true}
}

// equal compares two values as far as they are known.
func (m *Machine) equal(a, b *Value) *Value {
	switch {
	case !a.partial && !b.partial:
		return truth(a.Hash == b.Hash)
	case a.unknown:
		return a.comparedWith(b)
	case b.unknown:
		return b.comparedWith(a)
	case a.N != b.N:
		return truth(false)
	}
	if m.fuel--; m.fuel < 0 {
		return undefined
	}
	result := truth(true)
	for i := range a.Args {
		same := m.equal(a.Args[i], b.Args[i])
		if same.Is(false) {
			return same
		}
		if !result.unknown {
			result = same
		}
	}
	return result
}
