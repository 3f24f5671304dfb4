package store_test

import (
	"context"
	"fmt"
	"log"
	"math/big"
	"os"

	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/o1"
)

func Example() {
	dir, err := os.MkdirTemp("", "codebase")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	s, err := store.Open(dir)
	if err != nil {
		log.Fatal(err)
	}
	before, _ := s.Snapshot()

	err = s.Update(context.Background(), func(tx *store.Tx) error {
		id, err := tx.PutObject(&o1.Func{Type: o1.IntType, Body: &o1.Int{Value: big.NewInt(42)}})
		if err != nil {
			return err
		}
		tx.SetMeta(id, &o1.Meta{Name: "answer", Guarantee: o1.Guarantee{Level: o1.Asserted}})
		tx.Bind("answer", id)
		_, err = tx.Append(journal.Entry{Name: "answer", Kind: journal.KindFunc, Status: journal.Accepted, Hash: id.String()})
		return err
	})
	if err != nil {
		log.Fatal(err)
	}

	after, _ := s.Snapshot()
	fmt.Println(before.Names())
	fmt.Println(after.Names())
	history, _ := after.History("answer")
	fmt.Println(history[0].Seq, history[0].Status)
	// Output:
	// [] <nil>
	// [answer] <nil>
	// 1 accepted
}
