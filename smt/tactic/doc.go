// Package tactic is the extended tier: it proves by induction, and refutes,
// what the strategies of SPEC §7 leave open. It needs no lemma from the author.
//
// [Prove] works on one property. Its search follows the recursion of the goal's
// functions, finds termination arguments, and guesses and proves the lemmas that
// a stuck case needs. None of that is trusted. It yields a proof tree, which a
// small checker turns into obligations that Z3 must all find unsatisfiable.
// [Replay] does that last part alone, and [Lemmas] prints the tree's lemmas as
// source.
//
// As in SPEC §7, a proof says that the property is true wherever its evaluation
// returns; the certificate says whether it always does. Budgets count work
// rather than time, so a result repeats on every machine.
package tactic
