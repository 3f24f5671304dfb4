// Package docs_test runs the commands of the README and of each page here.
//
// A page is run from top to bottom, in one shell and a folder that has only the
// repository's fixtures/:
//
//   - A block marked file=NAME is written to that file.
//   - In a console block, a line that starts with "$ " is a command. It must exit
//     0, or as a comment "# exits N" says. The lines under it must be among those
//     that it prints, in order, where … stands for any text.
//   - An sh block has commands that take minutes or need another machine. Each is
//     tried in a way that does no work: make -n, go list, oath --help.
package docs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/smt/z3"
)

var (
	fenced    = regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	fileMark  = regexp.MustCompile(`\bfile=(\S+)`)
	exitMark  = regexp.MustCompile(`# exits (\d+)$`)
	hereMark  = regexp.MustCompile(`<<'?(\w+)'?`)
	localLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
)

func pages(t *testing.T) []string {
	paths, err := filepath.Glob("*.md")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	return append(paths, filepath.Join("..", "README.md"))
}

// A step is one command of a page, with what it must do.
type step struct {
	command, exit string
	output        []string
}

func stepsOf(t *testing.T, page string) (steps []step) {
	for _, block := range fenced.FindAllStringSubmatch(page, -1) {
		kind, body := block[1], strings.ReplaceAll(block[2], "\\\n", "")
		if file := fileMark.FindStringSubmatch(kind); file != nil {
			write := fmt.Sprintf("mkdir -p %s && cat > %s <<'END OF FILE'\n%sEND OF FILE", filepath.Dir(file[1]), file[1], block[2])
			steps = append(steps, step{command: write, exit: "0"})
		} else if kind == "console" {
			steps = append(steps, transcript(t, body)...)
		} else if kind == "sh" {
			steps = append(steps, rehearsals(t, body)...)
		}
	}
	return steps
}

func transcript(t *testing.T, block string) (steps []step) {
	until := "" // the end of the here-document that is open
	for _, line := range strings.Split(strings.TrimSuffix(block, "\n"), "\n") {
		command, isCommand := strings.CutPrefix(line, "$ ")
		switch last := len(steps) - 1; {
		case until != "":
			if steps[last].command += "\n" + line; line == until {
				until = ""
			}
		case isCommand:
			s := step{command: command, exit: "0"}
			if m := exitMark.FindStringSubmatch(command); m != nil {
				s.exit = m[1]
			}
			if m := hereMark.FindStringSubmatch(command); m != nil {
				until = m[1]
			}
			steps = append(steps, s)
		case last < 0:
			t.Fatalf("a console block starts with %q, which is no command", line)
		default:
			steps[last].output = append(steps[last].output, line)
		}
	}
	return steps
}

// rehearsals checks that the targets, packages, verbs and flags in a block exist.
func rehearsals(t *testing.T, block string) (steps []step) {
	for line := range strings.Lines(block) {
		line, _, _ = strings.Cut(line, " #")
		words := strings.Fields(strings.TrimSuffix(strings.TrimSpace(line), "&"))
		for len(words) > 0 && strings.Contains(words[0], "=") {
			words = words[1:]
		}
		if len(words) == 0 {
			continue
		}
		switch rest := strings.Join(words[1:], " "); words[0] {
		case "make":
			steps = append(steps, step{command: `make -n -C "$ROOT" ` + rest, exit: "0"})
		case "oath", "oath-conform":
			steps = append(steps, step{command: words[0] + " " + rest + " --help", exit: "0"})
		case "go":
			for _, word := range words {
				if pkg, _, _ := strings.Cut(word, "@"); strings.HasPrefix(pkg, "./") || strings.HasPrefix(pkg, "github.com/oath/") {
					steps = append(steps, step{command: `go list -C "$ROOT" ` + pkg, exit: "0"})
				}
			}
		}
	}
	return steps
}

func TestCommands(t *testing.T) {
	solver, err := z3.Find()
	if err != nil {
		testenv.Missing(t, "%v", err)
	}
	root := testenv.Root(t)
	env := []string{
		"PATH=" + strings.Join([]string{testenv.Commands(t), filepath.Join(root, "bin"), os.Getenv("PATH")}, string(filepath.ListSeparator)),
		"ROOT=" + root, "OATH_Z3=" + solver, "OATH_CACHE=" + t.TempDir(), "MAKEFLAGS=",
		"OATH_STORE=", "OATH_KEY=", "OATH_AUTHOR=", "OATH_REGISTRY=", "OATH_FARM=",
	}
	t.Run("demo", func(t *testing.T) {
		out := testenv.Run(t, root, env, "sh", "docs/demo/run")
		if want := []string{"…settle.any-order: falsified", "counterexample: a = 1, b = 1", "ok: 7 proven", "1000 cents are due", "The journal verifies…"}; missing(want, out) != "" {
			t.Errorf("want %q in\n%s", want, out)
		}
	})
	for _, path := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			run(t, stepsOf(t, string(testenv.ReadFile(t, path))), env)
		})
	}
}

func run(t *testing.T, steps []step, env []string) {
	results := t.TempDir()
	script := `trap 'kill $(jobs -p) 2>/dev/null; wait; exit 0' EXIT` + "\n"
	for i, s := range steps {
		script += fmt.Sprintf("{ %s\n} >\"$1/%d.out\" 2>&1; echo $? >\"$1/%[2]d.exit\"\n", s.command, i)
	}
	dir := t.TempDir()
	if err := os.Symlink(filepath.Join(testenv.Root(t), "fixtures"), filepath.Join(dir, "fixtures")); err != nil {
		t.Fatal(err)
	}
	testenv.Run(t, dir, env, testenv.Program(t, "bash"), "-c", script, "bash", results)
	for i, s := range steps {
		out := string(testenv.ReadFile(t, filepath.Join(results, fmt.Sprint(i, ".out"))))
		if exit := strings.TrimSpace(string(testenv.ReadFile(t, filepath.Join(results, fmt.Sprint(i, ".exit"))))); exit != s.exit {
			t.Fatalf("$ %s\nexited %s, not %s:\n%s", s.command, exit, s.exit, out)
		}
		if line := missing(s.output, out); line != "" {
			t.Errorf("$ %s\ndoes not print\n%s\nbut\n%s", s.command, line, out)
		}
	}
}

// missing returns the first of want that is not among the lines of out, in order.
func missing(want []string, out string) string {
	lines := strings.Split(out, "\n")
	for _, line := range want {
		pattern := regexp.MustCompile(`^\s*` + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), "…", ".*") + `\s*$`)
		at := slices.IndexFunc(lines, pattern.MatchString)
		if at < 0 {
			return line
		}
		lines = lines[at+1:]
	}
	return ""
}

func TestLinksLeadSomewhere(t *testing.T) {
	readme := string(testenv.ReadFile(t, filepath.Join("..", "README.md")))
	for _, path := range pages(t) {
		if filepath.Dir(path) == "." && !strings.Contains(readme, "(docs/"+path+")") {
			t.Errorf("the README does not list %s", path)
		}
		prose := fenced.ReplaceAllString(string(testenv.ReadFile(t, path)), "")
		for _, link := range localLink.FindAllStringSubmatch(regexp.MustCompile("`[^`]*`").ReplaceAllString(prose, ""), -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if link[2] != "" && !slices.Contains(anchors(string(testenv.ReadFile(t, target))), link[2]) {
				t.Errorf("%s: %s has no heading #%s", path, target, link[2])
			}
		}
	}
}

func anchors(page string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
		name := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}
