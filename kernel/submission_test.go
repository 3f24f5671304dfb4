package kernel_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/o1/syntax"
)

// submissionOf elaborates source apart from any store. The first n forms are the library.
func submissionOf(t *testing.T, n int, src string) *kernel.Submission {
	t.Helper()
	defs, err := syntax.Load(o1.NewMemory(nil), src)
	if err != nil {
		t.Fatal(err)
	}
	var parts []kernel.Part
	for _, def := range defs {
		parts = append(parts, kernel.Part{Definition: def})
	}
	return &kernel.Submission{Library: parts[:n], Own: parts[n:]}
}

func TestOnlyOwnPartsAreSignedFor(t *testing.T) {
	s := submissionOf(t, 1, decision+gateDef)
	for _, submit := range []func(*testRegistry) (*kernel.SubmitResult, error){
		func(r *testRegistry) (*kernel.SubmitResult, error) {
			return r.Submit(t.Context(), s, kernel.Submitter{Key: aliceKey, License: "MIT"})
		},
		func(r *testRegistry) (*kernel.SubmitResult, error) {
			plan, err := kernel.PlanSubmission(t.Context(), r.As(aliceKey.Hex), s, aliceKey.Hex, "MIT")
			r.ok(err)
			return kernel.PublishSubmission(t.Context(), r.As(aliceKey.Hex), aliceKey, s, plan)
		},
	} {
		r := newTestRegistry(t, "")
		result, err := submit(r)
		r.ok(err)
		r.wantStatuses(append(result.Library, result.Reports...), "accepted accepted")
		if library, own := r.entry(1), r.entry(2); library.Publication() != nil || own.Publication().License != "MIT" {
			t.Errorf("the journal has\n%s%s", library.Line(), own.Line())
		}
		r.put(signedBy(bobKey), decision, "accepted")
		r.put(signedBy(bobKey), constantNamed("gate", 1), "blocked owned")
	}
}

func TestAPartThatIsBoundAlreadyHoldsNothingUp(t *testing.T) {
	r := newTestRegistry(t, "")
	r.put(signedBy(bobKey), decision, "accepted")
	result, err := r.Submit(t.Context(), submissionOf(t, 0, decision+gateDef), signedBy(aliceKey))
	r.ok(err)
	r.wantStatuses(result.Reports, "blocked accepted")
}

func TestALibraryThatWouldBeMisreadIsRefused(t *testing.T) {
	r := newTestRegistry(t, "")
	r.put(nobody, swapped, "accepted")
	result, err := r.Submit(t.Context(), submissionOf(t, 1, decision+gateDef), nobody)
	if err == nil || !strings.Contains(err.Error(), "another order") || len(result.Reports) > 0 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestAStalePlanIsRejected(t *testing.T) {
	r, s := newTestRegistry(t, ""), submissionOf(t, 0, decision+gateDef+outerDef)
	plan, err := kernel.PlanSubmission(t.Context(), r.As(aliceKey.Hex), s, aliceKey.Hex, "")
	r.ok(err)
	r.put(nobody, constantNamed("gate", 1), "accepted")
	result, err := kernel.PublishSubmission(t.Context(), r.As(aliceKey.Hex), aliceKey, s, plan)
	r.ok(err)
	r.wantStatuses(result.Reports, "accepted rejected")
	r.evaluates("gate", "1 : Int")
}

func TestASubmissionIsNotBelieved(t *testing.T) {
	raw, err := json.Marshal(submissionOf(t, 0, "(defn f [] [(n Int)] Int n (prop p [(x Int)] (== (f x) x)))"))
	if err != nil {
		t.Fatal(err)
	}
	for _, edit := range [][2]string{
		{`"name":"f"`, `"name":"a b"`}, {`"object":"`, `"object":"AAAA`}, {`["p"]`, `[]`}, {`[["x"]]`, `[["x","y"]]`}, {`"own":[`, `"own":[null,`},
	} {
		if err := json.Unmarshal([]byte(strings.Replace(string(raw), edit[0], edit[1], 1)), new(kernel.Submission)); err == nil {
			t.Errorf("%s is taken", edit[1])
		}
	}
	r := newTestRegistry(t, "")
	illTyped := &syntax.Definition{Name: "f", Def: &o1.Func{Type: o1.IntType, Body: &o1.Bool{}}}
	result, err := r.Submit(t.Context(), &kernel.Submission{Own: []kernel.Part{{Definition: illTyped}}}, nobody)
	r.ok(err)
	r.wantStatuses(result.Reports, "rejected")
}

func TestAnImportThatWaitedChangesNoStoredObject(t *testing.T) {
	r := newGate(t)
	r.setRules(`{"names":["theirs"],"require_proven":true}`)
	mine := r.put(nobody, gatedV1, "accepted").Hash
	result, err := r.Import(t.Context(), kernel.ImportRequest{Bundle: exported(t, gatedV1, "f"), As: "theirs"})
	r.ok(err)
	r.wantStatuses(result.Reports, "pending")
	r.work(kernel.WorkerOptions{}, "accepted")
	if name := r.meta(mine).Name; name != "f" {
		t.Errorf("it now prints as %s", name)
	}
}
