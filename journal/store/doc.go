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
package store
