package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/nats-io/nats.go"
	"github.com/spf13/cobra"

	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/farm"
)

// farmFlags say whether to use a farm, and how to reach it.
type farmFlags struct {
	verb *cobra.Command // the one that is running, if it takes these flags

	url, creds, nkey, ca, cert, key string
	version                         string
	recheck                         bool
}

// withFarm lets a verb send its attempts to a farm. Other verbs ignore OATH_FARM.
func (a *app) withFarm(cmd *cobra.Command) *cobra.Command {
	f := &a.solving.farm
	cmd.Flags().StringVar(&f.version, "solver-version", "", "use the farm's workers that have this `version` of Z3 (default "+smt.PinnedVersion+")")
	cmd.Flags().BoolVar(&f.recheck, "recheck", false, "run the farm's winning scripts again on this machine")
	return a.withFarmServer(cmd)
}

// withFarmServer gives a verb the flags that name a farm's server.
func (a *app) withFarmServer(cmd *cobra.Command) *cobra.Command {
	f, flags := &a.solving.farm, cmd.Flags()
	flags.StringVar(&f.url, "farm", "", "the `URL` of a proof farm's NATS server (default $OATH_FARM)")
	flags.StringVar(&f.creds, "farm-creds", "", "a NATS credentials `file` (default $OATH_FARM_CREDS)")
	flags.StringVar(&f.nkey, "farm-nkey", "", "a `file` with an NKey seed (default $OATH_FARM_NKEY)")
	flags.StringVar(&f.ca, "farm-ca", "", "require TLS, and trust the authority in this `file` (default $OATH_FARM_CA)")
	flags.StringVar(&f.cert, "farm-cert", "", "a TLS client certificate `file` (default $OATH_FARM_CERT)")
	flags.StringVar(&f.key, "farm-key", "", "the `file` with that certificate's key (default $OATH_FARM_KEY)")
	cmd.PreRunE = f.resolve
	return cmd
}

// resolve fills in the flags from the environment. They have no defaults of
// their own, since --help would print a password that a URL holds.
func (f *farmFlags) resolve(cmd *cobra.Command, _ []string) error {
	f.verb = cmd
	if !cmd.Flags().Changed("farm") { // --farm "" means this machine
		f.url = os.Getenv("OATH_FARM")
	}
	for name, value := range map[string]*string{"CREDS": &f.creds, "NKEY": &f.nkey, "CA": &f.ca, "CERT": &f.cert, "KEY": &f.key} {
		*value = cmp.Or(*value, os.Getenv("OATH_FARM_"+name))
	}
	switch {
	case !f.wanted() && (f.recheck || f.version != ""):
		return errors.New("--recheck and --solver-version are about a farm; name one with --farm or OATH_FARM")
	case f.wanted() && (f.cert == "") != (f.key == ""):
		return errors.New("--farm-cert and --farm-key go together")
	}
	return nil
}

func (f *farmFlags) wanted() bool { return f.url != "" }

func (f *farmFlags) server() (farm.Server, error) {
	s := farm.Server{URL: f.url}
	if f.creds != "" {
		s.Options = append(s.Options, nats.UserCredentials(f.creds))
	}
	if f.nkey != "" {
		option, err := nats.NkeyOptionFromSeed(f.nkey)
		if err != nil {
			return s, fmt.Errorf("--farm-nkey: %w", err)
		}
		s.Options = append(s.Options, option)
	}
	if f.ca != "" {
		s.Options = append(s.Options, nats.RootCAs(f.ca))
	}
	if f.cert != "" {
		s.Options = append(s.Options, nats.ClientCert(f.cert, f.key))
	}
	return s, nil
}

// farmSolver dials the farm. Its answers stay out of this machine's cache.
func (a *app) farmSolver() (smt.Solver, error) {
	f := &a.solving.farm
	ctx := f.verb.Context()
	server, err := f.server()
	if err != nil {
		return nil, err
	}
	client, err := farm.Dial(ctx, server, farm.ClientOptions{Version: f.version, Fresh: a.solving.uncached})
	if err != nil {
		return nil, err
	}
	a.atExit(func() { client.Close() })
	a.solving.client = client
	if !f.recheck {
		return client, nil
	}
	local := a.localPool()
	_, err = local.Version(ctx)
	if err != nil {
		return nil, fmt.Errorf("--recheck needs a solver here: %w", err)
	}
	return farm.Recheck(client, local), nil
}
