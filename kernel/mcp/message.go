package mcp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// maxMessage bounds a line on a stream, and the body of a request.
const maxMessage = syntax.MaxSourceBytes

func errTooLarge() error { return &o1.LimitError{What: "the message", Max: maxMessage, Unit: "bytes"} }

// notAMessage is all that a log says of one that cannot be read.
const notAMessage = "it is no JSON-RPC message"

const (
	methodCall       = "tools/call"
	methodInitialize = "initialize"
)

// A message is what a client sends at once.
type message struct {
	requests []*jsonrpc.Request // and notifications
	batch    bool
	invalid  int // the members of a batch that are neither
}

// maxBatch bounds the members of a batch.
const maxBatch = 256

// parseMessage reads one JSON-RPC request or notification or, if the version of MCP
// has them, a batch.
func parseMessage(text []byte, version string) (m message, err error) {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if version != batchProtocol || !bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) {
		req, err := parseRequest(text)
		if err != nil {
			return m, err
		}
		return message{requests: []*jsonrpc.Request{req}}, nil
	}
	var members [maxBatch + 1]json.RawMessage
	err = json.Unmarshal(text, &members)
	if err != nil || members[0] == nil || members[maxBatch] != nil {
		return m, fmt.Errorf("a batch is a JSON array of 1 to %d messages", maxBatch)
	}
	m.batch = true
	for i := 0; members[i] != nil; i++ {
		req, err := parseRequest(members[i])
		if err != nil || req.Method == methodInitialize {
			m.invalid++
		} else {
			m.requests = append(m.requests, req)
		}
	}
	return m, nil
}

// calls returns the requests of m that want an answer.
func (m message) calls() []*jsonrpc.Request {
	return slices.DeleteFunc(slices.Clone(m.requests), func(req *jsonrpc.Request) bool { return !req.IsCall() })
}

// refusals returns the answers to the invalid members of a batch.
func (m message) refusals() [][]byte {
	const refusal = `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"invalid request in a batch"}}`
	return slices.Repeat([][]byte{[]byte(refusal)}, m.invalid)
}

// parseRequest reads one JSON-RPC request or notification. Like the reference
// kernel, and unlike the SDK, it can do without "jsonrpc" and "params". A response
// counts as a notification, since the server asks nothing.
func parseRequest(text []byte) (*jsonrpc.Request, error) {
	var fields *struct {
		ID, Params, Result, Error json.RawMessage
		Method                    string
	}
	err := json.Unmarshal(text, &fields)
	if errors.As(err, new(*json.SyntaxError)) {
		return nil, fmt.Errorf("bad JSON: %w", err)
	} else if err != nil || fields == nil {
		return nil, errors.New("a message is one JSON object, whose method is a string")
	}
	id, err := parseID(fields.ID)
	if err != nil {
		return nil, err
	}
	if fields.Method == "" && (fields.Result != nil || fields.Error != nil) {
		id = jsonrpc.ID{}
	}
	if fields.Method != methodCall && !isObject(fields.Params) { // some clients send [] for none
		fields.Params = json.RawMessage("{}")
	}
	params := withAlias(withAlias(fields.Params, "requestId"), "_meta", "progressToken")
	return &jsonrpc.Request{ID: id, Method: fields.Method, Params: params}, nil
}

func isObject(value json.RawMessage) bool { return len(value) > 0 && value[0] == '{' }

// refuse returns the answer to a request that no handler is to see, or else nil.
// The SDK has methods beyond those of SPEC §8.3, and gives these faults other
// codes.
func refuse(req *jsonrpc.Request) *jsonrpc.Response {
	switch req.Method {
	case methodInitialize, "server/discover", "ping", "tools/list", "resources/list", "resources/templates/list", "resources/read":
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
	open, _ := members.Token()
	if open != json.Delim('{') {
		return id
	}
	for {
		var value json.RawMessage
		key, err := members.Token()
		if err != nil || members.Decode(&value) != nil {
			return id
		}
		if key == "id" {
			id, _ = parseID(value)
			return id
		}
	}
}
