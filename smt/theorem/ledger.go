package theorem

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt/internal/trusted/claim"
)

// A Ledger is a set of theorems, with at most one for each key. It also remembers
// the claims and the termination verdicts that it has worked out, so each costs
// once. It is safe for concurrent use.
//
// It believes whichever solver a theorem was checked on. A gate makes its own.
type Ledger struct {
	claims   claim.Index
	shapes   sync.Map // see smtlib.Program
	verdicts sync.Map // of SPEC §6.1, by bare hash

	mu       sync.RWMutex
	keys     map[o1.PropRef]Key
	props    map[Key][]o1.PropRef
	theorems map[Key]*Theorem
	total    map[o1.ID]bool
}

// NewLedger returns an empty Ledger.
func NewLedger() *Ledger {
	return &Ledger{keys: map[o1.PropRef]Key{}, props: map[Key][]o1.PropRef{}, theorems: map[Key]*Theorem{}, total: map[o1.ID]bool{}}
}

// Key returns the key of a property. From then on [Check] knows which claim a
// certificate with that key is for.
func (l *Ledger) Key(defs o1.Defs, ref o1.PropRef) (Key, error) {
	l.mu.RLock()
	k, ok := l.keys[ref]
	l.mu.RUnlock()
	if ok {
		return k, nil
	}
	k, err := l.claims.Property(defs, ref)
	if err != nil {
		return Key{}, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if _, ok := l.keys[ref]; !ok {
		l.keys[ref], l.props[k] = k, append(l.props[k], ref)
	}
	return k, nil
}

// Props returns the properties for which [Ledger.Key] has returned k.
func (l *Ledger) Props(k Key) []o1.PropRef {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.SortedFunc(slices.Values(l.props[k]), func(a, b o1.PropRef) int {
		return cmp.Or(a.Def.Compare(b.Def), a.Prop-b.Prop)
	})
}

// Lookup returns the theorem about k, or nil.
func (l *Ledger) Lookup(k Key) *Theorem {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.theorems[k]
}

// Theorems returns them all, in the order of their keys.
func (l *Ledger) Theorems() []*Theorem {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.SortedFunc(maps.Values(l.theorems), func(a, b *Theorem) int { return a.key.Compare(b.key) })
}

// Add makes t a lemma for later proofs. It replaces a theorem about the same key
// only if it has an earlier tier or says more about faults, and does not rest on
// it. So the certificates of a ledger can always be checked in some order.
func (l *Ledger) Add(t *Theorem) {
	if t == nil || t.certificate == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for id := range t.total {
		l.total[id] = true
	}
	if old := l.theorems[t.key]; old == nil || t.improves(old) && !t.restsOn(t.key, map[*Theorem]bool{}) {
		l.theorems[t.key] = t
	}
}

func (t *Theorem) improves(old *Theorem) bool {
	answered := t.noFault && !old.noFault || old.certificate.Unasked && !t.certificate.Unasked
	return t.tier < old.tier || t.tier == old.tier && answered
}

// Claims is for the packages of this module that propose certificates.
func (l *Ledger) Claims() *claim.Index { return &l.claims }
