package stdproof

import (
	"encoding/json"
	"sync"

	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/theorem"

	_ "embed" // for the reports
)

// reportsJSON is written and checked with the index.
//
//go:embed reports.json
var reportsJSON []byte

// A Report is what replaying a property's certificate showed in this package's test.
// It is for display, and makes no theorem.
type Report struct {
	Claim theorem.Key `json:"claim"`
	// Tier is the name of a [theorem.Tier].
	Tier string `json:"tier"`
	smt.Certificate
}

var reports = sync.OnceValue(func() map[theorem.Key]*Report {
	var all []*Report
	must(json.Unmarshal(reportsJSON, &all))
	byClaim := map[theorem.Key]*Report{}
	for _, r := range all {
		byClaim[r.Claim] = r
	}
	return byClaim
})

// Reports returns those of a function's properties by index, if it is the library's.
func Reports(function o1.ID) map[int]*Report {
	byProp := map[int]*Report{}
	for _, e := range shipped().byDef[function] {
		byProp[e.Prop] = reports()[e.Claim]
	}
	return byProp
}
