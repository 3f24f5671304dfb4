package sarif_test

import (
	"encoding/json"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	schema "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/oath/oath/internal/app/sarif"
	"github.com/oath/oath/internal/dev/testenv"
)

// read returns the one run of a log, which must be valid by the OASIS schema.
func read(t *testing.T, log sarif.Log) *schema.Run {
	t.Helper()
	text, err := log.JSON()
	if err != nil {
		t.Fatal(err)
	}
	// The library validates only what it has encoded itself, so this takes its copy of the schema.
	dir := strings.TrimSpace(testenv.Run(t, ".", nil, "go", "list", "-f", "{{.Dir}}", reflect.TypeFor[schema.Report]().PkgPath()))
	source := string(testenv.ReadFile(t, filepath.Join(dir, "schema.go")))
	oasis := source[strings.Index(source, "`")+1 : strings.LastIndex(source, "`")]
	verdict, err := gojsonschema.Validate(gojsonschema.NewStringLoader(oasis), gojsonschema.NewStringLoader(text))
	if err != nil {
		t.Fatal(err)
	}
	if !verdict.Valid() {
		t.Fatalf("%v\n%s", verdict.Errors(), text)
	}
	var report schema.Report
	if err := json.Unmarshal([]byte(text), &report); err != nil {
		t.Fatal(err)
	}
	return report.Runs[0]
}

var open = sarif.Rule{ID: "open", Summary: "A property has no proof.", Help: "Write one."}

func TestALogHasWhatCodeScanningRequires(t *testing.T) {
	moved := sarif.Result{Rule: "open", Subject: "f.p", Message: "{x} [a](b) \x1b", File: "./my dir/a#1.oath"}
	first := read(t, sarif.Log{Tool: "oath test", Rules: []sarif.Rule{open}, Results: []sarif.Result{moved, moved}})
	moved.Line, moved.Message = 40, "in other words"
	second := read(t, sarif.Log{Tool: "oath test", Rules: []sarif.Rule{open}, Results: []sarif.Result{moved}})

	rule, result := first.Tool.Driver.Rules[0], first.Results[0]
	place := result.Locations[0].PhysicalLocation
	fingerprint := func(r *schema.Result) string { return r.PartialFingerprints["primaryLocationLineHash"] }
	for what, ok := range map[string]bool{
		"the run succeeded":              *first.Invocations[0].ExecutionSuccessful,
		"the rule has its three texts":   *rule.ShortDescription.Text != "" && *rule.FullDescription.Text != "" && *rule.Help.Text != "",
		"the message is only text":       strings.HasPrefix(*result.Message.Text, "{{x}} [a] (b) ") && !strings.Contains(*result.Message.Text, "\x1b"),
		"the file is a relative URI":     *place.ArtifactLocation.URI == "my%20dir/a%231.oath",
		"the region has its four bounds": *place.Region.StartLine == 1 && *place.Region.StartColumn == 1 && *place.Region.EndLine == 1 && *place.Region.EndColumn == 2,
		"an edit keeps the fingerprint":  fingerprint(result) == fingerprint(second.Results[0]),
		"two results have two":           fingerprint(result) != fingerprint(first.Results[1]),
	} {
		if !ok {
			t.Errorf("it is not so that %s", what)
		}
	}
}

func TestALogWithNoResults(t *testing.T) {
	if run := read(t, sarif.Log{Tool: "oath audit", Properties: map[string]any{"outcome": "pass"}}); run.Results == nil {
		t.Error("results is null, which says that the tool could not run")
	}
}

func TestAResultNeedsItsRule(t *testing.T) {
	if _, err := (sarif.Log{Results: []sarif.Result{{Rule: "open"}}}).JSON(); err == nil {
		t.Error("no error")
	}
}
