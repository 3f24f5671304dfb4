package license_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/license"
)

const testModel = `{"model": "test/1", "note": "", "licenses": {
	"Open":        {"commercial": "YES", "redistribute": "YES", "modify": "YES", "patent_grant": "YES", "share_alike": "NO"},
	"Shut":        {"commercial": "NO",  "redistribute": "NO",  "modify": "NO",  "patent_grant": "NO",  "share_alike": "YES"},
	"Open OR Shut": {"commercial": "YES"}, "Open AND Shut": {"commercial": "YES"}, "Open WITH X": {"commercial": "YES"},
	"-":           {"commercial": "YES"},
	"ORANGE":      {"commercial": "YES"},
	"Sloppy":      {"commercial": "yes", "Redistribute": "YES", "modify": true, "patent_grant": "YES"}}}`

func parse(t *testing.T, published string) *license.Model {
	t.Helper()
	m, err := license.ParseModel([]byte(published))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func compose(assertions ...string) license.Composition {
	c := license.Composition{Policy: license.PolicyComposition, Subject: "s"}
	for i, a := range assertions {
		c.Inputs = append(c.Inputs, license.Input{Artifact: fmt.Sprint("a", i), Publication: fmt.Sprint("p", i), License: a})
	}
	return c
}

func evaluate(t *testing.T, m *license.Model, c license.Composition) *license.Evaluation {
	t.Helper()
	ev, err := license.Evaluate(m, c)
	if err != nil {
		t.Fatal(err)
	}
	return ev
}

// initials gives the first letter of each answer.
func initials(ev *license.Evaluation) (s string) {
	for _, d := range license.Dimensions() {
		s += ev.Grants[d].String()[:1]
	}
	return s
}

func TestVerdicts(t *testing.T) {
	unknownPolicy := compose("Open")
	unknownPolicy.Policy = "direct"
	tests := []struct {
		rule string
		c    license.Composition
		want string
	}{
		{"all permissive", compose("Open", "Open"), "YYYYN"},
		{"LICENSE-PERMISSION-NO and LICENSE-OBLIGATION-YES", compose("Open", "-", "Shut"), "NNNNY"},
		{"LICENSE-PERMISSION-UNKNOWN and LICENSE-OBLIGATION-UNKNOWN", compose("Open", "-", "Open"), "UUUUU"},
		{"LICENSE-FOLD-NONEMPTY", compose(), "UUUUU"},
		{"LICENSE-LOOKUP-UNKNOWN", compose("Other"), "UUUUU"},
		{"LICENSE-LOOKUP-UNKNOWN, the sentinel though modelled", compose("-"), "UUUUU"},
		{"LICENSE-LOOKUP-EXACT, case", compose("open"), "UUUUU"},
		{"LICENSE-LOOKUP-EXACT, lower case", compose("orange"), "UUUUU"},
		{"LICENSE-LOOKUP-EXACT, space", compose("Open "), "UUUUU"},
		{"LICENSE-LOOKUP-COMPOUND", compose("Open OR Open"), "UUUUU"},
		{"LICENSE-LOOKUP-COMPOUND, not inside a word", compose("ORANGE"), "YUUUU"},
		{"LICENSE-LOOKUP-PRECEDENCE, OR", compose("Open OR Shut"), "UUUUU"},
		{"LICENSE-LOOKUP-PRECEDENCE, AND", compose("Open AND Shut"), "UUUUU"},
		{"LICENSE-LOOKUP-PRECEDENCE, WITH", compose("Open WITH X"), "UUUUU"},
		{"LICENSE-MODEL-SCHEMA", compose("Sloppy"), "UUUYU"},
		{"LICENSE-POLICY-DEFINED", unknownPolicy, "UUUUU"},
	}
	for _, tt := range tests {
		t.Run(tt.rule, func(t *testing.T) {
			if got := initials(evaluate(t, parse(t, testModel), tt.c)); got != tt.want {
				t.Errorf("got %s, want %s", got, tt.want)
			}
		})
	}
}

func TestEncoding(t *testing.T) {
	t.Run("LICENSE-ENGINE-DEFINED, LICENSE-PUBLICATION-SENTINEL and LICENSE-IDENTITY-ARTIFACT", func(t *testing.T) {
		c := compose("Open")
		c.Inputs = append(c.Inputs, license.Input{Artifact: "B"})
		want := fmt.Sprintf("oath-license-eval/1\nengine=oath-license/1\nmodel=test/1\nmodel-digest=%x\npolicy=composition\nsubject=s\n"+
			"input-artifact=B\ninput-publication=-\ninput-license=-\ninput-artifact=a0\ninput-publication=p0\ninput-license=Open\n",
			sha256.Sum256([]byte(testModel)))
		ev := evaluate(t, parse(t, testModel), c)
		if got, _ := ev.Encode(); string(got) != want || ev.Digest != fmt.Sprintf("%x", sha256.Sum256(got)) {
			t.Errorf("digest %s of\n%s\nwant that of\n%s", ev.Digest, got, want)
		}
	})
	t.Run("LICENSE-IDENTITY-UNAMBIGUOUS", func(t *testing.T) {
		for _, c := range []string{"\n", "\r", "\x00", "\x7f", "\u2028", "\u2029"} {
			_, err := license.Evaluate(parse(t, testModel), compose("Open"+c))
			if e, ok := errors.AsType[*license.AmbiguousError](err); !ok || e.Key != "input-license" {
				t.Errorf("with %q: %v", c, err)
			}
		}
	})
}

func TestIdentity(t *testing.T) {
	type composition = license.Composition
	tests := []struct {
		rule, model string
		change      func(*composition)
		same        bool
	}{
		{"LICENSE-ORDER-INDEPENDENT", testModel, func(c *composition) { c.Inputs[0], c.Inputs[1] = c.Inputs[1], c.Inputs[0] }, true},
		{"LICENSE-IDENTITY-SUBJECT", testModel, func(c *composition) { c.Subject = "t" }, false},
		{"LICENSE-IDENTITY-PUBLICATION", testModel, func(c *composition) { c.Inputs[0].Publication = "q" }, false},
		{"LICENSE-IDENTITY-INPUT, artifact", testModel, func(c *composition) { c.Inputs[0].Artifact = "b" }, false},
		{"LICENSE-IDENTITY-INPUT, expression", testModel, func(c *composition) { c.Inputs[0].License = "Shut" }, false},
		{"LICENSE-IDENTITY-INPUT, policy", testModel, func(c *composition) { c.Policy = "direct" }, false},
		{"LICENSE-INPUT-COMPLETE, silent", testModel, func(c *composition) { c.Inputs = c.Inputs[:1] }, false},
		{"LICENSE-INPUT-COMPLETE, twice", testModel, func(c *composition) { c.Inputs = append(c.Inputs, c.Inputs[0]) }, false},
		{"LICENSE-IDENTITY-MODEL-CONTENT", strings.Replace(testModel, `"NO"`, `"YES"`, 1), func(*composition) {}, false},
		{"LICENSE-MODEL-VERSIONED", strings.Replace(testModel, "test/1", "test/2", 1), func(*composition) {}, false},
	}
	for _, tt := range tests {
		t.Run(tt.rule, func(t *testing.T) {
			c := compose("Open", "-")
			c.Inputs[1].Artifact = c.Inputs[0].Artifact // so that the publication decides the order
			before := evaluate(t, parse(t, testModel), c).Digest
			tt.change(&c)
			if after := evaluate(t, parse(t, tt.model), c).Digest; (after == before) != tt.same {
				t.Errorf("digests %s and %s", before, after)
			}
		})
	}
}

// LICENSE-ORDER-INDEPENDENT, where just one part of the triples differs.
func TestEachPartOfATripleOrders(t *testing.T) {
	first := license.Input{Artifact: "a", Publication: "p", License: "Open"}
	for _, second := range []license.Input{
		{Artifact: "b", Publication: "p", License: "Open"},
		{Artifact: "a", Publication: "q", License: "Open"},
		{Artifact: "a", Publication: "p", License: "Shut"},
	} {
		digest := func(inputs ...license.Input) string {
			return evaluate(t, parse(t, testModel), license.Composition{Inputs: inputs}).Digest
		}
		if digest(first, second) != digest(second, first) {
			t.Errorf("the order of %v and %v changes the digest", first, second)
		}
	}
}

func TestParseModel(t *testing.T) {
	for published, says := range map[string]string{
		`{"model":"m","licenses":{},"engine":"e"}`:  `no "engine"`,
		`{"licenses":{}}`:                           "version",
		`{"model":"m"}`:                             "missing",
		`{"model":"m","licenses":{"X":{},"X":{}}}`:  "twice",
		`{"model":"m","licenses":{"X":"YES"}}`:      "object",
		"{\"model\":\"m\",\n\"licenses\":{},\n}":    "line 3",
		"{\"model\":\"caf\xe9\",\"licenses\":{}}\n": "UTF-8",
	} {
		if _, err := license.ParseModel([]byte(published)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want mention of %s", published, err, says)
		}
	}
	saved := parse(t, "\ufeff"+strings.ReplaceAll(testModel, "\n", "\r\n"))
	if initials(evaluate(t, saved, compose("Open"))) != "YYYYN" || saved.Digest() == parse(t, testModel).Digest() {
		t.Error("a model saved on Windows must give the same answers, under the digest of its own bytes")
	}
}

func TestDefaultModel(t *testing.T) {
	t.Run("LICENSE-MODEL-PUBLISHED", func(t *testing.T) {
		// Evaluations cite this pair. To change the table, give it a new version.
		m := license.DefaultModel()
		if m.Version() != "oath-go-spdx/1" || m.Digest() != "8175f93a24b3ad904b546d83728616f8045bade4e03481b9de820b0fc8bcd9c2" {
			t.Errorf("the model is %s with digest %s", m.Version(), m.Digest())
		}
	})
}

func FuzzParseModel(f *testing.F) {
	f.Add([]byte(testModel))
	f.Fuzz(func(t *testing.T, published []byte) {
		if m, err := license.ParseModel(published); err == nil && m.Digest() != fmt.Sprintf("%x", sha256.Sum256(published)) {
			t.Errorf("the digest is not that of the bytes %q", published)
		}
	})
}

func Example() {
	ev, _ := license.Evaluate(license.DefaultModel(), license.Composition{
		Policy:  license.PolicyComposition,
		Subject: "aaaa",
		Inputs:  []license.Input{{Artifact: "aaaa", License: "MIT"}, {Artifact: "bbbb", License: "GPL-3.0-only"}},
	})
	fmt.Println(ev.Grants)
	for _, m := range ev.Members {
		fmt.Println(m.License, "decides", m.Causes)
	}
	// Output:
	// map[commercial:YES modify:YES patent_grant:UNSTATED redistribute:YES share_alike:YES]
	// MIT decides [patent_grant]
	// GPL-3.0-only decides [share_alike]
}
