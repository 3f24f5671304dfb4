// Package z3 runs the attempts of package smt on Z3 (SPEC §7.1, §7.2).
//
// [NewPool] returns an [smt.Solver] that keeps Z3 processes alive between
// attempts. It looks for Z3 only when it is first needed, so a program may
// make one whether or not it will prove anything. [Find] says where it looks.
package z3
