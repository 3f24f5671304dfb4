// Package rules has, in its folders, the Go that oath compile makes of the proven
// models in fixtures/models. Each folder is named after its model. To change a rule,
// edit the model, run oath test on it, and then run go generate here.
package rules

//go:generate go run ../../cmd/oath compile ../../fixtures/models/licence -o licence --export verdict,is-cause,weakest,assess
//go:generate go run ../../cmd/oath compile ../../fixtures/models/authority -o authority --export next,earlier,unheld,reserve,delegate,judge-reservation,judge-delegation,own,governor,claims,is-retained,judge-binding,judge-parent

// Must returns the result of a generated function. Every function of a model is
// proven to return, so an error is a bug in the caller or the compiler. It must not
// be passed over, since the zero result would stand for a decision.
func Must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
