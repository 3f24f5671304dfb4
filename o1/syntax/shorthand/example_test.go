package shorthand_test

import (
	"fmt"
	"log"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
	"github.com/oath/oath/o1/syntax/shorthand"
)

func ExampleEnv_Portable() {
	file, err := syntax.Parse("order.oath", []byte(`
(type Line {qty Int price Int})
(defn refill [] [(l Line)] Line (cond ((> (. l qty) 0) l) (else (with l qty 1))))`))
	if err != nil {
		log.Fatal(err)
	}
	env := &shorthand.Env{Env: o1.NewMemory(nil)}
	if err := env.Declare(file, file.Forms[0]); err != nil {
		log.Fatal(err)
	}
	fmt.Println(env.Portable(file, file.Forms[1]))
	// Output:
	// (defn refill [] [(l {price Int qty Int})] {price Int qty Int} (if (< 0 (. l qty)) l {price (. l price) qty 1})) <nil>
}
