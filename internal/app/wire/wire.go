// Package wire holds what a registry and its client must spell alike, beyond
// MCP itself.
package wire

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1/syntax"
)

// Path is where a registry takes messages.
const Path = "/mcp"

// The headers of a signed request. Both are hex, and the signature covers the
// raw body.
const (
	PubkeyHeader    = "X-Oath-Pubkey"
	SignatureHeader = "X-Oath-Signature"
)

// DigestHeader, with the value "sha256", says that the signature covers the body's
// [Digest] instead. It is for a body too long for an ssh-agent.
const DigestHeader = "X-Oath-Digest"

// Digest returns what is signed in place of a body. No body or statement starts so.
func Digest(body []byte) []byte {
	return fmt.Appendf(nil, "oath-request/1\nsha256=%x\n", sha256.Sum256(body))
}

// InstanceHeader is on each of a registry's responses. Its value is new whenever
// the registry starts.
const InstanceHeader = "X-Oath-Instance"

// A Stamp makes a signed request good for one use, at one registry. It travels in
// params._meta, and so under the signature.
type Stamp struct {
	Time  time.Time `json:"oath/timestamp"`
	Nonce string    `json:"oath/nonce"`
	// Instance is from the registry's [InstanceHeader], and Host is the name by
	// which the client reached it. With Instance alone, one registry could pass for
	// another and relay what is signed for it.
	Instance string `json:"oath/instance"`
	Host     string `json:"oath/host"`
}

// A List is the structured form of a result that is an array, since MCP wants
// an object.
type List struct {
	Results any `json:"results"`
}

// A Put is the structured result of a tool that puts.
type Put struct {
	Reports  []kernel.PutReport `json:"reports"`
	Warnings []*syntax.Error    `json:"warnings,omitempty"`
}

// An Export is the structured result of the export tool.
type Export struct {
	kernel.Target
	Objects int    `json:"objects"`
	Bundle  []byte `json:"bundle"`
}

// A Failure is the structured result of a call that failed.
type Failure struct {
	// Error is whole lines, the first of which begins "error: ".
	Error string `json:"error"`
	// Diagnostic places the error in the caller's source, if it lies there.
	Diagnostic *syntax.Error `json:"diagnostic,omitempty"`
	// Text and Partial are the result of the part that did not fail.
	Text    string          `json:"text,omitempty"`
	Partial json.RawMessage `json:"partial,omitempty"`
}

// WithAdvice returns a structured result with a last member "advice", which has the
// warnings for a client that shows its model no text block.
func WithAdvice(object json.RawMessage, advice string) json.RawMessage {
	if advice == "" {
		return object
	}
	member, _ := json.Marshal(map[string]string{"advice": advice})
	if len(object) <= len("{}") {
		return member
	}
	return slices.Concat(object[:len(object)-1], []byte(","), member[1:])
}

// WithoutAdvice undoes [WithAdvice], and keeps the other members in their order.
func WithoutAdvice(object json.RawMessage) json.RawMessage {
	var members struct{ Advice json.RawMessage }
	_ = json.Unmarshal(object, &members) // what is no object has no advice
	rest, found := bytes.CutSuffix(object, slices.Concat([]byte(`,"advice":`), members.Advice, []byte("}")))
	if !found {
		return object
	}
	return slices.Concat(rest, []byte("}"))
}
