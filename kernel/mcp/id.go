package mcp

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// The SDK reads a number in an id or a progress token as a float, and would answer
// 2^53+1 as 2^53. So it is shown such a number as a string, an alias, which is
// turned back on the way out.

// aliasStart opens an alias. No client knows it.
var aliasStart = []byte(`"` + rand.Text())

// alias returns the JSON value, or a string for it if it is a number that the SDK
// would change.
func alias(value json.RawMessage) json.RawMessage {
	isNumber := len(value) > 0 && (value[0] == '-' || '0' <= value[0] && value[0] <= '9')
	_, err := strconv.ParseInt(string(value), 10, 53)
	if !isNumber || err == nil {
		return value
	}
	return slices.Concat(aliasStart, value, []byte(`"`))
}

// withAlias applies [alias] to the member of an object at path, if there is one.
func withAlias(value json.RawMessage, path ...string) json.RawMessage {
	if len(path) == 0 {
		return alias(value)
	}
	var members map[string]json.RawMessage
	if !bytes.Contains(value, []byte(path[len(path)-1])) || json.Unmarshal(value, &members) != nil {
		return value
	}
	changed := withAlias(members[path[0]], path[1:]...)
	if bytes.Equal(changed, members[path[0]]) {
		return value
	}
	members[path[0]] = changed
	value, _ = json.Marshal(members) // they have all been parsed
	return value
}

// unalias undoes [alias] in an encoded message, which has one at most.
func unalias(message []byte) []byte {
	before, rest, found := bytes.Cut(message, aliasStart)
	if !found {
		return message
	}
	number, after, _ := bytes.Cut(rest, []byte(`"`))
	return slices.Concat(before, number, after)
}

// parseID reads an id, which is absent if value is.
func parseID(value json.RawMessage) (jsonrpc.ID, error) {
	var id any
	_ = json.Unmarshal(alias(value), &id)
	return jsonrpc.MakeID(id)
}

// encode returns a message as its client is to see it.
func encode(msg jsonrpc.Message) ([]byte, error) {
	text, err := jsonrpc.EncodeMessage(msg)
	return unalias(text), err
}

// An unaliasing response does that for the SDK, which writes each message at once.
type unaliasing struct{ http.ResponseWriter }

func (w unaliasing) Write(message []byte) (int, error) {
	_, err := w.ResponseWriter.Write(unalias(message))
	return len(message), err
}

// Unwrap lets an [http.ResponseController] flush the response.
func (w unaliasing) Unwrap() http.ResponseWriter { return w.ResponseWriter }
