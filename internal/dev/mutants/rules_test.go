package main

import (
	"maps"
	"regexp"
	"slices"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/kernel/audit"
)

// tested gives the test of each rule that has no row: §10 and §13 are not
// guarantees of the kernel, and the others are kept by there being no code.
var tested = map[string]testID{
	"RES-NEVER-INFERRED":         {"journal/authority", "TestWhoMayBind/RES-NEVER-INFERRED"},
	"RES-AUTHORITY-REV-DISTINCT": {"journal/authority", "TestReplay/RES-AUTHORITY-REV-DISTINCT"},
	"LICENSE-MODEL-PUBLISHED":    {"license", "TestDefaultModel"},

	"CONF-COVERAGE-FROM-CORPUS": {"fixtures", "TestEveryFamilyCanFail/a_missing_verdict"},
	"CONF-FILENAME-EXACT":       {"fixtures", "TestEveryFamilyCanFail/a_filename_in_the_wrong_case"},
	"CONF-FIXTURE-FILENAME":     {"fixtures", "TestFilename"},

	"IMPL-CONTAMINATION-RECORDED": {"fixtures/claim", "TestRules"},
	"IMPL-INFERENCE-DEFINED":      {"fixtures/claim", "TestRules"},
	"IMPL-REPRODUCIBILITY-CLASS":  {"fixtures/claim", "TestRules"},
	"IMPL-SURFACE-BOUND":          {"fixtures/claim", "TestRules"},
	"IMPL-VERDICT-BY-SUBJECT":     {"fixtures/claim", "TestRules"},
	"IMPL-VERDICT-SCOPED":         {"fixtures/claim", "TestSentence"},
	"IMPL-WITNESS-FAITHFUL":       {"fixtures/vectors", "TestOwnVectors"},
}

const (
	bindsTheText       = "It binds the specification's authors, not a kernel."
	bindsAnExperiment  = "It binds whoever runs a §13 attempt, and a claim's record cannot show it."
	bindsAnImplementer = "It says what a §13 attempt may read or report; we claim no PASS."
)

// untested says why a rule has neither a row nor a test.
var untested = map[string]string{
	"RES-NOT-ENDORSEMENT":        "It forbids a way of presenting a reservation; no code relates a prefix to an organisation.",
	"RES-ROOTS-NOT-CONFIGURABLE": "The roots are literals in package envelope, which reads no configuration.",

	"RES-PINNED-RECOVERABLE":    bindsTheText,
	"IMPL-DATA-RETRIEVABLE":     bindsTheText,
	"IMPL-DATA-SUPERSEDED":      bindsTheText,
	"IMPL-EQUIVALENCE-PINNED":   bindsTheText,
	"IMPL-IDENTITY-SUBJECT":     bindsTheText,
	"IMPL-NORMATIVE-SOURCE":     bindsTheText,
	"IMPL-OBSERVATION-LABELLED": bindsTheText,
	"IMPL-SURFACE-DECLARED":     bindsTheText,
	"IMPL-UNOBSERVABLE-PINNED":  bindsTheText,

	"IMPL-FROZEN-APPARATUS":         bindsAnExperiment,
	"IMPL-ISOLATED-SESSION":         bindsAnExperiment,
	"IMPL-MEASURED-BY-CONSTRUCTION": bindsAnExperiment,
	"IMPL-PRE-REGISTERED":           bindsAnExperiment,
	"IMPL-REPRODUCIBLE-INSTRUMENT":  bindsAnExperiment,

	"IMPL-CONSTRUCTIVE-FAILURE":  bindsAnImplementer,
	"IMPL-NORMATIVE-DATA":        bindsAnImplementer,
	"IMPL-SCORE-IS-NOT-EVIDENCE": bindsAnImplementer,
}

// The prefixes tell identifiers from the capitals that the text uses for stress.
var ruleID = regexp.MustCompile(`\b(AUTH|CONF|DEL|ENV|IMPL|LICENSE|RES|SIG)(-[A-Z0-9]+)+\b`)

func TestEveryRuleOfTheSpecificationIsAccountedFor(t *testing.T) {
	mutated := map[string]bool{}
	for _, r := range ourRows(t) {
		for _, id := range ruleID.FindAllString(r.guarantee, -1) {
			mutated[id] = true
		}
	}
	accounts := slices.Concat(slices.Collect(maps.Keys(mutated)), slices.Collect(maps.Keys(tested)), slices.Collect(maps.Keys(untested)))
	times := map[string]int{}
	for _, id := range accounts {
		times[id]++
	}

	spec := testenv.ReadFile(t, testenv.Shared(t, "spec", "oath-kernel.txt"))
	rules := slices.Compact(slices.Sorted(slices.Values(ruleID.FindAllString(string(spec), -1))))
	for _, id := range rules {
		if times[id] != 1 {
			t.Errorf("%s is in %d of the table, tested and untested; want one", id, times[id])
		}
	}
	for _, id := range accounts {
		if !slices.Contains(rules, id) {
			t.Errorf("%s is no rule of the specification", id)
		}
	}
	for id, test := range tested {
		if !declared(t, test) {
			t.Errorf("%s: there is no test %s", id, test)
		}
	}
	t.Logf("%d rules: %d have a mutant, %d a test alone, and %d a reason", len(rules), len(mutated), len(tested), len(untested))
}

func TestEveryAuditRuleHasARow(t *testing.T) {
	rows := ourRows(t)
	for _, rule := range audit.Rules() {
		if len(choose(rows, regexp.MustCompile("^Audit rule "+rule.ID+"(:|$)"), 1, 0)) == 0 {
			t.Errorf("no row is named \"Audit rule %s\"", rule.ID)
		}
	}
}
