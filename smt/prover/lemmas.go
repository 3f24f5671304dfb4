package prover

import (
	"crypto/sha256"
	"slices"

	"github.com/oath/oath/smt/theorem"
)

// A digest identifies a set of lemmas, in any run.
type digest [sha256.Size]byte

// lemmaSets identifies the lemmas within a job's reach. Each is built from those
// of its dependencies, so that keeping them all up to date takes linear time.
type lemmaSets struct {
	inherited digest // of SPEC §7, from other functions
	spec      digest // those, and its own
	all       digest // of any tier
}

func inheritedLemmas(g *goal) digest { return g.job.lemmas.inherited }
func specLemmas(g *goal) digest      { return g.job.lemmas.spec }
func allLemmas(g *goal) digest       { return g.job.lemmas.all }

// refresh brings j up to date with the ledger.
func (r *run) refresh(j *job) {
	var spec, all []byte
	note := func(t *theorem.Theorem) {
		if t == nil {
			return
		}
		key := t.Key()
		all = append(all, key[:]...)
		if t.Tier() == theorem.Spec {
			spec = append(spec, key[:]...)
		}
	}
	for _, dep := range j.deps {
		spec, all = append(spec, dep.lemmas.spec[:]...), append(all, dep.lemmas.all[:]...)
	}
	for _, t := range r.shared {
		note(t)
	}
	for _, g := range j.goals {
		for _, hint := range g.hints {
			note(r.lemma(hint))
		}
	}
	j.lemmas.inherited = sha256.Sum256(spec)
	for _, g := range j.goals {
		t := r.lemma(g)
		if g.needed && t != g.theorem {
			g.theorem, g.news = t, true
		}
		note(t)
	}
	j.lemmas.spec, j.lemmas.all = sha256.Sum256(spec), sha256.Sum256(all)
}

// maxOffered is how many functions of its cone, nearest first, a goal of the
// extended tier is offered lemmas from. It keeps the cost of a goal apart from the
// size of the program.
const maxOffered = 256

// offered returns the lemmas for the goals of j, but for their hints.
func (r *run) offered(j *job) []*theorem.Theorem {
	lemmas := slices.Clone(r.shared)
	for _, near := range nearest(j) {
		lemmas = append(lemmas, r.lemmasOf(near.goals)...)
	}
	return lemmas
}

// nearest returns j and the jobs that it depends on, up to maxOffered.
func nearest(j *job) []*job {
	queue, seen := []*job{j}, map[*job]bool{}
	for i := 0; i < min(len(queue), maxOffered); i++ {
		for _, dep := range queue[i].deps {
			if !seen[dep] {
				seen[dep] = true
				queue = append(queue, dep)
			}
		}
	}
	return queue[:min(len(queue), maxOffered)]
}

func (r *run) lemmasOf(goals []*goal) (lemmas []*theorem.Theorem) {
	for _, g := range goals {
		if t := r.lemma(g); t != nil {
			lemmas = append(lemmas, t)
		}
	}
	return lemmas
}
