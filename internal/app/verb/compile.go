package verb

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/oath/oath/kernel/compile"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1/syntax"
)

func init() {
	add(&Verb{
		Name: "compile", Usage: "DIR | FILE... | NAME... -o FOLDER", Group: Share, Page: "go", Store: NoStore,
		Summary: "Write functions as a Go package",
		Doc: `It takes a project, files or names in a store, and needs no solver. It refuses a
function that fails its tests. The package imports only the standard library, and
comes with tests and a fuzz target for each property.`,
		Example: "oath compile ./policy -o ./policy\noath compile billing.oath -o billing --export invoice-total\noath compile greet -o cmd/greet --main greet",
		Run:     Runs(compileToGo),
	})
}

func compileToGo(c *Call, in struct {
	forced
	grants
	Sources []string `arg:"operand,required,command"`
	Output  string   `arg:"required,command" short:"o" value:"folder" help:"where to write the package"`
	Package string   `arg:"command" value:"name" help:"the Go package's name (default: that of the package in the folder, or the folder's)"`
	Export  []string `arg:"command,commas" value:"name,..." help:"the functions to export (default: all of the source's)"`
	Int     string   `arg:"command" value:"type" enum:"int64 big" help:"what Int is in Go"`
	Main    string   `arg:"command" value:"name" help:"add a function main for this entry point"`
	Check   bool     `arg:"command" help:"write nothing, and fail if the folder's output is stale"`
}) Result {
	src, err := compileSource(c, in.Sources)
	if err == nil && in.Package == "" && in.Main == "" {
		in.Package, err = compile.PackageName(in.Output)
	}
	if flag := c.FirstGiven(in.grants); flag != "" && in.Main == "" {
		err = fmt.Errorf("--%s needs --main", flag)
	}
	if err != nil {
		return Fail(err)
	}
	pkg, err := compile.Generate(c.Context, src, compile.Options{Package: in.Package, Export: in.Export, BigInt: in.Int == "big", Main: in.Main})
	if _, falsified := errors.AsType[*compile.FalsifiedError](err); falsified {
		return Result{Advice: "error: " + err.Error() + "\n", Exit: Counterexample}
	} else if err == nil {
		err = in.cover(pkg.Needs)
	}
	if err != nil {
		return Fail(err)
	}
	if !in.Check {
		return One(pkg, pkg.Write(in.Output, in.Force), func(*compile.Package) string {
			return fmt.Sprintf("compiled package %s → %s\n", pkg.Name, in.Output)
		})
	}
	stale, err := pkg.Stale(in.Output)
	if len(stale) > 0 {
		err = fmt.Errorf("stale: %s; run oath compile again without --check", strings.Join(stale, ", "))
	}
	return One(pkg, err, func(*compile.Package) string { return in.Output + " is up to date\n" })
}

// compileSource reads words as paths if one of them is a source file or a folder
// of them, and otherwise as names in the store.
func compileSource(c *Call, words []string) (*compile.Source, error) {
	p, notProject := project.Load(words...)
	isPath := func(word string) bool {
		_, err := os.Stat(word)
		return strings.HasSuffix(word, ".oath") || strings.HasPrefix(word, ".") || err == nil && c.requireStore() != nil
	}
	if notProject == nil && (slices.ContainsFunc(words, isPath) || slices.ContainsFunc(p.Files, isSource)) {
		return compile.FromProject(p)
	} else if slices.ContainsFunc(words, isPath) {
		return nil, notProject
	}
	if err := c.requireStore(); err != nil {
		return nil, errors.Join(notProject, err)
	}
	k, err := c.Terminal.Open()
	if err != nil {
		return nil, err
	}
	return compile.FromStore(k, words...)
}

func isSource(f *syntax.File) bool { return strings.HasSuffix(f.Name, ".oath") }
