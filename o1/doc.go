// Package o1 holds Oath's definitions and their identity (SPEC §1).
//
// A [Def] is a datatype or a function with its properties. [Encode] gives its
// one canonical byte string, [Decode] is the strict inverse, and [Hash] names
// it. Source text becomes a Def in package o1/syntax.
//
// Definitions are immutable: nothing in this module changes a [Type], [Term]
// or [Def] after it is built, so trees may share nodes and goroutines may
// share trees. Passes walk with [Children] and copy with [Rebuild].
//
// Everything outside identity (SPEC §9) is in [Meta]. Other packages reach
// definitions through the [Defs], [Metas] and [Names] lookups, and [Memory]
// provides all three with no store on disk.
package o1
