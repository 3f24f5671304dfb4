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
package analysis
