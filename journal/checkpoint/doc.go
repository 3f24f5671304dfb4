// Package checkpoint shows that a journal has only ever grown.
//
// A journal cut at its tail still verifies (SPEC §8), and so does one that was
// rewritten and chained again. A [Checkpoint], kept somewhere else, exposes
// both. It is a signed note that holds the number of lines and the root of
// their RFC 6962 tree, in which each leaf is a line without its line feed:
//
//	example.com/registry
//	100
//	CsQ0…2I=
//
//	— example.com/registry Az3g…Q8=
//
// [ReadTree] hashes a journal and [Tree.Sign] makes the note.
// [Checkpoint.CheckJournal] says whether a journal extends it, and
// [Trust.Check] whether the right keys have signed it. A [Witness] cosigns only
// checkpoints that extend the last one it saw, so that not even the signer can
// show two histories. An [Inclusion] or a [Consistency] proof is checked with
// no journal at all.
//
// Another history is a [*MismatchError], a missing signature a [*TrustError], a
// witness that will not cosign a [*WitnessError], and a false proof [ErrProof].
//
// The formats are C2SP's signed-note, tlog-checkpoint, tlog-cosignature,
// tlog-witness and tlog-proof, so other tools can read and write them.
//
// An inclusion proof's index counts from 0, and its extra data is the journal line. A
// consistency proof is the body of a tlog-witness request. A witness that answers 409
// with another size is asked again from there, and one that knows a longer or a
// different history is a failure whatever the quorum. A request waits 30 seconds and
// follows no redirect, and the time in a cosignature is not checked.
package checkpoint
