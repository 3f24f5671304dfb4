package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/program"
)

func init() { register(groupShare, (*app).runVerb, (*app).buildVerb) }

const entryPointHelp = `NAME has the type (-> (List Str) Str), optionally after a record of (-> Str Str)
capabilities named env, fetch or readfile. It must have properties, none with a
known counterexample, and must not let a capability escape.`

func capabilityFlags(cmd *cobra.Command) func() []string {
	allowed := map[string]*bool{}
	for _, name := range program.Capabilities() {
		allowed[name] = cmd.Flags().Bool("allow-"+name, false, "grant the capability "+name)
	}
	return func() []string {
		return slices.DeleteFunc(program.Capabilities(), func(name string) bool { return !*allowed[name] })
	}
}

var executableFile = output.Kind{Noun: "a program that oath built", Executable: true, Is: func(content *io.SectionReader) bool {
	p, err := program.Attached(content, content.Size())
	return p != nil || err != nil
}}

func (a *app) runVerb() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run [flags] NAME [ARG...]",
		Short:   "Run a function as a program",
		Long:    entryPointHelp + "\n\nEach capability is granted only by its flag. Flags go before NAME, because\nall that follows it is the program's.",
		Example: "  oath run greet world\n  oath run --allow-readfile count-lines notes.txt",
		Args:    atLeast(1),
	}
	cmd.DisableFlagsInUseLine = true
	cmd.Flags().SetInterspersed(false)
	granted := capabilityFlags(cmd)
	cmd.RunE = a.withKernel(func(cmd *cobra.Command, k *kernel.Kernel, args []string) error {
		entry, err := k.EntryPoint(args[0])
		if err != nil {
			return err
		}
		if args = args[1:]; len(args) > 0 && args[0] == "--" {
			args = args[1:]
		}
		err = a.runProgram(cmd.Context(), entry.Program, granted(), args)
		if denied, ok := errors.AsType[*program.DeniedError](err); ok {
			return fmt.Errorf("%w; give --allow-%s before the name", err, strings.Join(denied.Missing, " --allow-"))
		}
		return err
	})
	return cmd
}

// runProgram prints a program's result. It is the program's own output, so only
// a terminal is spared its control characters.
func (a *app) runProgram(ctx context.Context, p *program.Program, granted, args []string) error {
	result, err := p.Run(ctx, program.System(granted...), args)
	if err != nil {
		return err
	}
	if isTerminal(a.stdout) {
		return a.print(result + "\n")
	}
	_, err = fmt.Fprintln(a.stdout, result)
	return err
}

func (a *app) buildVerb() *cobra.Command {
	ext := ""
	if runtime.GOOS == "windows" {
		ext = ".exe"
	}
	cmd := &cobra.Command{
		Use:     "build NAME...",
		Short:   "Make a standalone executable of a function",
		Long:    entryPointHelp + "\n\nEach capability is granted only by its flag. The executable needs no store.",
		Example: "  oath build greet -o greet",
	}
	granted := capabilityFlags(cmd)
	return a.writesFiles(cmd, ext, func(k *kernel.Kernel, name, path string, force bool) (written, error) {
		entry, err := k.EntryPoint(name)
		if err != nil {
			return written{}, err
		}
		if missing := slices.DeleteFunc(slices.Clone(entry.Program.Needs), func(name string) bool { return slices.Contains(granted(), name) }); len(missing) > 0 {
			return written{}, fmt.Errorf("%w; give --allow-%s", &program.DeniedError{Missing: missing}, strings.Join(missing, " --allow-"))
		}
		self, _, err := openSelf()
		if err != nil {
			return written{}, err
		}
		defer self.Close()
		w := writtenFrom(entry.Bundle, path)
		w.line = fmt.Sprintf("built %s → %s  (entry %s, guarantee: %s)", name, path, entry.Signature, entry.Guarantee)
		return w, executableFile.Write(path, force, func(out io.Writer) error { return program.Build(out, self, entry.Bundle) })
	})
}

// openSelf opens the running executable.
func openSelf() (f *os.File, size int64, err error) {
	path, err := os.Executable()
	if err != nil {
		return nil, 0, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	f, err = os.Open(path)
	return f, info.Size(), err
}

// RunAttached runs the program that build has attached to this executable, and
// returns its exit code. ran is false if there is none.
func RunAttached() (exit int, ran bool) {
	self, size, err := openSelf()
	if err != nil {
		return 0, false
	}
	defer self.Close()
	p, err := program.Attached(self, size)
	if p == nil && err == nil {
		return 0, false
	}
	a := newApp(os.Stdin, os.Stdout, os.Stderr)
	if err == nil {
		err = a.runProgram(context.Background(), p, p.Needs, os.Args[1:])
	}
	if err != nil {
		a.fail(err)
	}
	return a.exit, true
}
