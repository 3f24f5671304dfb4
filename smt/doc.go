// Package smt proves properties with an SMT solver (SPEC §6.1.1, §7).
//
// [Prove] tests the properties of a function, searches for proofs by the
// strategies of §7.2, and gives each one a [Verdict]. A proof comes with a
// [Certificate], which [Replay] checks again with no search. [Script] returns
// the bytes that the conformance suite pins, and [Ranks] is the termination
// check for integer recursion. Each takes its definitions from an o1.Env, and
// its answers from a [Solver], such as that of package smt/z3.
//
// The solver is believed in one thing only: that a script is unsatisfiable. A
// model is turned into Oath values and run ([Confirm]). And as §7 models no
// runtime errors, each proof is followed by a second question, whether
// evaluation can fault ([CheckFaults]).
//
// The caller vouches for two things in the metadata of the functions that a
// goal depends on: their termination verdicts, which become axioms, and their
// proven properties, which become lemmas. Package kernel checks both.
package smt
