// Package envelope encodes, signs and checks the statements that authors make
// to a registry (SPEC §8.6, §8.7.2, §8.7.7).
//
// A statement is a format line and then a fixed list of key=value lines, each
// ending in one line feed:
//
//	oath-publish/2
//	op=put
//	name=alice/double
//	artifact=<64 hex>
//	parent=-
//	parent_rev=0
//	author=<64 hex>
//	license=MIT
//
// There are three: a [Publication] moves a name, a [Reservation] claims a
// prefix, and a [Delegation] lends or takes back the use of one. Each names the
// state that it replaces, so it cannot be applied once that state has gone.
//
// [Seal] encodes and signs a statement, and [Signed.Open] parses and verifies
// one. A statement has exactly one spelling: whatever [Parse] accepts, [Encode]
// gives back byte for byte. Every refusal is an [*Error] that names its [Rule].
package envelope
