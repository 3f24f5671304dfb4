package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
)

// timed gives a verb the --timeout flag. The function that it returns starts the
// clock, and returns the verb's context under it.
func (a *app) timed(cmd *cobra.Command) func() (context.Context, error) {
	var timeout time.Duration
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "stop after this `time`, such as 30s")
	return func() (context.Context, error) {
		if !cmd.Flags().Changed("timeout") {
			return cmd.Context(), nil
		}
		if timeout <= 0 {
			return nil, fmt.Errorf("--timeout is %v; it takes a time such as 30s", timeout)
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), timeout)
		a.atExit(cancel)
		return ctx, nil
	}
}
