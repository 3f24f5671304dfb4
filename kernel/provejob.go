package kernel

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/oath/oath/gen"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/evidence"
	"github.com/oath/oath/kernel/internal/examine"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// A proofJob is one function's part in a [proofRun].
type proofJob struct {
	id      o1.ID
	name    string
	def     *o1.Func
	targets []Target // none if it is only there for its lemmas

	deps, hinted, after []*proofJob
	place               int // in the order of the run

	// meta and props are the record as it should now be. The parts of props
	// are replaced, never changed in place.
	meta  *o1.Meta
	props []PropEvidence
	// stored and storedProps are the record as it was last read or written.
	stored      *o1.Meta
	storedProps []PropEvidence
	// retested is the outcome of the tests, if the stored level was wrong.
	retested []PropReport
	// failedTests holds the cases of this run that failed, by property.
	failedTests map[int]gen.Result
	// realWitnesses are points, by property, at which the extended tier found
	// it false over the reals.
	realWitnesses map[int]string
	// stopped holds the properties whose last search by the extended tier lost
	// an attempt to the limit on processor time.
	stopped map[int]bool

	vouched sync.Once
	doubt   error // why some termination verdict in the cone could not be checked

	err     error
	settled bool
}

func newProofJob(id o1.ID, name string, def *o1.Func, meta *o1.Meta, ev *Evidence) *proofJob {
	j := &proofJob{
		id: id, name: name, def: def, meta: meta.Clone(), stored: meta,
		failedTests: map[int]gen.Result{}, realWitnesses: map[int]string{}, stopped: map[int]bool{},
	}
	for i := range def.Props {
		p := *ev.Prop(i)
		j.storedProps = append(j.storedProps, p)
		// A failure is reported only if this run meets it too.
		if p.Attempt != nil && p.Attempt.Verdict != smt.RealWitness {
			p.Attempt = nil
		}
		j.props = append(j.props, p)
	}
	return j
}

// forgetProofs sets j's certificates aside. It is done for every job of a run or
// for none, so that a new proof never rests on an old one that rests on it.
func (j *proofJob) forgetProofs() {
	for i := range j.props {
		p := &j.props[i]
		if p.Extended != nil {
			p.Searched = ""
		}
		p.Certificate, p.Extended = nil, nil
	}
}

func (j *proofJob) ref(i int) o1.PropRef { return o1.PropRef{Def: j.id, Prop: i} }

// where returns the indices of the properties that satisfy test.
func (j *proofJob) where(test func(i int) bool) (found []int) {
	for i := range j.props {
		if test(i) {
			found = append(found, i)
		}
	}
	return found
}

// attempted returns how this run's search for a proof of property i ended.
func (j *proofJob) attempted(i int) smt.Verdict {
	if j.props[i].Attempt == nil {
		return smt.Open
	}
	return j.props[i].Attempt.Verdict
}

// hopeless reports whether property i is known to be false in §7's model. One
// that faults need not be.
func (j *proofJob) hopeless(i int) bool {
	c := j.props[i].Counterexample
	return c != nil && c.Verdict == smt.Refuted || j.attempted(i) == smt.Falsified || j.attempted(i) == smt.RealWitness
}

// certified reports whether this kernel has proven property i by §7.
func (j *proofJob) certified(i int) bool {
	return j.props[i].Certificate != nil && slices.Contains(j.meta.ProvenProps, i) && !j.hopeless(i)
}

// lemmas returns the properties that others may assume, under §7 or under the
// extended tier.
func (j *proofJob) lemmas(extended bool) []int {
	return j.where(func(i int) bool { return j.certified(i) || extended && j.props[i].Extended != nil && !j.hopeless(i) })
}

// publish shows j's lemmas to the jobs that come after it.
func (r *proofRun) publish(j *proofJob) {
	r.changeDraft(j, func(spec, extended *o1.Meta) {
		spec.ProvenProps, extended.ProvenProps = j.lemmas(false), j.lemmas(true)
	})
}

// changeDraft changes j's metadata as each tier sees it.
func (r *proofRun) changeDraft(j *proofJob, change func(spec, extended *o1.Meta)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Both lookups succeed: the job was made from this metadata.
	spec, _ := r.env.Meta(j.id)
	extended, _ := r.extended.Meta(j.id)
	spec, extended = spec.Clone(), extended.Clone()
	change(spec, extended)
	r.env.SetMeta(j.id, spec)
	r.extended.SetMeta(j.id, extended)
}

// take notes what a search found out about property i, short of a proof.
func (r *proofRun) take(j *proofJob, i int, result smt.Result, tier Tier) (err error) {
	switch p := &j.props[i]; {
	case result.Witness != nil:
		p.Attempt = nil
		if p.Counterexample == nil || p.Counterexample.Verdict == smt.Faults && result.Verdict() == smt.Refuted {
			p.Counterexample, err = evidence.NewCounterexample(r.env, j.def.Props[i], r.simplest(j.ref(i), result.Witness), tier)
		}
	case result.Verdict() == smt.Proven:
		p.Attempt = nil
	default:
		p.Attempt = &evidence.Attempt{Verdict: result.Verdict(), Detail: result.Detail, Stuck: result.Stuck}
	}
	return err
}

// recordProofs sets which properties are proven, and the level that follows
// (SPEC §7.3).
func recordProofs(m *o1.Meta, props int, proven func(i int) bool) {
	var indices []int
	for i := range props {
		if proven(i) {
			indices = append(indices, i)
		}
	}
	m.ProvenProps, m.Guarantee.Proven = indices, len(indices)
	switch all := len(indices) == props; {
	case all && m.Guarantee.Level == o1.Tested:
		m.Guarantee.Level = o1.Proven
	case !all && m.Guarantee.Level == o1.Proven:
		m.Guarantee.Level = o1.Tested
	}
}

// commit writes what has changed in j. What another process has learnt about
// its other properties meanwhile is kept.
func (r *proofRun) commit(ctx context.Context, j *proofJob) error {
	recordProofs(j.meta, len(j.props), func(i int) bool { return slices.Contains(j.meta.ProvenProps, i) && !j.hopeless(i) })
	lasting := slices.Clone(j.props)
	for i, p := range lasting {
		// An abort is about the machine, and a missing attempt about this run.
		unattempted := p.Attempt == nil && p.Certificate == nil && p.Extended == nil && p.Counterexample == nil
		if unattempted || j.attempted(i) == smt.Aborted {
			lasting[i].Attempt = j.storedProps[i].Attempt
		}
	}
	changed := j.where(func(i int) bool { return !reflect.DeepEqual(lasting[i], j.storedProps[i]) })
	if r.opts.ReadOnly || len(changed) == 0 && reflect.DeepEqual(j.meta, j.stored) {
		return nil
	}
	err := r.k.store.Update(ctx, func(tx *store.Tx) error {
		if err := tx.ChangeMeta(j.id, j.mergeMeta); err != nil || len(changed) == 0 {
			return err
		}
		return evidence.Change(tx, j.id, func(ev *Evidence) {
			for _, i := range changed {
				ev.Prop(i).Merge(lasting[i])
			}
		})
	})
	if err == nil {
		j.stored, j.storedProps, j.retested = j.meta.Clone(), lasting, nil
	}
	return err
}

// mergeMeta applies to m the changes that j has made to its own copy.
func (j *proofJob) mergeMeta(m *o1.Meta) {
	if j.retested != nil {
		examine.RecordTests(m, j.retested)
	}
	recordProofs(m, len(j.props), func(i int) bool {
		if now := slices.Contains(j.meta.ProvenProps, i); now != slices.Contains(j.stored.ProvenProps, i) {
			return now
		}
		return slices.Contains(m.ProvenProps, i)
	})
}
