// Package journal reads, writes and verifies a store's history (SPEC §8).
//
// A journal is a file of lines, each the canonical JSON of one [Entry]. Every
// attempt to put a definition is recorded, whatever came of it. Three things
// protect an entry, and each answers its own question:
//
//   - the chain ([Entry.Link]) seals its place after all that came before;
//   - the entry signature ([Entry.Sign]) says who wrote the record;
//   - the envelope ([Entry.Attach]) is the author's own signed request.
//
// [VerifyJournal] checks all three from the bytes alone, with no store. What a
// name is bound to, and how often it has moved, is never read from an entry:
// a [Binding] derives it by folding over the name's history.
//
// A journal cut at its tail still verifies. Package checkpoint closes that gap.
//
// # Revisions
//
// An entry binds its name if it is accepted or falsified, has a hash, and has the
// kind data, func or none, or put together with a name_transition. It is unchanged
// if the name had that hash already, and otherwise applied. A name's revision is the
// number of its applied entries.
//
// # What verifying checks
//
// A finding gives its line and the rule that is broken:
//
//   - §8.2.1, §8.2, §8: the line is byte for byte canonical, seq counts up, the last
//     line has its line feed, and the chain matches and never stops.
//   - §8.4: the entry signature is whole and valid.
//   - ENV-VERIFY-PRESENT, -DECODE, -AUTHOR, -SIGNATURE: the statement, key and
//     signature are all there, well formed, of one key, and valid under §8.6.4a.
//   - ENV-VERIFY-AGREES: the author signed for this name, hash, parent or prefix.
//   - ENV-VERIFY-REVISION, -DERIVED-TRANSITION: parent_rev and name_transition are
//     what history gives.
//
// Entries older than chain, name_transition or parent_rev pass. A kernel that predates
// name_transition can use our store, but its own log drops that member and then
// reports a broken chain.
//
// §8 has a verifier accept some entries that history does not justify, such as a
// binding under another key's prefix. Those are warnings, so that every kernel agrees
// on which journals are valid, and an audit counts none as a signed publication.
// Verifying does not show that verdicts are true, that prev was the name's hash, or
// that the store enforced its policy.
package journal
