package conform

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/oath/oath/fixtures"
	"github.com/oath/oath/fixtures/external"
	"github.com/oath/oath/internal/output"
)

type checkFlags struct {
	kernel, effort          string
	skip, only              []string
	baseline, writeBaseline string
	timeout                 time.Duration
	junit                   bool
}

func (a *app) checkVerb() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "oath-conform [SUITE]",
		Short: "Check a kernel against a conformance suite",
		Long: "Oath-conform puts a suite's sources through a kernel, and reports on each of the\n" +
			"five points of SPEC §10. With no folder it takes its own suite. It exits 1 if\n" +
			"anything differs, or nothing was checked. If it is interrupted, it reports what it has.",
		Example: "  oath-conform --kernel ./oathrs\n  oath-conform my-suite --junit > report.xml",
		Args:    takes(0, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.check(cmd, args, f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.kernel, "kernel", "", "the `command` of another kernel to check instead of this one")
	flags.StringVar(&f.effort, "effort", "quick", "how hard to try each proof: quick, normal or full")
	flags.StringSliceVar(&f.skip, "skip", nil, "`families` to leave out, from "+strings.Join(fixtures.Families(), ", "))
	flags.StringSliceVar(&f.only, "only", nil, "the only `families` to check")
	flags.StringVar(&f.baseline, "baseline", "", "a `file` of known differences, which pass until one of them matches")
	flags.StringVar(&f.writeBaseline, "write-baseline", "", "write this run's differences to a `file` for --baseline")
	flags.DurationVar(&f.timeout, "timeout", 10*time.Minute, "the longest that one run of --kernel may take, proofs aside")
	flags.BoolVar(&f.junit, "junit", false, "print the result as JUnit XML")
	return cmd
}

func (a *app) check(cmd *cobra.Command, args []string, f checkFlags) error {
	if a.json && f.junit {
		return errors.New("choose one of --json and --junit")
	}
	if f.baseline != "" && f.writeBaseline != "" {
		return errors.New("choose one of --baseline and --write-baseline")
	}
	opts := fixtures.Options{Skip: f.skip, Only: f.only}
	if err := opts.Effort.UnmarshalText([]byte(f.effort)); err != nil {
		return err
	}
	suite, err := readSuite(args)
	if err != nil {
		return err
	}
	var baseline []byte
	if f.baseline != "" {
		baseline, err = os.ReadFile(f.baseline)
		if err != nil {
			return err
		}
	}

	var k fixtures.Kernel
	if cmd.Flags().Changed("kernel") {
		command, err := external.New(f.kernel, f.timeout)
		if err != nil {
			return err
		}
		k = command.Adapt(cmd.Context())
	} else {
		builtin, done := a.builtin(cmd.Context())
		defer done()
		k = builtin
	}
	report, interrupted := fixtures.Check(cmd.Context(), suite, k, opts)
	if report == nil {
		return interrupted
	}
	badBaseline := report.Allow(baseline)
	if err := cmp.Or(a.printReport(report, f.junit), badBaseline, interrupted); err != nil {
		return err
	}
	if f.writeBaseline != "" {
		return baselineFile.Write(f.writeBaseline, false, func(w io.Writer) error {
			_, err := w.Write(report.Baseline())
			return err
		})
	}
	if !report.OK() {
		return errReported
	}
	return nil
}

var baselineFile = output.Kind{Noun: "a baseline", Is: output.Starts(regexp.QuoteMeta(fixtures.BaselineHeader))}

func (a *app) printReport(report *fixtures.Report, junit bool) error {
	if !junit {
		return a.report(report, report.Text())
	}
	xml, err := report.JUnit()
	if err != nil {
		return err
	}
	return a.report(report, string(xml))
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
