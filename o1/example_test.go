package o1_test

import (
	"fmt"
	"log"

	"github.com/oath/oath/o1"
)

func Example() {
	// (defn same [] [(x Int)] Int x)
	same := &o1.Func{
		Type: &o1.FunType{Dom: o1.IntType, Cod: o1.IntType},
		Body: &o1.Lam{Param: o1.IntType, Body: &o1.Var{Index: 0}},
	}
	b, err := o1.Encode(same)
	if err != nil {
		log.Fatal(err)
	}
	id, err := o1.Hash(same)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n#%s\n", b, id.Short())

	_, err = o1.Decode(append(b, 0))
	fmt.Println(err)
	// Output:
	// 4f3102000000000501011401100000000000000000
	// #c20fd39f623d
	// malformed object at byte 21: trailing bytes
}
