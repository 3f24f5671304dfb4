package syntax_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func Example() {
	mem := o1.NewMemory(nil)
	defs, err := syntax.Load(mem, `
		(data List [a] (Nil) (Cons a (List a)))
		(defn pair [a] [(x a)] (List a) (list x x))`)
	if err != nil {
		log.Fatal(err)
	}
	d := defs[1]
	fmt.Println(syntax.Print(mem, d.Name, d.Def, d.Naming))
	// Output:
	// pair : (-> a (List a))   forall a
	//   = (fn [(x a)] (Cons [a] x (Cons [a] x (Nil [a]))))
}

func ExampleElaborate() {
	file, err := syntax.Parse("sign.oath", []byte("(defn zero [] [(n Int)] Bool (= n 0))"))
	if err != nil {
		log.Fatal(err)
	}
	_, err = syntax.Elaborate(o1.NewMemory(nil), file, file.Forms[0])
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		fmt.Println(e)
		fmt.Print(e.Detail())
	}
	// Output:
	// sign.oath:1:31: unknown name =
	//   1 | (defn zero [] [(n Int)] Bool (= n 0))
	//     |                               ^
	//   hint: equality is (== n 0)
}
