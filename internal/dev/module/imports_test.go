// Package module_test holds what the module as a whole promises to those who
// depend on it: its import graph, its examples, and its ways of being installed.
package module_test

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/zip"

	"github.com/oath/oath/internal/dev/testenv"
)

const module = "github.com/oath/oath"

// sections gives the packages of the specification, and the others of them that
// each may import.
var sections = map[string]string{
	"o1":                "",
	"o1/syntax":         "o1 types",
	"types":             "o1",
	"eval":              "o1",
	"gen":               "o1 types eval",
	"analysis":          "o1 types eval gen",
	"smt":               "o1 types eval gen smt/theorem",
	"smt/theorem":       "o1 analysis eval",
	"journal":           "envelope",
	"journal/store":     "o1 types journal",
	"journal/authority": "journal envelope",
	"envelope":          "",
	"campaign":          "",
	"license":           "",
}

// heavy matches the packages of a command line, of MCP, of LSP and of NATS.
var heavy = regexp.MustCompile(`spf13|vbauerster|modelcontextprotocol|nats-io|go.lsp.dev|/internal/app/|/kernel/mcp|/smt/farm|\btesting\b`)

// list returns one list of each package of the module, by its relative path.
func list(t *testing.T, field string) map[string][]string {
	lists := map[string][]string{}
	for line := range strings.Lines(testenv.Run(t, testenv.Root(t), nil, "go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./...")) {
		if words := strings.Fields(line); strings.HasPrefix(line, module) {
			lists[strings.TrimPrefix(words[0], module+"/")] = words[1:]
		}
	}
	return lists
}

func isInternal(pkg string) bool { return slices.Contains(strings.Split(pkg, "/"), "internal") }

func TestSectionsImportOnlyWhatTheyMay(t *testing.T) {
	imports := list(t, "Imports")
	for pkg, allowed := range sections {
		if len(imports[pkg]) == 0 {
			t.Errorf("there is no package %s", pkg)
		}
		for _, imported := range imports[pkg] {
			ours, ok := strings.CutPrefix(imported, module+"/")
			if ok && !isInternal(ours) && !slices.Contains(strings.Fields(allowed), ours) {
				t.Errorf("%s imports %s", pkg, ours)
			}
		}
	}
}

// floors are those of docs/architecture.md, from the bottom.
var floors = []*regexp.Regexp{
	regexp.MustCompile(`^(o1|types|eval|gen|analysis)\b`),
	regexp.MustCompile(`^(journal|envelope|campaign|license)\b`),
	regexp.MustCompile(`^smt\b`),
	regexp.MustCompile(`^kernel/(internal|policy|std|bundle|program)\b`),
	regexp.MustCompile(`^kernel$`),
	regexp.MustCompile(`^kernel/(project|compile|audit|report|oathtest)\b`),
	regexp.MustCompile(`^(internal/app|kernel/mcp|fixtures)\b`),
	regexp.MustCompile(`^cmd\b`),
}

func TestImportsPointDown(t *testing.T) {
	floorOf := func(pkg string) int {
		return slices.IndexFunc(floors, func(floor *regexp.Regexp) bool { return floor.MatchString(pkg) })
	}
	for pkg, imports := range list(t, "Imports") {
		if floorOf(pkg) < 0 && !regexp.MustCompile(`^(internal|docs|examples|editors)\b`).MatchString(pkg) {
			t.Errorf("%s is on no floor", pkg)
		}
		for _, imported := range imports {
			if ours, ok := strings.CutPrefix(imported, module+"/"); ok && floorOf(pkg) >= 0 && floorOf(ours) > floorOf(pkg) {
				t.Errorf("%s imports %s, which is above it", pkg, ours)
			}
		}
	}
}

func TestTheLibraryPullsInNoCommandLineMCPOrNATS(t *testing.T) {
	deps := list(t, "Deps")
	if !slices.ContainsFunc(deps["cmd/oath"], heavy.MatchString) {
		t.Fatal("the pattern does not even match the command's dependencies")
	}
	for pkg, all := range deps {
		_, isSection := sections[pkg]
		if i := slices.IndexFunc(all, heavy.MatchString); i >= 0 && (isSection || pkg == "kernel") {
			t.Errorf("%s depends on %s", pkg, all[i])
		}
	}
}

func TestEveryPublicPackageHasARunnableExample(t *testing.T) {
	runnable := regexp.MustCompile(`(?s)\nfunc Example.*// (Unordered o|O)utput:`)
	for pkg := range list(t, "Imports") {
		if isInternal(pkg) || pkg == "docs" || strings.HasPrefix(pkg, "fixtures/models") || path.Dir(pkg) == "cmd" {
			continue
		}
		tests, _ := filepath.Glob(filepath.Join(testenv.Root(t), pkg, "*_test.go"))
		if !slices.ContainsFunc(tests, func(file string) bool { return runnable.Match(testenv.ReadFile(t, file)) }) {
			t.Errorf("%s has none", pkg)
		}
	}
}

// sourceFiles returns the files that are committed, or would be.
func sourceFiles(t *testing.T) (files []string) {
	listing := testenv.Run(t, testenv.Root(t), nil, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for _, file := range strings.Split(strings.TrimSuffix(listing, "\x00"), "\x00") {
		if _, err := os.Lstat(filepath.Join(testenv.Root(t), file)); err == nil {
			files = append(files, file)
		}
	}
	return files
}

// copySource copies the module's source to a new folder.
func copySource(t *testing.T) string {
	dir := t.TempDir()
	for _, file := range sourceFiles(t) {
		write(t, filepath.Join(dir, file), testenv.ReadFile(t, filepath.Join(testenv.Root(t), file)))
	}
	return dir
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, content, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheModuleCanBePublished(t *testing.T) {
	dir := copySource(t)
	if _, err := zip.CheckDir(dir); err != nil {
		t.Error(err)
	}
	if mod, err := modfile.Parse("go.mod", testenv.ReadFile(t, filepath.Join(dir, "go.mod")), nil); err != nil || len(mod.Replace) > 0 {
		t.Errorf("go.mod has a replace, or is unreadable: %v", err)
	}
	// Plain LICENSE would collide with the package license, in a zip and on macOS.
	top := strings.Fields("kernel fixtures cmd docs internal examples editors README.md CHANGELOG.md LICENSE.txt Makefile go.mod go.sum")
	for _, file := range sourceFiles(t) {
		first, _, _ := strings.Cut(file, "/")
		if _, isSection := sections[first]; !isSection && !slices.Contains(top, first) && first[0] != '.' {
			t.Errorf("%s does not belong at the top level", first)
		}
	}
}

func TestEveryRenameWaitsForAFileInUse(t *testing.T) {
	for _, file := range sourceFiles(t) {
		shipped := path.Ext(file) == ".go" && !strings.HasSuffix(file, "_test.go") && path.Dir(file) != "internal/inuse"
		if shipped && strings.Contains(string(testenv.ReadFile(t, filepath.Join(testenv.Root(t), file))), "os.Rename(") {
			t.Errorf("%s must use inuse.Rename, or it fails on Windows", file)
		}
	}
}
