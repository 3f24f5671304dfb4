// This program uses the module as another Go tool would: through the ways in of
// the specification's sections, and with no store.
package sections_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math/big"

	"github.com/oath/oath/campaign"
	"github.com/oath/oath/eval"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/license"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/z3"
	"github.com/oath/oath/types"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func Example() {
	ctx, n := context.Background(), &o1.Var{Index: 0}
	// (defn same [] [(n Int)] Int n (prop keeps [(n Int)] (== (same n) n)))
	same := &o1.Func{
		Type: &o1.FunType{Dom: o1.IntType, Cod: o1.IntType},
		Body: &o1.Lam{Param: o1.IntType, Body: n},
		Props: []o1.Prop{{
			Binders: []o1.Type{o1.IntType},
			Body:    &o1.Prim{Op: o1.OpEq, Args: []o1.Term{&o1.App{Fn: &o1.Self{}, Arg: n}, n}},
		}},
	}
	env := o1.NewMemory(nil)
	id := must(o1.Hash(same))
	fmt.Printf("Encode: %x\n", must(o1.Encode(same)))
	fmt.Println("Hash:", id)
	fmt.Println("Check:", types.Check(env, same))

	must(env.Define("same", same, o1.Naming{}))
	fmt.Println("Eval:", must(eval.Eval(ctx, env, &o1.App{Fn: &o1.Ref{ID: id}, Arg: &o1.Int{Value: big.NewInt(7)}})))

	solver := z3.NewPool(z3.Options{})
	defer solver.Close()
	fmt.Println("Prove:", must(smt.Prove(ctx, env, solver, id, smt.Options{})).Results[0].Verdict())

	skipped := journal.Entry{Seq: 2, Name: "same", Status: journal.Accepted}
	fmt.Println("VerifyJournal:", must(journal.VerifyJournal(ctx, bytes.NewReader(append(skipped.Line(), '\n')))).Findings[0].Rule)

	fmt.Println("CampaignHash:", must(campaign.CampaignHash(campaign.Description{
		Artifact: id.String(), Kernel: "k", Engine: "e", Cases: 60, Fuel: 500000, WaiverPolicy: "w",
	})))

	fmt.Println("Evaluate:", must(license.Evaluate(license.DefaultModel(), license.Composition{
		Policy: "composition", Subject: id.String(), Inputs: []license.Input{{Artifact: id.String(), License: "MIT"}},
	})).Grants[license.Commercial])
	// Output:
	// Encode: 4f3102000000000501011401100000000000000001000000010118000000023d3d00000002151a0000000010000000001000000000
	// Hash: 742b8a6e6fa9dd490c6d96b6bee6f59cea5e3d452e0325e4ef67e94d2935a7d1
	// Check: <nil>
	// Eval: 7
	// Prove: proven
	// VerifyJournal: §8.2
	// CampaignHash: f6a1308026182eb578740d8d758f1fae02c821a36d9f1e102bdb53e78cb6015c
	// Evaluate: YES
}
