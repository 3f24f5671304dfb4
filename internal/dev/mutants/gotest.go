package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

// A testRun is what one `go test -json` showed.
type testRun struct {
	results map[string]string // "pass", "fail" or "skip", by the test's name
	output  string            // the end of what was printed
}

// goTest runs the named tests of one package, never from the test cache. The
// overlay, if any, goes in GOFLAGS, so that it reaches binaries that tests build.
func goTest(ctx context.Context, root, overlay, dir string, names ...string) testRun {
	patterns := make([]string, len(names))
	for i, name := range names {
		patterns[i] = "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
	}
	cmd := exec.CommandContext(ctx, "go", "test", "-json", "-vet=off", "-count=1", "-run", strings.Join(patterns, "|"), "./"+dir)
	cmd.Dir = root
	// Shrinking a counterexample would only delay the failure, and blessing would hide it.
	cmd.Env = append(cmd.Environ(), "RAPID_SHRINKTIME=0s", "RAPID_NOFAILFILE=true", "OATH_BLESS=")
	if overlay != "" {
		cmd.Env = append(cmd.Env, fmt.Sprintf("GOFLAGS=%s '-overlay=%s'", os.Getenv("GOFLAGS"), overlay))
	}
	var printed bytes.Buffer
	cmd.Stderr = &printed
	events, err := cmd.Output()

	results := map[string]string{}
	for line := range bytes.Lines(events) {
		var event struct{ Action, Test, Output string }
		if json.Unmarshal(line, &event) != nil {
			event.Output = string(line)
		}
		printed.WriteString(event.Output)
		if event.Action == "pass" || event.Action == "fail" || event.Action == "skip" {
			results[event.Test] = event.Action
		}
	}
	if err != nil {
		printed.WriteString(err.Error())
	}
	return testRun{results, string(printed.Bytes()[max(printed.Len()-1000, 0):])}
}
