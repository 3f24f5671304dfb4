package license

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/oath/oath/internal/rules"
	"github.com/oath/oath/internal/rules/licence"
)

// A Composition is what gets evaluated: a subject, and one input for it and for
// each artifact that it depends on.
type Composition struct {
	Policy  string // how the inputs were selected: PolicyComposition
	Subject string // the artifact's hash
	Inputs  []Input
}

// An Input is one member of a composition. An empty publication or licence
// counts as [None].
type Input struct {
	Artifact    string `json:"artifact"`
	Publication string `json:"publication"` // the entry digest of the assertion (SPEC §8.2.2)
	License     string `json:"license"`
}

// An Evaluation is a verdict, with all that is needed to reproduce it.
type Evaluation struct {
	Engine      string `json:"engine"`
	Model       string `json:"model"`
	ModelDigest string `json:"model_digest"`
	Policy      string `json:"policy"`
	Subject     string `json:"subject"`
	Digest      string `json:"digest"`
	Grants      Grants `json:"grants"`

	// Members has one element for each of the composition's inputs, in order.
	Members []Member `json:"members"`
}

// A Member is an input and the part that it played.
type Member struct {
	Input
	Reading Reading `json:"reading"`
	// Causes lists the dimensions where the verdict is short of the most
	// favourable one, and this member alone would have made it so.
	Causes []Dimension `json:"causes,omitempty"`
}

// An AmbiguousError reports a value that could pass for several lines of an
// evaluation's encoding (LICENSE-IDENTITY-UNAMBIGUOUS).
type AmbiguousError struct{ Key, Value string }

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("cannot evaluate: %s %.80q holds a control character or a line separator", e.Key, e.Value)
}

// Evaluate folds the composition's assertions under the model. For a policy that
// it does not know it gives the digest but withholds the verdict, answering
// UNSTATED throughout (LICENSE-POLICY-DEFINED).
func Evaluate(m *Model, c Composition) (*Evaluation, error) {
	ev := &Evaluation{
		Engine: Engine, Model: m.version, ModelDigest: m.digest,
		Policy: c.Policy, Subject: cmp.Or(c.Subject, None), Grants: Grants{},
	}
	var rows []Grants
	for _, in := range c.Inputs {
		in.Publication, in.License = cmp.Or(in.Publication, None), cmp.Or(in.License, None)
		row, reading := m.lookup(in.License)
		ev.Members = append(ev.Members, Member{Input: in, Reading: reading})
		if c.Policy == PolicyComposition {
			rows = append(rows, row)
		}
	}
	for _, d := range Dimensions() {
		ev.decide(d, rows)
	}
	encoded, err := ev.Encode()
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(encoded)
	ev.Digest = hex.EncodeToString(sum[:])
	return ev, nil
}

func (ev *Evaluation) decide(d Dimension, rows []Grants) {
	answers := make([]licence.Answer, len(rows))
	for i, row := range rows {
		answers[i] = toRules(row[d])
	}
	verdict := rules.Must(licence.Verdict(d.kind(), answers))
	ev.Grants[d] = fromRules(verdict)
	for i, answer := range answers {
		if rules.Must(licence.IsCause(d.kind(), verdict, answer)) {
			ev.Members[i].Causes = append(ev.Members[i].Causes, d)
		}
	}
}

// Encode returns the bytes that the digest is the SHA-256 of (SPEC §12.4).
func (ev *Evaluation) Encode() ([]byte, error) {
	lines := [][2]string{
		{"engine", ev.Engine}, {"model", ev.Model}, {"model-digest", ev.ModelDigest},
		{"policy", ev.Policy}, {"subject", ev.Subject},
	}
	for _, m := range slices.SortedFunc(slices.Values(ev.Members), compareMembers) {
		lines = append(lines, [][2]string{
			{"input-artifact", m.Artifact}, {"input-publication", m.Publication}, {"input-license", m.License},
		}...)
	}
	b := []byte("oath-license-eval/1\n")
	for _, line := range lines {
		if strings.ContainsFunc(line[1], breaksLine) {
			return nil, &AmbiguousError{Key: line[0], Value: line[1]}
		}
		b = append(b, line[0]+"="+line[1]+"\n"...)
	}
	return b, nil
}

func compareMembers(a, b Member) int {
	return cmp.Or(cmp.Compare(a.Artifact, b.Artifact), cmp.Compare(a.Publication, b.Publication), cmp.Compare(a.License, b.License))
}

func breaksLine(r rune) bool { return r < 0x20 || r == 0x7f || r == '\u2028' || r == '\u2029' }
