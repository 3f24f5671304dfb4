package mcp

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/smt"
)

type withToken string

func (token withToken) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}

func streamTo(t *testing.T, s *Server) sdk.Transport {
	inR, inW := io.Pipe()
	outR, outW := io.Pipe()
	var serving sync.WaitGroup
	serving.Go(func() { s.ServeStream(t.Context(), inR, outW, kernel.Submitter{Author: "alice"}); outW.Close() })
	t.Cleanup(serving.Wait)
	return &sdk.IOTransport{Reader: outR, Writer: inW}
}

// overBoth runs a test with the SDK's client on each transport.
func overBoth(t *testing.T, solver smt.Solver, opts *sdk.ClientOptions, test func(*testing.T, fixture, *sdk.ClientSession)) {
	transports := map[string]func(*testing.T, fixture) sdk.Transport{
		"stream": func(t *testing.T, f fixture) sdk.Transport { return streamTo(t, f.Server) },
		"http": func(t *testing.T, f fixture) sdk.Transport {
			return &sdk.StreamableClientTransport{Endpoint: f.listen(t, team()), HTTPClient: &http.Client{Transport: withToken(writerToken)}}
		},
	}
	for name, transport := range transports {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, solver)
			session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, opts).Connect(t.Context(), transport(t, f), nil)
			must(t, err)
			defer session.Close()
			test(t, f, session)
		})
	}
}

// use calls a tool, and returns its result in the form of [answer.String] and as JSON.
func use(t *testing.T, session *sdk.ClientSession, tool string, arguments args) (shown, structured string) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	must(t, err)
	shown = map[bool]string{false: "ok: ", true: "failed: "}[result.IsError]
	for _, block := range result.Content {
		shown += block.(*sdk.TextContent).Text
	}
	object, err := json.Marshal(result.StructuredContent)
	must(t, err)
	return shown, string(object)
}

const (
	quad     = `(defn quad [] [(x Int)] Int (double (double x)) (prop zero [] (== (quad 0) 0)))`
	doubled  = `(defn double [] [(x Int)] Int (* x 2) (prop twice [(x Int)] (== (double x) (* 2 x))))`
	wanted   = `(defn f [] [(x Int)] Int 0 (prop p [(x Int)] (== (f x) (* 2 x))))`
	farWrong = `(defn small [] [(x Int)] Bool (not (== x 123456)) (prop always [(x Int)] (small x)))`
)

func TestEveryTool(t *testing.T) {
	steps := []struct {
		tool             string
		arguments        args
		text, structured string
	}{
		{"log", nil, "ok: journal is empty", `{"results":[]}`},
		{"check", args{"source": "(defn a [] [] Int zz)\n(defn b [] [] Int true)"}, "  2 | (defn b [] [] Int true)", `"unknown":"zz"`},
		{"put", args{"source": double + quad, "context": strings.Repeat("a", 64)}, "ok: ✓ double ", `"status":"accepted"`},
		{"put", args{"source": "(defn no [] [] Int true)"}, "ok: ✗ no               REJECTED", `"diagnostic":{`},
		{"put", args{"source": "(defn no [] [] Int 1 (prop p [] false))"}, "ok: ✗ no ", `"status":"falsified"`},
		{"put", args{"source": "(defn one [] [] Int 1)\n(defn two [] [] Int zz)"}, "^^\n✓ one ", `"line":2`},
		{"put", args{"source": "(defn one [] [] Int 1) (defn"}, "failed: error: 1:", `"stage":"reading"`},
		{"put", args{"source": double, "envelope": "x", "signature": "00"}, "failed: error: a signed statement is taken only", `"error"`},
		{"ls", nil, "quad ", `"kind":"func"`},
		{"get", args{"name": "double"}, "ok: double : (-> Int Int)\n", `"signature"`},
		{"get", args{"name": "quad", "source": true}, "(defn double ", `"source"`},
		{"get", args{"names": []string{"double", "absent"}}, `failed: error: no definition named "absent"`, `"error"`},
		{"context", args{"names": []string{"quad"}, "budget": 125}, "OMITTED (over budget): double", `"context_hash"`},
		{"dependents", args{"name": "double"}, "ok: quad\n", `"name":"quad"`},
		{"eval", args{"expr": "(quad 2)"}, "ok: 8 : Int", `{"type":"Int","value":"8"}`},
		{"call", args{"name": "quad", "args": "[2]"}, "ok: 8", `{"result":8}`},
		{"verify", args{"name": "double"}, "ok: ✓ prop twice                    passed 200 cases\n", `"passed":200`},
		{"prove", args{"name": "double", "effort": "quick"}, "proven: 1/1", `"verdict":"proven"`},
		{"prove", args{"name": "double", "effort": "heroic"}, "failed: error: bad arguments", `"error"`},
		{"audit", args{"name": "double", "profile": "proven"}, "PASS", `"outcome":"pass"`},
		{"audit", args{"name": "no"}, "FAIL", `"outcome":"fail"`},
		{"explain", args{"name": "double"}, "twice", `"certificate"`},
		{"hint", args{"name": "quad", "prop": "zero", "lemmas": []string{"double.twice"}}, "double.twice", `"inert":false`},
		{"mutate", args{"name": "double"}, "spec strength: 1/1 mutants killed", `"fate":"killed"`},
		{"waive", args{"name": "double", "mutant": "ffff", "reason": "none"}, "no such mutant", `"error"`},
		{"cross", args{"name": "double", "name_b": "quad", "record": true}, "DISAGREE", `"recorded":true`},
		{"put", args{"source": farWrong}, "ok: ✓ small", `"accepted"`},
		{"explore", args{"name": "small"}, "123456", `"verdict":"refuted"`},
		{"find", args{"name": "double"}, "· twice", `"results"`},
		{"find_spec", args{"source": wanted}, `(proven as "twice")`, `"double"`},
		{"find_implies", args{"source": wanted}, "double             ← provably", `"double"`},
		{"put", args{"source": doubled}, "warning: ", `"prev"`},
		{"diff", args{"name": "double"}, "(* x 2)", `"patch"`},
		{"outdated", nil, "quad", `"uses"`},
		{"update", args{"name": "double", "dry_run": true}, "quad", `"moved":false`},
		{"update", args{"name": "double"}, "quad", `"moved":true`},
		{"revert", args{"name": "double"}, "PROVEN", `"prev"`},
		{"head", args{"name": "double"}, `"parent_rev": "3"`, `"parent_rev":"3"`},
		{"authority", args{"namespace": "alice/*"}, `"authority_rev": "0"`, `"authority":"-"`},
		{"reserve", args{"envelope": "", "signature": ""}, "failed: error: a signed statement is taken only", `"error"`},
		{"delegate", args{"envelope": "", "signature": ""}, "failed: error: a signed statement is taken only", `"error"`},
		{"license", args{"name": "double"}, "UNSTATED", `"members"`},
		{"export", args{"name": "quad"}, "ok: exported quad (2 objects", `"bundle":"`},
		{"log", args{"name": "double", "last": 1}, "alice ", `"author":"alice"`},
		{"guide", args{"topic": "../README"}, "failed: error: there is no guide", `"error"`},
		{"get", args{"name": "absent", "colour": 1}, "failed: ", `"advice":"warning: get takes no argument`},
		{"find_type", args{"type": "(-> Int Bool)"}, "(defn small ", `"name":"small"`},
		{"find_words", args{"words": "twice"}, "(defn double ", `"name":"double"`},
		{"submit", args{"submission": `{"own":[{"name":"f"}]}`}, "failed: error: bad submission", `"error"`},
		{"init", nil, "ok: ", `"name":"List"`},
	}
	overBoth(t, z3test.Solver(t), nil, func(t *testing.T, _ fixture, session *sdk.ClientSession) {
		used := map[string]bool{}
		for _, step := range steps {
			shown, structured := use(t, session, step.tool, step.arguments)
			contains(t, step.tool, shown, step.text)
			contains(t, step.tool, structured, step.structured)
			used[step.tool] = true
		}
		listed, err := session.ListTools(t.Context(), nil)
		must(t, err)
		for _, tool := range listed.Tools {
			if !used[tool.Name] {
				t.Errorf("no step uses %s", tool.Name)
			}
			delete(used, tool.Name)
		}
		if len(used) > 0 {
			t.Errorf("not listed: %v", used)
		}
	})
}

func TestTheInstructionsAreShortAndRight(t *testing.T) {
	overBoth(t, nil, nil, func(t *testing.T, _ fixture, session *sdk.ClientSession) {
		example := checkInstructions(t, session)
		shown, _ := use(t, session, "put", args{"source": example})
		forms := strings.Count(example, "(defn ") + strings.Count(example, "(data ")
		if !strings.HasPrefix(shown, "ok: ") || strings.Count(shown, "✓") != forms || strings.Contains(shown, "warning") {
			t.Errorf("want %d definitions accepted with no warning:\n%s", forms, shown)
		}
	})
}

// checkInstructions checks their length and the tools that they name, and returns
// their example.
func checkInstructions(t *testing.T, session *sdk.ClientSession) string {
	t.Helper()
	text := session.InitializeResult().Instructions
	if len(text) > 2048 {
		t.Errorf("clients cut instructions of %d bytes", len(text))
	}
	listed, err := session.ListTools(t.Context(), nil)
	must(t, err)
	advice, _, _ := strings.Cut(text[strings.Index(text, "Work in this order"):], "\n\n")
	for _, name := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(advice, -1) {
		if !slices.ContainsFunc(listed.Tools, func(tool *sdk.Tool) bool { return tool.Name == name[1] }) {
			t.Errorf("there is no tool %s", name[1])
		}
	}
	return regexp.MustCompile("(?s)```oath\n(.*?)```").FindStringSubmatch(text)[1]
}

func TestEachGuideIsAToolsResultAndAResource(t *testing.T) {
	overBoth(t, nil, nil, func(t *testing.T, _ fixture, session *sdk.ClientSession) {
		listed, err := session.ListResources(t.Context(), nil)
		must(t, err)
		var topics string
		for _, resource := range listed.Resources {
			read, err := session.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: resource.URI})
			must(t, err)
			shown, _ := use(t, session, "guide", args{"topic": resource.Name})
			page := string(testenv.ReadFile(t, filepath.Join(testenv.Root(t), "docs", resource.Name+".md")))
			if shown != "ok: "+page || read.Contents[0].Text != page {
				t.Errorf("%s is not the manual's page", resource.Name)
			}
			topics += " " + resource.Name
		}
		contains(t, "resources", topics, " language", " proofs", " guiding-proofs")
	})
}

func TestProgress(t *testing.T) {
	heard := make(chan *sdk.ProgressNotificationParams, 8)
	opts := &sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, req *sdk.ProgressNotificationClientRequest) { heard <- req.Params }}
	overBoth(t, nil, opts, func(t *testing.T, _ fixture, session *sdk.ClientSession) {
		use(t, session, "put", args{"source": double + quad})
		_, err := session.CallTool(t.Context(), &sdk.CallToolParams{Meta: sdk.Meta{"progressToken": "p"}, Name: "mutate", Arguments: args{"all": true}})
		must(t, err)
		for _, want := range []float64{1, 2} {
			if got := <-heard; got.ProgressToken != "p" || got.Progress != want || got.Total != 2 {
				t.Errorf("got %+v, want %v of 2", got, want)
			}
		}
	})
}

// A stuckSolver says that it was asked, and answers only by being cancelled.
type stuckSolver struct{ asked, cancelled chan struct{} }

func (s stuckSolver) Solve(ctx context.Context, _ smt.Attempt) (smt.Answer, error) {
	s.asked <- struct{}{}
	<-ctx.Done()
	s.cancelled <- struct{}{}
	return smt.Answer{}, ctx.Err()
}

func TestCancellingAProofStopsTheSolver(t *testing.T) {
	solver := stuckSolver{make(chan struct{}, 100), make(chan struct{}, 100)}
	overBoth(t, solver, nil, func(t *testing.T, _ fixture, session *sdk.ClientSession) {
		use(t, session, "put", args{"source": double})
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-solver.asked; cancel() }()
		if _, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "prove", Arguments: args{"name": "double"}}); err == nil {
			t.Error("the call was answered")
		}
		<-solver.cancelled
		shown, _ := use(t, session, "ls", nil)
		contains(t, "ls", shown, "tested (200 cases per property)")
	})
}

func TestATimeoutLeavesAProofOpen(t *testing.T) {
	f := newFixture(t, stuckSolver{make(chan struct{}, 100), make(chan struct{}, 100)}, double)
	answers := f.script(t, callOf(1, "prove", args{"name": "double", "timeout": 0.05}))
	contains(t, "prove", answers[0].String(), "ok: ", " open ", "warning: the timeout ended the search")
}

type brokenSolver struct{}

func (brokenSolver) Solve(context.Context, smt.Attempt) (smt.Answer, error) { panic("boom") }

func TestAPanicOnAWorkerFailsOnlyItsCall(t *testing.T) {
	f := newFixture(t, brokenSolver{}, double, quad, wanted)
	answers := f.script(t, callOf(1, "prove", args{"all": true, "spec_only": true}), callOf(2, "ls", args{"name": "double"}))
	contains(t, "prove", answers[0].String(), "failed: error: prove hit a bug")
	contains(t, "ls", answers[1].String(), "tested (200 cases per property) · total")
}

func TestALocalClientChoosesItsAuthor(t *testing.T) {
	answers := newFixture(t, nil).script(t, callOf(1, "put", args{"source": double, "author": "bea"}), callOf(2, "put", args{"source": quad}), callOf(3, "log", nil))
	contains(t, "log", answers[2].String(), "bea                  ✓ accepted   double", "local                ✓ accepted   quad")
}
