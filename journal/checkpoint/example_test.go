package checkpoint_test

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"log"
	"strings"

	"github.com/oath/oath/journal/checkpoint"
)

func Example() {
	ctx := context.Background()
	_, key, _ := ed25519.GenerateKey(nil)
	tree, err := checkpoint.ReadTree(ctx, strings.NewReader("one\ntwo\n"))
	if err != nil {
		log.Fatal(err)
	}
	c, err := tree.Sign("example.com/registry", key)
	if err != nil {
		log.Fatal(err)
	}
	for _, journal := range []string{"one\ntwo\nthree\n", "one\n", "one\n2\nthree\n"} {
		fmt.Println(c.CheckJournal(ctx, strings.NewReader(journal)))
	}
	// Output:
	// <nil>
	// the history is cut short: it has 1 entries, and the checkpoint covers 2
	// the history has forked or was rewritten: its first 2 entries are not those of the checkpoint
}
