package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// maxMessage bounds a line on a stream, and the body of a request.
const maxMessage = syntax.MaxSourceBytes

func errTooLarge() error { return &o1.LimitError{What: "the message", Max: maxMessage, Unit: "bytes"} }

// notAMessage is all that a log says of one that cannot be read.
const notAMessage = "it is no JSON-RPC message"

const methodCall = "tools/call"

// parseRequest reads one JSON-RPC request or notification. Like the reference
// kernel, and unlike the SDK, it can do without "jsonrpc" and "params".
func parseRequest(message []byte) (*jsonrpc.Request, error) {
	var fields *struct {
		ID     any             `json:"id"`
		Method string          `json:"method"`
		Params json.RawMessage `json:"params"`
	}
	err := json.Unmarshal(bytes.TrimPrefix(message, []byte("\uFEFF")), &fields)
	if errors.As(err, new(*json.SyntaxError)) {
		return nil, fmt.Errorf("bad JSON: %w", err)
	} else if err != nil || fields == nil {
		return nil, errors.New("a message is one JSON object, whose method is a string")
	}
	id, err := jsonrpc.MakeID(fields.ID)
	if err != nil {
		return nil, err
	}
	if fields.Method != methodCall && !isObject(fields.Params) { // some clients send [] for none
		fields.Params = json.RawMessage("{}")
	}
	return &jsonrpc.Request{ID: id, Method: fields.Method, Params: fields.Params}, nil
}

func isObject(value json.RawMessage) bool { return len(value) > 0 && value[0] == '{' }

// refuse returns the answer to a request that no handler is to see, or else nil.
// The SDK has methods beyond those of SPEC §8.3, and gives these faults other
// codes.
func refuse(req *jsonrpc.Request) *jsonrpc.Response {
	switch req.Method {
	case "initialize", "server/discover", "ping", "tools/list":
		return nil
	case methodCall:
		if isObject(req.Params) && json.Unmarshal(req.Params, new(struct{ Name string })) == nil {
			return nil
		}
		return errorResponse(req.ID, jsonrpc.CodeInvalidParams, "invalid params: tools/call takes an object with a name and arguments")
	}
	return errorResponse(req.ID, jsonrpc.CodeMethodNotFound, fmt.Sprintf("method not found: %.100s", req.Method))
}

func errorResponse(id jsonrpc.ID, code int64, message string) *jsonrpc.Response {
	return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: code, Message: message}}
}

// leadingID returns the id of a message of which only the start is at hand, if
// it lies there.
func leadingID(start []byte) (id jsonrpc.ID) {
	members := json.NewDecoder(bytes.NewReader(start))
	if open, _ := members.Token(); open != json.Delim('{') {
		return id
	}
	for {
		var value any
		key, err := members.Token()
		if err != nil || members.Decode(&value) != nil {
			return id
		}
		if key == "id" {
			id, _ = jsonrpc.MakeID(value)
			return id
		}
	}
}
