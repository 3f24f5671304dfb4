package checkpoint

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"testing"

	logformat "github.com/transparency-dev/formats/log"
	cosig "github.com/transparency-dev/formats/note"
	proofformat "github.com/transparency-dev/formats/proof"
	"golang.org/x/mod/sumdb/note"

	"github.com/oath/oath/envelope"
)

const origin = "example.com/registry"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func is[E error](err error) bool { _, ok := errors.AsType[E](err); return ok }

func keyOf(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, 32))
}

func pubOf(seed byte) string { return must(envelope.Principal(keyOf(seed))) }

// history returns n lines. Those from the line fork on differ from the usual.
func history(n, fork int) string {
	var b strings.Builder
	for seq := 1; seq <= n; seq++ {
		fmt.Fprintf(&b, "{\"seq\":%d,\"forked\":%t}\n", seq, fork > 0 && seq >= fork)
	}
	return b.String()
}

func signed(t testing.TB, journal string) (*Tree, *Checkpoint) {
	tree := must(ReadTree(t.Context(), strings.NewReader(journal)))
	return tree, must(tree.Sign(origin, keyOf(1)))
}

// merkle is the definition in RFC 6962 §2.1.
func merkle(lines []string) []byte {
	var sum [32]byte
	switch n := len(lines); n {
	case 0:
		sum = sha256.Sum256(nil)
	case 1:
		sum = sha256.Sum256([]byte("\x00" + strings.TrimSuffix(lines[0], "\n")))
	default:
		k := 1 << (bits.Len(uint(n-1)) - 1)
		sum = sha256.Sum256(slices.Concat([]byte{1}, merkle(lines[:k]), merkle(lines[k:])))
	}
	return sum[:]
}

func TestOtherToolsReadTheCheckpoint(t *testing.T) {
	verifier := must(note.NewVerifier(must(VerifierKey(origin, pubOf(1)))))
	for n := range 35 {
		_, c := signed(t, history(n, 0))
		got, _, _, err := logformat.ParseCheckpoint([]byte(c.String()), origin, verifier)
		if want := merkle(slices.Collect(strings.Lines(history(n, 0)))); err != nil || got.Size != uint64(n) || !bytes.Equal(got.Hash, want) {
			t.Errorf("%d lines: got %v, %v, want the root %x", n, got, err, want)
		}
	}
}

func TestOnlyAnExtensionPasses(t *testing.T) {
	const most = 9
	for covered := range most {
		_, c := signed(t, history(covered, 0))
		for n := range most {
			for fork := range n + 1 {
				var want error
				if n < covered || fork > 0 && fork <= covered {
					want = &MismatchError{int64(covered), int64(min(n, covered))}
				}
				tree, next := signed(t, history(n, fork))
				for _, got := range []error{c.CheckJournal(t.Context(), strings.NewReader(history(n, fork))), tree.Extends(c)} {
					if fmt.Sprint(got) != fmt.Sprint(want) {
						t.Errorf("%d lines, forked at %d, against %d: got %v, want %v", n, fork, covered, got, want)
					}
				}
				proof, err := tree.ProveConsistency(c.Size(), next)
				if err == nil {
					err = must(parseConsistency(proof.String())).Verify(c)
				}
				if (err == nil) != (want == nil) {
					t.Errorf("%d lines, forked at %d, against %d: the proof gives %v", n, fork, covered, err)
				}
			}
		}
	}
}

func TestConsistencyIsAboutOnePairOfCheckpoints(t *testing.T) {
	tree, c := signed(t, history(8, 0))
	old, _ := signed(t, history(3, 0))
	_, other := signed(t, history(4, 0))
	_, empty := signed(t, "")
	falseEmpty := must(Parse(strings.Replace(empty.String(), empty.Root(), c.Root(), 1)))
	for size, old := range map[int64]*Checkpoint{3: must(old.Sign("elsewhere", keyOf(1))), 5: other, 0: falseEmpty} {
		if err := must(tree.ProveConsistency(size, c)).Verify(old); !errors.Is(err, ErrProof) {
			t.Errorf("from %d: got %v, want ErrProof", size, err)
		}
	}
}

func TestInclusion(t *testing.T) {
	_, c := signed(t, history(11, 0))
	for i, line := range slices.Collect(strings.Lines(history(11, 0))) {
		text := must(ProveInclusion(t.Context(), strings.NewReader(history(14, 12)), c, int64(i+1))).String()
		p := must(parseInclusion(text))
		if err := p.Verify(); err != nil || string(p.Line)+"\n" != line {
			t.Errorf("line %d: %q, %v", i+1, p.Line, err)
		}
		var theirs proofformat.TLogProof
		if err := theirs.Unmarshal([]byte(text)); err != nil || theirs.Index != uint64(i) || string(theirs.Marshal()) != text {
			t.Errorf("line %d is no tlog-proof: %v\n%s", i+1, err, text)
		}
		moved, changed := *p, *p
		moved.Seq, changed.Line = p.Seq%11+1, append(p.Line, ' ')
		if !errors.Is(moved.Verify(), ErrProof) || !errors.Is(changed.Verify(), ErrProof) {
			t.Errorf("line %d: the proof also holds of another place or line", i+1)
		}
	}
	for _, seq := range []int64{0, 12} {
		if _, err := ProveInclusion(t.Context(), strings.NewReader(history(14, 0)), c, seq); err == nil {
			t.Errorf("line %d of 11 was proved", seq)
		}
	}
	if _, err := ProveInclusion(t.Context(), strings.NewReader(history(14, 9)), c, 2); !is[*MismatchError](err) {
		t.Errorf("from a fork: got %v", err)
	}
}

// cosigner returns a witness's verifier key, and its line for a checkpoint.
func cosigner(name string) (vkey string, cosign func(*Checkpoint) string) {
	skey, vkey, _ := note.GenerateKey(rand.Reader, name)
	return must(cosig.VKeyToCosignatureV1(vkey)), func(c *Checkpoint) string {
		text := must(openNote(c.signed)).Text
		return string(must(note.Sign(&note.Note{Text: text}, must(cosig.NewSignerForCosignatureV1(skey)))))[len(text)+1:]
	}
}

func TestTrust(t *testing.T) {
	_, c := signed(t, history(5, 0))
	_, other := signed(t, history(5, 3))
	a, byA := cosigner("a")
	a2, byA2 := cosigner("a")
	b, byB := cosigner("b")
	tests := []struct {
		name   string
		signed string
		trust  Trust
		want   string
	}{
		{"nothing demanded", c.signed, Trust{}, "[] <nil>"},
		{"the signer", c.signed, Trust{Signer: pubOf(1)}, "[] <nil>"},
		{"the signer's verifier key", c.signed, Trust{Signer: must(VerifierKey(origin, pubOf(1)))}, "[] <nil>"},
		{"another signer", c.signed, Trust{Signer: pubOf(2)}, "is not signed by"},
		{"another origin", c.signed, Trust{Signer: must(VerifierKey("elsewhere", pubOf(1)))}, `and not "elsewhere"`},
		{"a key of small order", c.signed, Trust{Signer: "01" + strings.Repeat("0", 62)}, "SIG-SMALL-ORDER"},
		{"a changed root", strings.Replace(c.signed, c.Root(), other.Root(), 1), Trust{Signer: pubOf(1)}, "does not verify"},
		{"all witnesses", c.signed + byA(c) + byB(c), Trust{Witnesses: []string{b, a, a}}, "[a b] <nil>"},
		{"one missing", c.signed + byA(c), Trust{Witnesses: []string{a, b}}, "by 1 of the witnesses, and needs 2"},
		{"a quorum", c.signed + byB(c), Trust{Witnesses: []string{a, b}, Quorum: 1}, "[b] <nil>"},
		{"one witness twice", c.signed + byA(c) + byA(c) + byA2(c), Trust{Witnesses: []string{a, a2, b}, Quorum: 2}, "by 1 of"},
		{"an unnamed witness", c.signed + byB(c), Trust{Witnesses: []string{a}}, "by 0 of"},
		{"a cosignature of something else", c.signed + byA(other), Trust{Witnesses: []string{a}}, "does not verify"},
		{"one key under two names", c.signed + byA(c), Trust{Witnesses: []string{a, "c" + a[1:]}}, "the same key"},
		{"a quorum of nobody", c.signed, Trust{Quorum: 1}, "cannot be met"},
		{"no verifier key", c.signed, Trust{Witnesses: []string{"a"}}, "name+hash+key"},
	}
	for _, tt := range tests {
		if got := fmt.Sprintln(tt.trust.Check(must(Parse(tt.signed)))); !strings.Contains(got, tt.want) {
			t.Errorf("%s: got %swant %s", tt.name, got, tt.want)
		}
	}
	if _, err := (Trust{Signer: pubOf(2)}).Check(c); !errors.As(err, new(*TrustError)) {
		t.Errorf("another signer: got a %T, want a TrustError", err)
	}
}

func TestOrigin(t *testing.T) {
	short, _ := signed(t, history(1, 0))
	long, _ := signed(t, history(9, 2))
	other, _ := signed(t, history(9, 1))
	if short.Origin() != long.Origin() || short.Origin() == other.Origin() {
		t.Errorf("got %s, then %s, and for another journal %s", short.Origin(), long.Origin(), other.Origin())
	}
	for _, origin := range []string{"", "a b", "a+b", "a\n5", "a\x1b"} {
		if _, err := short.Sign(origin, keyOf(1)); !is[*formatError](err) {
			t.Errorf("origin %q: got %v", origin, err)
		}
	}
}

func TestParse(t *testing.T) {
	_, c := signed(t, history(5, 0))
	root := c.Root() + "\n"
	if _, err := Parse(strings.Replace(c.signed, root, root+"an extension\n", 1)); err != nil {
		t.Error(err)
	}
	for _, change := range [][2]string{
		{"\n5\n", "\n05\n"}, {"\n5\n", "\n+5\n"}, {"\n5\n", "\n-5\n"}, {"\n5\n", "\n9223372036854775807\n"},
		{origin + "\n", "\n"}, {root, ""}, {root, root + "\nlate\n"}, {"—", "-"}, {"\n\n", "\n"},
		{root, base64.StdEncoding.EncodeToString(make([]byte, 31)) + "\n"},
		{root, strings.Repeat("A", 42) + "B=\n"}, // spare bits set
	} {
		if _, err := Parse(strings.Replace(c.signed, change[0], change[1], 1)); !is[*formatError](err) {
			t.Errorf("with %q for %q: got %v", change[1], change[0], err)
		}
	}
}

func FuzzParse(f *testing.F) {
	tree, c := signed(f, history(6, 0))
	f.Add(c.String())
	f.Add(must(tree.ProveConsistency(3, c)).String())
	f.Add(must(ProveInclusion(f.Context(), strings.NewReader(history(6, 0)), c, 2)).String())
	f.Fuzz(func(t *testing.T, text string) {
		var accepted []fmt.Stringer
		if c, err := Parse(text); err == nil {
			Trust{Signer: pubOf(1)}.Check(c)
			accepted = append(accepted, c)
		}
		if p, err := parseInclusion(text); err == nil {
			p.Verify()
			accepted = append(accepted, p)
		}
		if p, err := parseConsistency(text); err == nil {
			p.Verify(c)
			accepted = append(accepted, p)
		}
		for _, v := range accepted {
			if v.String() != text {
				t.Errorf("%q is written back as %q", text, v)
			}
		}
	})
}
