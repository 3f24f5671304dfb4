package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/internal/app/verb"
)

// Versions of MCP. They sort by date.
const (
	// batchProtocol is the only one with batches.
	batchProtocol = "2025-03-26"
	// defaultProtocol is for an initialize that names none.
	defaultProtocol = "2025-06-18"
	// lastHandshakeProtocol is the latest that has initialize.
	lastHandshakeProtocol = "2025-11-25"
	// statelessProtocol is the first in which each request names its version.
	statelessProtocol = "2026-07-28"
)

// protocols are the versions that the server is tested in. A newer SDK adds none.
var protocols = []string{statelessProtocol, lastHandshakeProtocol, defaultProtocol, batchProtocol, "2024-11-05"}

// negotiate returns the version with which to answer an initialize.
func negotiate(asked string) string {
	switch {
	case asked == "":
		return defaultProtocol
	case asked <= lastHandshakeProtocol && slices.Contains(protocols, asked):
		return asked
	}
	return lastHandshakeProtocol
}

// intercept answers where the SDK's answer would not do. Every session counts as
// initialized from its start, since a call may come first, so the SDK would refuse
// an initialize. It would also go by the session's version, and not the request's.
func (s *Server) intercept(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		var stateless bool
		onProject := callerOf(ctx).project != nil
		switch params := req.GetParams().(type) {
		case *sdk.InitializeParams:
			return &sdk.InitializeResult{
				ProtocolVersion: negotiate(params.ProtocolVersion), Capabilities: capabilities(), ServerInfo: implementation(), Instructions: instructions(onProject),
			}, nil
		case *sdk.CallToolParamsRaw:
			version, _ := params.Meta[sdk.MetaKeyProtocolVersion].(string)
			stateless = version >= statelessProtocol
			if v := s.tools[params.Name]; v == nil || !offered(v, onProject) {
				return unknownTool(params.Name, stateless)
			}
		}
		result, err := next(ctx, method, req)
		if called, ok := result.(*sdk.CallToolResult); ok && err == nil {
			return versionedResult{called, stateless}, nil
		}
		return result, err
	}
}

// unknownTool is a protocol error, except in the versions that the reference kernel
// speaks, whose clients expect a failed call.
func unknownTool(name string, stateless bool) (sdk.Result, error) {
	err := fmt.Errorf("unknown tool %.100q", name)
	if stateless {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	return versionedResult{CallToolResult: toolResult(verb.Fail(err))}, nil
}

// A versionedResult spells out "isError": false, which the SDK omits and clients of the
// reference kernel read, and has a resultType in just the versions that do.
type versionedResult struct {
	*sdk.CallToolResult
	stateless bool
}

func (r versionedResult) MarshalJSON() ([]byte, error) {
	var resultType string
	if r.stateless {
		resultType = "complete"
	}
	return json.Marshal(struct {
		Meta              sdk.Meta      `json:"_meta,omitempty"`
		Content           []sdk.Content `json:"content"`
		StructuredContent any           `json:"structuredContent,omitempty"`
		IsError           bool          `json:"isError"`
		ResultType        string        `json:"resultType,omitempty"`
	}{r.Meta, r.Content, r.StructuredContent, r.IsError, resultType})
}
