package mcp

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/oath/oath/internal/app/verb"
	"github.com/oath/oath/kernel"
)

func initialize(version string) string {
	return `{"id":0,"method":"initialize","params":{"protocolVersion":"` + version + `"}}`
}

// stateless returns a request in the given version, with the headers that it needs.
func stateless(version, method string, params args) (string, headers) {
	params["_meta"] = args{sdk.MetaKeyProtocolVersion: version, sdk.MetaKeyClientCapabilities: args{}}
	body, _ := json.Marshal(args{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	return string(body), headers{"Mcp-Protocol-Version": version, "Mcp-Method": method, "Mcp-Name": fmt.Sprint(params["name"])}
}

// transcript returns what the server writes for some lines.
func (f fixture) transcript(t *testing.T, lines ...string) string {
	var out strings.Builder
	must(t, f.ServeStream(t.Context(), strings.NewReader(strings.Join(lines, "\n")), &out, kernel.Submitter{}))
	return out.String()
}

func TestNegotiation(t *testing.T) {
	f := newFixture(t, nil)
	url := f.listen(t, team())
	for asked, want := range map[string]string{
		"2024-11-05": "2024-11-05", "2025-03-26": "2025-03-26", "2025-06-18": "2025-06-18", "2025-11-25": "2025-11-25",
		"2026-07-28": "2025-11-25", // which has no initialize
		"2099-01-01": "2025-11-25", "1.0": "2025-11-25", "": "2025-06-18",
	} {
		sum := callOf(1, "eval", args{"expr": "(+ 1 2)"})
		overHTTP := post(t, url, initialize(asked), bearing(readerToken))
		_, _, called := send(t.Context(), "POST", url, sum, bearing(readerToken), headers{"Mcp-Protocol-Version": want})
		for _, got := range []string{f.transcript(t, initialize(asked), sum), overHTTP + called} {
			contains(t, asked, got, `"protocolVersion":"`+want+`"`, `"text":"3 : Int"`)
			if strings.Contains(got, "resultType") {
				t.Errorf("%s has no resultType: %.300s", want, got)
			}
		}
	}
	contains(t, "a header that is unknown", post(t, url, callOf(1, "ls", nil), bearing(readerToken), headers{"Mcp-Protocol-Version": "2025-01-01"}), "400 ")
}

func TestTheStatelessVersion(t *testing.T) {
	f := newFixture(t, nil)
	url := f.listen(t, team())
	const complete = `"resultType":"complete"`
	for _, tt := range []struct {
		version, method string
		params          args
		status          int
		want            string
	}{
		{statelessProtocol, "server/discover", args{}, 200, `"supportedVersions":["2026-07-28","2025-11-25","2025-06-18","2025-03-26","2024-11-05"]`},
		{statelessProtocol, "tools/list", args{}, 200, complete},
		{statelessProtocol, "tools/call", args{"name": "ls"}, 200, `"isError":false,` + complete},
		{statelessProtocol, "tools/call", args{"name": "get"}, 200, `"isError":true,` + complete},
		{statelessProtocol, "tools/call", args{"name": "ls"}, 200, sdk.MetaKeyServerInfo},
		{statelessProtocol, "tools/call", args{"name": "nope"}, 400, `"code":-32602`},
		{statelessProtocol, "tools/call", args{"name": 7}, 400, `"code":-32602`},
		{statelessProtocol, "frobnicate", args{}, 404, `"code":-32601`},
		{statelessProtocol, "prompts/list", args{}, 404, `"code":-32601`},
		{statelessProtocol, "ping", args{}, 404, `"code":-32601`},
		{statelessProtocol, "initialize", args{}, 404, `"code":-32601`},
		{"2099-01-01", "tools/list", args{}, 400, `"code":-32022`},
	} {
		body, h := stateless(tt.version, tt.method, tt.params)
		status, _, reply := send(t.Context(), "POST", url, body, h, bearing(readerToken))
		if status != tt.status || !strings.Contains(reply, tt.want) {
			t.Errorf("%s: got %d %.300s, want %d with %s", body, status, reply, tt.status, tt.want)
		}
		contains(t, body, f.transcript(t, body), tt.want)
	}
}

func TestAnIDComesBackAsItWasSent(t *testing.T) {
	f := newFixture(t, nil, double)
	url := f.listen(t, team())
	for _, id := range []string{"0", "-7", "9007199254740993", "-9007199254740993", "18446744073709551617", "1.5", `"9007199254740993"`, `""`} {
		for rest, want := range map[string]string{
			`"method":"ping"`: `"id":` + id + `,"result"`,
			`"method":"x"`:    `"id":` + id + `,"error"`,
			`"method":"tools/call","params":{"name":"mutate","arguments":{"name":"double"},"_meta":{"progressToken":` + id + `}}`: `"progressToken":` + id + `,`,
		} {
			body := `{"id":` + id + `,` + rest + `}`
			_, _, reply := send(t.Context(), "POST", url, body, bearing(readerToken), headers{"Accept": "text/event-stream"})
			contains(t, "over HTTP", reply, want)
			contains(t, "on a stream", f.transcript(t, body), want)
		}
	}
}

func TestALargeIDIsCancelledAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, nil)
		f.Server = New(f.kernel, Options{MaxSearches: 2})
		started, ended := f.addStall("stall", verb.Reads)
		say, hear, _ := f.converse(t.Context(), t)
		for id := range 2 {
			say(callOf(1<<53+id, "stall", nil))
			<-started
		}
		for _, id := range []int{1<<53 + 1, 1 << 53} {
			say(cancellation(id))
			contains(t, "the answer", hear().raw, fmt.Sprintf(`"id":%d,`, id))
			<-ended
		}
	})
}

func TestBatches(t *testing.T) {
	put, ask := callOf(1, "put", args{"source": double}), callOf(2, "eval", args{"expr": "(double 4)"})
	const note = `{"method":"notifications/initialized"}`
	for batch, want := range map[string][]string{
		put + "," + note + "," + ask:           {"ok: ✓ double", "ok: 8 : Int"},
		`{"id":9007199254740993,"method":"x"}`: {"code -32601"},
		`7,` + initialize(batchProtocol):       {"code -32600", "code -32600"},
		note + `,{"id":1,"result":{}}`:         nil,
	} {
		batch = "[" + batch + "]"
		f := newFixture(t, nil)
		status, _, overHTTP := send(t.Context(), "POST", f.listen(t, team()), batch, bearing(writerToken))
		onStream := regexp.MustCompile(`(?m)^{.*"protocolVersion".*\n`).ReplaceAllString(newFixture(t, nil).transcript(t, initialize(batchProtocol), batch), "")
		if want == nil {
			if status != http.StatusAccepted || overHTTP+onStream != "" {
				t.Errorf("%s: got %d %q and %q", batch, status, overHTTP, onStream)
			}
			continue
		}
		for _, reply := range []string{overHTTP, onStream} {
			var answers []json.RawMessage
			err := json.Unmarshal([]byte(reply), &answers)
			if err != nil || len(answers) != len(want) {
				t.Fatalf("%s: got %s, %v", batch, reply, err)
			}
			for i, a := range answers {
				contains(t, batch, answerOf(t, string(a)).String(), want[i])
			}
		}
	}
	f := newFixture(t, nil)
	url := f.listen(t, team())
	for _, batch := range []string{"[]", "[" + strings.Repeat(note+",", maxBatch) + note + "]"} {
		contains(t, "a batch of a wrong size", post(t, url, batch, bearing(readerToken)), "400 ", "1 to 256 messages")
	}
	contains(t, "a signed batch with no stamp", fmt.Sprint(send(t.Context(), "POST", url, "["+put+"]", signing(writerKey, "["+put+"]"))), "this request is read-only")
	if got := f.transcript(t, initialize(defaultProtocol), "["+ask+"]"); strings.Count(got, "\n") != 1 {
		t.Errorf("a version with no batches answered one: %.300s", got)
	}
}

func TestABatchIsAnsweredWithoutItsWithdrawnCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, nil)
		f.addStall("stall", verb.Writes)
		batch := "[" + callOf(2, "ls", nil) + `,{"id":3,"method":"ping"}]`
		got := f.transcript(t, initialize(batchProtocol), callOf(1, "stall", nil), batch, cancellation(2), cancellation(1))
		contains(t, "the answers", got, "\n"+`[{"jsonrpc":"2.0","id":3,"result":{}}]`+"\n")
	})
}

var conformance = flag.String("conformance", "", "the `program` of the official conformance suite, which make mcp-conformance installs")

// beyondThisServer are the suite's checks that need prompts, resources, or a tool
// that logs or asks its client for something.
var beyondThisServer = []string{
	"sep-2549-prompts-list-caching-hints", "sep-2549-resources-list-caching-hints", "sep-2549-resources-templates-list-caching-hints",
	"sep-2575-server-rejects-undeclared-capability", "sep-2575-missing-capability-http-400",
	"sep-2575-http-server-no-independent-requests-on-stream", "sep-2575-server-no-log-without-loglevel",
}

// The scenarios are those for a server that has tools with text, and nothing else.
func TestOfficialConformanceSuite(t *testing.T) {
	if *conformance == "" {
		t.Skip("make mcp-conformance runs it")
	}
	f := newFixture(t, nil)
	for name, err := range map[string]error{"test_simple_text": nil, "test_tool_with_progress": nil, "test_error_handling": errors.New("as asked")} {
		f.add(&verb.Verb{Name: name, Tool: "For the suite.", Run: verb.Runs(func(c *verb.Call, _ struct{}) verb.Result {
			step, stop := c.Progress(name)
			defer stop()
			for done := range 3 {
				step(done+1, 3)
			}
			return verb.Result{Text: "done", Value: args{}, Err: err}
		})})
	}
	registry := f.Handler(team())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Authorization", "Bearer "+readerToken) // the suite has no token
		registry.ServeHTTP(w, r)
	}))
	defer server.Close()
	const tools = " tools-list tools-call-simple-text tools-call-error tools-call-with-progress"
	for version, scenarios := range map[string]string{
		defaultProtocol:       "server-initialize ping" + tools,
		lastHandshakeProtocol: "server-initialize ping dns-rebinding-protection" + tools,
		statelessProtocol:     "server-stateless server-sse-multiple-streams dns-rebinding-protection caching http-header-validation" + tools,
	} {
		for scenario := range strings.FieldsSeq(scenarios) {
			t.Run(version+"/"+scenario, func(t *testing.T) {
				out, _ := exec.CommandContext(t.Context(), *conformance, "server", "--url", server.URL+"/mcp", "--spec-version", version, "--scenario", scenario).CombinedOutput()
				passed := regexp.MustCompile(`Passed: [1-9].*`).Find(out)
				for _, failed := range regexp.MustCompile(`\[([\w-]+) *\] \S*FAILURE`).FindAllSubmatch(out, -1) {
					if !slices.Contains(beyondThisServer, string(failed[1])) {
						passed = nil
					}
				}
				if passed == nil {
					t.Fatalf("%s", out)
				}
				t.Logf("%s", passed)
			})
		}
	}
}
