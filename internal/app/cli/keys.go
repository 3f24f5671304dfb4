package cli

import (
	"cmp"
	"crypto"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/oath/oath/envelope/keys"
	"github.com/oath/oath/internal/text"
)

func init() { register(groupPublish, (*app).keygenVerb) }

func (a *app) keygenVerb() *cobra.Command {
	var prefix string
	cmd := &cobra.Command{
		Use:   "keygen",
		Short: "Make an Ed25519 signing key",
		Long: `Keygen writes PREFIX.key, which is secret, and PREFIX.pub. It never overwrites
either. An OpenSSH Ed25519 key works wherever --key is taken, so you may not need this.`,
		Example: "  oath keygen\n  oath keygen --out keys/ci",
		Args:    exactly(0),
		RunE: func(*cobra.Command, []string) (err error) {
			if prefix == "" {
				if prefix, err = defaultKeyPrefix(); err != nil {
					return err
				}
			}
			type made struct {
				Pubkey     string `json:"pubkey"`
				KeyFile    string `json:"key_file"`
				PubkeyFile string `json:"pubkey_file"`
			}
			pubkey, err := keys.Generate(prefix)
			if err != nil {
				return err
			}
			return report(a, made{pubkey, prefix + ".key", prefix + ".pub"}, func(m made) string {
				return fmt.Sprintf("wrote %s (keep it secret) and %s\npublic key: %s\n", text.Safe(m.KeyFile), text.Safe(m.PubkeyFile), m.Pubkey)
			})
		},
	}
	cmd.Flags().StringVar(&prefix, "out", "", "the files' `prefix` (default ~/.oath/keys/default)")
	return a.withJSON(cmd)
}

func defaultKeyPrefix() (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".oath", "keys", "default"), err
}

// keyFlag gives a verb the --key flag, for optionalKey or requiredKey.
func keyFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("key", "", "the signing key's `file`: Oath's or OpenSSH's, or a .pub whose key is in ssh-agent (default $OATH_KEY)")
}

// optionalKey returns the key that the flag or OATH_KEY names, or nil.
func (a *app) optionalKey(flag string) (crypto.Signer, error) {
	path := cmp.Or(flag, os.Getenv("OATH_KEY"))
	if path == "" {
		return nil, nil
	}
	return keys.Load(path, keys.Options{Agent: os.Getenv("SSH_AUTH_SOCK"), Passphrase: func() ([]byte, error) { return a.passphrase(path) }})
}

// requiredKey is optionalKey for a verb that must sign. It falls back on the key
// that keygen writes by default.
func (a *app) requiredKey(flag string) (crypto.Signer, error) {
	if key, err := a.optionalKey(flag); key != nil || err != nil {
		return key, err
	}
	if prefix, err := defaultKeyPrefix(); err == nil {
		if key, err := a.optionalKey(prefix + ".key"); !errors.Is(err, fs.ErrNotExist) {
			return key, err
		}
	}
	return nil, errNoKey
}

var errNoKey = errors.New("this needs a signing key: give --key, set OATH_KEY, or run `oath keygen`")

func (a *app) passphrase(path string) ([]byte, error) {
	if given, ok := os.LookupEnv("OATH_KEY_PASSPHRASE"); ok {
		return []byte(given), nil
	}
	in, ok := a.stdin.(*os.File)
	if !ok || !term.IsTerminal(int(in.Fd())) {
		return nil, errors.New("there is no terminal to ask at; add the key to ssh-agent, or set OATH_KEY_PASSPHRASE")
	}
	a.advise("passphrase for " + path + ": ")
	defer a.advise("\n")
	return term.ReadPassword(int(in.Fd()))
}
