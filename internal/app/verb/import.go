package verb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"time"

	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/web"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/kernel/mcp/remote"
)

func init() {
	add(&Verb{
		Name: "import", Usage: "FILE|URL", Group: Share, Page: "store", Effect: Writes, Store: AnyStore,
		Summary: "Take in a bundle, and check and test all of it again",
		Doc: `Import never moves a name. A member that is falsified, whose name is taken, or
that policy refuses is stored with no name. Certificates are replayed.

It exits 1 on a damaged bundle, which is refused whole, 3 if the root got no name,
and 2 if another member has a counterexample.`,
		Example: "oath import sort.oathpkg --as their-sort",
		Run:     Runs(importBundle),
	}, &Verb{
		Name: "pull", Usage: "NAME... --remote URL", Group: Share, Page: "sharing", Effect: Writes, Store: AnyStore,
		Summary: "Bring a definition and its dependencies from a registry, and check them again",
		Doc: `Pull is import from a registry, which is never trusted: every object is hashed,
typechecked and tested here, and its certificates are replayed. Give a hash in
place of a name to get exactly that definition. The exit codes are those of import.

No bound name moves, except that with --replace those that you give here do.`,
		Example: "oath pull alice/sort --remote http://127.0.0.1:8080\noath pull --replace alice/sort\noath pull alice/sort --to policy",
		Run:     Runs(pull),
	})
}

func importBundle(c *Call, in struct {
	Submits
	Bundle string `arg:"operand,required" value:"file"`
	As     string `value:"name" help:"the name for the bundle's root"`
}) Result {
	by, err := in.Submitter(c)
	if err != nil {
		return Fail(err)
	}
	b, from, err := c.readBundle(in.Bundle)
	if err != nil {
		return Fail(err)
	}
	result, err := c.Kernel.Import(c.Context, kernel.ImportRequest{Bundle: b, From: from, As: in.As, Submitter: by})
	if err != nil {
		return Fail(err)
	}
	return Result{Value: result, Text: render.Import(result), Advice: render.ImportAdvice(result), Exit: importExit(b, result)}
}

// importExit counts a blocked name only if it is the one that was asked for.
func importExit(b *bundle.Bundle, result *kernel.ImportResult) (exit Exit) {
	for _, r := range result.Reports {
		exit.raiseIf(r.Hash == b.Root().ID && r.Status == journal.Blocked, Blocked)
		exit.raiseForTests(r.Props)
	}
	return exit
}

const downloadTimeout = 5 * time.Minute

// readBundle reads a file, stdin or a URL. from is how the journal may name it:
// with no password or query.
func (c *Call) readBundle(source string) (b *bundle.Bundle, from string, err error) {
	ctx, cancel := context.WithTimeout(c.Context, downloadTimeout)
	defer cancel()
	var r io.ReadCloser
	if u, notURL := url.Parse(source); notURL == nil && (u.Scheme == "http" || u.Scheme == "https") {
		r, err = web.Get(ctx, source)
		u.User, u.RawQuery = nil, ""
		source = u.String()
	} else {
		r, err = c.Terminal.open(source)
	}
	if err != nil {
		return nil, "", err
	}
	defer r.Close()
	b, err = bundle.Read(r)
	return b, source, err
}

type pullArgs struct {
	reader
	authored
	licensed
	Names   []string `arg:"operand,required"`
	As      string   `value:"name" help:"the name to give it here"`
	Replace bool     `help:"move the name to the registry's version, if it is bound here to another"`
	To      string   `value:"folder" help:"write a bundle into this project's deps/, and leave the store alone"`
	forced
}

func pull(c *Call, in pullArgs) Result {
	if c.registryURL() == "" {
		return Fail(errors.New("pull needs a registry: give --remote, or set OATH_REGISTRY"))
	} else if in.As != "" && len(in.Names) > 1 {
		return Fail(errors.New("--as gives one name, so it takes one definition"))
	} else if c.Given("to") {
		return pullInto(c, in)
	}
	by, err := Submits{in.authored, in.licensed, in.keyed}.Submitter(c)
	if err != nil {
		return Fail(err)
	}
	client, err := in.client(c, by.Key)
	if err != nil {
		return Fail(err)
	}
	var exit Exit
	results, err := eachOf(in.Names, func(name string) (*kernel.ImportResult, error) {
		b, err := in.fetch(c, client, name)
		if err != nil {
			return nil, err
		}
		result, err := c.Kernel.Import(c.Context, kernel.ImportRequest{Bundle: b, From: client.URL(), As: in.As, Replace: in.Replace, Submitter: by})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		exit.raise(importExit(b, result))
		return result, nil
	})
	r := each(results, err, func(all []*kernel.ImportResult) string { return render.Each(all, "", render.Import) })
	r.Advice, r.Exit = render.Each(results, "", render.ImportAdvice), exit
	return r
}

func (in pullArgs) fetch(c *Call, client *remote.Client, name string) (*bundle.Bundle, error) {
	b, err := client.Bundle(c.Context, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if theirs := b.Root().Name; in.Replace && in.As == "" && theirs != name {
		return nil, fmt.Errorf("%s: --replace moves only a name that you give; the registry calls this %q, so give that or another with --as", name, theirs)
	}
	return b, nil
}
