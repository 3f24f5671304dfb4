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
		Use:   "oath-conform SUITE",
		Short: "Check a kernel against a conformance suite",
		Long: "Oath-conform puts a suite's sources through a kernel, and reports on each of the\n" +
			"five points of SPEC §10. It exits 1 if anything differs, or nothing was checked.",
		Example: "  oath-conform fixtures/suite\n  oath-conform fixtures/suite --kernel ./oathrs --junit > report.xml",
		Args:    takes(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.check(cmd, args[0], f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.kernel, "kernel", "", "the `command` of another kernel to check instead of this one")
	flags.StringVar(&f.effort, "effort", "quick", "how hard to try each proof: quick, normal or full")
	flags.StringSliceVar(&f.skip, "skip", nil, "`families` to leave out, from "+strings.Join(fixtures.Families(), ", "))
	flags.DurationVar(&f.timeout, "timeout", 10*time.Minute, "the longest that one run of --kernel may take, proofs aside")
	flags.BoolVar(&f.junit, "junit", false, "print the result as JUnit XML")
	return cmd
}

func (a *app) check(cmd *cobra.Command, dir string, f checkFlags) error {
	if a.json && f.junit {
		return errors.New("choose one of --json and --junit")
	}
	opts := fixtures.Options{Skip: f.skip}
	if err := opts.Effort.UnmarshalText([]byte(f.effort)); err != nil {
		return err
	}
	fsys, err := folder(dir)
	if err != nil {
		return err
	}
	suite, err := fixtures.ReadSuite(fsys)
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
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
