package verb

import (
	"crypto"
	"errors"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp/remote"
)

func init() {
	add(&Verb{
		Name: "publish", Usage: "FILE... | DIR", Group: Publish, Page: "sharing", Effect: Writes, Store: AnyStore,
		Summary: "Show, sign and submit a statement for each definition in source files",
		Doc: `Publish shows the exact bytes that your key will sign, asks, and then submits the
definitions one by one. A statement cites where its name stood when it was shown,
and is rejected if the name has moved since. The exit codes are those of put.

A DIR is a project, as for put. Only its own definitions are signed for.`,
		Example: "oath publish --license MIT sort.oath\noath publish --key ~/.ssh/id_ed25519 --dry-run sort.oath",
		Run:     Runs(publish),
	}, &Verb{
		Name: "head",
		Tool: "Give, as JSON, the parent and parent_rev that a signed publication of a name must cite now.",
		Run: Runs(func(c *Call, in struct {
			Name string `arg:"required" help:"the name, which need not be bound"`
		}) Result {
			return asJSON(c.Kernel.Head(in.Name))
		}),
	})
}

// asJSON returns the result of a tool that is for programs, whose text is JSON.
func asJSON(v any, err error) Result {
	if err != nil {
		return Fail(err)
	}
	object, err := render.JSON(v)
	return Result{Value: v, Text: object, Err: err}
}

type publishArgs struct {
	sources
	signs
	licensed
}

func publish(c *Call, in publishArgs) Result {
	s, err := in.signer(c)
	if err != nil {
		return Fail(err)
	}
	if in.isProject() {
		return publishProject(c, in, s)
	}
	sources, err := in.read(c)
	if err != nil {
		return Fail(err)
	}
	plan, err := c.Kernel.PlanPublication(c.Context, s.registry, sources, s.pubkey, in.License)
	if err != nil {
		return Fail(err)
	}
	statements := make([]envelope.Statement, len(plan))
	for i, release := range plan {
		statements[i] = release.Statement
		c.Terminal.Advise(render.Warnings(release.Warnings))
	}
	return in.confirmed(c, statements, func() Result { return putResult(kernel.Publish(c.Context, s.registry, s.key, plan)) })
}

// signs is the flags of a command that signs statements and submits them.
type signs struct {
	keyed
	remoted
	DryRun bool `arg:"command" help:"show what would be signed, and stop"`
	Yes    bool `arg:"command" short:"y" help:"sign without asking"`
}

// A signer is such a command's key, and where it submits: the registry if one is
// named, and else the local store.
type signer struct {
	key      crypto.Signer
	pubkey   string
	registry kernel.Registry
}

func (in signs) signer(c *Call) (s signer, err error) {
	s.key, err = in.requiredKey(c.Terminal)
	if err != nil {
		return s, err
	}
	s.pubkey, err = envelope.Principal(s.key)
	s.registry = c.Kernel.As(s.pubkey)
	if url := c.registryURL(); url != "" && err == nil {
		s.registry, err = remote.New(url, remote.Options{Key: s.key})
	}
	return s, err
}

// confirmed shows the exact bytes of the statements, and calls submit if the user
// wants them signed.
func (in signs) confirmed(c *Call, statements []envelope.Statement, submit func() Result) Result {
	texts := make([]string, len(statements))
	for i, statement := range statements {
		octets, err := envelope.Encode(statement)
		if err != nil {
			return Fail(err)
		}
		texts[i] = string(octets)
	}
	t, shown := c.Terminal, render.Each(texts, "\n", render.Statement)
	switch {
	case in.DryRun:
		return Result{Value: texts, Text: shown}
	case t.JSON:
		t.Advise(shown + "\n")
	default:
		t.Show(Result{Text: shown + "\n"})
	}
	agreed := t.Exit != Failed && (in.Yes || len(statements) == 0 || t.agrees(c.Context, "Sign this?"))
	if !agreed {
		return Fail(errors.New("nothing was signed; answer y, or pass -y"))
	}
	return submit()
}
