package journal

import "github.com/oath/oath/envelope"

// Attach records in e the statement that the given key signed (SPEC §8.6.3).
func (e *Entry) Attach(pubkey string, s envelope.Signed) {
	e.EnvelopeB64, e.AuthorPubkey, e.AuthorSig = envelope.ToBase64(s.Octets), pubkey, s.Signature
}

// AboutAuthority reports whether e seems to carry a reservation or delegation.
// It goes by the envelope and not by the kind, which no author signs.
func (e *Entry) AboutAuthority() bool { return envelope.AboutAuthority(e.EnvelopeB64) }

// Statement returns the author's statement in e, or nil if e has none. It makes
// the checks of SPEC §8.6.4 that need no history, clauses 1 to 4, and reports a
// failure as a [*Finding] with no line.
func (e *Entry) Statement() (envelope.Statement, error) {
	s, finding := e.statement()
	if finding != nil {
		return nil, finding
	}
	return s, nil
}

func (e *Entry) statement() (envelope.Statement, *Finding) {
	if e.EnvelopeB64 == "" && e.AuthorPubkey == "" && e.AuthorSig == "" {
		return nil, nil
	}
	if e.EnvelopeB64 == "" || e.AuthorPubkey == "" || e.AuthorSig == "" {
		return nil, found(RulePresent, "envelope_b64, author_pubkey and author_sig must all be present, or none")
	}
	octets, err := envelope.FromBase64(e.EnvelopeB64)
	if err != nil {
		return nil, found(RuleDecode, "%w", err)
	}
	s, err := envelope.Parse(octets)
	if err != nil {
		return nil, found(RuleDecode, "%w", err)
	}
	if s.Signer() != e.AuthorPubkey {
		return nil, found(RuleAuthor, "the envelope names key %.12s, but author_pubkey is %.12q", s.Signer(), e.AuthorPubkey)
	}
	if err := envelope.Verify(e.AuthorPubkey, octets, e.AuthorSig); err != nil {
		return nil, found(RuleSignature, "%w", err)
	}
	return s, nil
}

// Publication returns the statement by which an author bound e's name to e's
// hash. It is nil if e binds nothing, or if no valid statement asks for just that.
func (e *Entry) Publication() *envelope.Publication {
	if !e.Binds() {
		return nil
	}
	s, _ := e.statement()
	if p, ok := s.(*envelope.Publication); ok && p.Name == e.Name && p.Artifact == e.Hash {
		return p
	}
	return nil
}
