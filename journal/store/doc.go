// Package store keeps definitions, their names and the journal in a folder
// (SPEC §8.1), for any number of processes that may be killed at any moment.
//
// [Open] a folder, or [OpenMemory]. Read it through a [Snapshot], and change it
// with [Store.Update]. Test and prove against a snapshot, which holds no lock; then
// compare, append and rebind in an update, which does. What an update has
// reported is on disk for good, and no reader sees half of one.
//
// An update writes its plan beside the journal and its files under temporary
// names, appends its entries, and only then renames the files into place. The
// append is the commit point: the next writer finishes a plan whose first
// entry is in the journal, and drops any other.
//
// The files of §8.1 are the only truth. People and other kernels may change
// them, so the indexes record which version of them they describe, catch up
// when that differs, and can be deleted without loss.
//
// # A commit
//
//  1. Take the lock, and finish or drop any plan that is there.
//  2. Write and sync the plan and every new file, under temporary names.
//  3. Rename the plan to plan.json, and sync the folder. For a change with no
//     entries, this is the commit point.
//  4. Append the old content of each file to index/undo, for earlier readers.
//  5. Append the entries to the journal, and sync it.
//  6. Rename the files into place, names.json last, and sync their folders.
//  7. Remove the plan, and extend the indexes.
//
// An error before step 6 takes everything back. Finishing a plan leaves alone a name
// or file that another kernel has changed since. plan.json has version (1), offset
// (the journal's size before), lines, names (name, from, to) and files (path, before,
// after; in base64, or null for no file).
//
// # Limits
//
// The lock is flock, or LockFileEx on Windows, which cannot sync a folder. A kernel
// that does not take it may write between our commands, but not during one. A reader
// fails, and asks to be run again, if index/ is deleted under it or if writers replace
// more than 16 MiB of files between two of its reads. It catches up with a stale index
// in memory, and only a writer saves the result, so after another kernel has filled a
// large store one put makes reading quick again.
package store
