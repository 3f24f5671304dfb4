package cli_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/litewitness"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

// A scratchStore runs real oath processes in a folder of their own.
type scratchStore struct {
	testing.TB
	dir string
}

func newScratchStore(t testing.TB) scratchStore { return scratchStore{t, t.TempDir()} }

func (s scratchStore) path(rel string) string { return filepath.Join(s.dir, "codebase", rel) }

func (s scratchStore) command(stdin string, args ...string) *exec.Cmd {
	cmd := exec.Command("oath", args...)
	cmd.Dir, cmd.Stdin = s.dir, strings.NewReader(stdin)
	cmd.Env = append(os.Environ(), "OATH_STORE=", "OATH_KEY=", "OATH_Z3=none", "GORACE=atexit_sleep_ms=0")
	return cmd
}

// run returns stdout, or stderr where the exit code is to be other than 0.
func (s scratchStore) run(code int, stdin string, args ...string) string {
	s.Helper()
	var stdout, stderr strings.Builder
	cmd := s.command(stdin, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		s.Errorf("oath %v: %v, want exit code %d\n%s%s", args, err, code, &stdout, &stderr)
	}
	if code != 0 {
		return stderr.String()
	}
	return stdout.String()
}

// constants returns the source of the definitions prefix+from to prefix+(to-1).
func constants(prefix string, from, to int) string {
	var b strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprintf(&b, "(defn %s%d [] [] Int %d)\n", prefix, n, n)
	}
	return b.String()
}

// agreedNames returns how many names there are, if names.json has exactly those
// that the journal binds, the journal verifies and fsck finds nothing.
func (s scratchStore) agreedNames() int {
	s.Helper()
	s.run(0, "", "fsck")
	var named map[string]string
	if err := json.Unmarshal(testenv.ReadFile(s, s.path("names.json")), &named); err != nil {
		s.Fatal(err)
	}
	folded := map[string]string{}
	for record, err := range journal.Records(s.Context(), bytes.NewReader(testenv.ReadFile(s, s.path("log.jsonl")))) {
		if err != nil || len(record.Findings) > 0 {
			s.Fatal(record, err)
		}
		folded[record.Entry.Name] = record.Entry.Hash
	}
	if fmt.Sprint(named) != fmt.Sprint(folded) {
		s.Fatalf("names.json has %d names and the journal %d, or other ones", len(named), len(folded))
	}
	return len(named)
}

// The writers put the same 25 objects under names of their own, so they also
// meet in each metadata file.
func TestEightProcessesKeepEveryName(t *testing.T) {
	s := newScratchStore(t)
	var writers sync.WaitGroup
	for _, writer := range "abcdefgh" {
		writers.Go(func() {
			for n := 0; n < 25; n += 5 {
				s.run(0, constants(string(writer), n, n+5), "put", "-")
			}
		})
	}
	writers.Wait()
	if got := s.agreedNames(); got != 200 {
		t.Errorf("%d names are left of 200", got)
	}
	metas, _ := filepath.Glob(s.path("meta/*.json"))
	for _, path := range metas {
		var m struct{ Aliases map[string]any }
		if err := json.Unmarshal(testenv.ReadFile(t, path), &m); err != nil || len(m.Aliases) != 7 || len(metas) != 25 {
			t.Fatalf("%s, one of %d, has %d aliases: %v", path, len(metas), len(m.Aliases), err)
		}
	}
}

// Each put is killed as soon as the files show that it has reached a stage. It
// may get further before the signal lands, so what must hold is the same for
// all: the file is there whole or not at all, and whole if its entries were seen.
func TestKilledPut(t *testing.T) {
	const perFile = 40
	s := newScratchStore(t)
	size := func(rel string) int64 {
		info, err := os.Stat(s.path(rel))
		if err != nil {
			return -1
		}
		return info.Size()
	}
	s.run(0, constants("after", 0, 1), "put", "-")
	names := 1
	for round, watched := range []string{".plan.json.oath-tmp", ".names.json.oath-tmp", "plan.json", "index/undo", "log.jsonl", "log.jsonl", "names.json", "index/journal"} {
		before := size(watched)
		if watched == "log.jsonl" {
			before += 1000 // so that one entry is whole
		}
		put := s.command(constants("f", round*perFile, (round+1)*perFile), "put", "-")
		if err := put.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- put.Wait() }()
		for size(watched) <= before && len(ended) == 0 {
		}
		put.Process.Kill()
		<-ended

		listed := strings.Count(s.run(0, "", "ls"), "\n")
		s.run(0, "", "log")
		s.run(0, constants("after", 0, 1), "put", "-")
		kept := s.agreedNames()
		allOrNothing := func(n int) bool { return n == names || n == names+perFile }
		if committed := round >= 4; !allOrNothing(listed) || !allOrNothing(kept) || kept < listed || committed && kept == names {
			t.Fatalf("killed at %s: %d names before, %d listed, %d kept", watched, names, listed, kept)
		}
		t.Logf("killed at %s: %d of %d kept", watched, kept-names, perFile)
		names = kept
	}
}

// A limit on file size stands in for a full disk: the journal's write is cut
// short, after every other file has been written.
func TestPutOnAFullDisk(t *testing.T) {
	s := newScratchStore(t)
	s.run(0, strings.Repeat(constants("f", 0, 1), 200), "put", "-")
	before := testenv.ReadFile(t, s.path("log.jsonl"))
	put := s.command(constants("g", 1, 11), "put", "-")
	put.Path, put.Args = testenv.Program(t, "sh"), []string{"sh", "-c", fmt.Sprintf("ulimit -f %d; exec oath put -", len(before)/512+2)}
	out, _ := put.CombinedOutput()
	if put.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), "log.jsonl: file too large") {
		t.Errorf("exit code %d: %s", put.ProcessState.ExitCode(), out)
	}
	if !bytes.Equal(before, testenv.ReadFile(t, s.path("log.jsonl"))) || s.agreedNames() != 1 {
		t.Error("the put has left something behind")
	}
}

func TestCheckpointWithRealWitnesses(t *testing.T) {
	s := newScratchStore(t)
	one, two := litewitness.Start(t, "witness.example/one"), litewitness.Start(t, "witness.example/two")
	s.run(0, "", "keygen", "--out", "ci")
	s.run(0, constants("f", 0, 50), "put", "-")
	at50 := testenv.ReadFile(t, s.path("log.jsonl"))
	var signed kernel.SignedCheckpoint
	if err := json.Unmarshal([]byte(s.run(0, "", "checkpoint", "--key", "ci.key", "--json")), &signed); err != nil {
		t.Fatal(err)
	}
	sign := []string{"checkpoint", "--key", "ci.key", "--witness", one.URL, "--witness", two.URL}
	verify := []string{"log", "--checkpoint", "-", "--signer", signed.VerifierKey, "--witness-key", one.Key, "--witness-key", two.Key}
	wantIn := func(got, want string) {
		t.Helper()
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}

	one.AddLog(t, signed.VerifierKey)
	wantIn(s.run(1, "", sign...), signed.VerifierKey)
	first := s.run(0, "", append(sign, "--quorum", "1")...)
	s.run(0, first, append(verify, "--quorum", "1")...)
	wantIn(s.run(1, first, verify...), "cosigned by 1 of the witnesses, and needs 2")

	two.AddLog(t, signed.VerifierKey)
	s.run(0, constants("f", 50, 100), "put", "-")
	second := s.run(0, "", append(sign, "--witness-key", one.Key, "--witness-key", two.Key)...)
	wantIn(second, "\n100\n")
	s.run(0, second, verify...)

	if err := os.WriteFile(s.path("log.jsonl"), at50, 0o666); err != nil {
		t.Fatal(err)
	}
	wantIn(s.run(1, "", sign...), "cut short")
	s.run(0, constants("fork", 0, 60), "put", "-")
	wantIn(s.run(1, "", append(sign, "--quorum", "1")...), "forked")
}
