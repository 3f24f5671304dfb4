package gen

import (
	"encoding/binary"

	"github.com/oath/oath/o1"
)

// caseSeed returns the seed and size of case c of property number prop of the
// function id (SPEC §4). Both are counted from 0.
func caseSeed(id o1.ID, prop, c int) (seed uint64, size int) {
	base := binary.BigEndian.Uint64(id[:])
	return base ^ uint64(prop)<<32 ^ uint64(c)*0xD1B54A32D192ED03, c % 8
}

// A stream is the state of splitmix64.
type stream uint64

func (s *stream) next() uint64 {
	*s += 0x9E3779B97F4A7C15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

// below draws a number in [0, n). It needs n > 0. The bias of the remainder is
// normative.
func (s *stream) below(n int) int { return int(s.next() % uint64(n)) }

// intIn draws a number in [lo, hi].
func (s *stream) intIn(lo, hi int) int64 { return int64(lo + s.below(hi-lo+1)) }
