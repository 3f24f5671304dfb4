package project_test

import (
	"fmt"

	"github.com/oath/oath/kernel/project"
)

func ExampleLoadSources() {
	p := project.LoadSources(project.Source{Path: "money.oath", Text: []byte(`
(defn fee [] [] Usd (add (Usd 30) (Eur 5)))
(defn add [] [(a Usd) (b Usd)] Usd (Usd (+ (cents a) (cents b))))
(defn cents [] [(a Usd)] Int (match a ((Usd n) n)))
(data Usd [] (Usd Int))
(data Eur [] (Eur Int))`)})
	for _, d := range p.Definitions {
		fmt.Println(d.Pos, d.Name)
	}
	fmt.Println(p.Err())
	// Output:
	// money.oath:5:1 Usd
	// money.oath:4:1 cents
	// money.oath:3:1 add
	// money.oath:6:1 Eur
	// money.oath:2:35: expected Usd, got Eur
}
