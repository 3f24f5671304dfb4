package cli

import (
	"github.com/spf13/cobra"

	"github.com/oath/oath/kernel"
)

// submits gives a verb that binds names the flags that say who acts. The verb
// calls the result to learn who that is.
func (a *app) submits(cmd *cobra.Command) func() (kernel.Submitter, error) {
	var by kernel.Submitter
	cmd.Flags().StringVar(&by.Author, "author", "", "the `name` to journal (default $OATH_AUTHOR, the key, or unattributed)")
	cmd.Flags().StringVar(&by.License, "license", "", licenseUsage)
	keyFile := keyFlag(cmd)
	return func() (_ kernel.Submitter, err error) {
		by.Author = author(by.Author)
		by.Key, err = a.optionalKey(*keyFile)
		return by, err
	}
}
