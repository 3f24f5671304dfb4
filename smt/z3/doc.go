// Package z3 runs the attempts of package smt on Z3 (SPEC §7.1, §7.2).
//
// [NewPool] returns an [smt.Solver] that keeps Z3 processes alive between
// attempts. It looks for Z3 only when it is first needed, so a program may
// make one whether or not it will prove anything. [Find] says where it looks.
//
// A process is reset between attempts, which gives the verdicts of a fresh one. It is
// replaced after an invalid attempt or one of over 2 s. Its input is closed by then,
// so a wrapper that reads the whole script first works, with a process for each
// attempt. When all are busy, the attempt with the smallest budget goes next. If this
// program is killed, Linux ends Z3 at once; elsewhere Z3 ends with its attempt.
//
// For pure arithmetic, Z3's default strategy gives its tactics seconds on the wall
// clock. Our own scripts name a strategy with no timer. The specification's cannot,
// so when one of those takes 2 s or more, its answer is never cached and never becomes
// a new proof, and an unknown counts as a stop.
package z3
