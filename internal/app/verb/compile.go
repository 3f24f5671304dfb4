package verb

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/compile"
	"github.com/oath/oath/kernel/project"
	"github.com/oath/oath/o1/syntax"
)

func init() {
	add(&Verb{
		Name: "compile", Usage: "DIR | FILE... | NAME... -o FOLDER", Group: Share, Page: "go", Store: NoStore, Project: true, Effect: Writes, Search: true,
		Summary: "Write functions as a Go package",
		Doc: `It takes a project, files or names in a store, and needs no solver. It runs each
property's test cases, explores those that have no certificate, and exits 2 on a
counterexample. The package imports only the standard library, and comes with tests
and a fuzz target for each property.`,
		Example: "oath compile ./policy -o ./policy\noath compile billing.oath -o billing --export invoice-total\noath compile greet -o cmd/greet --main greet",
		Tool:    "Write the project as a Go package, with tests, in one of its folders. It replaces only its own earlier output. It runs no proofs, so see that test is ok first.",
		Run:     Runs(compileToGo),
	})
}

type compileArgs struct {
	forced
	grants
	Sources []string `arg:"operand,required,command"`
	Output  string   `arg:"required" short:"o" value:"folder" help:"where to write the package"`
	Package string   `value:"name" help:"the Go package's name (default: that of the package in the folder, or the folder's)"`
	Export  []string `arg:"commas" value:"name,..." help:"the functions to export (default: all of the source's)"`
	Int     string   `value:"type" enum:"int64 big" help:"what Int is in Go"`
	Main    string   `arg:"command" value:"name" help:"add a function main for this entry point"`
	Check   bool     `arg:"command" help:"write nothing, and fail if the folder's output is stale"`
}

func (in compileArgs) options() compile.Options {
	return compile.Options{Package: in.Package, Export: in.Export, BigInt: in.Int == "big", Main: in.Main}
}

func compileToGo(c *Call, in compileArgs) Result {
	if c.Project != nil {
		made, err := compileProject(c, in)
		return One(made, err, (*compiled).text)
	}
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
	pkg, err := compile.Generate(c.Context, src, in.options())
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

// compiled is what the tool says of a package, in a size that does not grow with it.
type compiled struct {
	Package   string   `json:"package"`
	Files     []string `json:"files"`
	Functions []string `json:"functions"` // by their names in Go
	More      int      `json:"more_functions,omitempty"`
}

func (c *compiled) text() string {
	functions := strings.Join(c.Functions, ", ")
	if c.More > 0 {
		functions += fmt.Sprintf(" and %d more", c.More)
	}
	return text.Safe("compiled package "+c.Package+" → "+strings.Join(c.Files, ", ")) + "\n" + text.Safe("it exports "+functions) + "\n"
}

// compileProject is the tool, whose folder is within the server's project.
func compileProject(c *Call, in compileArgs) (*compiled, error) {
	p, err := c.loadSome()
	if err != nil {
		return nil, err
	}
	if len(p.Errors) > 0 {
		return nil, fmt.Errorf("the project has mistakes, which test shows; the first is %w", p.Errors[0])
	}
	src, err := compile.FromProject(p)
	if err == nil && in.Package == "" {
		in.Package, err = compile.PackageNameIn(c.Project.Root, in.Output)
	}
	if err != nil {
		return nil, err
	}
	pkg, err := compile.Generate(c.Context, src, in.options())
	if err == nil {
		err = pkg.WriteIn(c.Project.Root, in.Output, false)
	}
	if err != nil {
		return nil, err
	}
	made := &compiled{Package: pkg.Name, More: max(len(pkg.Functions)-maxListed, 0)}
	for _, name := range slices.Sorted(maps.Keys(pkg.Files)) {
		made.Files = append(made.Files, filepath.Join(in.Output, name))
	}
	for _, f := range pkg.Functions[:len(pkg.Functions)-made.More] {
		made.Functions = append(made.Functions, f.GoName)
	}
	return made, nil
}
