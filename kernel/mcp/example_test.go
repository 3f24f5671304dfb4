package mcp_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp"
)

func Example() {
	k, err := kernel.Open("no-such-store", kernel.Options{}) // an empty one
	if err != nil {
		log.Fatal(err)
	}
	in := strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"eval","arguments":{"expr":"(+ 1 2)"}}}`)
	if err := mcp.New(k, mcp.Options{}).ServeStream(context.Background(), in, os.Stdout, kernel.Submitter{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"3 : Int"}],"structuredContent":{"value":"3","type":"Int"},"isError":false}}
}
