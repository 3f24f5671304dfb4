package verb

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/kernel/program"
)

const entryPointDoc = `NAME has the type (-> (List Str) Str), optionally after a record of (-> Str Str)
capabilities named env, fetch or readfile. It must have properties, none with a
known counterexample, and must not let a capability escape.

Each capability is granted only by its flag. `

func init() {
	add(&Verb{
		Name: "run", Usage: "[flags] NAME [ARG...]", Group: Share, Page: "go", TextOnly: true,
		Summary: "Run a function as a program",
		Doc:     entryPointDoc + "Flags go before NAME, because\nall that follows it is the program's.",
		Example: "oath run greet world\noath run --allow-readfile count-lines notes.txt",
		Run:     Runs(run),
	}, &Verb{
		Name: "build", Usage: "NAME...", Group: Share, Page: "go",
		Summary: "Make a standalone executable of a function",
		Doc:     entryPointDoc + "The executable needs no store.",
		Example: "oath build greet -o greet\noath build --allow-env whoami",
		Run:     Runs(build),
	})
}

// grants is the capabilities that the user gives a program.
type grants struct {
	AllowEnv      bool `arg:"command" help:"let the program read environment variables"`
	AllowFetch    bool `arg:"command" help:"let the program fetch URLs"`
	AllowReadfile bool `arg:"command" help:"let the program read files"`
}

// cover returns an error unless each capability of needs is granted.
func (g grants) cover(needs []string) error {
	granted := map[string]bool{"env": g.AllowEnv, "fetch": g.AllowFetch, "readfile": g.AllowReadfile}
	missing := slices.DeleteFunc(slices.Clone(needs), func(name string) bool { return granted[name] })
	if len(missing) == 0 {
		return nil
	}
	return fmt.Errorf("%w; give --allow-%s", &program.DeniedError{Missing: missing}, strings.Join(missing, " --allow-"))
}

func run(c *Call, in struct {
	grants
	Name string   `arg:"operand,required"`
	Args []string `arg:"operand,rest"`
}) Result {
	entry, err := c.Kernel.EntryPoint(in.Name)
	if err != nil {
		return Fail(err)
	}
	if err := in.cover(entry.Program.Needs); err != nil {
		return Fail(fmt.Errorf("%w before the name", err)) // what follows it is the program's
	}
	if len(in.Args) > 0 && in.Args[0] == "--" {
		in.Args = in.Args[1:]
	}
	return runProgram(c.Context, entry.Program, in.Args)
}

// runProgram runs a program whose capabilities have been granted.
func runProgram(ctx context.Context, p *program.Program, args []string) Result {
	out, err := p.Run(ctx, program.System(p.Needs...), args)
	if err != nil {
		return Fail(err)
	}
	return Result{Text: out + "\n", Verbatim: true}
}

var executableFile = output.Kind{Noun: "a program that oath built", Executable: true, Is: func(content *io.SectionReader) bool {
	p, damaged := program.Attached(content, content.Size())
	return p != nil || damaged != nil
}}

func build(c *Call, in struct {
	outputs
	grants
}) Result {
	ext := ""
	if runtime.GOOS == "windows" {
		ext = ".exe"
	}
	return in.writeEach(c, ext, func(name, path string) (written, error) {
		entry, err := c.Kernel.EntryPoint(name)
		if err == nil {
			err = in.cover(entry.Program.Needs)
		}
		if err != nil {
			return written{}, err
		}
		self, _, err := openSelf()
		if err != nil {
			return written{}, err
		}
		defer self.Close()
		line := fmt.Sprintf("built %s → %s  (entry %s, guarantee: %s)", name, path, entry.Signature, entry.Guarantee)
		err = executableFile.Write(path, in.Force, func(out io.Writer) error { return program.Build(out, self, entry.Bundle) })
		return written{rootOf(entry.Bundle), len(entry.Bundle.Members), path, line}, err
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

// RunAttached runs the program that build has attached to this executable. ran is
// false if there is none.
func RunAttached(args []string) (_ Result, ran bool) {
	self, size, err := openSelf()
	if err != nil {
		return Result{}, false
	}
	defer self.Close()
	p, err := program.Attached(self, size)
	if p == nil {
		return Fail(err), err != nil
	}
	return runProgram(context.Background(), p, args), true
}
