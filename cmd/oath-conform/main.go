// Oath-conform checks a kernel against a conformance suite, or against this
// module's kernel. Run it with --help for its verbs.
package main

import (
	"os"

	"github.com/oath/oath/internal/app/conform"
)

func main() { os.Exit(conform.Main()) }
