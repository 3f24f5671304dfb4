// Package keys makes and finds the Ed25519 keys that sign statements.
//
// [Generate] writes Oath's own pair of files. [Load] takes whichever of these a
// person has:
//
//   - 128 hex digits or, in a file named *.key, the 64 of a seed (SPEC §8.4);
//   - an OpenSSH private key, with or without a passphrase;
//   - a public key, Oath's or OpenSSH's, whose private half is in an ssh-agent.
//
// No file is ever overwritten, and no error quotes the content of one.
package keys

import (
	"crypto"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/text"
)

// maxFileBytes is far above any key file, and keeps a wrong path from being read whole.
const maxFileBytes = 64 << 10

// Generate makes a key, writes it to prefix.key and prefix.pub, and returns its
// public half in hex. It fails with [fs.ErrExist] if either file is there.
func Generate(prefix string) (pubkey string, err error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return "", err
	}
	err = os.MkdirAll(filepath.Dir(prefix), 0o700)
	if err != nil {
		return "", err
	}
	err = create(prefix+".key", private, 0o600)
	if err != nil {
		return "", err
	}
	err = create(prefix+".pub", public, 0o644)
	if err != nil {
		return "", errors.Join(err, os.Remove(prefix+".key"))
	}
	return hex.EncodeToString(public), nil
}

func create(path string, key []byte, mode fs.FileMode) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s: %w, and a key is never overwritten", path, fs.ErrExist)
	} else if err != nil {
		return err
	}
	_, err = fmt.Fprintf(f, "%x\n", key)
	err = errors.Join(err, f.Sync(), f.Close())
	if err != nil {
		os.Remove(path)
	}
	return err
}

// Options says where [Load] may turn for what is not in the file.
type Options struct {
	// Agent is the socket or named pipe of an ssh-agent, or empty for none. See
	// [DefaultAgent].
	Agent string
	// Passphrase is called for an encrypted key that the agent does not hold.
	Passphrase func() ([]byte, error)
}

// Load returns a signer for the key in, or named by, the file at path.
func Load(path string, opts Options) (crypto.Signer, error) {
	content, err := read(path)
	if err != nil {
		return nil, err
	}
	var key crypto.Signer
	switch {
	case strings.HasPrefix(content, "-----BEGIN"):
		key, err = loadPEM([]byte(content), opts)
	case strings.HasPrefix(content, "ssh-") || namedPublic(path):
		key, err = loadPublic(content, opts)
	// A public key in hex looks just like a seed. Taken for one, it would sign
	// as a new identity whose secret is public, so the file's name decides.
	case shortHex.MatchString(content) && !namedSecret(path):
		key, err = loadPublic(content, opts)
		if err != nil {
			err = errors.New("sixty-four hex digits are a seed only in a file named *.key; elsewhere they are a public key, and no ssh-agent holds this one")
		}
	default:
		key, err = parseHex(content)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return key, nil
}

// publicName matches a .pub file, also as an editor or a copy renames it:
// k.pub.txt, k.pub~, "k.pub (1)".
var publicName = regexp.MustCompile(`(?i)\.pub([^a-z0-9].*)?$`)

func namedPublic(path string) bool {
	return publicName.MatchString(filepath.Base(path)) && !namedSecret(path)
}

func namedSecret(path string) bool { return strings.EqualFold(filepath.Ext(path), ".key") }

// shortHex matches a seed, and a public key.
var shortHex = regexp.MustCompile(`^[[:xdigit:]]{64}$`)

func read(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("cannot read a key: %w", err)
	}
	defer f.Close()
	raw, err := io.ReadAll(io.LimitReader(f, maxFileBytes+1))
	if err != nil {
		return "", fmt.Errorf("cannot read a key: %w", err)
	}
	if len(raw) > maxFileBytes {
		return "", fmt.Errorf("%s is too large to be a key file", path)
	}
	content, err := text.Decode(raw)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return strings.ReplaceAll(strings.TrimSpace(content), "\r\n", "\n"), nil
}

func parseHex(content string) (crypto.Signer, error) {
	raw, err := hex.DecodeString(content)
	if err != nil || len(raw) != ed25519.SeedSize && len(raw) != ed25519.PrivateKeySize {
		return nil, errors.New("not a key: want 128 or 64 hex digits, or an OpenSSH Ed25519 key")
	}
	if len(raw) == ed25519.SeedSize {
		return ed25519.NewKeyFromSeed(raw), nil
	}
	return whole(raw)
}

// whole refuses a key whose halves disagree. Its signatures would not verify, and
// would fail for good the journal that they were written to.
func whole(key ed25519.PrivateKey) (crypto.Signer, error) {
	if !key.Equal(ed25519.NewKeyFromSeed(key.Seed())) {
		return nil, errors.New("the key is damaged: its public half does not belong to its private half")
	}
	return key, nil
}

// Public returns, in lowercase hex, the public key that a person means by arg:
// 64 hex digits, an OpenSSH "ssh-ed25519 …" line, or a .pub file with either.
func Public(arg string) (string, error) {
	content := strings.TrimSpace(arg)
	if namedPublic(arg) && !strings.HasPrefix(content, "ssh-") {
		var err error
		content, err = read(arg)
		if err != nil {
			return "", err
		}
	}
	public, err := parsePublic(content)
	if err != nil {
		return "", err
	}
	pubkey := hex.EncodeToString(public)
	return pubkey, envelope.CheckKey(pubkey)
}

func parsePublic(content string) (ed25519.PublicKey, error) {
	if raw, err := hex.DecodeString(content); err == nil && len(raw) == ed25519.PublicKeySize {
		return raw, nil
	}
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(content))
	if err != nil {
		return nil, errors.New("not a public key: want 64 hex digits, an ssh-ed25519 line, or a .pub file that holds one")
	}
	return fromSSH(key)
}
