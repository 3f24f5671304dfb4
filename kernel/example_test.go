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

func ExampleOpenMemory() {
	k := kernel.OpenMemory(kernel.Options{})
	source := kernel.Source{Text: []byte("(defn rate [] [] Int 5) (defn price [] [(n Int)] Int (* n rate))")}
	if _, err := k.Put(context.Background(), kernel.PutRequest{Sources: []kernel.Source{source}}); err != nil {
		log.Fatal(err)
	}
	users, err := k.Dependents(kernel.Named("rate"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(users[0].Dependents[0].Name)
	// Output: price
}
