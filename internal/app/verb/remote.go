package verb

import (
	"crypto"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel/mcp/remote"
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
}

var readerParams = paramsOf(reader{})

// client returns a client of the registry. A flag beats the environment, and a token
// beats a key. loaded is the verb's key if it has read that already, since a pipe
// or a passphrase should be asked only once.
func (r reader) client(c *Call, loaded crypto.Signer) (*remote.Client, error) {
	opts := remote.Options{Token: os.Getenv("OATH_TOKEN")}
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
	if errors.Is(err, errNoKey) {
		err = errors.New("a registry needs a token or a key: set OATH_TOKEN, give --token-file or --key, or run `oath keygen`")
	}
	if err != nil {
		return nil, err
	}
	opts.Token = strings.TrimSpace(opts.Token)
	return remote.New(c.registryURL(), opts)
}

// ask has the registry run the verb's tool, which renders its answer with the code
// that the command would have used.
func (c *Call) ask(args Args) Result {
	arguments := Args{}
	for _, p := range c.verb.Run.params {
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
	args["source"], err = text.Decode(files[0].Text)
	if err != nil {
		return Fail(fmt.Errorf("%s: %w", files[0].File, err))
	}
	delete(args, "files")
	return c.ask(args)
}
