package journal

import (
	"crypto"

	"github.com/oath/oath/envelope"
)

// Sign sets the entry signature (SPEC §8.4). It covers every member but those
// that the store assigns (seq, time, verifier and chain), so it comes after the
// others are set and before [Entry.Link].
func (e *Entry) Sign(key crypto.Signer) error {
	signed := *e
	var err error
	signed.Pubkey, err = envelope.Principal(key)
	if err != nil {
		return err
	}
	signed.Sig, err = envelope.Sign(key, signed.signedContent())
	if err != nil {
		return err
	}
	*e = signed
	return nil
}

// VerifySignature checks the entry signature. An entry with neither a key nor a
// signature is unattributed, and passes; one with either alone is forged.
func (e *Entry) VerifySignature() error {
	if e.Pubkey == "" && e.Sig == "" {
		return nil
	}
	return envelope.Verify(e.Pubkey, e.signedContent(), e.Sig)
}

func (e *Entry) signedContent() []byte {
	authored := *e
	authored.Seq, authored.Time, authored.Verifier, authored.Chain, authored.Sig = 0, "", "", "", ""
	return authored.Line()
}
