package cli

import (
	"crypto"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp/remote"
)

func init() { register(groupShare, (*app).pullVerb) }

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
// the environment, and a token beats a key.
func (a *app) reader(cmd *cobra.Command) (*remote.Client, error) {
	tokenFile, keyFile := cmd.Flag("token-file").Value.String(), cmd.Flag("key").Value.String()
	var opts remote.Options
	var err error
	if tokenFile != "" {
		opts.Token, err = text.ReadFile(tokenFile)
	} else if opts.Token = os.Getenv("OATH_TOKEN"); opts.Token == "" || keyFile != "" {
		opts.Key, err = a.requiredKey(keyFile)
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

func (a *app) pullVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull NAME... --remote URL",
		Short: "Bring a definition and its dependencies from a registry, and check them again",
		Long: `Pull is import from a registry, which is never trusted: every object is hashed,
typechecked and tested here, no proof comes along, and no bound name moves. Give a
hash in place of a name to get exactly that definition.`,
		Example: "  oath pull alice/sort --remote http://127.0.0.1:8080",
		Args:    atLeast(1),
	}
	submitter := a.submits(cmd)
	remoteFlag(cmd)
	tokenFlag(cmd)
	as := cmd.Flags().String("as", "", "the `name` to give it here")
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, names []string) error {
		if registryURL(cmd) == "" {
			return errors.New("pull needs a registry: give --remote, or set OATH_REGISTRY")
		} else if *as != "" && len(names) > 1 {
			return errors.New("--as gives one name, so it takes one definition")
		}
		client, err := a.reader(cmd)
		if err != nil {
			return err
		}
		by, err := submitter()
		if err != nil {
			return err
		}
		var results []*kernel.ImportResult
		var failures []error
		for _, name := range names {
			var result *kernel.ImportResult
			b, err := client.Bundle(cmd.Context(), name)
			if err == nil {
				result, err = k.Import(cmd.Context(), kernel.ImportRequest{Bundle: b, From: client.URL(), As: *as, Submitter: by})
			}
			if err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", name, err))
			} else {
				results = append(results, result)
			}
		}
		return reportEach(a, results, errors.Join(failures...), func(all []*kernel.ImportResult) string { return render.Each(all, "", render.Import) })
	})
	return a.withJSON(cmd)
}
