// Package audit checks what a store claims of a definition, from scratch.
//
// [Run] replays the dependency cone of some names, and of the lemmas that their
// proofs use, into an empty store in memory: hashes, the gate, tests, analyses
// and, where the [Profile] needs them, proofs. It verifies the journal too. It
// believes nothing in meta/, evidence/ or the indexes, and writes nothing.
//
// The facts are then held against a closed set of [Rules]. The [Result] is a
// pass, a fail with findings, or incomplete, and lists what a pass would rest on.
//
// # Rules
//
// Their identifiers are stable. Each profile includes those before it.
//
//   - tested: damaged-object, damaged-journal, unexplained-binding (a name is not
//     where the journal leaves it), unauthorized-binding (its last move lacks its
//     owner's signature, which putting it again mends), overclaim (a record says
//     more than the replay bears out), counterexample, no-properties.
//   - total: unknown-termination, escaping-capability.
//   - proven: unproven, vacuous-guard.
//   - strict: hidden-panic, trusted-primitive, unconstrained (no property calls the
//     function, or says anything of it), unpinned-solver.
//   - on request: low-score, solvers-disagree, unsigned.
//
// A hidden panic is judged under the guards of its own function, and a generic one
// that compares its values is charged to the caller that passes it functions. An
// allowed bytes-eq-ct is taken for ==, and hmac-sha256 for a function of which nothing
// is known. A score counts kills alone, since a waiver is a note in meta/ too.
//
// An audit is incomplete for no-solver, open, aborted, timeout or limit.
package audit
