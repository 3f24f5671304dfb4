// Package prover decides the properties of a program. It is the one scheduler
// over tests, stored certificates, the strategies of SPEC §7 and the extended
// tier, and it needs no store.
//
// [Prove] takes a [Request] and returns a [Result] for each property that it
// looked at. The theorems go into a ledger, and their certificates are all that a
// caller needs to keep: given back as [Known], they are replayed with no search.
//
// Every goal gets the cheap methods before any gets a dear one, and a method that
// failed is tried again once the goal has a new lemma. Budgets count work, so the
// results depend neither on the number of workers nor on the order of the goals.
//
// Nothing here is trusted. A property is proven only if the ledger has a theorem
// with its key.
//
// # Order and budgets
//
//  1. The test cases, and any stored certificate.
//  2. A short search for counterexamples.
//  3. Every strategy of §7 at rlimit 5,000 and 30,000. An rlimit is Z3's count of its own work.
//  4. The extended tier at quick effort. Its budgets, in steps, are in smt/tactic/prove.go.
//  5. Unrolling to look for failing inputs, and every strategy at 250,000.
//  6. The extended tier at the given effort.
//  7. At normal effort, every strategy at 4,000,000.
//
// In a store the strategies also run on what the extended tier proved, since only their
// proofs count for the level, but there they stop lower. So do nonlinear goals, at
// 1,000,000 or 250,000, because Z3 counts too little of that work. Full effort instead
// follows §7.2 exactly, up to 400,000,000, and only it can withdraw a proof.
//
// Z3 can work for hours and count almost nothing. So below full effort an attempt is
// also stopped after 4 s of processor time, plus 8 s for each million of its rlimit,
// 2 s for each megabyte of its script, and 90 s if its rlimit is over 250,000. Outside
// Linux that is time on the clock. A stop depends on the machine, so no cache keeps it.
package prover
