// Package farm spreads solver attempts over many machines, through NATS
// JetStream.
//
// [Dial] returns a [Client], which is an [smt.Solver]. [Serve] is a worker: it
// needs a solver and keeps no state. [Inspect] reports on both. Whichever comes
// first creates what the server needs to hold.
//
// An attempt is one message in a work queue, under a subject of its own, which
// is how equal attempts become one. A worker takes it, says that it is making
// progress for as long as it runs, files the answer in a key-value bucket,
// acknowledges the message, and tells whoever is listening. The server hands
// on the attempts of a worker that falls silent.
//
// A farm's "unsat" is only as good as its workers, and as whoever else may
// write to its server. Every answer names the farm in [smt.Answer.Via];
// [Recheck] removes the need to trust it.
package farm
