package remote

import (
	"errors"
	"testing"
)

func TestAFailedToolIsAToolError(t *testing.T) {
	_, err := parseReply([]byte(`{"result":{"content":[{"text":"error: no such name\n"}],"isError":true}}`))
	if failed, ok := errors.AsType[*ToolError](err); !ok || failed.Message != "no such name" {
		t.Errorf("got %#v, want a ToolError with the tool's message", err)
	}
}
