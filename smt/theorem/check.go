package theorem

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/claim"
	"github.com/oath/oath/smt/internal/trusted/smtlib"
	"github.com/oath/oath/smt/internal/trusted/solver"
)

// Check makes a theorem of a certificate from anywhere. It builds the obligations
// anew and asks the solver for each, once and at the recorded budget. It searches
// for nothing, and adds no theorem to the ledger.
//
// The claim must be known to l, by [Ledger.Key], unless c carries it. The theorem
// is about c.Claim, wherever c was found: compare its key with the one you want.
//
// An error that matches [ErrBadCertificate] means that c proves nothing. An
// [*AbortedError], a limit or the error of ctx leaves that open.
func Check(ctx context.Context, defs o1.Defs, l *Ledger, s Solver, c *Certificate) (*Theorem, error) {
	if c == nil {
		return nil, ErrBadCertificate
	}
	k := &checker{ledger: l, solver: solver.NewMemo(s), carried: map[Key]*Theorem{}}
	var t *Theorem
	for _, part := range append(slices.Clone(c.With), c) {
		var err error
		t, err = k.check(ctx, defs, part)
		if err != nil {
			return nil, blame(ctx, err)
		}
		k.carried[t.key] = t
	}
	return t, nil
}

type checker struct {
	ledger  *Ledger
	solver  Solver
	carried map[Key]*Theorem // from Certificate.With
	stopped bool             // whether a verdict that it met was stopped
}

func (k *checker) check(ctx context.Context, defs o1.Defs, c *Certificate) (*Theorem, error) {
	if c == nil || c.Format != Format {
		return nil, fmt.Errorf("its format is not %d", Format)
	}
	claims := &k.ledger.claims
	for _, encoded := range c.Defs {
		if err := cmp.Or(claims.Decode(defs, encoded), ctx.Err()); err != nil {
			return nil, err
		}
	}
	own := *c
	t := &Theorem{key: c.Claim, certificate: &own, claims: claims}
	var err error
	if c.Terminates.IsZero() {
		err = k.property(ctx, t)
	} else {
		err = k.termination(ctx, t)
	}
	if err != nil {
		return nil, err
	}
	switch {
	case c.Guided || len(c.With) > 0:
		t.tier = Guided
	case c.Tree != nil || c.Cases != nil || len(c.Defs) > 0:
		t.tier = Extended
	}
	for _, lemma := range slices.Concat(t.proof.Lemmas, t.faults.Lemmas) {
		if !slices.Contains(t.lemmas, lemma) {
			t.lemmas, t.tier = append(t.lemmas, lemma), max(t.tier, lemma.tier)
		}
	}
	return t, nil
}

// termination checks a claim that a function ends: by SPEC §6.1, or by the
// termination steps of a tree.
func (k *checker) termination(ctx context.Context, t *Theorem) error {
	c := t.certificate
	if c.Claim != claim.Terminates(c.Terminates) {
		return errors.New("its key is not that of the function")
	}
	if c.Tree != nil {
		if _, err := k.tree(ctx, t, o1.Prop{Body: &o1.Bool{Value: true}}); err != nil {
			return err
		}
	} else {
		v, err := k.ledger.verdict(ctx, k.solver, c.Terminates)
		if err != nil {
			return err
		}
		t.total, t.proof.Method = map[o1.ID]o1.Termination{c.Terminates: v.Termination}, string(v.Termination)
	}
	if !t.total[c.Terminates].Total() {
		return errors.New("it does not show that the function and all that it calls end")
	}
	return nil
}

// property checks the proof of a claim, and then answers the second question.
//
// A generic claim is proven at Int. All that a generic term can do with a value of
// a type variable is compare it, so numbering the values of any other type turns
// an evaluation there into one at Int with the same result. That argument is about
// evaluations that end, so every function that the claim reaches must.
func (k *checker) property(ctx context.Context, t *Theorem) error {
	c := t.certificate
	stated, err := k.ledger.claims.Claim(c.Claim)
	if err != nil {
		return err
	}
	prop, ends := stated.AtInt(), false
	switch {
	case c.Cases != nil:
		ends, err = k.cases(ctx, t, prop)
	case c.Tree != nil:
		ends, err = k.tree(ctx, t, prop)
	default:
		t.proof, err = k.strategy(ctx, t, smtlib.Sound, prop, &c.Proof)
	}
	if err != nil {
		return err
	}
	if stated.TypeVars > 0 && !ends {
		return errors.New("a generic claim needs a tree which shows that its functions end")
	}
	if t.noFault {
		c.Faults, c.Unasked = nil, false
		return nil
	}
	return k.faults(ctx, t, prop)
}

// faults finds what could fail when prop is evaluated, and checks any proof that
// it cannot. One that is wrong costs only that part of the theorem.
func (k *checker) faults(ctx context.Context, t *Theorem, prop o1.Prop) error {
	c := t.certificate
	_, run, err := smtlib.New(k.program(ctx, t, smtlib.Faults), smtlib.Faults).RunOnConstants(prop)
	if u, ok := errors.AsType[*smtlib.UnsupportedError](err); ok {
		t.hazards, c.Faults = []string{u.Construct + ", which was not examined"}, nil
		return nil
	} else if err != nil {
		return err
	}
	t.hazards = run.Hazards
	if len(t.hazards) == 0 {
		t.noFault, c.Faults, c.Unasked = true, nil, false
	}
	if c.Faults == nil {
		return nil
	}
	account, err := k.strategy(ctx, t, smtlib.Faults, prop, c.Faults)
	switch {
	case err == nil:
		t.faults, t.noFault, c.Unasked = account, true, false
	case errors.Is(blame(ctx, err), ErrBadCertificate):
		c.Faults, c.Unasked = nil, true
	default:
		return err
	}
	return nil
}

// program returns what the translations for t look up. Its own termination steps,
// and the ledger's theorems of termination, count only for the second question.
func (k *checker) program(ctx context.Context, t *Theorem, mode smtlib.Mode) smtlib.Program {
	names := func(id o1.ID) []string { return t.certificate.Names[id] }
	var given *Theorem
	if mode == smtlib.Faults {
		given = t
	}
	program := k.ledger.Program(ctx, k.solver, names, given)
	termination := program.Termination
	program.Termination = func(id o1.ID) (o1.Termination, error) {
		v, _ := k.ledger.verdict(ctx, k.solver, id)
		k.stopped = k.stopped || v.stopped
		return termination(id)
	}
	return program
}

// lemma returns the theorem that a proof cites.
func (k *checker) lemma(cited Citation) (*Theorem, error) {
	if t := cmp.Or(k.carried[cited.Claim], k.ledger.Lookup(cited.Claim)); t != nil {
		return t, nil
	}
	return nil, &MissingLemmaError{cited.Claim, cited.Name}
}
