package mcp

import (
	"context"
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/oath/oath/internal/app/verb"
	"github.com/oath/oath/internal/app/wire"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp/remote"
)

// serve starts a registry on loopback. stop ends it, and returns how it ended.
func (f fixture) serve(t *testing.T, opts ListenerOptions) (url string, stop func() error) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- f.ServeListener(ctx, l, opts) }()
	stop = sync.OnceValue(func() error { http.DefaultClient.CloseIdleConnections(); cancel(); return <-done })
	t.Cleanup(func() { must(t, stop()) })
	return "http://" + l.Addr().String() + "/mcp", stop
}

func (f fixture) listen(t *testing.T, access Access) string {
	url, _ := f.serve(t, ListenerOptions{Access: access})
	return url
}

type headers = map[string]string

func bearing(token string) headers { return headers{"Authorization": "Bearer " + token} }

// send returns the status, content type and body of the response to a request.
func send(ctx context.Context, method, url, body string, all ...headers) (status int, kind, reply string) {
	req, _ := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	for _, h := range all {
		for name, value := range h {
			req.Header.Set(name, value)
		}
	}
	req.Host = req.Header.Get("Host")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, "", err.Error()
	}
	defer resp.Body.Close()
	content, _ := io.ReadAll(resp.Body)
	return resp.StatusCode, resp.Header.Get("Content-Type"), string(content)
}

// post returns an answer as [answer.String] does, or else the status and reason.
func post(t *testing.T, url, body string, all ...headers) string {
	t.Helper()
	status, _, reply := send(t.Context(), "POST", url, body, all...)
	if status != http.StatusOK {
		return fmt.Sprint(status, " ", reply)
	}
	return answerOf(t, reply).String()
}

func TestStatuses(t *testing.T) {
	url := newFixture(t, nil).listen(t, team())
	sum, reader := callOf(1, "eval", args{"expr": "(+ 1 2)"}), bearing(readerToken)
	const json, plain = "application/json", "text/plain"
	tests := []struct {
		name, method, body string
		auth, more         headers
		status             int
		kind, want         string
	}{
		{"the method comes first", "GET", "{", nil, nil, 405, plain, ""},
		{"then the token", "POST", "{", nil, nil, 401, plain, "needs a bearer token"},
		{"an unknown token", "POST", sum, bearing(readerToken + "x"), nil, 401, plain, "unknown token"},
		{"an empty token", "POST", sum, bearing(""), nil, 401, plain, "unknown token"},
		{"then the JSON", "POST", "{", reader, nil, 400, plain, "bad JSON"},
		{"a batch where there are none", "POST", "[" + sum + "]", reader, headers{"Mcp-Protocol-Version": "2025-06-18"}, 400, plain, "one JSON object"},
		{"a notification", "POST", `{"method":"anything"}`, reader, nil, 202, "", ""},
		{"a call with no initialize and no headers", "POST", sum, reader, nil, 200, json, `"text":"3 : Int"`},
		{"curl's headers", "POST", sum, reader, headers{"Accept": "*/*", "Content-Type": "application/x-www-form-urlencoded"}, 200, json, `"isError":false`},
		{"a client that names events", "POST", sum, reader, headers{"Accept": "text/event-stream"}, 200, "text/event-stream", `data: {"jsonrpc"`},
		{"progress with nowhere to go", "POST", `{"id":1,"method":"tools/call","params":{"name":"mutate","arguments":{"all":true},"_meta":{"progressToken":1}}}`, reader, nil, 200, json, `"isError":false`},
		{"initialize", "POST", `{"id":1,"method":"initialize"}`, reader, nil, 200, json, `"protocolVersion":"2025-06-18"`},
		{"an unknown method", "POST", `{"id":"a","method":"x"}`, reader, nil, 200, json, `"id":"a","error":{"code":-32601`},
		{"bad params", "POST", `{"id":1,"method":"tools/call"}`, reader, nil, 200, json, `"code":-32602`},
		{"a body at the limit", "POST", sum + strings.Repeat(" ", maxMessage-len(sum)), reader, nil, 200, json, "3 : Int"},
		{"and past it", "POST", sum + strings.Repeat(" ", maxMessage-len(sum)+1), reader, nil, 413, plain, "limit"},
		{"another origin", "POST", sum, reader, headers{"Origin": "https://elsewhere.example"}, 403, plain, "elsewhere.example"},
		{"a name that was pointed at loopback", "POST", sum, reader, headers{"Host": "elsewhere.example"}, 403, plain, "Host"},
	}
	for _, tt := range tests {
		status, kind, reply := send(t.Context(), tt.method, url, tt.body, tt.auth, tt.more)
		if status != tt.status || !strings.HasPrefix(kind, tt.kind) || !strings.Contains(reply, tt.want) {
			t.Errorf("%s: got %d %s %.300q, want %d %s with %q", tt.name, status, kind, reply, tt.status, tt.kind, tt.want)
		}
	}
	if status, _, reply := send(t.Context(), "GET", strings.Replace(url, "/mcp", "/healthz", 1), ""); status != 200 || reply != "ok\n" {
		t.Errorf("health: got %d %q", status, reply)
	}
}

func TestTheLogHasEachCallAndRefusalAndNoSecret(t *testing.T) {
	f := newFixture(t, nil)
	var log strings.Builder
	f.log = slog.New(slog.NewJSONHandler(&log, nil))
	url, stop := f.serve(t, ListenerOptions{Access: team()})
	ls := callOf(1, "ls", nil)
	post(t, url, ls, bearing(readerToken))
	post(t, url, ls, bearing(readerToken+"x"))
	post(t, url, ls, bearing(readerToken), headers{"Origin": "https://elsewhere.example"})
	const secret = "5ec2e7" // in each place where a caller can put text
	f.add(&verb.Verb{Name: "bug", Tool: "Panic.", Run: verb.Runs(func(*verb.Call, struct{}) verb.Result { panic(secret) })})
	for _, body := range []string{secret, `{"id":{"` + secret + `":1}}`, `{"id":1,"method":"` + secret + `"}`, callOf(1, secret, nil), callOf(1, "bug", nil), callOf(1, "check", args{"source": secret})} {
		post(t, url, body, bearing(readerToken))
	}
	post(t, url, ls, headers{"Origin": "https://" + secret})
	for _, key := range []string{secret, strings.Repeat(secret, 11)[:64], strings.Repeat(secret, 22)[:128]} {
		post(t, url, ls, headers{wire.PubkeyHeader: key, wire.SignatureHeader: secret})
	}
	stamp := stampFor(t, url)
	stamp.Host = secret
	postSigned(t, url, writerKey, stampedCall("ls", nil, stamp))
	must(t, stop())
	f.script(t, secret, `{"id":`+secret+`}`)
	fmt.Fprintf(connectionLog{f.log}, "bogus greeting %q", secret)
	contains(t, "the log", log.String(), `"msg":"call","tool":"ls"`, `"msg":"refused","status":401`, `"msg":"refused","status":403`)
	if strings.Contains(log.String(), readerToken) || strings.Contains(log.String(), secret) {
		t.Errorf("the log holds a caller's text:\n%s", &log)
	}
}

func TestASearchHoldsItsPlaceUntilItsClientLeaves(t *testing.T) {
	f := newFixture(t, nil)
	started, ended := f.addStall("stall", verb.Reads)
	url := f.listen(t, team())
	first, leave := context.WithCancel(t.Context())
	go send(first, "POST", url, callOf(1, "stall", nil), bearing(readerToken))
	<-started
	go send(t.Context(), "POST", url, callOf(1, "stall", nil), bearing(readerToken))
	contains(t, "a light call", post(t, url, callOf(1, "eval", args{"expr": "1"}), bearing(readerToken)), "ok: 1 : Int")
	if len(started) > 0 {
		t.Error("two searches ran in one place")
	}
	leave()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the first search ended with %v", err)
	}
	<-started
}

func TestCallTimeout(t *testing.T) {
	f := newFixture(t, nil)
	f.addStall("stall", verb.Reads)
	url, _ := f.serve(t, ListenerOptions{Access: team(), CallTimeout: time.Millisecond})
	contains(t, "the answer", post(t, url, callOf(1, "stall", nil), bearing(readerToken)), "failed: error: ", "the registry stops a call after 1ms")
}

func TestStoppingAnswersTheCallsUnderWay(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	started, _ := f.addStall("stall", verb.Reads)
	url, stop := f.serve(t, ListenerOptions{Access: team()})
	go func() { <-started; stop() }()
	contains(t, "the answer", post(t, url, callOf(1, "stall", nil), bearing(readerToken)), "failed: error: the registry is stopping")
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of a certificate, and a client that trusts it
	defer lender.Close()
	url, _ := newFixture(t, nil).serve(t, ListenerOptions{Access: team(), TLS: &tls.Config{Certificates: lender.TLS.Certificates}})
	client, err := remote.New(strings.Replace(url, "http:", "https:", 1), remote.Options{Token: readerToken, Transport: lender.Client().Transport})
	must(t, err)
	reply, err := client.Call(t.Context(), "eval", args{"expr": "1"})
	if err != nil || reply.Text != "1 : Int" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}

// beyondLoopback is a listener on loopback that claims otherwise.
type beyondLoopback struct{ net.Listener }

func (beyondLoopback) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func TestBeyondLoopbackARegistryNeedsTLS(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for plain, want := range map[bool]error{false: ErrInTheClear, true: nil} {
		l, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		err = newFixture(t, nil).ServeListener(ended, beyondLoopback{l}, ListenerOptions{PlainHTTP: plain})
		if !errors.Is(err, want) {
			t.Errorf("PlainHTTP %v: got %v", plain, err)
		}
	}
}

var storm = flag.Duration("storm", 0, "have the fifty clients go on for this long")

func TestFiftyClientsLoseNothing(t *testing.T) {
	f := newFixture(t, nil)
	url := f.listen(t, team())
	var acknowledged sync.Map
	var puts atomic.Int64
	var clients sync.WaitGroup
	deadline := time.Now().Add(*storm)
	for c := range 50 {
		clients.Go(func() {
			opts := remote.Options{Token: writerToken}
			if c%2 == 0 {
				opts = remote.Options{Key: writerKey}
			}
			client, _ := remote.New(url, opts)
			for i := 0; i < 2 || time.Now().Before(deadline); i++ {
				name, value := fmt.Sprintf("c%d-%d", c, i), c*1_000_000+i
				// Each put has a name of its own, and one that all contend for.
				reply, err := client.Call(t.Context(), "put", args{"source": fmt.Sprintf("(defn %s [] [] Int %d) (defn shared [] [] Int (+ 1 %[1]s))", name, value)})
				if err != nil || strings.Count(reply.Text, "✓") != 2 {
					t.Errorf("%s: %v\n%s", name, err, reply.Text)
					return
				}
				acknowledged.Store(name, fmt.Sprint(value))
				puts.Add(1)
			}
		})
	}
	clients.Wait()
	for name, value := range acknowledged.Range {
		if got, err := f.kernel.Eval(t.Context(), name.(string)); err != nil || got.Value != value {
			t.Errorf("%s is %v, %v; want %s", name, got, err, value)
		}
	}
	verdict, err := f.kernel.Log(t.Context(), nil, func(*journal.Record) error { return nil })
	must(t, err)
	if len(verdict.Findings) > 0 || verdict.Entries != 2*puts.Load() {
		t.Errorf("after %d puts the journal has %d entries and the findings %v", puts.Load(), verdict.Entries, verdict.Findings)
	}
	report, err := kernel.Fsck(t.Context(), f.dir)
	if err != nil || len(report.Problems) > 0 {
		t.Errorf("fsck: %+v, %v", report, err)
	}
	t.Logf("%d puts, %d journal entries", puts.Load(), verdict.Entries)
}
