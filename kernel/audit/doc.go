// Package audit checks what a store claims of a definition, from scratch.
//
// [Run] replays the dependency cone of some names, and of the lemmas that their
// proofs use, into an empty store in memory: hashes, the gate, tests, analyses
// and, where the [Profile] needs them, proofs. It verifies the journal too. It
// believes nothing in meta/, evidence/ or the indexes, and writes nothing.
//
// The facts are then held against a closed set of [Rules]. The [Result] is a
// pass, a fail with findings, or incomplete, and lists what a pass would rest on.
package audit
