package cli

import (
	"bufio"
	"context"
	"crypto"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

// A signing is one run of a verb that signs statements and submits them.
type signing struct {
	dryRun, yes bool

	local    *kernel.Kernel
	registry kernel.Registry
	key      crypto.Signer
	pubkey   string
}

// withSigning gives cmd the flags of such a verb, and run as its body.
func (a *app) withSigning(cmd *cobra.Command, run func(ctx context.Context, s *signing, args []string) error) *cobra.Command {
	var s signing
	keyFile := keyFlag(cmd)
	remoteFlag(cmd)
	cmd.Flags().BoolVar(&s.dryRun, "dry-run", false, "show what would be signed, and stop")
	cmd.Flags().BoolVarP(&s.yes, "yes", "y", false, "sign without asking")
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, args []string) (err error) {
		if s.key, err = a.requiredKey(*keyFile); err != nil {
			return err
		}
		if s.pubkey, err = envelope.Principal(s.key); err != nil {
			return err
		}
		s.local = k
		if s.registry, err = registry(cmd, k, s.key, s.pubkey); err != nil {
			return err
		}
		return run(cmd.Context(), &s, args)
	})
	return a.withJSON(cmd)
}

// confirm shows the exact bytes of the statements, and reports whether to go on
// and sign them.
func (a *app) confirm(ctx context.Context, s *signing, statements ...envelope.Statement) (bool, error) {
	texts := make([]string, len(statements))
	for i, statement := range statements {
		octets, err := envelope.Encode(statement)
		if err != nil {
			return false, err
		}
		texts[i] = string(octets)
	}
	shown := render.Each(texts, "\n", render.Statement)
	switch {
	case s.dryRun:
		return false, report(a, texts, func([]string) string { return shown })
	case a.json:
		a.advise(shown + "\n")
	default:
		if err := a.print(shown + "\n"); err != nil {
			return false, err
		}
	}
	if s.yes || len(statements) == 0 || a.ask(ctx, "Sign this?") {
		return true, nil
	}
	return false, errors.New("nothing was signed; answer y, or pass -y")
}

// ask puts a question to which anything but yes, an interrupt included, is no.
func (a *app) ask(ctx context.Context, question string) bool {
	a.advise(question + " [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n')
		typed <- line
	}()
	var line string
	select {
	case line = <-typed:
	case <-ctx.Done():
	}
	if !strings.HasSuffix(line, "\n") || !isTerminal(a.stderr) {
		a.advise("\n") // no echo has ended the question's line
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes"
}
