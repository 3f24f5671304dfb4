package cli

import (
	"crypto"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp/remote"
)

// remoteFlag gives a verb --remote, for registryURL.
func remoteFlag(cmd *cobra.Command) {
	cmd.Flags().String("remote", "", "the `URL` of a registry to use (default $OATH_REGISTRY; \"\" is the local store)")
}

// registryURL returns the registry that a verb is to use, or "" for none.
func registryURL(cmd *cobra.Command) string {
	if flag := cmd.Flags().Lookup("remote"); flag.Changed {
		return flag.Value.String()
	}
	return os.Getenv("OATH_REGISTRY")
}

// registry returns where a verb that signs with key is to submit: the registry if
// one is named, and else the local store.
func registry(cmd *cobra.Command, k *kernel.Kernel, key crypto.Signer, pubkey string) (kernel.Registry, error) {
	if url := registryURL(cmd); url != "" {
		return remote.New(url, remote.Options{Key: key})
	}
	return k.As(pubkey), nil
}

func tokenFlag(cmd *cobra.Command) {
	cmd.Flags().String("token-file", "", "a `file` with the registry's bearer token (default: the token in $OATH_TOKEN, or else a key)")
}

// reader returns a client for a verb that has --token-file and --key. A flag beats
// the environment, and a token beats a key. loaded is the verb's key if it has
// read that already, since a pipe or a passphrase should be asked only once.
func (a *app) reader(cmd *cobra.Command, loaded crypto.Signer) (*remote.Client, error) {
	tokenFile, keyFile := cmd.Flag("token-file").Value.String(), cmd.Flag("key").Value.String()
	var opts remote.Options
	var err error
	if tokenFile != "" {
		opts.Token, err = text.ReadFile(tokenFile)
	} else if opts.Token = os.Getenv("OATH_TOKEN"); opts.Token == "" || keyFile != "" {
		if opts.Key = loaded; loaded == nil {
			opts.Key, err = a.requiredKey(keyFile)
		}
	}
	if errors.Is(err, errNoKey) {
		err = errors.New("a registry needs a token or a key: set OATH_TOKEN, give --token-file or --key, or run `oath keygen`")
	}
	if err != nil {
		return nil, err
	}
	opts.Token = strings.TrimSpace(opts.Token)
	return remote.New(registryURL(cmd), opts)
}
