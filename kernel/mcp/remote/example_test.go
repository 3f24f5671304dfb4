package remote_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp"
	"github.com/oath/oath/kernel/mcp/remote"
)

func Example() {
	k, err := kernel.Open("no-such-store", kernel.Options{}) // an empty one
	if err != nil {
		log.Fatal(err)
	}
	const token = "0123456789abcdef"
	registry := httptest.NewServer(mcp.New(k, mcp.Options{}).Handler(mcp.Access{Tokens: map[string]mcp.Grant{token: {Principal: "rob"}}}))
	defer registry.Close()

	client, err := remote.New(registry.URL, remote.Options{Token: token})
	if err != nil {
		log.Fatal(err)
	}
	reply, _ := client.Call(context.Background(), "eval", map[string]any{"expr": "(* 6 7)"})
	fmt.Println(reply.Text)
	_, err = client.Call(context.Background(), "init", nil)
	fmt.Println(err)
	// Output:
	// 42 : Int
	// this token is read-only: writing takes one with "write": true, or an authorized key
}
