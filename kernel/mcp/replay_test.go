package mcp

import (
	"crypto"
	"crypto/rand"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/app/wire"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp/remote"
)

// stampFor returns a fresh stamp for the registry at url.
func stampFor(t *testing.T, url string) wire.Stamp {
	resp, err := http.Head(url)
	must(t, err)
	resp.Body.Close()
	return wire.Stamp{Time: time.Now(), Nonce: rand.Text(), Instance: resp.Header.Get(wire.InstanceHeader), Host: "127.0.0.1"}
}

func stampedCall(tool string, arguments args, stamp wire.Stamp) string {
	body, _ := json.Marshal(args{"id": 1, "method": "tools/call", "params": args{"name": tool, "arguments": arguments, "_meta": stamp}})
	return string(body)
}

func TestStamps(t *testing.T) {
	f, public, strict := newFixture(t, nil), team(), team()
	public.Public, strict.RequireNonce, strict.Hosts = true, true, []string{"oath.example"}
	lax, demanding := f.listen(t, public), f.listen(t, strict)
	put := func(url string, change func(*wire.Stamp)) string {
		stamp := stampFor(t, url)
		change(&stamp)
		return stampedCall("put", args{"source": double}, stamp)
	}
	asIs := func(*wire.Stamp) {}
	nowhere := func(s *wire.Stamp) { s.Instance, s.Host = "", "" }
	named := func(s *wire.Stamp) { s.Host = "Oath.example" }
	early := func(s *wire.Stamp) { s.Time = s.Time.Add(-4 * time.Minute) }
	bare, once, unbound := callOf(1, "ls", nil), put(lax, asIs), put(lax, nowhere)
	for _, tt := range []struct {
		name, url  string
		key        crypto.Signer
		body, want string
	}{
		{"a read with no stamp", lax, writerKey, bare, "ok: "},
		{"a write with no stamp", lax, writerKey, callOf(1, "put", args{"source": double}), "this request is read-only"},
		{"no stamp where one is due", demanding, writerKey, bare, "401 this registry wants"},
		{"a stamp", lax, writerKey, once, "ok: ✓ double"},
		{"the stamp again", lax, writerKey, once, "401 bad stamp: this request is a replay"},
		{"the stamp elsewhere", demanding, writerKey, once, "401 the stamp is for another registry"},
		{"another key's use of the nonce", lax, strangerKey, once, "is read-only here"},
		{"and that again", lax, strangerKey, once, "this request is a replay"},
		{"relayed by another host", lax, writerKey, put(lax, named), "401 the stamp is for another host"},
		{"a host that is listed", demanding, writerKey, put(demanding, named), "ok: ✓ double"},
		{"a stamp for no registry", lax, writerKey, unbound, "this request is read-only"},
		{"and that again", lax, writerKey, unbound, "this request is a replay"},
		{"and where one is due", demanding, writerKey, unbound, "401 this registry wants"},
		{"and from before a restart", lax, writerKey, put(lax, func(s *wire.Stamp) { nowhere(s); early(s) }), "before the registry started"},
		{"a slow clock", lax, writerKey, put(lax, early), "ok: ✓ double"},
		{"too old", lax, writerKey, put(lax, func(s *wire.Stamp) { s.Time = s.Time.Add(-time.Hour) }), "from the registry's clock"},
		{"too new", lax, writerKey, put(lax, func(s *wire.Stamp) { s.Time = s.Time.Add(time.Hour) }), "from the registry's clock"},
		{"half a stamp", lax, writerKey, put(lax, func(s *wire.Stamp) { s.Nonce = "" }), "401 bad stamp: params._meta must hold both"},
	} {
		contains(t, tt.name, postSigned(t, tt.url, tt.key, tt.body), tt.want)
	}
}

func TestTheHostsThatARegistryAnswersTo(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of a certificate for example.com
	defer lender.Close()
	access, local := Access{certificates: lender.TLS.Certificates}, &net.TCPAddr{IP: net.ParseIP("192.0.2.1")}
	for host, want := range map[string]bool{
		"localhost": true, "::1": true, "192.0.2.1": true, "example.com": true,
		"": false, "192.0.2.2": false, "example.org": false, "localhost.example.org": false,
	} {
		if got := access.answersTo(host, local); got != want {
			t.Errorf("%q: got %v", host, got)
		}
	}
}

// Each of these statements cites a parent that is current again.
func TestAStatementWithNoStampIsTakenOnce(t *testing.T) {
	f := newFixture(t, nil)
	url, holder := f.listen(t, team()), pubkeyOf(writerKey)
	submit := func(body string) string {
		contains(t, "the first time", postSigned(t, url, writerKey, body), "ok: ")
		return body
	}
	publication := func(license string) string {
		const source = "(defn w/one [] [] Int 1)"
		plan, err := f.kernel.PlanPublication(t.Context(), f.kernel.As(""), []kernel.Source{{Text: []byte(source)}}, holder, license)
		must(t, err)
		signed, err := envelope.Seal(writerKey, plan[0].Statement)
		must(t, err)
		return callOf(1, "put", args{"source": source, "envelope": string(signed.Octets), "signature": signed.Signature})
	}
	delegation := func(op envelope.Op) args {
		signed, err := envelope.Seal(writerKey, &envelope.Delegation{Op: op, Namespace: "w/*", Subject: pubkeyOf(strangerKey), Authority: holder, AuthorityRev: "1", Pubkey: holder})
		must(t, err)
		return args{"envelope": envelope.ToBase64(signed.Octets), "signature": signed.Signature}
	}
	submit(callOf(1, "reserve", reservation(t, writerKey, "w/*")))
	submit(publication("Apache-2.0"))
	captured := []string{submit(publication("MIT")), submit(callOf(1, "delegate", delegation(envelope.Grant)))}
	submit(publication("GPL-3.0-only"))
	submit(callOf(1, "delegate", delegation(envelope.Revoke)))

	before := f.files(t)
	for _, body := range captured {
		contains(t, "again", postSigned(t, url, writerKey, body), "this request is read-only")
	}
	if diff := cmp.Diff(before, f.files(t)); diff != "" {
		t.Errorf("a replay changed the store:\n%s", diff)
	}
	submit(stampedCall("delegate", delegation(envelope.Grant), stampFor(t, url)))
}

func TestAClientOutlivesARestart(t *testing.T) {
	f := newFixture(t, nil)
	var running atomic.Pointer[http.Handler]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*running.Load()).ServeHTTP(w, r) }))
	defer server.Close()
	client, err := remote.New(server.URL, remote.Options{Key: writerKey})
	must(t, err)
	for _, source := range []string{double, quad} {
		running.Store(new(f.Handler(team())))
		_, err := client.Call(t.Context(), "put", args{"source": source})
		must(t, err)
	}
}

func TestANonceOutlivesItsTimestamp(t *testing.T) {
	// Wherever it falls in a generation, and with the latest timestamp that passes.
	for offset := time.Duration(0); offset <= 2*maxSkew; offset += time.Minute {
		var n nonces
		start := time.Unix(1e9, 0)
		used := &wire.Stamp{Time: start.Add(offset + maxSkew), Nonce: "used"}
		for at := time.Duration(0); at < 7*maxSkew; at += 30 * time.Second {
			now := start.Add(at)
			must(t, n.admit("key", &wire.Stamp{Time: now, Nonce: at.String()}, now))
			if at >= offset && (n.admit("key", used, now) == nil) != (at == offset) {
				t.Fatalf("first used at %v; the answer at %v is wrong", offset, at)
			}
		}
		if held := len(n.young) + len(n.aged); held > 43 {
			t.Errorf("%d nonces are held after 70 requests", held)
		}
	}
}
