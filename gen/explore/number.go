package explore

import (
	"math"
	"math/big"

	"github.com/oath/oath/eval"
)

// maxBits bounds the numbers that go into inputs. It leaves room for the
// largest float.
const maxBits = 1200

// exact returns the number v as a rational, which the caller must not change.
// It returns nil if v is no finite number, or is too long to work with.
func exact(v eval.Value) (r *big.Rat) {
	switch v.Kind() {
	case eval.IntKind:
		r = new(big.Rat).SetInt(v.BigInt())
	case eval.RatKind:
		r = v.Rat()
	case eval.FloatKind:
		r = new(big.Rat).SetFloat64(v.Float())
	}
	if r == nil || tooLong(r) {
		return nil
	}
	return r
}

func tooLong(r *big.Rat) bool { return r.Num().BitLen() > maxBits || r.Denom().BitLen() > maxBits }

// nearest returns the number of the numeric form f that is nearest to r.
func (f form) nearest(r *big.Rat) eval.Value {
	switch {
	case f == ratForm:
		return eval.Rat(r)
	case f == floatForm:
		x, _ := r.Float64()
		return eval.Float(x)
	case r.IsInt():
		return eval.BigInt(r.Num())
	}
	return eval.BigInt(floor(add(r, big.NewRat(1, 2))))
}

// beside returns the number next to v, above it if side is 1 and below if -1.
// Rationals have no next, so theirs is 10^-digits away.
func beside(v eval.Value, side, digits int) eval.Value {
	switch v.Kind() {
	case eval.FloatKind:
		return eval.Float(math.Nextafter(v.Float(), math.Inf(side)))
	case eval.RatKind:
		return eval.Rat(add(v.Rat(), new(big.Rat).SetFrac(big.NewInt(int64(side)), power(10, digits))))
	}
	return eval.BigInt(new(big.Int).Add(v.BigInt(), big.NewInt(int64(side))))
}

func floor(r *big.Rat) *big.Int { return new(big.Int).Div(r.Num(), r.Denom()) }

func power(base, exponent int) *big.Int {
	return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil)
}

func whole(n int) *big.Rat           { return new(big.Rat).SetInt64(int64(n)) }
func add(a, b *big.Rat) *big.Rat     { return new(big.Rat).Add(a, b) }
func sub(a, b *big.Rat) *big.Rat     { return new(big.Rat).Sub(a, b) }
func mul(a, b *big.Rat) *big.Rat     { return new(big.Rat).Mul(a, b) }
func quo(a, b *big.Rat) *big.Rat     { return new(big.Rat).Quo(a, b) }
func halfway(a, b *big.Rat) *big.Rat { return quo(add(a, b), whole(2)) }
func smaller(a, b *big.Rat) bool     { return new(big.Rat).Abs(a).Cmp(new(big.Rat).Abs(b)) < 0 }

// shifted returns the number n moved by delta, or n if it is not finite.
func shifted(n *node, delta *big.Rat) *node {
	r := exact(n.value)
	if r == nil {
		return n
	}
	return leaf(n.shape, n.shape.form.nearest(add(r, delta)))
}
