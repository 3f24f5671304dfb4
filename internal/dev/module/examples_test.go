package module_test

import (
	"bytes"
	"flag"
	"fmt"
	"go/doc"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/oath/oath/internal/dev/testenv"
)

var release = flag.Bool("release", false, "freeze today's examples as those of the last release")

const (
	// frozen has the last release's examples. To change one is to break a promise,
	// which takes a step in CHANGELOG.md.
	frozen = "testdata/released.txtar"
	// storeless uses each section of the specification, and no store.
	storeless = "internal/dev/module/testdata/sections"
)

// An example is a whole program, as a user would copy it. It is only built,
// unless it ends with a comment that gives its output.
type example struct{ name, source string }

const outputMark, unorderedMark = "\n// Output:\n", "\n// Unordered output:\n"

// packageExamples returns the Examples of the public packages.
func packageExamples(t *testing.T) (examples []example) {
	for _, file := range sourceFiles(t) {
		pkg := path.Dir(file)
		if !strings.HasSuffix(file, "_test.go") || (isInternal(pkg) || strings.Contains(pkg, "testdata")) && pkg != storeless {
			continue
		}
		positions := token.NewFileSet()
		parsed, err := parser.ParseFile(positions, filepath.Join(testenv.Root(t), file), nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for _, e := range doc.Examples(parsed) {
			if e.Play == nil {
				t.Errorf("%s: Example%s cannot be copied: it must be in a _test package, and use nothing from another file", file, e.Name)
				continue
			}
			var source bytes.Buffer
			err := format.Node(&source, positions, e.Play)
			if err != nil {
				t.Fatal(err)
			}
			examples = append(examples, example{pkg + "/Example" + e.Name, source.String() + outputComment(e)})
		}
	}
	return examples
}

func outputComment(e *doc.Example) string {
	if e.Output == "" && !e.EmptyOutput {
		return ""
	}
	comment := outputMark
	if e.Unordered {
		comment = unorderedMark
	}
	for line := range strings.Lines(e.Output) {
		comment += "// " + line
	}
	return comment
}

// goBlocks returns the manual's Go blocks, less those marked file=NAME, which the
// commands of their page build.
func goBlocks(t *testing.T) (programs, quotations []example) {
	fenced := regexp.MustCompile("(?ms)^```go\n(.*?)^```$")
	for _, file := range sourceFiles(t) {
		if path.Ext(file) != ".md" || file != "README.md" && path.Dir(file) != "docs" {
			continue
		}
		for i, block := range fenced.FindAllSubmatch(testenv.ReadFile(t, filepath.Join(testenv.Root(t), file)), -1) {
			e := example{fmt.Sprintf("%s/block%d", file, i+1), string(block[1])}
			if mainPackage.MatchString(e.source) {
				programs = append(programs, e)
			} else {
				quotations = append(quotations, e)
			}
		}
	}
	return programs, quotations
}

var (
	mainPackage  = regexp.MustCompile(`(?m)^package main$`)
	mainFunction = regexp.MustCompile(`(?m)^func main\(\)`)
)

func TestTheManualQuotesRealGo(t *testing.T) {
	words := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	var files []string
	for _, file := range sourceFiles(t) {
		if path.Ext(file) == ".go" {
			files = append(files, words(string(testenv.ReadFile(t, filepath.Join(testenv.Root(t), file)))))
		}
	}
	_, quotations := goBlocks(t)
	for _, q := range quotations {
		for part := range strings.SplitSeq(strings.ReplaceAll(q.source, "// …", "…"), "…") {
			if !slices.ContainsFunc(files, func(file string) bool { return strings.Contains(file, words(part)) }) {
				t.Errorf("%s is no whole program, and no Go file has\n%s", q.name, part)
			}
		}
	}
}

// withReleased adds those of the last release's examples that have changed since.
func withReleased(t *testing.T, today []example) []example {
	if *release {
		var archive txtar.Archive
		for _, e := range today {
			archive.Files = append(archive.Files, txtar.File{Name: e.name, Data: []byte(e.source)})
		}
		write(t, frozen, txtar.Format(&archive))
	}
	released := txtar.Parse(testenv.ReadFile(t, frozen)).Files
	if len(released) == 0 {
		t.Fatalf("%s has no examples", frozen)
	}
	for _, f := range released {
		if !slices.Contains(today, example{f.Name, string(f.Data)}) {
			today = append(today, example{"released/" + f.Name, string(f.Data)})
		}
	}
	return today
}

// buildOutside makes one executable in a module of its own, which runs the example
// whose index is its argument. A workspace lets it share this module's build.
func buildOutside(t *testing.T, examples []example) (dir string) {
	dir = t.TempDir()
	var imports, mains string
	for i, e := range examples {
		source := mainPackage.ReplaceAllString(e.source, "package example")
		write(t, filepath.Join(dir, e.name, "example.go"), []byte(mainFunction.ReplaceAllString(source, "func Main()")))
		imports += fmt.Sprintf("import e%d %q\n", i, "example.com/outside/"+e.name)
		mains += fmt.Sprintf("\"%d\": e%[1]d.Main,", i)
	}
	write(t, filepath.Join(dir, "main.go"), fmt.Appendf(nil, "package main\nimport \"os\"\n%sfunc main() { map[string]func(){%s}[os.Args[1]]() }\n", imports, mains))
	for _, command := range [][]string{{"mod", "init", "example.com/outside"}, {"work", "init", ".", testenv.Root(t)}, {"build", "-o", ".", "."}} {
		testenv.Run(t, dir, nil, "go", command...)
	}
	return dir
}

func TestExamplesWorkInAnOutsideModule(t *testing.T) {
	programs, _ := goBlocks(t)
	examples := withReleased(t, append(packageExamples(t), programs...))
	dir, env := buildOutside(t, examples), solverEnv(t)
	if dep := heavy.FindString(testenv.Run(t, dir, nil, "go", "list", "-deps", "./"+storeless+"/Example")); dep != "" {
		t.Errorf("a program that uses only the sections depends on %s", dep)
	}
	for i, e := range examples {
		before, comment, runs := strings.Cut(strings.Replace(e.source, unorderedMark, outputMark, 1), outputMark)
		if !runs {
			continue
		}
		t.Run(e.name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), filepath.Join(dir, "outside"), fmt.Sprint(i))
			cmd.Dir, cmd.Env, cmd.Stderr = t.TempDir(), append(os.Environ(), env...), t.Output()
			out, err := cmd.Output()
			got := strings.Split(strings.TrimSpace(string(out)), "\n")
			want := strings.Split(strings.TrimSpace(regexp.MustCompile(`(?m)^// ?`).ReplaceAllString(comment, "")), "\n")
			if strings.HasPrefix(e.source[len(before):], unorderedMark) {
				slices.Sort(got)
				slices.Sort(want)
			}
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("got %q, %v\nwant %q", got, err, want)
			}
		})
	}
}
