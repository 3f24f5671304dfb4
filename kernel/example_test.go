package kernel_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/oath/oath/kernel"
)

func Example() {
	dir, err := os.MkdirTemp("", "oath")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	k, err := kernel.Open(dir, kernel.Options{})
	if err != nil {
		log.Fatal(err)
	}

	source := `(defn double [] [(n Int)] Int (* 2 n)
	  (prop even [(n Int)] (== (% (double n) 2) 0))
	  (prop grows [(n Int)] (< n (double n))))`
	result, err := k.Put(context.Background(), kernel.PutRequest{Sources: []kernel.Source{{Text: []byte(source)}}})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range result.Reports {
		fmt.Println(r.Name, r.Guarantee)
	}

	value, err := k.Eval(context.Background(), "(double 21)")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(value.Value)
	// Output:
	// double FALSIFIED: grows
	// 42
}
