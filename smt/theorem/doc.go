// Package theorem is what must be trusted for a proof to be believed.
//
// A [Theorem] has no exported field and one maker, [Check], which takes a
// [Certificate] from anywhere and asks a solver for the obligations that it
// stands for. A [Ledger] holds theorems, and lemmas come from it and from nowhere
// else, so no proof can rest on itself. Termination is worked out here too: no
// metadata is read.
//
// Packages smt, smt/tactic and smt/guide only propose certificates. A fault in
// them can lose a proof, and cannot make one.
//
// A theorem is about a [Key], which covers the text of a claim and the bodies of
// the functions that it reaches. So a certificate outlives a new property, a new
// name and a new layout, though each of the first two may change a hash.
package theorem
