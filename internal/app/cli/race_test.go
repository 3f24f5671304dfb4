package cli_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/journaltest"
)

// signRace starts twenty processes, each with a key of its own, and holds them at
// the question until all have read the store and built their statements. Then it
// lets them go at once, and returns what each that failed printed.
func signRace(t *testing.T, args func(dir string, i int) []string) (losers []string, log string) {
	dir := t.TempDir()
	oath := func(args ...string) *exec.Cmd {
		return exec.Command("oath", append(args, "--store", filepath.Join(dir, "store"))...)
	}
	type racer struct {
		cmd    *exec.Cmd
		answer io.Writer
		output *bufio.Reader
	}
	var racers []racer
	for i := range 20 {
		key := writeIn(t, dir, fmt.Sprint(i, ".key"), fmt.Sprintf("%x", journaltest.KeyOf(fmt.Sprint(i)).Seed()))
		cmd := oath(append(args(dir, i), "--key", key)...)
		answer, _ := cmd.StdinPipe()
		output, _ := cmd.StdoutPipe()
		cmd.Stderr = cmd.Stdout
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { cmd.Process.Kill() })
		racers = append(racers, racer{cmd, answer, bufio.NewReader(output)})
	}
	for _, r := range racers {
		if shown, err := r.output.ReadString('?'); err != nil {
			t.Fatalf("no question after %s", shown)
		}
	}
	for _, r := range racers {
		io.WriteString(r.answer, "y\n")
	}
	for _, r := range racers {
		if rest, _ := io.ReadAll(r.output); r.cmd.Wait() != nil {
			losers = append(losers, string(rest))
		}
	}
	out, err := oath("log").CombinedOutput()
	if err != nil {
		t.Fatalf("the journal does not verify: %s", out)
	}
	return losers, string(out)
}

func writeIn(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOneOfTwentyWins(t *testing.T) {
	tests := []struct {
		name, lostTo string
		args         func(dir string, i int) []string
	}{
		{"publications on one parent", "ENV-STORE-CAS", func(dir string, i int) []string {
			return []string{"publish", writeIn(t, dir, fmt.Sprint(i, ".oath"), fmt.Sprintf("(defn f [] [] Int %d)", i))}
		}},
		{"first reservations of one prefix", "RES-AUTHORITY-CURRENT", func(string, int) []string { return []string{"reserve", "a/*"} }},
		{"reservations that overlap", "RES-FIRST-COME", func(_ string, i int) []string { return []string{"reserve", strings.Repeat("a/", i+1) + "*"} }},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			losers, log := signRace(t, tt.args)
			if len(losers) != 19 || strings.Count(strings.Join(losers, ""), tt.lostTo) != 19 || strings.Count(log, " accepted ") != 1 {
				t.Errorf("%d lost:\n%s\nand the journal is\n%s", len(losers), strings.Join(losers, ""), log)
			}
		})
	}
}
