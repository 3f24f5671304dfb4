package keys

import (
	"crypto"
	"crypto/ed25519"
	"crypto/x509"
	"errors"
	"fmt"

	"golang.org/x/crypto/ssh"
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
			held, err := findInAgent(opts.Agent, public)
			if err == nil {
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
