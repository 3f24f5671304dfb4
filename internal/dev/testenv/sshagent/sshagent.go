// Package sshagent runs OpenSSH's own agent for a test.
package sshagent

import (
	"bufio"
	"crypto/ed25519"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"golang.org/x/crypto/ssh/agent"

	"github.com/oath/oath/internal/dev/testenv"
)

// Start returns the socket of a new agent that holds key, and ends with the test.
func Start(t *testing.T, key ed25519.PrivateKey) (socket string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the agent is a service of the system here")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "agent") // t.TempDir can be too long for a socket
	must(err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	socket = filepath.Join(dir, "s")
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "ssh-agent"), "-D", "-a", socket)
	out, err := cmd.StdoutPipe()
	must(err)
	must(cmd.Start())
	t.Cleanup(func() { cmd.Wait() })
	_, err = bufio.NewReader(out).ReadString('\n') // it prints once it listens
	must(err)

	conn, err := net.Dial("unix", socket)
	must(err)
	defer conn.Close()
	must(agent.NewClient(conn).Add(agent.AddedKey{PrivateKey: key}))
	return socket
}
