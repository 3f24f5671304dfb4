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
//
// # Techniques
//
//   - Induction along the goal's recursion, with rewriting and linear arithmetic. A
//     function with cases of its own is opened only where its properties do not suffice.
//   - Generalising a stuck case, and guessing equations, bounds and invariants for its
//     calls by comparing test values.
//   - Restating a goal for any state of a loop: under an invariant, for each state of a
//     machine, or shifted by what the state has counted.
//   - Contracts: laws of a few known forms, which say what a count, a lookup or a test
//     finds in a function's result. The bodies say which others each one needs.
//   - Bounds on every element, and orders of trees, made from the program's own test of
//     sortedness. Equal or permuted lists reduce to equal counts.
//   - Arguing one member at a time, about a test that amounts to "some" or "all".
//   - Termination by sizes, integers, differences and tuples of them, also under a
//     lambda or on part of the domain.
//   - Evaluating every case of a small domain; arithmetic modulo a variable; reading a
//     polynomial over the reals.
//   - Refutation by small inputs, random ones, and unrolling in the solver.
//
// It leaves alone the crypto primitives, == on functions, a datatype that has no value
// or recurs through a function of more than a Bool or an enum, and recursion at other
// type arguments.
package tactic
