// Package guide reads proof files, in which an author finishes the proofs that no
// search finds: by stating lemmas, splitting cases and naming measures.
//
// [Read] elaborates the files against a program. [Guide.Prove] is prover.Prove with
// their help, and adds an [Outcome] for each form. Where a step fails, its [Failure]
// shows what is known and what is left. [Guide.Suggest] writes the skeleton of a
// proof for a property that has none.
//
// Nothing here is trusted. A proof file only proposes certificates to package
// smt/theorem, so a mistake in it can lose a proof and never make one.
package guide
