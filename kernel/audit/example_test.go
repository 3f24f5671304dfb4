package audit_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit"
)

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "store")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	k, err := kernel.Open(dir, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := k.Put(ctx, kernel.PutRequest{Sources: []kernel.Source{{Text: []byte(`
		(defn half [] [(x Int)] Int (/ x 2) (prop exact [(x Int)] (== (* 2 (half x)) x)))
		(defn quarter [] [(x Int)] Int (half (half x)) (prop of-eight [] (== (quarter 8) 2)))`)}}}); err != nil {
		log.Fatal(err)
	}

	result, err := audit.Run(ctx, dir, audit.Options{Names: []string{"quarter"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range result.Findings {
		fmt.Println(result.Outcome, f.Rule, f.Path, f.Prop)
	}
	// Output: fail counterexample [quarter half] exact
}
