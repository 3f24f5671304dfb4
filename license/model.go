package license

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/oath/oath/internal/jsonobj"
	"github.com/oath/oath/internal/text"
)

// A Model maps licence identifiers to grants (SPEC §12.3). It can only be made
// from its published bytes, so its digest is always that of the table consulted.
type Model struct {
	version, digest string
	rows            map[string]Grants
}

//go:embed model.json
var defaultModel string

// DefaultModelJSON returns the published bytes of [DefaultModel].
func DefaultModelJSON() []byte { return []byte(defaultModel) }

// DefaultModel returns this kernel's own model of common SPDX licences.
func DefaultModel() *Model {
	m, _ := ParseModel(DefaultModelJSON()) // a test holds that it parses
	return m
}

// ParseModel reads a published model (LICENSE-MODEL-SCHEMA). A row that leaves a
// dimension out, or answers with anything but YES or NO, says UNSTATED there.
func ParseModel(published []byte) (*Model, error) {
	source, err := text.Decode(published)
	if err != nil {
		return nil, err
	}
	members, err := jsonobj.Members([]byte(source))
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if key != "model" && key != "note" && key != "licenses" {
			return nil, fmt.Errorf("a model has the members model, note and licenses, and no %.40q", key)
		}
	}
	sum := sha256.Sum256(published)
	m := &Model{digest: hex.EncodeToString(sum[:])}
	if json.Unmarshal(members["model"], &m.version) != nil || m.version == "" {
		return nil, errors.New(`the member "model" must give the model's version, as a string`)
	}
	m.rows, err = parseRows(members["licenses"])
	if err != nil {
		return nil, fmt.Errorf(`the member "licenses": %w`, err)
	}
	return m, nil
}

func parseRows(table json.RawMessage) (map[string]Grants, error) {
	if table == nil {
		return nil, errors.New("it is missing")
	}
	members, err := jsonobj.Members(table)
	if err != nil {
		return nil, err
	}
	rows := map[string]Grants{}
	for _, id := range slices.Sorted(maps.Keys(members)) {
		cells, err := jsonobj.Members(members[id])
		if err != nil {
			return nil, fmt.Errorf("%.80q: %w", id, err)
		}
		rows[id] = Grants{}
		for _, d := range Dimensions() {
			var cell string
			_ = json.Unmarshal(cells[string(d)], &cell) // a cell that is no string stays empty
			rows[id][d] = map[string]Answer{"YES": Yes, "NO": No}[cell]
		}
	}
	return rows, nil
}

// Version returns the name that the model gives itself.
func (m *Model) Version() string { return m.version }

// Digest returns the SHA-256 of the model's published bytes.
func (m *Model) Digest() string { return m.digest }

// A Reading says what a model could make of an asserted expression.
type Reading string

// The readings. All but the first yield UNSTATED in every dimension.
const (
	Modelled   Reading = "modelled"
	Unasserted Reading = "unasserted"
	Compound   Reading = "compound" // choosing among its parts is the consumer's decision
	Unknown    Reading = "unknown"
)

// lookup resolves an expression, by tests whose order is normative
// (LICENSE-LOOKUP-PRECEDENCE). It tidies nothing first (LICENSE-LOOKUP-EXACT).
func (m *Model) lookup(expression string) (Grants, Reading) {
	if expression == "" || expression == None {
		return nil, Unasserted
	}
	for _, operator := range []string{" OR ", " AND ", " WITH "} {
		if strings.Contains(expression, operator) {
			return nil, Compound
		}
	}
	if row, ok := m.rows[expression]; ok {
		return row, Modelled
	}
	return nil, Unknown
}
