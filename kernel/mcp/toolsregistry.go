package mcp

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp/internal/wire"
	"github.com/oath/oath/license"
)

func registryTools() []*tool {
	return []*tool{
		newTool("head", reads, "Give, as JSON, the parent and parent_rev that a signed publication of a name must cite now.", (*call).head),
		newTool("authority", reads, "Give, as JSON, the key that holds a prefix such as alice/* or governs a name (authority), and the authority_rev that a reservation or delegation must cite.", (*call).authority),
		newTool("reserve", writes, "Claim every name under a prefix for your key, for good. It takes a signed oath-reserve/1 statement, in a signed HTTP request; `oath reserve --remote` makes both.", declare[*envelope.Reservation]),
		newTool("delegate", writes, "Let another key bind names under your prefix, or revoke that. It takes a signed oath-delegate/1 statement, in a signed HTTP request; `oath delegate --remote` makes both.", declare[*envelope.Delegation]),
		newTool("license", reads, "Derive what the licences asserted for a definition and its dependencies permit. It is not legal advice, and UNSTATED is not permission.", (*call).license),
		newTool("export", reads, "Pack a definition with all that it depends on as a bundle, in base64 in the structured result. It is for `oath pull`; to read source, use get.", (*call).export),
	}
}

// asJSON returns the outcome of a tool that is for programs, whose text is JSON.
func asJSON(v any, err error) outcome {
	if err != nil {
		return failure(err)
	}
	object, err := render.JSON(v)
	return outcome{text: object, value: v, err: err}
}

func (c *call) head(in struct {
	Name string `json:"name" jsonschema:"the name, which need not be bound"`
}) outcome {
	return asJSON(c.kernel.Head(in.Name))
}

func (c *call) authority(in struct {
	Name      string `json:"name,omitempty" jsonschema:"a name, which need not be bound"`
	Namespace string `json:"namespace,omitempty" jsonschema:"or else a prefix such as alice/*"`
}) outcome {
	if (in.Name == "") == (in.Namespace == "") {
		return failure(errors.New(`bad arguments: authority needs either "name" or "namespace"`))
	}
	return asJSON(c.kernel.Authority(cmp.Or(in.Name, in.Namespace)))
}

// declare submits a statement of kind S.
func declare[S envelope.Statement](c *call, in struct {
	Envelope  string `json:"envelope" jsonschema:"the statement, in base64"`
	Signature string `json:"signature" jsonschema:"the statement's signature, in hex"`
}) outcome {
	if c.as.Principal == "" {
		return failure(errUnsignedRequest)
	}
	octets, err := envelope.FromBase64(in.Envelope)
	if err != nil {
		return failure(err)
	}
	statement, err := envelope.Parse(octets)
	if err != nil {
		return failure(err)
	}
	if _, ok := statement.(S); !ok {
		tag, _, _ := bytes.Cut(octets, []byte("\n"))
		return failure(fmt.Errorf("%s takes no %s statement", c.request.Params.Name, tag))
	}
	declared, err := c.kernel.Declare(c.ctx, envelope.Signed{Octets: octets, Signature: in.Signature}, c.as.Principal)
	return one(declared, err, func(d *kernel.Declaration) string { return render.Declaration(statement, d) })
}

func (c *call) license(in selection) outcome {
	results, err := c.kernel.License(in.selected(), license.DefaultModel())
	return each(results, err, func(all []kernel.Licensing) string { return render.Each(all, "\n", render.Licensing) })
}

func (c *call) export(in struct {
	Name string `json:"name" jsonschema:"a definition's name, or a prefix of its hash"`
}) outcome {
	b, err := c.kernel.Export(in.Name)
	if err != nil {
		return failure(err)
	}
	var archive bytes.Buffer
	err = b.Write(&archive)
	packed := wire.Export{Target: kernel.Target{Name: b.Root().Name, Hash: b.Root().ID}, Objects: len(b.Members), Bundle: archive.Bytes()}
	return one(packed, err, func(e wire.Export) string {
		return fmt.Sprintf("exported %s (%d objects, transitive closure)\n", text.Safe(e.Name), e.Objects)
	})
}
