package verb

import (
	"crypto"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/mcp/remote"
	"github.com/oath/oath/o1/syntax"
)

type remoted struct {
	Remote string `arg:"command" value:"URL" help:"the registry to use (default $OATH_REGISTRY; \"\" is the local store)"`
}

// registryURL returns the registry that a command is to use, or "" for none.
func (c *Call) registryURL() string {
	if url, given := c.args["remote"].(string); given {
		return url
	}
	return os.Getenv("OATH_REGISTRY")
}

// readsRegistry reports whether a reading verb is to ask a registry. --store is a
// flag, and so beats OATH_REGISTRY.
func (c *Call) readsRegistry() bool {
	return c.registryURL() != "" && (c.Given("remote") || !c.Terminal.StoreGiven)
}

// reader is the flags of a command that reads from a registry.
type reader struct {
	remoted
	keyed
	TokenFile string `arg:"command" value:"file" help:"the registry's bearer token (default: the token in $OATH_TOKEN, or else a key)"`
	PlainHTTP bool   `arg:"command" help:"send the token over http:// even beyond loopback"`
}

var readerParams = paramsOf(reader{})

// client returns a client of the registry. A flag beats the environment, and a token
// beats a key. loaded is the verb's key if it has read that already, since a pipe
// or a passphrase should be asked only once.
func (r reader) client(c *Call, loaded crypto.Signer) (*remote.Client, error) {
	opts := remote.Options{Token: c.ambientToken(), PlainHTTP: r.PlainHTTP}
	var err error
	switch {
	case r.TokenFile != "":
		opts.Token, err = text.ReadFile(r.TokenFile)
	case opts.Token != "" && r.Key == "":
	case loaded != nil:
		opts.Key = loaded
	default:
		opts.Key, err = r.requiredKey(c.Terminal)
	}
	if errors.Is(err, errNoKey) && os.Getenv("OATH_TOKEN") != "" {
		err = errors.New("OATH_TOKEN is for the registry in OATH_REGISTRY; for another, give --token-file or --key, or run `oath keygen`")
	} else if errors.Is(err, errNoKey) {
		err = errors.New("a registry needs a token or a key: set OATH_TOKEN, give --token-file or --key, or run `oath keygen`")
	}
	if err != nil {
		return nil, err
	}
	opts.Token = strings.TrimSpace(opts.Token)
	client, err := remote.New(c.registryURL(), opts)
	if errors.Is(err, remote.ErrTokenInTheClear) {
		err = fmt.Errorf("%w; use https:// or a key, or give --plain-http", err)
	}
	return client, err
}

// ambientToken returns OATH_TOKEN, unless OATH_REGISTRY shows that it is the secret
// of another registry than the one in use.
func (c *Call) ambientToken() string {
	home, homeErr := remote.New(os.Getenv("OATH_REGISTRY"), remote.Options{})
	used, usedErr := remote.New(c.registryURL(), remote.Options{})
	if homeErr == nil && usedErr == nil && home.URL() != used.URL() {
		return ""
	}
	return os.Getenv("OATH_TOKEN")
}

// ask has the registry run the verb's tool, which renders its answer with the code
// that the command would have used.
func (c *Call) ask(args Args) Result {
	arguments := Args{}
	for _, p := range c.verb.Run.params() {
		switch value, given := args[p.Name]; {
		case !given || p.Name == "all" && !p.OnTool: // a filter's says nothing
		case !p.OnTool:
			return Fail(fmt.Errorf(`--%s works only on a local store; give --remote "" to use that`, p.Flag))
		default:
			arguments[p.Name] = value
		}
	}
	client, err := bind(reader{}, readerParams, args).client(c, nil)
	if err != nil {
		return Fail(err)
	}
	reply, err := client.Call(c.Context, c.verb.ToolName(), arguments)
	r := Result{Text: reply.Text, Advice: reply.Advice, Err: err}
	switch {
	case reply.JSON != nil:
		r.Value = reply.JSON
	case err != nil:
		r.Text = ""
	case c.Terminal.JSON:
		return Fail(errors.New("this registry answers only in text; leave out --json"))
	}
	if r.Text != "" && !strings.HasSuffix(r.Text, "\n") {
		r.Text += "\n"
	}
	return r
}

// askWithSource is ask for a verb that takes [sources] from one file.
func (c *Call) askWithSource(args Args) Result {
	files, err := c.Terminal.sources(args["files"].([]string)...)
	if err != nil {
		return Fail(err)
	}
	// A file that was named by mistake, such as a key, must not leave the machine.
	file, err := syntax.Parse(files[0].File, files[0].Text)
	if err != nil {
		return Fail(err)
	}
	if i := slices.IndexFunc(file.Forms, func(f *syntax.Form) bool { return f.Defines() == nil }); i >= 0 {
		return Fail(&syntax.Error{Pos: file.Pos(file.Forms[i].Span), Message: "this is no definition, so the file was not sent"})
	}
	args["source"], err = text.Decode(files[0].Text)
	if err != nil {
		return Fail(fmt.Errorf("%s: %w", files[0].File, err))
	}
	delete(args, "files")
	return c.ask(args)
}
