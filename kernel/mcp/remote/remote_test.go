package remote

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/app/wire"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/bundle"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func clientOf(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c, err := New(server.URL, Options{Token: "secret-0123456789"})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// answering returns a client of a registry that has one structured result for
// every call.
func answering(t *testing.T, structured any) *Client {
	return clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
		json.NewEncoder(w).Encode(map[string]any{"result": map[string]any{"content": []any{map[string]any{"text": ""}}, "structuredContent": structured}})
	})
}

func TestURLs(t *testing.T) {
	for given, want := range map[string]string{
		"http://127.0.0.1:1":       "http://127.0.0.1:1/mcp",
		" http://127.0.0.1:1/mcp/": "http://127.0.0.1:1/mcp",
		"https://localhost/oath/":  "https://localhost/oath/mcp",
		"localhost:8080":           "",
		"ftp://localhost":          "",
		"http://al:pw@localhost":   "",
	} {
		if c, err := New(given, Options{}); (err != nil) != (want == "") || err == nil && c.URL() != want {
			t.Errorf("%q: got %+v, %v; want %q", given, c, err, want)
		}
	}
}

func TestATokenIsNotSentInTheClear(t *testing.T) {
	for url, want := range map[string]error{
		"http://registry.invalid": ErrTokenInTheClear, "http://localhost.invalid": ErrTokenInTheClear,
		"https://registry.invalid": nil, "http://localhost:1": nil, "http://[::1]:1": nil,
	} {
		if _, err := New(url, Options{Token: "secret"}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", url, err, want)
		}
		if _, err := New(url, Options{Token: "secret", PlainHTTP: true}); err != nil {
			t.Errorf("%s with PlainHTTP: %v", url, err)
		}
	}
}

func TestASubmissionNeedsAReportOnEachPart(t *testing.T) {
	defs, err := syntax.Load(o1.NewMemory(nil), "(defn one [] [] Int 1)")
	if err != nil {
		t.Fatal(err)
	}
	older := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `{"result":{"isError":true,"content":[{"text":"error: unknown tool \"submit\""}]}}`)
	})
	for want, c := range map[string]*Client{"takes no projects": older, "reported on 0": answering(t, map[string]any{"reports": []any{}})} {
		if _, err := c.Submit(t.Context(), &kernel.Submission{Own: []kernel.Part{{Definition: defs[0]}}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNoRedirectIsFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the request was sent on") }))
	defer elsewhere.Close()
	for _, status := range []int{301, 302, 303, 307, 308} {
		c := clientOf(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere.URL, status) })
		_, err := c.Call(t.Context(), "ls", nil)
		if refused, ok := errors.AsType[*StatusError](err); !ok || refused.Status != status || !strings.Contains(err.Error(), elsewhere.URL) {
			t.Errorf("%d: got %v", status, err)
		}
	}
}

func TestBytesThatAreNoTextAreNotSent(t *testing.T) {
	c := clientOf(t, func(http.ResponseWriter, *http.Request) { t.Error("the request was sent") })
	for _, value := range []any{"caf\xe9", []string{"tea", "caf\xe9"}} {
		if _, err := c.Call(t.Context(), "get", map[string]any{"names": value}); err == nil || !strings.Contains(err.Error(), "not valid UTF-8") {
			t.Errorf("%q: got %v", value, err)
		}
	}
}

func TestRepliesThatAreNoResult(t *testing.T) {
	for body, want := range map[string]string{
		`<html>`:                     "not that of an Oath registry",
		`{"result":{}}`:              "not that of an Oath registry",
		`{"error":{"message":"no"}}`: "refused the call: no",
		`{"result":{"content":[{"text":"error: plain"}],"isError":true}}`: "plain",
		`{"result":{"content":[{"text":"only text"}]}}`:                   "answer to head cannot be read",
	} {
		c := clientOf(t, func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, body) })
		if _, err := c.Head(t.Context(), "x"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
	if _, err := answering(t, wire.Put{}).Publish(t.Context(), kernel.Source{}, envelope.Signed{}); err == nil {
		t.Error("a put with no report counts as published")
	}
}

func archiveOf(t *testing.T, name string) (archive []byte, hash string) {
	env := o1.NewMemory(nil)
	if _, err := syntax.Load(env, "(defn "+name+" [] [] Int 1)"); err != nil {
		t.Fatal(err)
	}
	id, _ := env.Resolve(name)
	b, err := bundle.Pack(env, name, id)
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := b.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), id.String()
}

func TestABundleMustBeWhatWasAskedFor(t *testing.T) {
	_, hash := archiveOf(t, "one")
	for _, tt := range []struct {
		asked, sent string
		ok          bool
	}{
		{"one", "one", true},
		{"one", "two", false},
		{"face", "face", true},
		{hash, "one", true},
		{hash[:4], "one", true},
		{"#" + strings.ToUpper(hash[:12]), "one", true},
		{"one@" + hash[:12], "one", true},
		{"one@abcdefabcdef", "one", false},
		{"abcdefabcdef", "abcdefabcdef", false}, // named like the hash that it is not
		{"one@abcd", "one@abcd", false},
	} {
		archive, _ := archiveOf(t, tt.sent)
		if _, err := answering(t, wire.Export{Bundle: archive}).Bundle(t.Context(), tt.asked); (err == nil) != tt.ok {
			t.Errorf("asked for %s and sent %s: got %v", tt.asked, tt.sent, err)
		}
	}
	archive, _ := archiveOf(t, "one")
	archive[512+3] ^= 1 // in the first object
	if _, err := answering(t, wire.Export{Bundle: archive}).Bundle(t.Context(), "one"); !errors.As(err, new(*bundle.Error)) {
		t.Errorf("a damaged bundle: got %v", err)
	}
}

func FuzzParseReply(f *testing.F) {
	f.Add([]byte(`{"result":{"content":[{"text":"error: x"},{"text":"w"}],"isError":true,"structuredContent":{"error":"error: x\n","partial":{"results":[1]}}}}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		if reply, _ := parseReply(body); reply.JSON != nil && !json.Valid(reply.JSON) {
			t.Errorf("%q has the result %q", body, reply.JSON)
		}
	})
}

func TestAFailedToolIsAToolError(t *testing.T) {
	_, err := parseReply([]byte(`{"result":{"content":[{"text":"error: no such name\n"}],"isError":true}}`))
	if failed, ok := errors.AsType[*ToolError](err); !ok || failed.Message != "no such name" {
		t.Errorf("got %#v, want a ToolError with the tool's message", err)
	}
}
