package explore

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/oath/oath/eval"
)

// A measure sums up a node, so that most comparisons need not look inside it.
type measure struct {
	parts  int     // the constructors and literals that it takes to write
	weight float64 // the sum of its integers' magnitudes
	hash   uint64
	// elements is the length of a list, the number of a tree's inner nodes, and
	// for anything else the most that one of its fields has.
	elements int
}

func mix(hash, word uint64) uint64 {
	hash = (hash + word + 1) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}

func measureLeaf(s *shape, v eval.Value) measure {
	m := measure{parts: 1, hash: v.Hash()}
	switch s.form {
	case functionForm:
		m.parts = 3 // an affine one, which is less simple than a constant
	case intForm:
		if n, small := v.Int64(); small {
			m.weight = float64(n)
		} else {
			m.weight = approximate(v)
			m.hash = mix(m.hash, math.Float64bits(m.weight)) // Hash reads only the lowest word
		}
		m.weight = math.Abs(m.weight)
	}
	if s.char {
		m.weight = 0
	}
	return m
}

func measureKids(s *shape, ctor int, kids []*node) measure {
	m := measure{parts: 1, hash: mix(uint64(ctor), uint64(len(kids))<<32)}
	for _, kid := range kids {
		m.elements = max(m.elements, kid.elements)
		m.parts += kid.parts
		m.weight += kid.weight
		m.hash = mix(m.hash, kid.hash)
	}
	if s.form == listForm {
		m.parts, m.elements = m.parts+len(kids), len(kids)
	} else if s.form == dataForm && s.ctors[ctor].recursive != nil {
		m.elements = 1
		for _, i := range s.ctors[ctor].recursive {
			m.elements += kids[i].elements
		}
	}
	return m
}

// compareNodes orders the values of one shape from the simplest: by their number
// of parts, then by the weight of their integers, and then part by part. No chain
// of ever simpler values is endless.
func compareNodes(a, b *node) int {
	if a == b {
		return 0
	}
	if order := cmp.Or(cmp.Compare(a.parts, b.parts), cmp.Compare(a.weight, b.weight), a.ctor-b.ctor, len(a.kids)-len(b.kids)); order != 0 {
		return order
	}
	if len(a.kids) > 0 {
		return slices.CompareFunc(a.kids, b.kids, compareNodes)
	}
	return compareLeaves(a.shape, a.value, b.value)
}

func compareLeaves(s *shape, a, b eval.Value) int {
	switch {
	case a == b:
	case s.char:
		return cmp.Or(charRank(a.BigInt())-charRank(b.BigInt()), compareInts(a.BigInt(), b.BigInt()))
	case s.form == intForm:
		return compareInts(a.BigInt(), b.BigInt())
	case s.form == boolForm:
		return cmp.Compare(approximate(a), approximate(b))
	case s.form == ratForm:
		return compareRats(a.Rat(), b.Rat())
	case s.form == floatForm:
		return slices.Compare(floatRank(a.Float()), floatRank(b.Float()))
	case s.form == functionForm:
		aFactor, aOffset, _ := a.Affine()
		bFactor, bOffset, _ := b.Affine()
		return cmp.Or(compareInts(big.NewInt(aFactor), big.NewInt(bFactor)), compareInts(big.NewInt(aOffset), big.NewInt(bOffset)))
	}
	return 0
}

// compareInts puts first the integer that is nearer zero, or as near and positive.
func compareInts(a, b *big.Int) int { return cmp.Or(a.CmpAbs(b), b.Sign()-a.Sign()) }

// compareRats goes by the denominator, and then by the numerator.
func compareRats(a, b *big.Rat) int {
	return cmp.Or(a.Denom().Cmp(b.Denom()), compareInts(a.Num(), b.Num()))
}

// charRank puts plain letters first, and then whatever a string can show.
func charRank(code *big.Int) int {
	if !visible(code) {
		return len(plainest) + 1
	}
	if i := strings.IndexRune(plainest, rune(code.Int64())); i >= 0 {
		return i
	}
	return len(plainest)
}
