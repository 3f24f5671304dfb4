package rules_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/golden"
	"github.com/oath/oath/internal/dev/testenv"
)

// This runs each command of go generate with --check, or as it is when blessing.
func TestGeneratedCodeIsCurrent(t *testing.T) {
	commands := regexp.MustCompile(`(?m)^//go:generate go run \S+ (compile .*)`).FindAllSubmatch(testenv.ReadFile(t, "doc.go"), -1)
	if packages, _ := filepath.Glob("*/oath.go"); len(commands) == 0 || len(commands) != len(packages) {
		t.Fatalf("%d commands for %q", len(commands), packages)
	}
	oath := filepath.Join(testenv.Commands(t), "oath")
	for _, command := range commands {
		args := strings.Fields(string(command[1]))
		if !golden.Blessing() {
			args = append(args, "--check")
		}
		testenv.Run(t, ".", nil, oath, args...)
	}
}
