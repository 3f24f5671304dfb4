package conform

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/oath/oath/fixtures"
	"github.com/oath/oath/fixtures/external"
)

type checkFlags struct {
	kernel, effort string
	skip           []string
	timeout        time.Duration
	junit          bool
}

func (a *app) checkVerb() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "oath-conform [SUITE]",
		Short: "Check a kernel against a conformance suite",
		Long: "Oath-conform puts a suite's sources through a kernel, and reports on each of the\n" +
			"five points of SPEC §10. With no folder it takes its own suite. It exits 1 if\n" +
			"anything differs, or nothing was checked.",
		Example: "  oath-conform --kernel ./oathrs\n  oath-conform my-suite --junit > report.xml",
		Args:    takes(0, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.check(cmd, args, f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.kernel, "kernel", "", "the `command` of another kernel to check instead of this one")
	flags.StringVar(&f.effort, "effort", "quick", "how hard to try each proof: quick, normal or full")
	flags.StringSliceVar(&f.skip, "skip", nil, "`families` to leave out, from "+strings.Join(fixtures.Families(), ", "))
	flags.DurationVar(&f.timeout, "timeout", 10*time.Minute, "the longest that one run of --kernel may take, proofs aside")
	flags.BoolVar(&f.junit, "junit", false, "print the result as JUnit XML")
	return cmd
}

func (a *app) check(cmd *cobra.Command, args []string, f checkFlags) error {
	if a.json && f.junit {
		return errors.New("choose one of --json and --junit")
	}
	opts := fixtures.Options{Skip: f.skip}
	if err := opts.Effort.UnmarshalText([]byte(f.effort)); err != nil {
		return err
	}
	suite, err := readSuite(args)
	if err != nil {
		return err
	}

	var k fixtures.Kernel
	if cmd.Flags().Changed("kernel") {
		if k, err = external.New(f.kernel, f.timeout); err != nil {
			return err
		}
	} else {
		builtin, done := a.builtin(cmd.Context())
		defer done()
		k = builtin
	}
	report, err := fixtures.Check(cmd.Context(), suite, k, opts)
	if err != nil {
		return err
	}

	out := report.Text()
	if f.junit {
		xml, err := report.JUnit()
		if err != nil {
			return err
		}
		out = string(xml)
	}
	if err := a.report(report, out); err != nil || report.OK() {
		return err
	}
	return errReported
}

// readSuite reads the folder that args name, or else our own suite.
func readSuite(args []string) (*fixtures.Suite, error) {
	if len(args) == 0 {
		return fixtures.OwnSuite()
	}
	fsys, err := folder(args[0])
	if err != nil {
		return nil, err
	}
	suite, err := fixtures.ReadSuite(fsys)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", args[0], err)
	}
	return suite, nil
}
