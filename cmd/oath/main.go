// Oath typechecks, tests, proves and journals definitions in the Oath
// language. Run it with --help for its verbs.
package main

import (
	"os"

	"github.com/oath/oath/internal/app/cli"
)

func main() { os.Exit(cli.Main()) }
