package compile

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/smt/z3"
)

// The example service is a module of its own. This runs the checks of its workflow.
func TestTheExampleService(t *testing.T) {
	if _, err := z3.Find(); err != nil {
		testenv.Missing(t, "%v", err)
	}
	dir := filepath.Join(testenv.Root(t), "examples", "service")
	t.Setenv("PATH", testenv.Commands(t)+string(os.PathListSeparator)+os.Getenv("PATH"))
	if os.Getenv("OATH_BLESS") != "" {
		testenv.Run(t, dir, nil, "oath", "test", "rules")
		testenv.Run(t, dir, nil, "go", "generate")
	}
	workflow := testenv.ReadFile(t, filepath.Join(dir, ".github", "workflows", "oath.yml"))
	steps := regexp.MustCompile(`run: (\w+ (?:test|compile) .*)`).FindAllStringSubmatch(string(workflow), -1)
	if len(steps) != 3 {
		t.Fatalf("the workflow has the checks %q", steps)
	}
	for _, step := range steps {
		words := strings.Fields(step[1])
		testenv.Run(t, dir, nil, words[0], words[1:]...)
	}
}
