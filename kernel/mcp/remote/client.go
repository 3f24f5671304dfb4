// Package remote is the client of a registry that package mcp serves.
//
// [New] takes its URL and a token or a key. A [Client] is a [kernel.Registry],
// so it can be published to; [Client.Bundle] fetches a definition for
// [kernel.Kernel.Import], and [Client.Call] calls any tool.
//
// Whatever a registry says is a stranger's text: escape it before a terminal
// sees it, and believe no verdict that was not reached again locally.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"crypto"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/envelope/keys"
	"github.com/oath/oath/internal/app/wire"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

const (
	// maxReply has room for the largest bundle, in base64.
	maxReply = bundle.MaxBytes / 2 * 3
	// timeout outlasts a registry's own limit on a call, by default.
	timeout = 15 * time.Minute
)

// Options say who a [Client] is.
type Options struct {
	// Key signs each request, with a stamp so that it cannot be sent again, or
	// to another registry. Publishing, reserving and delegating need one.
	Key crypto.Signer
	// Token is sent as a bearer token if there is no Key.
	Token string
	// PlainHTTP lets Token travel unencrypted to a host other than this one.
	PlainHTTP bool
	// Transport is [http.DefaultTransport] if it is nil.
	Transport http.RoundTripper
}

// ErrTokenInTheClear refuses to send a token where anyone on the way could read it.
var ErrTokenInTheClear = errors.New("a token is not sent over http:// beyond loopback")

// A Client talks to one registry. It follows no redirect, so neither a token nor
// a signed request reaches any other address. It is safe for concurrent use.
type Client struct {
	url  string
	host string
	opts Options
	http *http.Client
	// instance is what the registry last said it is, if it has been asked.
	instance atomic.Pointer[string]
}

// New returns a client of the registry at a URL, with or without its final /mcp.
func New(registry string, opts Options) (*Client, error) {
	u, err := url.Parse(strings.TrimSpace(registry))
	switch {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("a registry's URL looks like https://host or http://127.0.0.1:8080")
	case u.User != nil || u.RawQuery != "":
		return nil, errors.New("a registry's URL takes no password or query; use a token or a key")
	case u.Scheme == "http" && opts.Key == nil && opts.Token != "" && !opts.PlainHTTP && !isLoopback(u.Hostname()):
		return nil, ErrTokenInTheClear
	}
	u.Path, u.RawPath, u.Fragment = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), wire.Path)+wire.Path, "", ""
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{url: u.String(), host: u.Hostname(), opts: opts, http: &http.Client{Transport: opts.Transport, CheckRedirect: stay, Timeout: timeout}}, nil
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// URL returns where the client sends its requests.
func (c *Client) URL() string { return c.url }

// A Reply is what a tool returned.
type Reply struct {
	// Text and Advice are what the tool's verb prints on stdout and stderr.
	Text, Advice string
	// JSON is what it prints under --json, or nil if there is no result.
	JSON json.RawMessage
}

// A ToolError reports that the registry ran a tool, and that it failed.
type ToolError struct {
	Message    string
	diagnostic *syntax.Error // if the fault lies in the caller's source
}

func (e *ToolError) Error() string { return e.Message }

// A StatusError reports that the registry turned a request away.
type StatusError struct {
	Status int // an HTTP status
	Reason string
}

// Error reads like "the registry answered 401 Unauthorized: unknown token".
func (e *StatusError) Error() string {
	return fmt.Sprintf("the registry answered %d %s: %s", e.Status, http.StatusText(e.Status), e.Reason)
}

// Call calls a tool. With a [*ToolError], the reply holds whatever part of the
// work did not fail.
func (c *Client) Call(ctx context.Context, tool string, arguments map[string]any) (Reply, error) {
	resp, err := c.send(ctx, tool, arguments)
	if err != nil {
		return Reply{}, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return Reply{}, statusError(resp)
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	if err != nil {
		return Reply{}, fmt.Errorf("the registry's reply broke off: %w", err)
	} else if len(body) > maxReply {
		return Reply{}, &o1.LimitError{What: "the registry's reply", Max: maxReply, Unit: "bytes"}
	}
	return parseReply(body)
}

// send posts a call. If the registry refuses its stamp for having started anew,
// which it does before it acts, the call is signed once more.
func (c *Client) send(ctx context.Context, tool string, arguments map[string]any) (*http.Response, error) {
	err := checkText(arguments)
	if err != nil {
		return nil, err
	}
	instance, err := c.knownInstance(ctx)
	if err != nil {
		return nil, err
	}
	for again := c.opts.Key != nil; ; again = false {
		req, err := c.request(ctx, instance, tool, arguments)
		if err != nil {
			return nil, err
		}
		resp, err := c.do(req)
		if err != nil || !again || resp.StatusCode != http.StatusUnauthorized || instanceOf(resp) == instance {
			return resp, err
		}
		resp.Body.Close()
		instance = instanceOf(resp)
	}
}

// knownInstance returns what a stamp must name. The first time, it asks.
func (c *Client) knownInstance(ctx context.Context) (string, error) {
	if c.opts.Key == nil {
		return "", nil
	}
	if known := c.instance.Load(); known != nil {
		return *known, nil
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodHead, c.url, nil)
	if err != nil {
		return "", err
	}
	resp, err := c.do(req)
	if err != nil {
		return "", err
	}
	return instanceOf(resp), resp.Body.Close()
}

func (c *Client) do(req *http.Request) (*http.Response, error) {
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the registry: %w", err)
	}
	c.instance.Store(new(instanceOf(resp)))
	return resp, nil
}

// instanceOf is never empty, so what is signed for a registry that gives none is
// good at no other.
func instanceOf(resp *http.Response) string {
	return cmp.Or(resp.Header.Get(wire.InstanceHeader), "none")
}

func (c *Client) request(ctx context.Context, instance, tool string, arguments map[string]any) (*http.Request, error) {
	params := map[string]any{"name": tool, "arguments": arguments}
	if c.opts.Key != nil {
		params["_meta"] = wire.Stamp{Time: time.Now().UTC(), Nonce: rand.Text(), Instance: instance, Host: c.host}
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(map[string]any{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body.Bytes()))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json")
	if c.opts.Key == nil {
		req.Header.Set("Authorization", "Bearer "+c.opts.Token)
		return req, nil
	}
	pubkey, err := envelope.Principal(c.opts.Key)
	if err != nil {
		return nil, err
	}
	signature, err := envelope.Sign(c.opts.Key, body.Bytes())
	if errors.Is(err, keys.ErrTooLong) {
		req.Header.Set(wire.DigestHeader, "sha256")
		signature, err = envelope.Sign(c.opts.Key, wire.Digest(body.Bytes()))
	}
	req.Header.Set(wire.PubkeyHeader, pubkey)
	req.Header.Set(wire.SignatureHeader, signature)
	return req, err
}

// checkText refuses an argument that encoding/json would change in silence, by
// putting U+FFFD for each byte that is not UTF-8.
func checkText(arguments map[string]any) error {
	for name, value := range arguments {
		texts, _ := value.([]string)
		if text, ok := value.(string); ok {
			texts = []string{text}
		}
		if slices.ContainsFunc(texts, func(text string) bool { return !utf8.ValidString(text) }) {
			return fmt.Errorf("the argument %q is not valid UTF-8", name)
		}
	}
	return nil
}

func statusError(resp *http.Response) error {
	if to := resp.Header.Get("Location"); to != "" {
		return &StatusError{resp.StatusCode, fmt.Sprintf("it redirects to %.200q, and credentials follow no redirect; name that URL if you trust it", to)}
	}
	start, _ := io.ReadAll(io.LimitReader(resp.Body, 400))
	reason, _, _ := strings.Cut(strings.TrimSpace(string(start)), "\n")
	return &StatusError{resp.StatusCode, cmp.Or(reason, "no reason given")}
}

func parseReply(body []byte) (Reply, error) {
	var message struct {
		Error  *struct{ Message string }
		Result struct {
			Content           []struct{ Text string }
			StructuredContent json.RawMessage
			IsError           bool
		}
	}
	err := json.Unmarshal(body, &message)
	result := message.Result
	switch {
	case err == nil && message.Error != nil:
		return Reply{}, fmt.Errorf("the registry refused the call: %.400s", message.Error.Message)
	case err != nil || len(result.Content) == 0:
		return Reply{}, errors.New("the reply is not that of an Oath registry")
	}
	reply := Reply{Text: result.Content[0].Text, JSON: wire.WithoutAdvice(result.StructuredContent)}
	for _, block := range result.Content[1:] {
		reply.Advice += block.Text
	}
	if result.IsError {
		// Another kernel's failure has only its text.
		failure := wire.Failure{Error: reply.Text}
		_ = json.Unmarshal(reply.JSON, &failure)
		reply.Text, reply.JSON = failure.Text, failure.Partial
		err = &ToolError{strings.TrimSuffix(strings.TrimPrefix(failure.Error, "error: "), "\n"), failure.Diagnostic}
	}
	var members map[string]json.RawMessage
	_ = json.Unmarshal(reply.JSON, &members) // what is no object has none
	if len(members) == 1 && members["results"] != nil {
		reply.JSON = members["results"] // a wire.List
	}
	return reply, err
}
