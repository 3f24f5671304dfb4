package mcp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/oath/oath/internal/app/verb"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/kernel"
)

// script sends lines all at once, ends the input, and returns the answers.
func (f fixture) script(t *testing.T, lines ...string) (answers []answer) {
	t.Helper()
	var out strings.Builder
	must(t, f.ServeStream(t.Context(), strings.NewReader(strings.Join(lines, "\n")), &out, kernel.Submitter{Author: "local"}))
	for line := range strings.Lines(out.String()) {
		answers = append(answers, answerOf(t, line))
	}
	return answers
}

func TestEachLineLeavesTheServerAlive(t *testing.T) {
	f := newFixture(t, nil, double)
	f.add(&verb.Verb{Name: "bug", Tool: "Panic.", Run: verb.Runs(func(*verb.Call, struct{}) verb.Result { panic("boom") })})
	expr := func(literal string) string {
		return `{"id":1,"method":"tools/call","params":{"name":"eval","arguments":{"expr":"` + literal + `"}}}`
	}
	tests := []struct{ name, line, want string }{
		{"not JSON", `{"id":1,`, ""},
		{"blank", " \r", ""},
		{"an array", `[{"id":1,"method":"ping"}]`, ""},
		{"null", `null`, ""},
		{"an id that is an object", `{"id":{},"method":"ping"}`, ""},
		{"a notification", `{"method":"notifications/initialized"}`, ""},
		{"a call with no id", `{"method":"tools/call","params":{"name":"ls"}}`, ""},
		{"a cancellation of nothing", `{"method":"notifications/cancelled","params":7}`, ""},
		{"a byte order mark and CRLF", "\uFEFF" + expr("1") + "\r", "ok: 1 : Int"},
		{"ping", `{"id":1,"method":"ping"}`, `"result":{}`},
		{"a ping with an array for params", `{"id":1,"method":"ping","params":[]}`, `"result":{}`},
		{"initialize", `{"id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05"}}`, `"protocolVersion":"2024-11-05","serverInfo":{"name":"oath","version":"oath-kernel/0.7"}`},
		{"a bare initialize", `{"id":1,"method":"initialize"}`, `"protocolVersion":"2025-06-18"`},
		{"capabilities", `{"id":1,"method":"initialize"}`, `"capabilities":{"resources":{},"tools":{}}`},
		{"a list with null params", `{"id":1,"method":"tools/list","params":null}`, `"name":"find_implies"`},
		{"an unknown method", `{"id":1,"method":"frobnicate"}`, "code -32601"},
		{"a method of the SDK alone", `{"id":1,"method":"prompts/list"}`, "code -32601"},
		{"a resource that is a file", `{"id":1,"method":"resources/read","params":{"uri":"file:///go.mod"}}`, "code -32"},
		{"a resource with no address", `{"id":1,"method":"resources/read"}`, "code -32"},
		{"no params", `{"id":1,"method":"tools/call"}`, "code -32602"},
		{"bad params", `{"id":1,"method":"tools/call","params":{"name":7}}`, "code -32602"},
		{"an unknown tool", callOf(1, "nope", nil), `failed: error: unknown tool "nope"`},
		{"a missing argument", callOf(1, "get", nil), `failed: error: bad arguments: get needs "name"`},
		{"a mistyped argument", callOf(1, "get", args{"name": 3}), `failed: error: bad arguments: "name" must be of type string`},
		{"a misspelt argument", callOf(1, "update", args{"name": "double", "dryrun": true}), `did you mean "dry_run"?`},
		{"a stray argument of a write", callOf(1, "put", args{"source": "(defn double [] [(x Int)] Int 0)", "dry_run": true}), `failed: error: bad arguments: put takes no argument "dry_run"`},
		{"a stray argument", callOf(1, "eval", args{"expr": "1", "why": 1}), `ok: 1 : Intwarning: eval takes no argument "why"`},
		{"invalid UTF-8", expr("\xff"), "invalid UTF-8"},
		{"half a surrogate pair", expr(`\ud83d `), "half of a surrogate pair"},
		{"a whole pair", expr(`1 ; \ud83d\ude00 \\ud83d`), "ok: 1 : Int"},
		{"a runtime error", expr("(/ 1 0)"), "failed: error: division by zero"},
		{"a panic", callOf(1, "bug", nil), "failed: error: bug hit a bug in the kernel"},
		{"2 MB of source", callOf(1, "put", args{"source": ";" + strings.Repeat("x", 2<<20) + "\n" + double}), "ok: ✓ double"},
		{"a line past the limit", expr(strings.Repeat(" ", maxMessage)), "code -32600"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			answers := f.script(t, tt.line, callOf(2, "eval", args{"expr": "(double 21)"}))
			if want := 1 + min(len(tt.want), 1); len(answers) != want {
				t.Fatalf("got %d answers, want %d: %.500v", len(answers), want, answers)
			}
			contains(t, "the answer", answers[0].String(), tt.want)
			if last := answers[len(answers)-1].String(); last != "ok: 42 : Int" {
				t.Errorf("the next call got %s", last)
			}
		})
	}
}

func TestAScriptRunsInOrder(t *testing.T) {
	var lines []string
	for i := range 10 { // all under one id, which must not hang the stream either
		lines = append(lines, callOf(1, "put", args{"source": fmt.Sprintf("(defn n [] [] Int %d)", i)}), callOf(1, "eval", args{"expr": "n"}))
	}
	answers := newFixture(t, nil).script(t, lines...)
	if len(answers) != len(lines) {
		t.Fatalf("got %d answers to %d calls", len(answers), len(lines))
	}
	for i := range 10 {
		if got, want := answers[2*i+1].String(), fmt.Sprintf("ok: %d : Int", i); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAScriptWaitsForALongSearch(t *testing.T) {
	for _, behind := range []int{1, 2 * maxQueued} { // the second hides the end of input
		synctest.Test(t, func(t *testing.T) {
			f := newFixture(t, nil)
			f.add(&verb.Verb{Name: "slow", Tool: "Sleep.", Effect: verb.Records, Run: verb.Runs(func(*verb.Call, struct{}) verb.Result {
				time.Sleep(time.Hour)
				return verb.Fail(errors.New("done"))
			})})
			lines := append([]string{callOf(1, "slow", nil)}, slices.Repeat([]string{callOf(2, "eval", args{"expr": "7"})}, behind)...)
			if answers := f.script(t, lines...); len(answers) != len(lines) || answers[0].String() != "failed: error: done" {
				t.Errorf("%d calls got %d answers, and the first is %s", len(lines), len(answers), answers[0])
			}
		})
	}
}

// converse returns the two ends of a conversation, and then how it ended.
func (f fixture) converse(ctx context.Context, t *testing.T) (say func(string), hear func() answer, done chan error) {
	inR, inW := io.Pipe()
	outR, outW := io.Pipe()
	t.Cleanup(func() { inW.Close(); outR.Close() })
	done = make(chan error, 1)
	go func() { done <- f.ServeStream(ctx, inR, outW, kernel.Submitter{}) }()
	lines := bufio.NewReader(outR)
	return func(line string) { io.WriteString(inW, line+"\n") }, func() answer {
		line, _ := lines.ReadString('\n')
		return answerOf(t, line)
	}, done
}

func cancellation(id int) string {
	return fmt.Sprintf(`{"method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func TestALongSearchLetsOthersBy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, nil)
		f.addStall("stall", verb.Records)
		say, hear, _ := f.converse(t.Context(), t)
		say(callOf(1, "stall", nil))
		say(callOf(2, "eval", args{"expr": "7"}))
		contains(t, "the first answer", hear().String(), "ok: 7 : Int")
		say(cancellation(1))
		contains(t, "the second answer", hear().String(), "failed: error: ", "canceled")
	})
}

func TestOnlyAPingOvertakesAWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, nil)
		f.addStall("stall", verb.Writes)
		say, hear, _ := f.converse(t.Context(), t)
		say(callOf(1, "stall", nil))
		say(callOf(2, "eval", args{"expr": "2"}))
		say(callOf(3, "eval", args{"expr": "3"}))
		say(`{"id":4,"method":"ping"}`)
		order := []any{hear().ID}
		time.Sleep(time.Hour)
		say(cancellation(2)) // which has not started, and so never will
		say(cancellation(1))
		if order = append(order, hear().ID, hear().ID); fmt.Sprint(order) != "[4 1 3]" {
			t.Errorf("answered in the order %v, want [4 1 3]", order)
		}
	})
}

func TestStoppingAStreamCancelsItsCalls(t *testing.T) {
	f := newFixture(t, nil)
	started, ended := f.addStall("stall", verb.Reads)
	ctx, stop := context.WithCancel(t.Context())
	in, w := io.Pipe()
	defer w.Close()
	go func() { io.WriteString(w, callOf(1, "stall", nil)+"\n"); <-started; stop() }()
	if err := f.ServeStream(ctx, in, io.Discard, kernel.Submitter{}); !errors.Is(err, context.Canceled) || len(ended) != 1 {
		t.Errorf("got %v with %d calls ended, want a cancellation with 1", err, len(ended))
	}
}

func FuzzParseRequest(f *testing.F) {
	for _, seed := range []string{callOf(1, "get", args{"name": "x"}), `{"id":"a","method":"initialize"}`, `{"params":{"_meta":{"oath/nonce":"n"}}}`, `["\ud83d\u`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		leadingID(message)
		parseMessage(message, batchProtocol)
		text.IsUnicodeJSON(message)
		req, err := parseRequest(message)
		if err != nil {
			return
		}
		stampOf(req.Params)
		// What is passed on to the SDK must mean what was checked.
		encoded, err := jsonrpc.EncodeMessage(req)
		must(t, err)
		again, err := parseRequest(encoded)
		if err != nil || again.Method != req.Method || again.IsCall() != req.IsCall() {
			t.Errorf("%q became %q: %v", message, encoded, err)
		}
	})
}
