package eval

import (
	"math/big"
	"math/bits"

	"github.com/oath/oath/o1"
)

// modulus is a multiple of the divisors that programs most often branch on:
// those of parity, digits, bytes and calendars.
const modulus = 1 << 24 * 729 * 15625 * 7 * 11 * 13

// A residue is what an [estimate] knows of an integer modulo modulus. It stays
// exact under + - and *, so the remainders of a runaway's numbers are known
// although the numbers are not.
type residue struct {
	known bool
	n     uint64 // in [0, modulus)
}

func residueOf(v Value) residue {
	n, small := v.Int64()
	if !small {
		n = new(big.Int).Rem(v.BigInt(), big.NewInt(modulus)).Int64()
	}
	return residue{true, uint64(n%modulus+modulus) % modulus}
}

func (x residue) arith(op o1.Op, y residue) residue {
	known := x.known && y.known
	switch op {
	case o1.OpAdd:
		return residue{known, (x.n + y.n) % modulus}
	case o1.OpSub:
		return residue{known, (x.n + modulus - y.n) % modulus}
	case o1.OpMul:
		hi, lo := bits.Mul64(x.n, y.n)
		return residue{known, bits.Rem64(hi, lo, modulus)}
	}
	return residue{}
}

// remainder returns % of an integer that has this residue and the given sign,
// if that decides it.
func (x residue) remainder(sign int, divisor Value) (v Value, ok bool) {
	d, small := divisor.Int64()
	if !x.known || sign == 0 || !small || d == 0 || modulus%d != 0 {
		return Value{}, false
	}
	if sign < 0 {
		return Int((int64(x.n) - modulus) % d), true
	}
	return Int(int64(x.n) % d), true
}
