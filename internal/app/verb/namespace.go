package verb

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/envelope/keys"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
)

func init() {
	add(&Verb{
		Name: "reserve", Usage: "PREFIX/*", Group: Publish, Page: "sharing", Effect: Writes, Store: AnyStore,
		Summary: "Claim every name under a prefix for your key",
		Doc: `Reserve is first come, first served, and for good: a prefix cannot be released or
transferred. Names that other keys have already published under it stay theirs.
Holding a prefix says nothing about who you are.`,
		Example: "oath reserve 'alice/*' --key alice.key",
		Tool:    "Claim every name under a prefix for your key, for good. It takes a signed oath-reserve/1 statement, in a signed HTTP request; `oath reserve --remote` makes both.",
		Run: Runs(func(c *Call, in declaration) Result {
			return declare(c, in, func(s signer) (*envelope.Reservation, error) {
				return kernel.PlanReservation(c.Context, s.registry, envelope.Pattern(in.Prefix), s.pubkey)
			})
		}),
	}, &Verb{
		Name: "delegate", Usage: "PREFIX/* --to KEY", Group: Publish, Page: "sharing", Effect: Writes, Store: AnyStore,
		Summary: "Let another key bind names under your prefix",
		Example: "oath delegate 'alice/*' --to ci.pub --key alice.key",
		Tool:    "Let another key bind names under your prefix, or revoke that. It takes a signed oath-delegate/1 statement, in a signed HTTP request; `oath delegate --remote` makes both.",
		Run: Runs(func(c *Call, in struct {
			declaration
			To string `arg:"required,command" value:"key" help:"the other public key: 64 hex digits, an ssh-ed25519 line, or a .pub file"`
		}) Result {
			return delegate(c, in.declaration, envelope.Grant, "--to", in.To)
		}),
	}, &Verb{
		Name: "revoke", Usage: "PREFIX/* --from KEY", Group: Publish, Page: "sharing", Effect: Writes, Store: AnyStore,
		Summary: "Withdraw a delegation, and take back control of the names bound under it",
		Example: "oath revoke 'alice/*' --from ci.pub --key alice.key",
		Run: Runs(func(c *Call, in struct {
			declaration
			From string `arg:"required" value:"key" help:"the other public key: 64 hex digits, an ssh-ed25519 line, or a .pub file"`
		}) Result {
			return delegate(c, in.declaration, envelope.Revoke, "--from", in.From)
		}),
	}, &Verb{
		Name: "authority", Usage: "PREFIX/* | NAME", Group: Publish, Page: "sharing", Remote: askAuthority,
		Summary: "Show who holds a prefix, or who may bind a name",
		Example: "oath authority 'alice/*'\noath authority alice/sort",
		Tool:    "Give, as JSON, the key that holds a prefix such as alice/* or governs a name (authority), and the authority_rev that a reservation or delegation must cite.",
		Run:     Runs(authority),
	})
}

// A declaration is a statement about a prefix. A command makes and signs it, and a
// tool takes it signed.
type declaration struct {
	signs
	Prefix    string `arg:"operand,required,command"`
	Envelope  string `arg:"required,tool" help:"the statement, in base64"`
	Signature string `arg:"required,tool" help:"the statement's signature, in hex"`
}

func delegate(c *Call, in declaration, op envelope.Op, flag, key string) Result {
	return declare(c, in, func(s signer) (*envelope.Delegation, error) {
		subject, err := keys.Public(key)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		return kernel.PlanDelegation(c.Context, s.registry, op, envelope.Pattern(in.Prefix), s.pubkey, subject)
	})
}

func declare[S envelope.Statement](c *Call, in declaration, plan func(signer) (S, error)) Result {
	if c.Terminal == nil {
		return declareSigned[S](c, in)
	}
	s, err := in.signer(c)
	if err != nil {
		return Fail(err)
	}
	statement, err := plan(s)
	if err != nil {
		return Fail(err)
	}
	return in.confirmed(c, []envelope.Statement{statement}, func() Result {
		signed, err := envelope.Seal(s.key, statement)
		if err != nil {
			return Fail(err)
		}
		return c.submit(s.registry, statement, signed)
	})
}

func declareSigned[S envelope.Statement](c *Call, in declaration) Result {
	if c.As.Principal == "" {
		return Fail(errUnsignedRequest)
	}
	octets, err := envelope.FromBase64(in.Envelope)
	if err != nil {
		return Fail(err)
	}
	statement, err := envelope.Parse(octets)
	if err != nil {
		return Fail(err)
	}
	if _, ok := statement.(S); !ok {
		tag, _, _ := bytes.Cut(octets, []byte("\n"))
		return Fail(fmt.Errorf("%s takes no %s statement", c.verb.Name, tag))
	}
	return c.submit(c.Kernel.As(c.As.Principal), statement, envelope.Signed{Octets: octets, Signature: in.Signature})
}

func (c *Call) submit(to kernel.Registry, statement envelope.Statement, signed envelope.Signed) Result {
	declared, err := to.Declare(c.Context, signed)
	return One(declared, err, func(d *kernel.Declaration) string { return render.Declaration(statement, d) })
}

func authority(c *Call, in struct {
	Name      string `arg:"operand" help:"a name, which need not be bound"`
	Namespace string `arg:"tool" help:"or else a prefix such as alice/*"`
}) Result {
	switch {
	case c.Terminal != nil && !c.Given("name"):
		return Fail(ErrUsage)
	case c.Terminal != nil:
		found, err := c.Kernel.Authority(in.Name)
		return One(found, err, render.Authority)
	case c.Given("name") == c.Given("namespace"):
		return Fail(errors.New(`bad arguments: authority needs either "name" or "namespace"`))
	}
	return asJSON(c.Kernel.Authority(cmp.Or(in.Name, in.Namespace)))
}

// askAuthority renders the answer here, since the tool's text is JSON.
func askAuthority(c *Call, args Args) Result {
	if !c.Given("name") {
		return Fail(ErrUsage)
	}
	r := c.ask(args)
	if r.Err != nil {
		return r
	}
	found := new(kernel.Authority)
	err := json.Unmarshal([]byte(r.Text), found)
	if err != nil {
		return Fail(fmt.Errorf("the registry's answer to authority cannot be read: %w", err))
	}
	return One(found, nil, render.Authority)
}
