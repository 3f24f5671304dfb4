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
//
// # On the server
//
//   - OATH_ATTEMPTS is the work queue, on oath.attempt.VERSION.LANE.ID, for 24 hours.
//   - The consumers VERSION-LANE are quick (budgets to 250,000), normal (to 4,000,000)
//     and full. Each has its own slots on a worker, so a cheap attempt never waits
//     behind a long one.
//   - OATH_ANSWERS is the shared cache. It never expires, and takes no more once full.
//   - OATH_LARGE has scripts and answers above the message limit, for 24 hours.
//   - OATH_HITS counts cache hits, and answers reach clients on oath.notice.>.
//
// In a cluster each has three replicas, if the account allows it. The queue and each
// bucket hold 512 MiB, or a quarter of what the account may store. What exists already
// is left alone, so an operator may edit these. An attempt is aborted once it has lost
// three workers or crashed Z3 three times. A cancelled client's attempts still run,
// and are cached.
//
// # A very large farm
//
// A definition waits for its dependencies' lemmas and no attempt is split, so one
// program seldom has thousands ready. The queue is written by one server, and a new
// attempt costs it about seven requests. The client builds every script and checks
// every model. JetStream's defaults of 512 waiting requests and 1,000 unacknowledged
// messages would bind first, so the farm lifts both.
package farm
