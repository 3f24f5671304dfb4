package journal

import (
	"cmp"
	"strings"

	"github.com/oath/oath/envelope"
)

// A verifier holds what checking one line needs to know of those before it.
// After a fault it goes on from what the faulty line says, so that one fault is
// reported once rather than on every later line.
type verifier struct {
	line   int64
	seq    int64 // of the line before
	anchor Anchor
	lost   bool // the line before was unreadable, so the anchor is unknown
	names  map[string]*Binding
}

// next checks one more line, given with its line feed.
func (v *verifier) next(raw []byte) *Record {
	v.line++
	r := &Record{Line: v.line, Transition: None}
	line := raw[:len(raw)-1]
	if raw[len(raw)-1] != '\n' {
		r.add(found(RuleSequence, "the last line has no line feed, so its write was cut short"))
		return r
	}
	e, err := Parse(line)
	if err != nil {
		r.add(found(RuleCanonical, "%w", err))
		e, _ = ParseLenient(line)
		if e == nil {
			v.seq++
			v.lost = true
			return r
		}
	}
	r.Entry = e
	r.Before, r.Transition = v.fold(e)
	if err == nil { // a respelled line is never verified in its normal form (SPEC §8.2.1)
		r.add(v.checkSeq(e))
		r.add(v.checkChain(e))
		r.checkClaims()
	}
	v.anchor.Add(line, e.Chain)
	v.seq, v.lost = e.Seq, false
	return r
}

func (v *verifier) fold(e *Entry) (Binding, Transition) {
	b := v.names[e.Name]
	if b == nil {
		b = new(Binding)
		if e.Binds() {
			v.names[strings.Clone(e.Name)] = b
		}
	}
	before := *b
	return before, b.Apply(e)
}

func (v *verifier) checkSeq(e *Entry) *Finding {
	if e.Seq != v.seq+1 {
		return found(RuleSequence, "seq is %d, not %d: entries are missing, repeated or out of order", e.Seq, v.seq+1)
	}
	return nil
}

func (v *verifier) checkChain(e *Entry) *Finding {
	switch {
	case e.Chain == "" && v.anchor.chain != "":
		return found(RuleChain, "the entry has no chain, though an earlier one has")
	case e.Chain != "" && !v.lost && e.Chain != e.chainAfter(v.anchor.String()):
		return found(RuleChain, "the chain does not match: this entry, or what comes before it, was changed")
	}
	return nil
}

func (r *Record) add(f *Finding) {
	if f != nil {
		f.Line = r.Line
		r.Findings = append(r.Findings, f)
	}
}

// checkClaims compares what the entry says with its signatures and its history.
func (r *Record) checkClaims() {
	e := r.Entry
	if err := e.VerifySignature(); err != nil {
		r.add(found(RuleEntrySignature, "the entry signature fails: %w", err))
	}
	if e.Transition != "" && e.Transition != r.Transition {
		r.add(found(RuleTransition, "name_transition is %.20q, but history gives %q", e.Transition, r.Transition))
	}
	var fault *Finding
	r.Statement, fault = e.statement()
	r.add(fault)
	switch s := r.Statement.(type) {
	case *envelope.Publication:
		r.add(r.checkAgreement(s))
		r.add(r.checkRevision(s))
		if w := r.doubt(s); w != nil {
			w.Line, r.Warnings = r.Line, append(r.Warnings, w)
		}
	case *envelope.Reservation:
		r.add(r.checkNamespace(s.Namespace))
	case *envelope.Delegation:
		r.add(r.checkNamespace(s.Namespace))
	}
}

// checkAgreement is clause 5 of SPEC §8.6.4. An entry that moved nothing is
// exempt: its envelope records what was tried, not what happened.
func (r *Record) checkAgreement(p *envelope.Publication) *Finding {
	switch e := r.Entry; {
	case r.Transition != Applied:
		return nil
	case p.Name != e.Name:
		return found(RuleAgrees, "the entry moves %.80q, but its author signed for %.80q", e.Name, p.Name)
	case p.Artifact != e.Hash:
		return found(RuleAgrees, "the entry binds %.12q, but its author signed for %.12q", e.Hash, p.Artifact)
	case p.Parent != cmp.Or(e.Prev, envelope.None):
		return found(RuleAgrees, "the entry replaces %.12q, but its author signed over %.12q", e.Prev, p.Parent)
	}
	return nil
}

// checkRevision is what exposes an old statement replayed after A → B → A.
func (r *Record) checkRevision(p *envelope.Publication) *Finding {
	switch stated := envelope.Revision(r.Entry.ParentRev); {
	case stated == "":
		return nil
	case stated != p.ParentRev:
		return found(RuleRevision, "parent_rev is %.40q, but its author signed %.40s", stated, p.ParentRev)
	case stated != envelope.Rev(r.Before.Rev):
		return found(RuleRevision, "the statement was signed over revision %.40s, but the name was at %d", stated, r.Before.Rev)
	}
	return nil
}

// doubt finds a binding under a statement that a store must refuse, where SPEC
// §8.6.4 has the entry verify: clause 5 exempts one that moved nothing, and one
// with no parent_rev may predate that member, though a replay would omit it too.
func (r *Record) doubt(p *envelope.Publication) *Finding {
	switch e := r.Entry; {
	case !e.Binds() || len(r.Findings) > 0:
		return nil
	case e.Name != p.Name:
		return found(envelope.RuleStoreName, "the entry is about %.80q, but its author signed for %.80q", e.Name, p.Name)
	case e.Hash != p.Artifact:
		return found(envelope.RuleStoreArtifact, "the entry has %.12q, but its author signed for %.12q", e.Hash, p.Artifact)
	case p.ParentRev != envelope.Rev(r.Before.Rev):
		return found(envelope.RuleStoreRev, "the statement was signed over revision %.40s, but the name was at %d, so it may be a replay", p.ParentRev, r.Before.Rev)
	}
	return nil
}

// checkNamespace stands in for clause 5 where the statement is about authority.
func (r *Record) checkNamespace(signed envelope.Pattern) *Finding {
	switch {
	case r.Transition == Applied:
		return found(RuleAgrees, "the entry moves a name, but its statement is not a publication")
	case r.Entry.Name != string(signed):
		return found(RuleAgrees, "the entry is about %.80q, but its author signed for %.80q", r.Entry.Name, signed)
	}
	return nil
}
