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
package prover
