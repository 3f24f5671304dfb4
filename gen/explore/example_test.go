package explore_test

import (
	"context"
	"fmt"
	"log"

	"github.com/oath/oath/gen/explore"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

func Example() {
	env := o1.NewMemory(nil)
	defs, err := syntax.Load(env, `
		(defn postage [] [(grams Int)] Int (if (< (* 3 grams) 75000) 5 20)
		  (prop light [(grams Int)] (if (<= grams 25000) (== (postage grams) 5) true)))`)
	if err != nil {
		log.Fatal(err)
	}
	ctx, light := context.Background(), o1.PropRef{Def: defs[0].ID}
	result, err := explore.Search(ctx, env, light, explore.Options{})
	if err != nil {
		log.Fatal(err)
	}
	shown, err := explore.Describe(ctx, env, light, result.Failure, []string{"grams"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(shown)
	fmt.Println(shown.Failed.Left, shown.Failed.Op, shown.Failed.Right)
	fmt.Println(shown.Replay)
	// Output:
	// grams = 25000
	// 20 == 5
	// (let (grams Int 25000) (if (<= grams 25000) (== (postage grams) 5) true))
}
