// Package gen tests properties on generated inputs (SPEC §4, §5).
//
// [Verify] runs every property of a function on its 200 cases, and [Generate]
// returns the inputs of one case. Both depend on the function's hash alone, so
// every kernel draws the same values and reports the same counterexample.
//
// A [Property] is prepared once and can be tested against other bodies, as
// mutation and cross-checking do. A [Generator] draws values from any seed.
package gen
