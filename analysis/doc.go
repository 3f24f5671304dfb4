// Package analysis judges a definition beyond its type and its tests (SPEC §6).
//
// [Termination] says whether every call returns, and [Confinement] whether a
// function can keep a capability that it is handed; a [Confiner] does that with
// none of the specification's gaps. [Mutate] scores how tightly the properties
// pin the body, and [Cross] runs two definitions against each other's properties.
//
// Each takes definitions that have passed the gate of SPEC §2, and reads the
// verdicts of their callees from metadata. What they find is metadata too: no
// analysis rejects a definition. A verdict against one names the node at
// fault, which the positions of package o1/syntax turn into a place in source.
//
// # Mutants
//
// A primitive becomes its neighbour (+ and -, * to +, / to *, % to /, < and <=, and
// and or), or has its operands swapped. An Int or a character becomes one more, one
// less or zero. Branches, adjacent arguments or fields, and arms are swapped. A
// recursive call becomes one of its arguments, and a match an arm that binds nothing.
// Ill-typed mutants and duplicates do not count. Each property runs 60 cases of
// 500,000 fuel, seeded from the mutant's hash.
package analysis
