package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/internal/trusted/solver"
	"github.com/oath/oath/smt/prover"
	"github.com/oath/oath/smt/theorem"
)

// A Request is one for package prover, whose Lemmas have the certificates that
// earlier outcomes gave.
type Request struct {
	prover.Request
	// Memo, if set, spares the steps that an earlier run proved.
	Memo *Memo
	// OnOutcome, if set, hears of each try at a form as it ends, before any dear
	// search for the properties that have no guidance.
	OnOutcome func(*Outcome)
}

// A Report has the result of each goal, and the outcome of each sound form in the
// order of the source.
type Report struct {
	Results  map[o1.PropRef]prover.Result
	Outcomes []*Outcome
}

// A run is one call of [Guide.Prove].
type run struct {
	*Guide
	Request
	ledger          *theorem.Ledger
	given           smt.Solver
	solver, checker smt.Solver // which remember their answers
	budget          budget

	active   []*item
	outcomes map[*item]*Outcome
	keys     map[*statement]theorem.Key
	tested   map[theorem.Key]bool
	used     []o1.PropRef
	searched map[o1.PropRef]string
}

// Prove is prover.Prove with the help of the proof files. Every lemma and
// termination argument is judged, and the guidance of each goal. A property that
// its guidance fails on still gets the search that it would have had with none,
// and one marked tested gets none.
//
// The report is complete even with an error, which is as for prover.Prove.
func (g *Guide) Prove(ctx context.Context, ledger *theorem.Ledger, s smt.Solver, req Request) (report Report, err error) {
	r := g.newRun(ledger, s, req)
	for _, it := range r.active {
		report.Outcomes = append(report.Outcomes, r.outcomes[it])
	}
	slices.SortFunc(report.Outcomes, func(a, b *Outcome) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Col-b.Col) })
	r.supplyStated(ctx)
	var pending []*attempt
	if len(r.active) > 0 && !req.ReplayOnly && !req.SpecOnly {
		pending = r.prepare(ctx)
	}
	pending = r.work(ctx, pending, r.awaitsTermination)
	if len(pending) > 0 {
		// A step may use a property whose own proof needs the lemmas so far.
		r.prove(ctx, r.used, func(*prover.Request) {})
		pending = r.work(ctx, pending, nil)
	}
	for again := true; again; {
		var held []prover.Result
		r.OnResult = req.OnResult
		if len(pending) > 0 && req.OnResult != nil {
			// A lemma that is still to come may yet help a goal.
			r.OnResult = func(result prover.Result) {
				if result.Final && (result.Verdict == smt.Open || result.Theorem != nil && !result.Theorem.NoFault()) {
					held, result.Final = append(held, result), false
				}
				req.OnResult(result)
			}
		}
		report.Results, err = r.prove(ctx, req.Goals, nil)
		before := len(pending)
		pending = r.work(ctx, pending, nil)
		again = len(pending) < before && err == nil
		for i := 0; i < len(held) && !again; i++ {
			req.OnResult(held[i])
		}
	}
	for _, it := range r.active {
		// Certificates may have been replayed, and a search may have made the same claim.
		if out, t := r.outcomes[it], ledger.Lookup(r.outcomes[it].Key); t != nil && it.kind != Tested && out.Failures == nil {
			out.Verdict, out.Theorem, out.Waits = smt.Proven, t, nil
		}
	}
	return report, err
}

func (g *Guide) newRun(ledger *theorem.Ledger, s smt.Solver, req Request) *run {
	r := &run{
		Guide: g, Request: req, ledger: ledger, given: s, solver: solver.NewMemo(s), budget: budgets[req.Effort],
		outcomes: map[*item]*Outcome{}, keys: map[*statement]theorem.Key{}, tested: map[theorem.Key]bool{}, searched: map[o1.PropRef]string{},
	}
	r.checker = r.solver
	if req.Checker != nil {
		r.checker = req.Checker
	}
	r.Memo, r.Lemmas = cmp.Or(req.Memo, new(Memo)), slices.Clone(req.Lemmas)
	wanted := map[*item]bool{}
	for _, it := range slices.Backward(g.items) {
		if it.kind == Lemma || it.kind == Termination || wanted[it] || slices.Contains(req.Goals, it.ref) {
			r.active = slices.Insert(r.active, 0, it)
			for _, u := range it.uses {
				wanted[u.claim.by] = true
			}
		}
	}
	for _, it := range r.active {
		r.outcomes[it] = &Outcome{Kind: it.kind, Name: it.name, Pos: it.file.Pos(it.form.Span), Reason: it.reason}
		if err := r.identify(it); err != nil {
			r.outcomes[it].Verdict, r.outcomes[it].Failures = smt.Aborted, []*Failure{{Error: it.placed(err)}}
		}
	}
	return r
}

// identify makes the claims of an item known to the ledger.
func (r *run) identify(it *item) (err error) {
	out := r.outcomes[it]
	for _, u := range it.uses {
		r.keys[u.claim], err = r.keyOf(u.claim)
		if err != nil {
			return err
		}
		if !u.claim.ref.Def.IsZero() && !slices.Contains(r.used, u.claim.ref) {
			r.used = append(r.used, u.claim.ref)
		}
	}
	if it.kind == Termination {
		out.Key, err = r.ledger.TerminationKey(r.env, it.function)
		return err
	}
	out.Prop = it.ref
	out.Key, err = r.keyOf(it.statement)
	r.tested[out.Key] = r.tested[out.Key] || it.kind == Tested
	return err
}

func (r *run) keyOf(s *statement) (theorem.Key, error) {
	if !s.ref.Def.IsZero() {
		return r.ledger.Key(r.env, s.ref)
	}
	id, err := r.ledger.Claims().Define(r.env, s.claim.Predicate())
	return theorem.Key(id), err
}

// prove runs the scheduler. With change set, that is a step on the way, of which the
// caller hears nothing.
func (r *run) prove(ctx context.Context, goals []o1.PropRef, change func(*prover.Request)) (map[o1.PropRef]prover.Result, error) {
	req := r.Request.Request
	req.Goals = goals
	req.Known = func(ref o1.PropRef, key theorem.Key) (known prover.Known, err error) {
		if r.Known != nil {
			known, err = r.Known(ref, key)
		}
		known.Searched = cmp.Or(r.searched[ref], known.Searched)
		known.Inputs = slices.Concat(r.witnesses[ref], known.Inputs)
		if r.tested[key] {
			known.Skip, known.Certificates = true, nil
		}
		guided := slices.ContainsFunc(r.active, func(it *item) bool { return it.kind == Proof && it.ref == ref && r.outcomes[it].Failures == nil })
		known.Skip = known.Skip || change != nil && guided
		return known, err
	}
	if change != nil {
		req.OnResult, req.OnProgress = nil, nil
		change(&req)
	}
	results, err := prover.Prove(ctx, r.program.Env, r.ledger, r.given, req)
	for ref, result := range results {
		r.searched[ref] = cmp.Or(result.Searched, r.searched[ref])
	}
	return results, err
}

// An attempt is an item that has passed its tests and is not proven yet.
type attempt struct {
	*item
	certificate *theorem.Certificate // if its steps work, and it waits for what it uses
	lemmas      int                  // how many theorems could bear on its last try, or -1
}

// prepare replays the certificates and tests the claims that have none. For those
// that pass, it gathers what is known of their functions, and proves the laws of a
// library where that is cheap.
func (r *run) prepare(ctx context.Context) (pending []*attempt) {
	subjects := slices.DeleteFunc(r.Subjects(), func(ref o1.PropRef) bool { return !slices.Contains(r.Goals, ref) })
	r.prove(ctx, append(subjects, r.used...), func(req *prover.Request) { req.ReplayOnly = true })
	r.unpack()
	mentioned := o1.RefSet{}
	for _, it := range r.active {
		out := r.outcomes[it]
		// Guidance that the certificate did not come from may be wrong.
		if t := r.ledger.Lookup(out.Key); out.Failures != nil || t != nil && (t.Certificate().Guided || it.kind == Lemma) {
			continue
		}
		settled, err := r.refute(ctx, it)
		if settled || err != nil {
			r.report(ctx, it, err)
			continue
		}
		pending = append(pending, &attempt{item: it, lemmas: -1})
		if it.kind == Termination {
			mentioned[it.function] = true
		} else {
			mentioned.AddProp(it.claim.Prop)
		}
	}
	if pending == nil {
		return nil
	}
	laws := slices.DeleteFunc(r.properties(mentioned.Sorted()), r.offeredAsLaw)
	r.prove(ctx, laws, func(req *prover.Request) { req.ReplayOnly = true })
	laws = slices.DeleteFunc(laws, func(ref o1.PropRef) bool {
		return r.program.Library == nil || !r.program.Library(o1.Label(r.program.Env, ref.Def))
	})
	r.prove(ctx, laws, func(req *prover.Request) { req.SpecOnly, req.Effort = true, smt.Quick })
	return pending
}

// unpack adds to the ledger the lemmas of the files that certificates have carried.
func (r *run) unpack() {
	stated := map[theorem.Key]bool{}
	for _, it := range r.active {
		stated[r.outcomes[it].Key] = it.kind == Lemma || it.kind == Termination
	}
	for todo, seen := r.ledger.Theorems(), map[*theorem.Theorem]bool{}; len(todo) > 0; todo = todo[1:] {
		if t := todo[0]; !seen[t] {
			todo, seen[t] = append(todo, t.Lemmas()...), true
			if stated[t.Key()] && r.ledger.Lookup(t.Key()) == nil {
				r.ledger.Add(t)
				r.Lemmas = append(r.Lemmas, t.Certificate())
			}
		}
	}
}

// properties returns those of the functions that roots reach.
func (r *run) properties(roots []o1.ID) (refs []o1.PropRef) {
	cone, _ := o1.Cone(r.env, roots...) // they have been read before
	for _, id := range cone {
		f, err := o1.LookupFunc(r.program.Env, id)
		for i := 0; err == nil && i < len(f.Props); i++ {
			refs = append(refs, o1.PropRef{Def: id, Prop: i})
		}
	}
	return refs
}

// work tries the items in order, and again for as long as new theorems may help one.
// It returns those that are left, among them any that later picks, if it is set.
func (r *run) work(ctx context.Context, pending []*attempt, later func(*item) bool) []*attempt {
	for before := -1; before != len(r.ledger.Theorems()) && len(pending) > 0 && ctx.Err() == nil; {
		before = len(r.ledger.Theorems())
		pending = slices.DeleteFunc(pending, func(a *attempt) bool { return (later == nil || !later(a.item)) && r.try(ctx, a) })
	}
	return pending
}

// awaitsTermination reports whether it is the proof of a property that reaches a
// function whose termination argument only waits for what it uses. Made now, that
// proof could not show that evaluation returns.
func (r *run) awaitsTermination(it *item) bool {
	if it.kind != Proof {
		return false
	}
	cone, _ := o1.Cone(r.ledger.Claims(), o1.ID(r.outcomes[it].Key)) // identify has taken it all in
	return slices.ContainsFunc(r.active, func(other *item) bool {
		out := r.outcomes[other]
		return other.kind == Termination && out.Waits != nil && out.Failures == nil &&
			slices.ContainsFunc(cone, func(id o1.ID) bool { return claim.Terminates(id) == out.Key })
	})
}

// try reports whether it has settled an item.
func (r *run) try(ctx context.Context, a *attempt) bool {
	out := r.outcomes[a.item]
	lemmas := r.bearingOn(a.item)
	if lemmas == a.lemmas || ctx.Err() != nil {
		return false
	}
	var err error
	a.lemmas = lemmas
	if a.certificate == nil {
		var d draft
		d, err = r.draft(ctx, a.item, r.budget.bare)
		a.certificate, out.Failures = d.certificate, d.failures
	}
	out.Waits = nil
	for _, u := range a.uses {
		if err == nil && u.claim.by == nil {
			err = r.supply(ctx, []theorem.Key{r.keys[u.claim]})
		}
		if u.claim != a.statement && r.ledger.Lookup(r.keys[u.claim]) == nil && !slices.Contains(out.Waits, u.claim.label) {
			out.Waits = append(out.Waits, u.claim.label)
		}
	}
	if a.certificate != nil && !slices.ContainsFunc(a.certificate.Needs(), func(k theorem.Key) bool { return r.ledger.Lookup(k) == nil }) {
		out.Theorem, err = theorem.Check(ctx, r.env, r.ledger, r.checker, a.certificate)
	}
	if out.Theorem != nil {
		r.ledger.Add(out.Theorem)
		out.Verdict, out.Waits, r.Lemmas = smt.Proven, nil, append(r.Lemmas, out.Theorem.Certificate())
	}
	r.report(ctx, a.item, err)
	return out.Theorem != nil || err != nil
}

// bearingOn counts the theorems that an item uses, or that mention a function which it reaches.
func (r *run) bearingOn(it *item) (n int) {
	claims, root := r.ledger.Claims(), o1.ID(r.outcomes[it].Key)
	if it.kind == Termination {
		root, _ = claims.Strip(r.env, it.function)
	}
	cone, _ := o1.Cone(claims, root) // identify has taken it all in
	reached := func(id o1.ID) bool {
		_, err := o1.LookupFunc(claims, id)
		return err == nil && slices.Contains(cone, id)
	}
	for _, t := range r.ledger.Theorems() {
		mentioned := []o1.ID{t.Certificate().Terminates}
		if stated, err := claims.Def(o1.ID(t.Key())); err == nil {
			mentioned = o1.Deps(stated)
		}
		if slices.ContainsFunc(mentioned, reached) || slices.ContainsFunc(it.uses, func(u *use) bool { return r.keys[u.claim] == t.Key() }) {
			n++
		}
	}
	return n
}

// report completes an outcome with any error, and passes it on.
func (r *run) report(ctx context.Context, it *item, err error) {
	out := r.outcomes[it]
	if ctx.Err() != nil {
		return
	}
	if err != nil {
		out.Failures = append(out.Failures, &Failure{Error: it.placed(err)})
		switch {
		case errors.As(err, new(*logic.UnsupportedError)):
			out.Verdict = smt.Unsupported
		case !errors.As(err, new(*syntax.Error)) && !errors.Is(err, theorem.ErrBadCertificate):
			out.Verdict = smt.Aborted
		}
	}
	if r.OnOutcome != nil {
		r.OnOutcome(out)
	}
}
