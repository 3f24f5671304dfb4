package conform

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/oath/oath/fixtures"
	"github.com/oath/oath/fixtures/diff"
	"github.com/oath/oath/fixtures/external"
	"github.com/oath/oath/fixtures/programs"
	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/internal/text"
)

type diffFlags struct {
	diff.Options
	kernel, out string
	without     []string
	force       bool
}

func (a *app) diffVerb() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff --kernel CMD",
		Short: "Compare another kernel with this one on generated programs",
		Long: "Diff gives both kernels well-typed programs and near misses, and shrinks each kind\n" +
			"of disagreement to small files. It exits 1 if there is any. If it is interrupted, it\n" +
			"reports what it has found.",
		Example: "  oath-conform diff --kernel ./my-kernel -n 1000 --without crypto --out found",
		Args:    takes(0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.diff(cmd, f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.kernel, "kernel", "", "the other kernel's `command`")
	flags.IntVarP(&f.Programs, "programs", "n", 200, "how many programs to try")
	flags.IntVar(&f.Seed, "seed", 0, "the seed of the first program")
	flags.StringSliceVar(&f.without, "without", nil, "`features` to leave out: runaway, faults, crypto, division, floats, higher-order")
	flags.BoolVar(&f.Scores, "scores", false, "also compare mutation scores")
	flags.BoolVar(&f.Scripts, "scripts", false, "also compare solver scripts")
	flags.IntVar(&f.Examples, "examples", 1, "how many disagreements of each kind to shrink")
	flags.DurationVar(&f.Timeout, "timeout", time.Minute, "the longest that one program may take")
	flags.StringVar(&f.out, "out", "", "also write each shrunk program to this `folder`, as SEED.oath")
	flags.BoolVar(&f.force, "force", false, "replace a file there even if diff did not write it")
	return cmd
}

func (a *app) diff(cmd *cobra.Command, f diffFlags) (err error) {
	if f.kernel == "" {
		return errors.New("diff needs --kernel CMD")
	}
	f.Without, err = programs.ParseFeatures(f.without...)
	if err := cmp.Or(err, atLeast(1, f.Programs, "-n"), atLeast(0, f.Seed, "--seed"), atLeast(0, f.Examples, "--examples")); err != nil {
		return err
	}
	theirs, err := external.New(f.kernel, 0)
	if err != nil {
		return err
	}
	if _, ok := theirs.Adapt(cmd.Context()).(fixtures.Storeless); ok {
		return errors.New("diff compares what put --json reports, and this kernel has no such verb; give it a suite instead")
	}
	ours, done := a.builtin(cmd.Context())
	defer done()
	f.Workers = a.workers
	result, err := diff.Run(cmd.Context(), ours, theirs, f.Options)
	if result.Tried == 0 {
		return err
	}
	if err := cmp.Or(a.report(result, diffText(result)), writeExamples(f.out, f.force, result), err); err != nil {
		return err
	}
	if len(result.Kinds) > 0 || result.Agreed == 0 {
		return errReported
	}
	return nil
}

func diffText(result *diff.Result) string {
	var b strings.Builder
	for _, kind := range result.Kinds {
		fmt.Fprintf(&b, "✗ %s (%d of %d programs)\n", text.Safe(kind.Name), len(kind.Seeds), result.Tried)
		for _, e := range kind.Examples {
			for line := range strings.Lines(exampleFile(e)) {
				b.WriteString("    " + line)
			}
		}
	}
	if len(result.TimedOut) > 0 {
		fmt.Fprintf(&b, "? timed out, and so not compared: seeds %v\n", result.TimedOut)
	}
	fmt.Fprintf(&b, "the kernels agree on %d of %d programs, %d of which both reject\n", result.Agreed, result.Tried, result.Rejected)
	return b.String()
}

// exampleFile is source that puts as it is.
func exampleFile(e diff.Example) string {
	return fmt.Sprintf("; seed %d: %s\n%s", e.Seed, text.Safe(e.Detail), e.Source)
}

var example = output.Kind{Noun: "a program that diff wrote", Is: output.Starts(`; seed \d+: `)}

func writeExamples(dir string, force bool, result *diff.Result) error {
	if dir == "" {
		return nil
	}
	folder := output.Folder{Dir: dir, Noun: example.Noun, Files: map[string][]byte{}, Force: force}
	for _, kind := range result.Kinds {
		for _, e := range kind.Examples {
			name := fmt.Sprint(e.Seed, ".oath")
			folder.Files[name] = []byte(exampleFile(e))
			if example.Holds(filepath.Join(dir, name)) {
				folder.Earlier = append(folder.Earlier, name)
			}
		}
	}
	return folder.Write()
}
