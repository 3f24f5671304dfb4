// Package litewitness runs a real C2SP witness on loopback for a test.
package litewitness

import (
	"crypto/ed25519"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/mod/sumdb/note"

	"github.com/oath/oath/internal/dev/testenv"
)

// A Witness is a running litewitness, which ends with the test.
type Witness struct {
	URL string
	Key string // its verifier key

	db string
}

// Start runs a witness that knows no journal yet.
func Start(t testing.TB, name string) *Witness {
	t.Helper()
	program := testenv.Program(t, "litewitness")
	// The path of a socket must be short, which that of t.TempDir is not.
	dir, err := os.MkdirTemp("", "witness")
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })

	public, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	sshKey, err := ssh.NewPublicKey(public)
	check(t, err)
	socket, address := filepath.Join(dir, "agent"), freeAddress(t)
	serveAgent(t, socket, private)

	w := &Witness{URL: "http://" + address, db: filepath.Join(dir, "db")}
	w.Key, err = note.NewEd25519VerifierKey(name, public)
	check(t, err)
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), program, "-name", name, "-db", w.db,
		"-listen", address, "-ssh-agent", socket, "-key", ssh.FingerprintSHA256(sshKey))
	cmd.Stderr = &log
	check(t, cmd.Start())
	ended := make(chan struct{})
	go func() { cmd.Wait(); close(ended) }()
	t.Cleanup(func() { <-ended })
	for {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return w
		}
		select {
		case <-ended:
			t.Fatalf("litewitness ended:\n%s", &log)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// AddLog tells the witness of a journal, by its verifier key.
func (w *Witness) AddLog(t testing.TB, vkey string) {
	t.Helper()
	origin, _, _ := strings.Cut(vkey, "+")
	for _, args := range [][]string{{"add-log"}, {"add-key", "-key", vkey}} {
		cmd := exec.Command(testenv.Program(t, "witnessctl"), append(args, "-db", w.db, "-origin", origin)...)
		if out, err := cmd.CombinedOutput(); err != nil {
			check(t, fmt.Errorf("%v: %w\n%s", cmd, err, out))
		}
	}
}

// serveAgent holds the witness's key, which it will take from nowhere else.
func serveAgent(t testing.TB, socket string, key ed25519.PrivateKey) {
	keyring := agent.NewKeyring()
	check(t, keyring.Add(agent.AddedKey{PrivateKey: key}))
	listener, err := net.Listen("unix", socket)
	check(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer conn.Close()
				agent.ServeAgent(keyring, conn)
			}()
		}
	}()
}

func freeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
