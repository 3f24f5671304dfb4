package keys

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/oath/oath/internal/inuse"
)

// ErrTooLong refuses a message that an ssh-agent would hang up on.
var ErrTooLong = errors.New("an ssh-agent signs nothing of 256 KiB or more; give the private key's file instead")

// maxAgentMessage is what OpenSSH's 256 KiB leave beside a request's type, key,
// lengths and flags.
const maxAgentMessage = 256<<10 - 64

// pipePrefix starts the path of a named pipe on Windows.
const pipePrefix = `\\.\pipe\`

// DefaultAgent returns where the user's ssh-agent is, for [Options]: at
// SSH_AUTH_SOCK or else, on Windows, at the pipe of OpenSSH's service.
func DefaultAgent() string {
	address := os.Getenv("SSH_AUTH_SOCK")
	if address == "" && runtime.GOOS == "windows" {
		return pipePrefix + "openssh-ssh-agent"
	}
	return address
}

func dialAgent(address string) (io.ReadWriteCloser, error) {
	if pipe := strings.ReplaceAll(address, "/", `\`); strings.HasPrefix(pipe, pipePrefix) {
		return inuse.OpenFile(pipe, os.O_RDWR, 0)
	}
	return net.Dial("unix", address)
}

// An agentKey signs through an ssh-agent. It connects for each signature, so it
// holds nothing that needs closing and outlives a restart of the agent.
type agentKey struct {
	socket string
	public ed25519.PublicKey
	wire   ssh.PublicKey
}

func findInAgent(socket string, public ed25519.PublicKey) (crypto.Signer, error) {
	if socket == "" {
		return nil, errors.New("no ssh-agent is running")
	}
	wire, err := ssh.NewPublicKey(public)
	if err != nil {
		return nil, err
	}
	key := &agentKey{socket: socket, public: public, wire: wire}
	return key, key.withAgent(func(a agent.Agent) error {
		held, err := a.List()
		if err == nil && !slices.ContainsFunc(held, func(k *agent.Key) bool { return bytes.Equal(k.Blob, wire.Marshal()) }) {
			err = errors.New("the ssh-agent does not hold its private half")
		}
		return err
	})
}

func (k *agentKey) withAgent(use func(agent.Agent) error) error {
	conn, err := dialAgent(k.socket)
	if err != nil {
		return fmt.Errorf("the ssh-agent cannot be reached: %w", err)
	}
	defer conn.Close()
	// Given a Close, the client would read while it writes, which blocks a pipe.
	return use(agent.NewClient(struct{ io.ReadWriter }{conn}))
}

func (k *agentKey) Public() crypto.PublicKey { return k.public }

func (k *agentKey) Sign(_ io.Reader, message []byte, _ crypto.SignerOpts) (signature []byte, err error) {
	if len(message) > maxAgentMessage {
		return nil, ErrTooLong
	}
	err = k.withAgent(func(a agent.Agent) error {
		signed, err := a.Sign(k.wire, message)
		if err != nil {
			return err
		}
		signature = signed.Blob
		// A bad signature, once journaled, would fail that journal for good.
		return k.wire.Verify(message, signed)
	})
	return signature, err
}
