// Package smt proves properties with an SMT solver (SPEC §6.1.1, §7).
//
// [Prove] tests the properties of one function, searches for proofs by the
// strategies of §7.2, and gives each one a [Verdict]. A [Goal] is the same work in
// pieces, for a scheduler such as package smt/prover. [Script] returns the bytes
// that the conformance suite pins, and [Ranks] is the termination check for integer
// recursion. Each takes its definitions from an o1.Env, and its answers from a
// [Solver], such as that of package smt/z3.
//
// None of this is trusted. A proof counts once package smt/theorem has checked its
// certificate, and a model once it has been turned into Oath values and run
// ([Confirm]). As §7 models no runtime errors, each proof is followed by a second
// question, whether evaluation can fault ([Goal.AskFaults]).
//
// [Migrate] reads a certificate of an older store, and [Adapt] offers one again
// after a function's body has changed.
package smt
