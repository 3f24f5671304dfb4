// Package prorate is hand-written Go that its tests hold to the model in
// prorate.oath. One of its two functions has a bug, which they catch.
package prorate

import "math/bits"

// Naive returns the charge for some days of a period. Its product can overflow.
func Naive(cents, days, period int64) int64 { return cents * days / period }

// Exact is Naive with a product of 128 bits. It needs 0 <= cents, 0 <= days <= period
// and 0 < period.
func Exact(cents, days, period int64) int64 {
	high, low := bits.Mul64(uint64(cents), uint64(days))
	charge, _ := bits.Div64(high, low, uint64(period))
	return int64(charge)
}
