package keys_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/envelope/keys"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/sshagent"
	"github.com/oath/oath/internal/journaltest"
)

var (
	alice     = journaltest.KeyOf("alice")
	secretHex = hex.EncodeToString(alice.PrivateKey)
)

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantSigner(t *testing.T, path string, opts keys.Options, pubkey string) {
	t.Helper()
	key, err := keys.Load(path, opts)
	if err != nil {
		t.Fatal(err)
	}
	sig, err := envelope.Sign(key, []byte("message"))
	if err = errors.Join(err, envelope.Verify(pubkey, []byte("message"), sig)); err != nil {
		t.Error(err)
	}
}

func openSSH(key crypto.PrivateKey) string {
	block, _ := ssh.MarshalPrivateKey(key, "")
	return string(pem.EncodeToMemory(block))
}

func authorized(key crypto.Signer) string {
	public, _ := ssh.NewPublicKey(key.Public())
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))) + " laptop\n"
}

func TestGenerate(t *testing.T) {
	prefix := filepath.Join(t.TempDir(), "new", "me")
	pubkey, err := keys.Generate(prefix)
	if err != nil {
		t.Fatal(err)
	}
	secret := testenv.ReadFile(t, prefix+".key")
	if public := testenv.ReadFile(t, prefix+".pub"); len(secret) != 129 || string(public) != pubkey+"\n" {
		t.Errorf("a key file of %d bytes, and the public key %q", len(secret), public)
	}
	if info, _ := os.Stat(prefix + ".key"); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the key's mode is %v", info.Mode())
	}
	if _, err := keys.Generate(prefix); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second key gives %v", err)
	}
	wantSigner(t, prefix+".key", keys.Options{}, pubkey)

	os.Remove(prefix + ".key")
	_, err = keys.Generate(prefix)
	if _, left := os.Stat(prefix + ".key"); !errors.Is(err, fs.ErrExist) || left == nil {
		t.Errorf("beside a lone .pub: %v, and the new .key is left: %v", err, left == nil)
	}
}

func TestLoadAsPeopleSaveIt(t *testing.T) {
	for name, content := range map[string]string{
		"a key":            secretHex + "\n",
		"from Notepad":     "\ufeff " + strings.ToUpper(secretHex) + "\r\n\r\n",
		"from PowerShell":  "\xff\xfe" + strings.Join(strings.Split(secretHex+"\r\n", ""), "\x00") + "\x00",
		"OpenSSH":          openSSH(alice.PrivateKey),
		"OpenSSH in CR LF": strings.ReplaceAll(openSSH(alice.PrivateKey), "\n", "\r\n"),
	} {
		t.Run(name, func(t *testing.T) { wantSigner(t, write(t, "k", content), keys.Options{}, alice.Hex) })
	}
}

func TestLoadRefuses(t *testing.T) {
	other, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	for _, tt := range []struct{ file, content, says string }{
		{"k.key", "", "not a key"},
		{"k.key", secretHex[:127], "not a key"},
		{"k.key", secretHex[:64] + journaltest.KeyOf("bob").Hex, "damaged"},
		{"k.key", strings.Repeat(secretHex, 1000), "too large"},
		{"id", openSSH(ed25519.PrivateKey(slices.Concat(alice.Seed(), journaltest.KeyOf("bob").PrivateKey[32:]))), "damaged"},
		{"k.pub", alice.Hex, "this is a public key"},
		{"k.pub.txt", alice.Hex, "this is a public key"},
		{"k.PUB~", alice.Hex, "this is a public key"},
		{"id", authorized(alice), "no ssh-agent"},
		{"id", openSSH(other), "only Ed25519"},
		{"id.pub", authorized(other), "only ssh-ed25519"},
	} {
		_, err := keys.Load(write(t, tt.file, tt.content), keys.Options{})
		if err == nil || !strings.Contains(err.Error(), tt.says) || strings.Contains(err.Error(), secretHex[:16]) {
			t.Errorf("got %v, want mention of %q and none of the secret", err, tt.says)
		}
	}
}

// serveAgent runs an agent of the test's own that holds the keys.
func serveAgent(t *testing.T, held ...journaltest.Key) string {
	t.Helper()
	ring := agent.NewKeyring()
	for _, k := range held {
		ring.Add(agent.AddedKey{PrivateKey: k.PrivateKey})
	}
	dir, err := os.MkdirTemp("", "agent") // t.TempDir can be too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("unix", filepath.Join(dir, "s"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close(); os.RemoveAll(dir) })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			agent.ServeAgent(ring, conn)
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestAgent(t *testing.T) {
	opts := keys.Options{Agent: serveAgent(t, journaltest.KeyOf("bob"), alice)}
	wantSigner(t, write(t, "id.pub", authorized(alice)), opts, alice.Hex)
	wantSigner(t, write(t, "k.pub", alice.Hex+"\n"), opts, alice.Hex)
	if _, err := keys.Load(write(t, "k.pub", journaltest.KeyOf("carol").Hex), opts); err == nil || !strings.Contains(err.Error(), "does not hold") {
		t.Errorf("a key that the agent lacks gives %v", err)
	}
}

func TestPassphrase(t *testing.T) {
	block, _ := ssh.MarshalPrivateKeyWithPassphrase(alice.PrivateKey, "", []byte("open sesame"))
	path := write(t, "id", string(pem.EncodeToMemory(block)))
	answer := func(s string) func() ([]byte, error) { return func() ([]byte, error) { return []byte(s), nil } }

	wantSigner(t, path, keys.Options{Agent: serveAgent(t), Passphrase: answer("open sesame")}, alice.Hex)
	wantSigner(t, path, keys.Options{Agent: serveAgent(t, alice)}, alice.Hex)
	for _, opts := range []keys.Options{{}, {Passphrase: answer("")}, {Passphrase: answer("open barley")}} {
		if _, err := keys.Load(path, opts); !errors.Is(err, keys.ErrPassphrase) {
			t.Errorf("got %v, want ErrPassphrase", err)
		}
	}
}

func TestPublic(t *testing.T) {
	for _, arg := range []string{strings.ToUpper(alice.Hex), authorized(alice), write(t, "k.pub", alice.Hex+"\r\n"), write(t, "k.pub.txt", alice.Hex), write(t, "id.pub", authorized(alice))} {
		if got, err := keys.Public(arg); got != alice.Hex || err != nil {
			t.Errorf("Public(%q) = %s, %v", arg, got, err)
		}
	}
	for _, arg := range []string{"", secretHex, write(t, "seed.key", secretHex[:64]), strings.Repeat("0", 64)} {
		if _, err := keys.Public(arg); err == nil || strings.Contains(err.Error(), secretHex[:16]) {
			t.Errorf("Public(%q) gives %v", arg, err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{secretHex, secretHex[:64], openSSH(alice.PrivateKey), authorized(alice)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		path := write(t, "k", content)
		if key, err := keys.Load(path, keys.Options{}); err == nil {
			pubkey, _ := envelope.Principal(key)
			wantSigner(t, path, keys.Options{}, pubkey)
		}
	})
}

func Example() {
	dir, _ := os.MkdirTemp("", "keys")
	defer os.RemoveAll(dir)

	pubkey, _ := keys.Generate(filepath.Join(dir, "me"))
	key, _ := keys.Load(filepath.Join(dir, "me.key"), keys.Options{})
	signature, _ := envelope.Sign(key, []byte("hello"))
	fmt.Println(envelope.Verify(pubkey, []byte("hello"), signature))
	// Output: <nil>
}

func TestSixtyFourDigitsAreASeedOnlyInAKeyFile(t *testing.T) {
	seed := hex.EncodeToString(alice.Seed())
	for _, name := range []string{"me.key", "acme.pub.key", "ME.KEY"} {
		wantSigner(t, write(t, name, seed), keys.Options{}, alice.Hex)
	}
	withAgent := keys.Options{Agent: serveAgent(t, alice)}
	for _, name := range []string{"my-public-key.txt", "ci.publisher", "key", "me.key.txt"} {
		for content, opts := range map[string]keys.Options{alice.Hex: {}, seed: withAgent} {
			_, err := keys.Load(write(t, name, content), opts)
			if err == nil || !strings.Contains(err.Error(), "only in a file named *.key") || strings.Contains(err.Error(), content[:16]) {
				t.Errorf("%s gives %v", name, err)
			}
		}
		wantSigner(t, write(t, name, alice.Hex), withAgent, alice.Hex)
	}
}

func TestTheRealAgentUpToItsLimit(t *testing.T) {
	t.Setenv("SSH_AUTH_SOCK", sshagent.Start(t, alice.PrivateKey))
	key, err := keys.Load(write(t, "k.pub", alice.Hex), keys.Options{Agent: keys.DefaultAgent()})
	if err != nil {
		t.Fatal(err)
	}
	for size, want := range map[int]error{262_080: nil, 262_081: keys.ErrTooLong} {
		_, err := envelope.Sign(key, make([]byte, size))
		if !errors.Is(err, want) {
			t.Errorf("%d bytes: got %v, want %v", size, err, want)
		}
	}
}

func TestANamedPipeIsOpenedAsAFile(t *testing.T) {
	for _, pipe := range []string{`\\.\pipe\oath-no-such-agent`, "//./pipe/oath-no-such-agent"} {
		_, err := keys.Load(write(t, "k.pub", alice.Hex), keys.Options{Agent: pipe})
		if opening, ok := errors.AsType[*fs.PathError](err); !ok || opening.Path != `\\.\pipe\oath-no-such-agent` {
			t.Errorf("%s: got %v", pipe, err)
		}
	}
}
