package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/mcp/remote"
)

// A query is a reading verb as a call of a registry's tool.
type query struct {
	tool      string
	arguments map[string]any
}

// operands returns how a reading verb's operands become its tool's arguments. It
// is nil for a verb that has no remote form.
func operands(verb string) func(args []string) map[string]any {
	switch verb {
	case "ls", "get", "dependents", "explain", "find", "license", "outdated":
		return named
	case "context":
		return func(names []string) map[string]any { return map[string]any{"names": names} }
	case "log":
		return func(names []string) map[string]any {
			arguments := named(names)
			arguments["verify"] = true
			return arguments
		}
	case "eval":
		return func(args []string) map[string]any { return map[string]any{"expr": args[0]} }
	case "authority":
		return func(args []string) map[string]any { return map[string]any{"name": args[0]} }
	case "diff":
		return func(args []string) map[string]any {
			return map[string]any{"name": args[len(args)-1], "from": strings.Join(args[:len(args)-1], "")}
		}
	}
	return nil
}

// named gives the first name apart from the rest, since the reference kernel's
// tools know only that argument.
func named(names []string) map[string]any {
	if len(names) == 0 {
		return map[string]any{}
	}
	return map[string]any{"name": names[0], "names": names[1:]}
}

// offerRemote lets a reading verb ask a registry in place of the local store. The
// registry renders the answer with the code that the verb would have used.
func (a *app) offerRemote(cmd *cobra.Command) {
	arguments, local := operands(cmd.Name()), cmd.RunE
	if arguments == nil {
		return
	}
	remoteFlag(cmd)
	tokenFlag(cmd)
	keyFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// --store is a flag, and so beats OATH_REGISTRY.
		if given := cmd.Flags().Changed; registryURL(cmd) == "" || given("store") && !given("remote") {
			return local(cmd, args)
		}
		q := query{cmd.Name(), arguments(args)}
		var errs []error
		cmd.Flags().Visit(func(flag *pflag.Flag) { errs = append(errs, a.addFlag(&q, flag)) })
		if err := errors.Join(errs...); err != nil {
			return err
		}
		return a.askRegistry(cmd, q)
	}
}

// addFlag passes on a flag that the user gave.
func (a *app) addFlag(q *query, flag *pflag.Flag) error {
	switch value := flag.Value.String(); flag.Name {
	case "remote", "token-file", "key", "json", "store", "jobs":
	case "all", "source", "budget":
		q.arguments[flag.Name] = json.RawMessage(value)
	case "effort":
		q.arguments[flag.Name] = value
	case "spec", "implies":
		sources, err := a.sources([]string{value})
		if err != nil {
			return err
		}
		q.tool += "_" + flag.Name
		if q.arguments["source"], err = text.Decode(sources[0].Text); err != nil {
			return fmt.Errorf("%s: %w", value, err)
		}
	default:
		return fmt.Errorf(`--%s works only on a local store; give --remote "" to use that`, flag.Name)
	}
	return nil
}

// askRegistry runs a query, and prints the reply as the verb would have.
func (a *app) askRegistry(cmd *cobra.Command, q query) error {
	client, err := a.reader(cmd, nil)
	if err != nil {
		return err
	}
	if q.tool == "authority" { // its tool answers in JSON
		found, err := client.Authority(cmd.Context(), q.arguments["name"].(string))
		if err != nil {
			return err
		}
		return report(a, found, render.Authority)
	}
	reply, failed := client.Call(cmd.Context(), q.tool, q.arguments)
	defer a.advise(reply.Advice)
	if failed != nil && reply.JSON == nil {
		return failed
	}
	return errors.Join(a.printReply(reply, q.tool == "get" && cmd.Flags().Changed("source")), failed)
}

func (a *app) printReply(reply remote.Reply, isSource bool) error {
	switch {
	case a.json && reply.JSON == nil:
		return errors.New("this registry answers only in text; leave out --json")
	case a.json:
		return report(a, reply.JSON, nil)
	case isSource:
		return a.printSource(reply.Text)
	case reply.Text == "" || strings.HasSuffix(reply.Text, "\n"):
		return a.print(reply.Text)
	}
	return a.print(reply.Text + "\n")
}
