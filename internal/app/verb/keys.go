package verb

import (
	"cmp"
	"crypto"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/oath/oath/envelope/keys"
	"github.com/oath/oath/internal/text"
)

func init() {
	add(&Verb{
		Name: "keygen", Group: Publish, Page: "sharing", Store: NoStore,
		Summary: "Make an Ed25519 signing key",
		Doc: `Keygen writes PREFIX.key, which is secret, and PREFIX.pub. It never overwrites
either. An OpenSSH Ed25519 key works wherever --key is taken, so you may not need this.`,
		Example: "oath keygen\noath keygen --out keys/ci",
		Run:     Runs(keygen),
	})
}

func keygen(_ *Call, in struct {
	Out string `value:"prefix" help:"where the files go (default ~/.oath/keys/default)"`
}) Result {
	home, err := defaultKeyPrefix()
	if err != nil && in.Out == "" {
		return Fail(err)
	}
	type made struct {
		Pubkey     string `json:"pubkey"`
		KeyFile    string `json:"key_file"`
		PubkeyFile string `json:"pubkey_file"`
	}
	prefix := cmp.Or(in.Out, home)
	pubkey, err := keys.Generate(prefix)
	return One(made{pubkey, prefix + ".key", prefix + ".pub"}, err, func(m made) string {
		return fmt.Sprintf("wrote %s (keep it secret) and %s\npublic key: %s\n", text.Safe(m.KeyFile), text.Safe(m.PubkeyFile), m.Pubkey)
	})
}

func defaultKeyPrefix() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".oath", "keys", "default"), err
}

type keyed struct {
	Key string `arg:"command" value:"file" help:"the signing key: Oath's or OpenSSH's, or a .pub whose key is in ssh-agent (default $OATH_KEY)"`
}

// optionalKey returns the key that the flag or OATH_KEY names, or nil.
func (k keyed) optionalKey(t *Terminal) (crypto.Signer, error) {
	path := cmp.Or(k.Key, os.Getenv("OATH_KEY"))
	if path == "" {
		return nil, nil
	}
	return keys.Load(path, keys.Options{Agent: keys.DefaultAgent(), Passphrase: func() ([]byte, error) { return t.passphrase(path) }})
}

var errNoKey = errors.New("this needs a signing key: give --key, set OATH_KEY, or run `oath keygen`")

// requiredKey is optionalKey for a verb that must sign. It falls back on the key
// that keygen writes by default.
func (k keyed) requiredKey(t *Terminal) (crypto.Signer, error) {
	key, err := k.optionalKey(t)
	if key != nil || err != nil {
		return key, err
	}
	prefix, err := defaultKeyPrefix()
	if err != nil {
		return nil, errNoKey
	}
	key, err = keyed{prefix + ".key"}.optionalKey(t)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errNoKey
	}
	return key, err
}

func (t *Terminal) passphrase(path string) ([]byte, error) {
	if given, ok := os.LookupEnv("OATH_KEY_PASSPHRASE"); ok {
		return []byte(given), nil
	}
	if !IsScreen(t.Stdin) {
		return nil, errors.New("there is no terminal to ask at; add the key to ssh-agent, or set OATH_KEY_PASSPHRASE")
	}
	t.Advise("passphrase for " + path + ": ")
	defer t.Advise("\n")
	return term.ReadPassword(int(t.Stdin.(*os.File).Fd()))
}
