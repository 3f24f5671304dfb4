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
package journal
