package policy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oath/oath/internal/journaltest"
	"github.com/oath/oath/kernel/policy"
)

func TestTheMostSpecificPatternWins(t *testing.T) {
	rules := []string{
		`{"names":["*"],"min_mutation_score":0.1}`, `{"names":["a/*"],"min_mutation_score":0.2}`,
		`{"names":["a/b/*"],"min_mutation_score":0.3}`, `{"names":["a/b/f","let*"],"min_mutation_score":0.4}`,
	}
	want := map[string]float64{"f": 0.1, "a": 0.1, "ab/f": 0.1, "letter": 0.1, "a/f": 0.2, "a/b/c/f": 0.3, "a/b/f": 0.4, "let*": 0.4}
	for range rules {
		rules = append(rules[1:], rules[0])
		p, err := policy.Parse(`{"rules":[` + strings.Join(rules, ",") + `]}`)
		if err != nil {
			t.Fatal(err)
		}
		for name, score := range want {
			if got := p.For(name).MinMutationScore; got != score {
				t.Errorf("%s gets %v, want %v, from %s", name, got, score, rules)
			}
		}
	}
}

func TestRulesMerge(t *testing.T) {
	p, err := policy.Parse(`{"rules":[
		{"names":["a/b/f"],"trust_on_first_publish":true},
		{"names":["a/b/*"],"forbid_falsified":false,"accept_extended_proofs":true},
		{"names":["*"],"forbid_falsified":true,"min_mutation_score":0.5},
		{"names":["a/*"],"require_proven":true,"trust_on_first_publish":false}]}`)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]policy.Rule{
		"f":     {ForbidFalsified: true, MinMutationScore: 0.5, TrustOnFirstPublish: true},
		"a/f":   {ForbidFalsified: true, MinMutationScore: 0.5, RequireProven: true},
		"a/b/g": {MinMutationScore: 0.5, RequireProven: true, AcceptExtendedProofs: true},
		"a/b/f": {MinMutationScore: 0.5, RequireProven: true, AcceptExtendedProofs: true, TrustOnFirstPublish: true},
	} {
		if got := p.For(name); got != want {
			t.Errorf("%s gets %+v, want %+v", name, got, want)
		}
	}
}

func TestWhatIsNotUnderstoodIsAnError(t *testing.T) {
	rule := func(members string) string { return `{"rules":[{"names":["f"],` + members + `}]}` }
	for source, says := range map[string]string{
		``:                                           "unexpected end",
		`{“rules”:[]}`:                               "U+201C",
		"{\n\u00a0}":                                 "line 2: U+00A0",
		`null`:                                       "object",
		`[]`:                                         "object",
		`{} {}`:                                      "line 1",
		"{\"rules\":[\n{},\n]}":                      "line 3",
		`{"rule":[]}`:                                `unknown key "rule"`,
		`{"rules":[{"require_total":true}]}`:         `"names" must list`,
		`{"rules":[{"names":"f"}]}`:                  "list of strings",
		`{"rules":[{"names":["f, g"]}]}`:             "can match no name",
		`{"rules":[{"names":["f","g","f"]}]}`:        "twice",
		rule(`"require_proved":true`):                "require_proven",
		rule(`"Require_Total":true`):                 "unknown key",
		rule(`"require_total":"true"`):               "true or false",
		rule(`"require_total":null`):                 "true or false",
		rule(`"names":["g"]`):                        "twice",
		rule(`"min_mutation_score":90`):              "from 0 to 1",
		rule(`"min_mutation_score":"0.9"`):           "a number",
		rule(`"owner_pubkey":""`):                    "64 lowercase hex",
		rule(`"owner_pubkey":7`):                     "a string",
		rule(`"require_total":true},{"names":["f"]`): `rule 2: the pattern "f"`,
	} {
		if _, err := policy.Parse(source); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want mention of %s", source, err, says)
		}
	}
}

func TestLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "policy.json")
	if p, err := policy.Load(path); err != nil || p.For("f") != (policy.Rule{TrustOnFirstPublish: true}) {
		t.Errorf("no file gives %v, %v", p, err)
	}

	key := journaltest.KeyOf("owner").Hex
	saved := "\ufeff{\"rules\":[{\"names\":[\"f\"],\r\n" + `"forbid_falsified":true,"require_total":true,"require_proven":true,
		"require_authorship_separation":true,"min_mutation_score":1,"trust_on_first_publish":true,"owner_pubkey":"` + strings.ToUpper(key) + `"}]}`
	if err := os.WriteFile(path, []byte(saved), 0o666); err != nil {
		t.Fatal(err)
	}
	want := policy.Rule{
		ForbidFalsified: true, RequireTotal: true, RequireProven: true, RequireAuthorshipSeparation: true,
		MinMutationScore: 1, TrustOnFirstPublish: true, OwnerPubkey: key,
	}
	if p, err := policy.Load(path); err != nil || p.For("f") != want {
		t.Errorf("got %+v, %v", p.For("f"), err)
	}

	if _, err := policy.Load(filepath.Dir(path)); err == nil {
		t.Error("a folder reads as no policy")
	}
	if link := path + ".link"; os.Symlink("nowhere", link) == nil {
		if _, err := policy.Load(link); err == nil {
			t.Error("a broken link reads as no policy")
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"rules":[{"names":["*"],"min_mutation_score":0.5}]}`, "a/f")
	f.Fuzz(func(t *testing.T, source, name string) {
		p, _ := policy.Parse(source)
		if score := p.For(name).MinMutationScore; score < 0 || score > 1 {
			t.Errorf("%s gives %s the score %v", source, name, score)
		}
	})
}

func Example() {
	p, _ := policy.Parse(`{"rules": [
		{"names": ["*"], "forbid_falsified": true},
		{"names": ["core/*"], "require_proven": true}]}`)
	for _, name := range []string{"core/sort", "scratch"} {
		fmt.Println(name, p.For(name).RequireProven, p.For(name).ForbidFalsified)
	}
	// Output:
	// core/sort true true
	// scratch false true
}

func TestNearMiss(t *testing.T) {
	p, err := policy.Parse(`{"rules":[{"names":["*","a/*","b/**","test-*","*-spec","test-one"]}]}`)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"b/f": "b/**", "test-f": "test-*", "f-spec": "*-spec", "a/f": "", "f": "", "test-one": "", "test-*": "",
	} {
		if got := p.NearMiss(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
