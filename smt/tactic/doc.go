// Package tactic is the extended tier: it proves by induction, and refutes,
// what the strategies of SPEC §7 leave open. It needs no lemma from the author.
//
// [Search] works on one property. It follows the recursion of the goal's functions,
// finds termination arguments, and guesses and proves the lemmas that a stuck case
// needs. None of that is trusted. It yields a certificate, which package smt/theorem
// turns into obligations that Z3 must all find unsatisfiable. [Discovered] prints
// the lemmas of one as source. [Prove], [Replay] and [Lemmas] are for a caller
// that keeps no ledger.
//
// As in SPEC §7, a proof says that the property is true wherever its evaluation
// returns; the theorem says whether it always does. Budgets count work
// rather than time, so a result repeats on every machine.
package tactic
