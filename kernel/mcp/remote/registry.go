package remote

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/app/wire"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/o1/syntax"
)

var _ kernel.Registry = (*Client)(nil)

// fetch calls a tool for its structured result.
func fetch[T any](ctx context.Context, c *Client, tool string, arguments map[string]any) (*T, error) {
	reply, err := c.Call(ctx, tool, arguments)
	if err != nil {
		return nil, err
	}
	return decode[T](tool, reply)
}

func decode[T any](tool string, reply Reply) (*T, error) {
	var result T
	err := json.Unmarshal(reply.JSON, &result)
	if err != nil {
		return nil, fmt.Errorf("the registry's answer to %s cannot be read: %w", tool, err)
	}
	return &result, nil
}

// Head returns the parent and revision that a publication of name must cite.
func (c *Client) Head(ctx context.Context, name string) (envelope.Head, error) {
	head, err := fetch[envelope.Head](ctx, c, "head", map[string]any{"name": name})
	if err != nil {
		return envelope.Head{}, err
	}
	return *head, nil
}

// Authority returns who governs a pattern or a name.
func (c *Client) Authority(ctx context.Context, subject string) (*kernel.Authority, error) {
	return fetch[kernel.Authority](ctx, c, "authority", map[string]any{"name": subject})
}

// Publish puts the source of one definition under its signed publication.
func (c *Client) Publish(ctx context.Context, source kernel.Source, signed envelope.Signed) (*kernel.PutResult, error) {
	reply, err := c.Call(ctx, "put", map[string]any{"source": string(source.Text), "envelope": string(signed.Octets), "signature": signed.Signature})
	if failed, ok := errors.AsType[*ToolError](err); ok && failed.diagnostic != nil {
		return nil, failed.diagnostic
	} else if err != nil {
		return nil, err
	}
	put, err := decode[wire.Put]("put", reply)
	if err != nil {
		return nil, err
	}
	if len(put.Reports) != 1 {
		return nil, fmt.Errorf("the registry reported on %d definitions, and was sent one", len(put.Reports))
	}
	put.Reports[0].Warnings = withoutNulls(put.Reports[0].Warnings)
	return &kernel.PutResult{Reports: put.Reports, Warnings: withoutNulls(put.Warnings)}, nil
}

// Submit sends a submission in one request, as [kernel.PublishSubmission] does.
func (c *Client) Submit(ctx context.Context, s *kernel.Submission) (*kernel.SubmitResult, error) {
	raw, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	result, err := fetch[kernel.SubmitResult](ctx, c, "submit", map[string]any{"submission": string(raw)})
	if err != nil && strings.Contains(err.Error(), "unknown tool") {
		return nil, errors.New("this registry takes no projects; publish the file that `oath fmt --portable DIR` prints")
	} else if err != nil {
		return nil, err
	}
	if n := len(result.Reports); n > len(s.Own) || n < len(s.Own) && (n == 0 || result.Reports[n-1].Status != journal.Rejected) {
		return nil, fmt.Errorf("the registry reported on %d definitions, and was sent %d", n, len(s.Own))
	}
	for i, r := range result.Reports {
		result.Reports[i].Warnings = withoutNulls(r.Warnings)
	}
	result.Warnings = withoutNulls(result.Warnings)
	return result, nil
}

func withoutNulls(warnings []*syntax.Error) []*syntax.Error {
	return slices.DeleteFunc(warnings, func(w *syntax.Error) bool { return w == nil })
}

// Declare submits a signed reservation, grant or revocation.
func (c *Client) Declare(ctx context.Context, signed envelope.Signed) (*kernel.Declaration, error) {
	statement, err := envelope.Parse(signed.Octets)
	if err != nil {
		return nil, err
	}
	tool := "reserve"
	if _, ok := statement.(*envelope.Delegation); ok {
		tool = "delegate"
	}
	return fetch[kernel.Declaration](ctx, c, tool, map[string]any{"envelope": envelope.ToBase64(signed.Octets), "signature": signed.Signature})
}

// Bundle fetches a definition with its cone, and checks that the bundle is whole
// and has the root that was asked for. Asked for a name, a registry can give any
// definition under it; asked for a hash, it can give only that.
func (c *Client) Bundle(ctx context.Context, nameOrHash string) (*bundle.Bundle, error) {
	export, err := fetch[wire.Export](ctx, c, "export", map[string]any{"name": nameOrHash})
	if err != nil {
		return nil, err
	}
	b, err := bundle.Read(bytes.NewReader(export.Bundle))
	if err != nil {
		return nil, err
	}
	if root := b.Root(); !answers(root, nameOrHash) {
		return nil, fmt.Errorf("the registry was asked for %q and sent %q, #%s", nameOrHash, root.Name, root.ID.Short())
	}
	return b, nil
}

// A bare word of hex digits, such as "face", may be a name or a hash. From this
// length it is only a hash, or a registry could meet it by naming anything so.
const surelyHash = 8

// answers reports whether root is what a selector of [kernel.Selection] means.
func answers(root bundle.Member, selector string) bool {
	digits := strings.ToLower(selector[strings.LastIndexAny(selector, "#@")+1:])
	if len(digits) < 4 || strings.Trim(digits, "0123456789abcdef") != "" {
		return root.Name == selector
	}
	mayBeName := len(digits) == len(selector) && len(digits) < surelyHash
	return strings.HasPrefix(root.ID.String(), digits) || mayBeName && root.Name == selector
}
