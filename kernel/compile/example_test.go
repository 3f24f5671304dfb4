package compile_test

import (
	"context"
	"fmt"
	"log"

	"github.com/oath/oath/kernel/compile"
	"github.com/oath/oath/kernel/project"
)

func Example() {
	p := project.LoadSources(project.Source{Path: "tax.oath", Text: []byte(`
(defn with-tax [] [(cents Int) (percent Int)] Int
  (+ cents (/ (* cents percent) 100))
  (prop none [(cents Int)] (== (with-tax cents 0) cents)))`)})
	src, err := compile.FromProject(p)
	if err != nil {
		log.Fatal(err)
	}
	pkg, err := compile.Generate(context.Background(), src, compile.Options{Package: "tax"})
	if err != nil {
		log.Fatal(err)
	}
	// pkg.Write(dir, false) would put the files in a folder.
	fmt.Println(pkg.Functions[0].GoName, len(pkg.Files))
	// Output: WithTax 3
}
