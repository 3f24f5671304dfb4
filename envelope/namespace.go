package envelope

import "strings"

// A Reservation claims authority over a prefix (SPEC §8.7.2).
type Reservation struct {
	Namespace    Pattern
	Authority    string // the key that holds the prefix now, or None
	AuthorityRev Revision
	Pubkey       string // the signing key
}

// Signer returns r.Pubkey.
func (r *Reservation) Signer() string { return r.Pubkey }

func (r *Reservation) layout() (string, []field) {
	return tagReserve, []field{
		{key: "op", only: "reserve"},
		{key: "namespace", value: (*string)(&r.Namespace)},
		{key: "authority", value: &r.Authority},
		{key: "authority_rev", value: (*string)(&r.AuthorityRev)},
		{key: "pubkey", value: &r.Pubkey},
	}
}

func (r *Reservation) check() error {
	if err := r.Namespace.Check(); err != nil {
		return err
	}
	root, _, _ := strings.Cut(string(r.Namespace), "/")
	switch {
	case root == "key" || root == "sys":
		return broken(ruleProtocolRoot, "%s/ belongs to the protocol and cannot be reserved", root)
	case !isHex(r.Pubkey, 32) || r.Authority != None && !isHex(r.Authority, 32):
		return broken(ruleReserveHex, "a key is not 64 lowercase hex digits")
	case !r.AuthorityRev.canonical():
		return broken(ruleReserveParse, "authority_rev %.40q is not canonical decimal", r.AuthorityRev)
	case (r.Authority == None) != (r.AuthorityRev == "0"):
		return broken(ruleReserveConsistent, "the authority must be - exactly when authority_rev is 0")
	}
	return nil
}

// A Delegation lets another key bind names under a prefix, or stops it
// (SPEC §8.7.7).
type Delegation struct {
	Op           Op
	Namespace    Pattern
	Subject      string // the other key
	Authority    string // the holder, who must be the signer
	AuthorityRev Revision
	Pubkey       string // the signing key
}

// An Op says which way a [Delegation] goes.
type Op string

// The operations of a delegation.
const (
	Grant  Op = "delegate"
	Revoke Op = "revoke"
)

// Signer returns d.Pubkey.
func (d *Delegation) Signer() string { return d.Pubkey }

func (d *Delegation) layout() (string, []field) {
	return tagDelegate, []field{
		{key: "op", value: (*string)(&d.Op)},
		{key: "namespace", value: (*string)(&d.Namespace)},
		{key: "subject", value: &d.Subject},
		{key: "authority", value: &d.Authority},
		{key: "authority_rev", value: (*string)(&d.AuthorityRev)},
		{key: "pubkey", value: &d.Pubkey},
	}
}

func (d *Delegation) check() error {
	switch {
	case d.Op != Grant && d.Op != Revoke:
		return broken(ruleReserveParse, "op is %.40q, not %q or %q", d.Op, Grant, Revoke)
	case !isHex(d.Pubkey, 32) || !isHex(d.Subject, 32):
		return broken(ruleReserveHex, "a key is not 64 lowercase hex digits")
	case d.Authority != d.Pubkey:
		return broken(RuleGrantorIsHolder, "key %.12s does not hold %s, and only the holder may %s", d.Pubkey, d.Namespace, d.Op)
	case d.Subject == d.Pubkey:
		return broken(ruleNoSelf, "the holder cannot be its own delegate")
	case !d.AuthorityRev.canonical():
		return broken(ruleReserveParse, "authority_rev %.40q is not canonical decimal", d.AuthorityRev)
	}
	return d.Namespace.Check()
}

// A Pattern stands for every name under a prefix, and is written "alice/*".
type Pattern string

// Check refuses an exact name, a bare "*" and a star anywhere but at the end.
func (p Pattern) Check() error {
	prefix, ok := strings.CutSuffix(string(p), "/*")
	if !ok || prefix == "" || strings.Contains(prefix, "*") {
		return broken(rulePattern, "%.80q is not a namespace: write a prefix and then /*, as in alice/*", p)
	}
	return nil
}

// Covers reports whether name lies under the prefix. It matches whole segments
// (RES-SEGMENT-MATCH): alice/* covers neither alice2/x nor alice itself.
func (p Pattern) Covers(name string) bool {
	prefix, ok := strings.CutSuffix(string(p), "/*")
	return ok && strings.HasPrefix(name, prefix+"/")
}

// Covering returns every pattern that covers name, the longest first.
func Covering(name string) []Pattern {
	var patterns []Pattern
	for i := strings.LastIndexByte(name, '/'); i > 0; i = strings.LastIndexByte(name[:i], '/') {
		patterns = append(patterns, Pattern(name[:i]+"/*"))
	}
	return patterns
}
