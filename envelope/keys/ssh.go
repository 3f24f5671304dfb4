package keys

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// ErrPassphrase reports an encrypted key whose passphrase is wrong or missing.
var ErrPassphrase = errors.New("the key needs its passphrase")

func loadPEM(content []byte, opts Options) (crypto.Signer, error) {
	key, err := ssh.ParseRawPrivateKey(content)
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok {
		if locked.PublicKey != nil {
			public, err := fromSSH(locked.PublicKey)
			if err != nil {
				return nil, err
			}
			if held, err := findInAgent(opts.Agent, public); err == nil {
				return held, nil
			}
		}
		key, err = decrypt(content, opts.Passphrase)
	}
	if err != nil {
		return nil, err
	}
	switch key := key.(type) {
	case *ed25519.PrivateKey:
		return whole(*key)
	case ed25519.PrivateKey:
		return whole(key)
	}
	return nil, errors.New("only Ed25519 keys can sign; make one with `ssh-keygen -t ed25519` or `oath keygen`")
}

func decrypt(content []byte, ask func() ([]byte, error)) (any, error) {
	if ask == nil {
		return nil, ErrPassphrase
	}
	passphrase, err := ask()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrPassphrase, err)
	}
	key, err := ssh.ParseRawPrivateKeyWithPassphrase(content, passphrase)
	if len(passphrase) == 0 || errors.Is(err, x509.IncorrectPasswordError) {
		return nil, fmt.Errorf("%w, and the one given is wrong", ErrPassphrase)
	}
	return key, err
}

func fromSSH(key ssh.PublicKey) (ed25519.PublicKey, error) {
	// A security key's Ed25519 is refused too: it signs more than it is given.
	if plain, ok := key.(ssh.CryptoPublicKey); ok && key.Type() == ssh.KeyAlgoED25519 {
		return plain.CryptoPublicKey().(ed25519.PublicKey), nil
	}
	return nil, fmt.Errorf("the key's type is %s; only %s keys can sign", key.Type(), ssh.KeyAlgoED25519)
}

func loadPublic(content string, opts Options) (crypto.Signer, error) {
	public, err := parsePublic(content)
	if err != nil {
		return nil, err
	}
	key, err := findInAgent(opts.Agent, public)
	if err != nil {
		return nil, fmt.Errorf("this is a public key, and %w; give the private key's file instead", err)
	}
	return key, nil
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
	conn, err := net.Dial("unix", k.socket)
	if err != nil {
		return fmt.Errorf("the ssh-agent cannot be reached: %w", err)
	}
	defer conn.Close()
	return use(agent.NewClient(conn))
}

func (k *agentKey) Public() crypto.PublicKey { return k.public }

func (k *agentKey) Sign(_ io.Reader, message []byte, _ crypto.SignerOpts) (signature []byte, err error) {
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
