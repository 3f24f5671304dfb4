package envelope_test

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/journaltest"
	rule "github.com/oath/oath/internal/rules/authority"
)

var (
	alice, bob   = journaltest.KeyOf("alice"), journaltest.KeyOf("bob")
	hashA, hashB = journaltest.Hash("A"), journaltest.Hash("B")

	publication = "oath-publish/2\nop=put\nname=f\nartifact=" + hashB + "\nparent=" + hashA + "\nparent_rev=3\nauthor=" + alice.Hex + "\nlicense=MIT\n"
	reservation = "oath-reserve/1\nop=reserve\nnamespace=a/*\nauthority=-\nauthority_rev=0\npubkey=" + alice.Hex + "\n"
	delegation  = "oath-delegate/1\nop=revoke\nnamespace=a/*\nsubject=" + bob.Hex + "\nauthority=" + alice.Hex + "\nauthority_rev=1\npubkey=" + alice.Hex + "\n"
)

func wantRule(t *testing.T, err error, rule string) {
	t.Helper()
	if e, ok := errors.AsType[*envelope.Error](err); !ok || string(e.Rule) != rule {
		t.Errorf("got %v, want a breach of %s", err, rule)
	}
}

func TestParseRefuses(t *testing.T) {
	tests := []struct{ rule, good, old, new string }{
		{"ENV-TAG", publication, "publish/2", "publish/3"},
		{"ENV-TAG", publication, "oath", "\ufeffoath"},
		{"ENV-TAG", publication, "\n", "\r\n"},
		{"ENV-FIELD-COUNT", publication, "license=MIT\n", ""},
		{"ENV-FIELD-COUNT", publication, "publish/2", "publish/1"},
		{"ENV-FIELD-COUNT", publication, "MIT\n", "MIT\n\n"},
		{"ENV-FIELD-COUNT", publication, "MIT", ""},
		{"ENV-FIELD-ORDER", publication, "op=put\nname=f", "name=f\nop=put"},
		{"ENV-FIELD-ORDER", publication, "name=f", "op=put"},
		{"ENV-FIELD-ORDER", publication, "name=f", "name =f"},
		{"ENV-LINE-LF", publication, "MIT\n", "MIT"},
		{"ENV-VALUE-CHARS", publication, "MIT", "MIT\r"},
		{"ENV-VALUE-CHARS", publication, "=f\n", "=\x7f\n"},
		{"ENV-VALUE-CHARS", publication, "=f\n", "=caf\xe9\n"},
		{"ENV-OP-PUT", publication, "op=put", "op=delete"},
		{"ENV-HEX-LOWERCASE", publication, hashB, strings.ToUpper(hashB)},
		{"ENV-HEX-LOWERCASE", publication, hashB, hashB[2:]},
		{"ENV-PARENT-FORM", publication, hashA, ""},
		{"ENV-PARENT-FORM", publication, hashA, strings.ToUpper(hashA)},
		{"ENV-REV-CANONICAL", publication, "rev=3", "rev=03"},
		{"ENV-REV-CANONICAL", publication, "rev=3", "rev=+3"},
		{"ENV-REV-CANONICAL", publication, "rev=3", "rev=3_0"},
		{"ENV-REV-CANONICAL", publication, "rev=3", "rev="},
		{"ENV-NAME-NONEMPTY", publication, "name=f", "name="},
		{"ENV-PARENT-CONSISTENT", publication, "rev=3", "rev=0"},
		{"ENV-PARENT-CONSISTENT", publication, hashA, "-"},
		{"ENV-AUTHOR-HEX", publication, alice.Hex, "alice"},
		{"RES-PARSE-STRICT", reservation, "op=reserve", "op=put"},
		{"RES-PARSE-STRICT", reservation, "rev=0", "rev=00"},
		{"RES-PARSE-STRICT", reservation, "authority=-\n", ""},
		{"RES-PARSE-STRICT", delegation, "op=revoke", "op=transfer"},
		{"RES-PARSE-STRICT", delegation, "rev=1", "rev=-1"},
		{"RES-HEX-LOWERCASE", reservation, alice.Hex, strings.ToUpper(alice.Hex)},
		{"RES-HEX-LOWERCASE", delegation, bob.Hex, strings.ToUpper(bob.Hex)},
		{"RES-AUTHORITY-CONSISTENT", reservation, "rev=0", "rev=1"},
		{"RES-AUTHORITY-CONSISTENT", reservation, "=-", "=" + bob.Hex},
		{"RES-PATTERN", reservation, "a/*", "a"},
		{"RES-PATTERN", reservation, "a/*", "*"},
		{"RES-PATTERN", reservation, "a/*", "/*"},
		{"RES-PATTERN", reservation, "a/*", "a*/*"},
		{"RES-PATTERN", delegation, "a/*", "a/f"},
		{"RES-PROTOCOL-ROOT", reservation, "a/*", "key/*"},
		{"RES-PROTOCOL-ROOT", reservation, "a/*", "sys/net/*"},
		{"DEL-NO-SELF", delegation, bob.Hex, alice.Hex},
		{"DEL-GRANTOR-IS-HOLDER", delegation, "authority=" + alice.Hex, "authority=" + bob.Hex},
	}
	for _, tt := range tests {
		t.Run(tt.rule, func(t *testing.T) {
			_, err := envelope.Parse([]byte(strings.Replace(tt.good, tt.old, tt.new, 1)))
			wantRule(t, err, tt.rule)
		})
	}
}

func TestParseAccepts(t *testing.T) {
	older := strings.NewReplacer("publish/2", "publish/1", "license=MIT\n", "").Replace(publication)
	tests := []struct {
		name, octets string
		want         envelope.Statement
	}{
		{"ENV-TAG, the older format", older,
			&envelope.Publication{Name: "f", Artifact: hashB, Parent: hashA, ParentRev: "3", Author: alice.Hex, License: "-", Legacy: true}},
		{"ENV-NAME-NONEMPTY, with = and spaces kept", strings.Replace(publication, "name=f", "name= a=b ", 1),
			&envelope.Publication{Name: " a=b ", Artifact: hashB, Parent: hashA, ParentRev: "3", Author: alice.Hex, License: "MIT"}},
		{"RES-ROOTS-NOT-CONFIGURABLE, only the first segment", strings.Replace(reservation, "a/*", "keys/sys/*", 1),
			&envelope.Reservation{Namespace: "keys/sys/*", Authority: "-", AuthorityRev: "0", Pubkey: alice.Hex}},
		{"a withdrawal", delegation,
			&envelope.Delegation{Op: envelope.Revoke, Namespace: "a/*", Subject: bob.Hex, Authority: alice.Hex, AuthorityRev: "1", Pubkey: alice.Hex}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got, err := envelope.Parse([]byte(tt.octets))
			if diff := cmp.Diff(tt.want, got); err != nil || diff != "" {
				t.Errorf("error %v, difference:\n%s", err, diff)
			}
		})
	}
}

// reencodes checks that whatever parses has no second spelling.
func reencodes(t *testing.T, octets []byte) {
	s, err := envelope.Parse(octets)
	if err != nil {
		return
	}
	if again, err := envelope.Encode(s); err != nil || !bytes.Equal(again, octets) {
		t.Errorf("%q encodes to %q, %v", octets, again, err)
	}
	if _, publishes := s.(*envelope.Publication); envelope.AboutAuthority(envelope.ToBase64(octets)) == publishes {
		t.Errorf("AboutAuthority is wrong about %q", octets)
	}
}

func TestOneSpelling(t *testing.T) {
	t.Run("ENV-REENCODE", func(t *testing.T) {
		for _, good := range []string{publication, reservation, delegation} {
			for i := range len(good) + 1 {
				for _, inserted := range []byte("\n\r\t =0+-A\xff") {
					reencodes(t, slices.Insert([]byte(good), i, inserted))
				}
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{publication, reservation, delegation, "", "oath-publish/1"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(reencodes)
}

func TestBase64(t *testing.T) {
	for rule, spellings := range map[string][]string{
		"ENV-B64-DIALECT":   {"+/8", "-_8=", "+/8=\n", " +/8=", "+/\r\n8="},
		"ENV-B64-CANONICAL": {"+/9="},
	} {
		t.Run(rule, func(t *testing.T) {
			for _, stored := range spellings {
				_, err := envelope.FromBase64(stored)
				wantRule(t, err, rule)
			}
		})
	}
	if got, err := envelope.FromBase64("+/8="); err != nil || string(got) != "\xfb\xff" {
		t.Errorf("the pinned spelling gives %q, %v", got, err)
	}
}

// Signatures that tell the two equations apart are in fixtures/vectors.
func TestVerify(t *testing.T) {
	message := []byte("message")
	sig, err := envelope.Sign(alice, message)
	if err != nil || envelope.Verify(alice.Hex, message, sig) != nil {
		t.Fatalf("an honest signature fails: %v", err)
	}
	identity := "01" + strings.Repeat("00", 31)
	identityPlusP := "ee" + strings.Repeat("ff", 30) + "7f"
	tests := []struct{ rule, key, sig string }{
		{"SIG-COFACTORLESS", bob.Hex, sig},
		{"SIG-S-CANONICAL", alice.Hex, sig[:64] + plusOrder(sig[64:])},
		{"SIG-POINTS-CANONICAL", identityPlusP, identity + strings.Repeat("00", 32)},
		{"SIG-POINTS-CANONICAL", alice.Hex, identityPlusP + sig[64:]},
		{"SIG-SMALL-ORDER", identity, identity + strings.Repeat("00", 32)},
		{"ENV-AUTHOR-HEX", strings.ToUpper(alice.Hex), sig},
		{"ENV-HEX-LOWERCASE", alice.Hex, strings.ToUpper(sig)},
		{"ENV-HEX-LOWERCASE", alice.Hex, ""},
	}
	for _, tt := range tests {
		t.Run(tt.rule, func(t *testing.T) { wantRule(t, envelope.Verify(tt.key, message, tt.sig), tt.rule) })
	}
}

// plusOrder adds the group order to a little-endian scalar.
func plusOrder(scalar string) string {
	b, _ := hex.DecodeString(scalar)
	slices.Reverse(b)
	order, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
	order.Add(order, new(big.Int).SetBytes(b)).FillBytes(b)
	slices.Reverse(b)
	return hex.EncodeToString(b)
}

func TestSignNeedsEd25519(t *testing.T) {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if _, err := envelope.Sign(key, nil); err == nil {
		t.Error("an ECDSA key signed")
	}
}

func TestAccept(t *testing.T) {
	sig, _ := envelope.Sign(alice, []byte(publication))
	signed := envelope.Signed{Octets: []byte(publication), Signature: sig}
	head := envelope.Head{Parent: hashA, ParentRev: "3"}
	if p, err := envelope.Accept(signed, alice.Hex, "f", hashB, head); err != nil || p.License != "MIT" {
		t.Fatalf("a current statement gives %v, %v", p, err)
	}
	tests := []struct {
		rule                      string
		signed                    envelope.Signed
		principal, name, artifact string
		head                      envelope.Head
	}{
		{"ENV-STORE-PRINCIPAL", signed, bob.Hex, "f", hashB, head},
		{"ENV-STORE-ARTIFACT", signed, alice.Hex, "f", hashA, head},
		{"ENV-STORE-NAME", signed, alice.Hex, "g", hashB, head},
		{"ENV-STORE-CAS", signed, alice.Hex, "f", hashB, envelope.Head{Parent: hashB, ParentRev: "3"}},
		{"ENV-STORE-REV", signed, alice.Hex, "f", hashB, envelope.Head{Parent: hashA, ParentRev: "5"}},
		{"SIG-COFACTORLESS", envelope.Signed{Octets: []byte(reservation), Signature: sig}, alice.Hex, "f", hashB, head},
		{"ENV-TAG", alice.Seal(new(journaltest.Journal).Reservation(alice, "a/*")), alice.Hex, "f", hashB, head},
	}
	for _, tt := range tests {
		t.Run(tt.rule, func(t *testing.T) {
			_, err := envelope.Accept(tt.signed, tt.principal, tt.name, tt.artifact, tt.head)
			wantRule(t, err, tt.rule)
		})
	}
}

func TestRevisionsAreUnboundedNumbers(t *testing.T) {
	decimal := rapid.StringMatching(`0|[1-9][09]{0,40}`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := decimal.Draw(t, "a"), decimal.Draw(t, "b")
		x, _ := new(big.Int).SetString(a, 10)
		y, _ := new(big.Int).SetString(b, 10)
		if got, err := rule.Earlier(a, b); err != nil || got != (x.Cmp(y) < 0) {
			t.Errorf("is %s before %s: %v, %v", a, b, got, err)
		}
		if got := envelope.Revision(a).Next(); string(got) != x.Add(x, big.NewInt(1)).String() {
			t.Errorf("after %s comes %s", a, got)
		}
	})
}

func TestCoveringAgreesWithCovers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[ab/]{0,7}`).Draw(t, "name")
		pattern := envelope.Pattern(rapid.StringMatching(`[ab/]{1,4}/\*`).Draw(t, "pattern"))
		if slices.Contains(envelope.Covering(name), pattern) != pattern.Covers(name) {
			t.Errorf("Covering(%q) = %q, but %q.Covers is %v", name, envelope.Covering(name), pattern, pattern.Covers(name))
		}
	})
}

// RES-ROOT-CONSTRAINS-RESERVATION-ONLY.
func TestProtocolRootsCanBePublishedUnder(t *testing.T) {
	for _, name := range []string{"key/f", "sys/f"} {
		if _, err := envelope.Parse([]byte(strings.Replace(publication, "name=f", "name="+name, 1))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// SIG-SMALL-ORDER is about more than the neutral point.
func TestKeysOfSmallOrder(t *testing.T) {
	orderTwo, orderFour := "ec"+strings.Repeat("ff", 30)+"7f", strings.Repeat("00", 32)
	wantRule(t, envelope.CheckKey(orderTwo), "SIG-SMALL-ORDER")
	wantRule(t, envelope.CheckKey(orderFour), "SIG-SMALL-ORDER")
}
