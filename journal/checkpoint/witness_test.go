package checkpoint

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv/litewitness"
)

// A wiretap notes the old size and the status of each request.
type wiretap struct{ seen []string }

func (w *wiretap) RoundTrip(req *http.Request) (*http.Response, error) {
	old, _, _ := bytes.Cut(must(io.ReadAll(must(req.GetBody()))), []byte("\n"))
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err == nil {
		w.seen = append(w.seen, fmt.Sprintf("%s: %d", old, resp.StatusCode))
	}
	return resp, err
}

func TestRealWitness(t *testing.T) {
	real := litewitness.Start(t, "witness.example/one")
	steps := []struct {
		name      string
		journal   string
		old       int64
		requests  string
		wantError string
	}{
		{"unknown to the witness", history(50, 0), 0, "[old 0: 403]", "unknown log"},
		{"first", history(50, 0), 0, "[old 0: 200]", ""},
		{"old size not known", history(100, 0), 0, "[old 0: 409 old 50: 200]", ""},
		{"again", history(100, 0), 100, "[old 100: 200]", ""},
		{"cut short", history(99, 0), 0, "[old 0: 409]", "cut short: it has 99 entries, and the checkpoint covers 100"},
		{"forked at the same size", history(100, 60), 50, "[old 50: 409 old 100: 422]", "forked"},
		{"forked and longer", history(120, 60), 0, "[old 0: 409 old 100: 422]", "its first 100 entries"},
		{"old size known", history(120, 0), 100, "[old 100: 200]", ""},
	}
	for i, step := range steps {
		if i == 1 {
			real.AddLog(t, must(VerifierKey(origin, pubOf(1))))
		}
		tap := new(wiretap)
		tree, c := signed(t, step.journal)
		cosigned, err := Witness{URL: real.URL, Client: &http.Client{Transport: tap}}.Cosign(t.Context(), tree, c, step.old)
		if got := fmt.Sprint(tap.seen); got != step.requests {
			t.Errorf("%s: requests %s, want %s", step.name, got, step.requests)
		}
		if step.wantError != "" {
			if !is[*WitnessError](err) || !strings.Contains(err.Error(), step.wantError) {
				t.Errorf("%s: got %v, want %q", step.name, err, step.wantError)
			}
			continue
		}
		if _, err := (Trust{Signer: pubOf(1), Witnesses: []string{real.Key}}).Check(must(cosigned, err)); err != nil {
			t.Errorf("%s: %v", step.name, err)
		}
	}
}

func TestWitnessThatMisbehaves(t *testing.T) {
	tree, c := signed(t, history(20, 0))
	_, other := signed(t, history(20, 1))
	key, byKey := cosigner("w")
	_, byStranger := cosigner("stranger")
	requests := 0
	tests := []struct {
		name   string
		status int
		answer func() string
		keys   []string
		want   string
	}{
		{"an unknown key beside the known", 200, func() string { return byStranger(c) + byKey(c) }, []string{key}, ""},
		{"only an unknown key", 200, func() string { return byStranger(c) }, []string{key}, "no cosignature by a known key"},
		{"a false cosignature", 200, func() string { return byKey(other) }, []string{key}, "does not verify"},
		{"nothing", 200, func() string { return "" }, nil, "not a cosignature"},
		{"a web page", 200, func() string { return "<html>\n" }, nil, "not a cosignature"},
		{"text of its own", 200, func() string { return "more\n\n" + byKey(c) }, nil, "not a cosignature"},
		{"a size that keeps moving", 409, func() string { return fmt.Sprintln(requests) }, nil, "HTTP 409"},
		{"the same size and another root", 409, func() string { return "20\n" }, nil, "forked"},
		{"a conflict with no size", 409, func() string { return "busy" }, nil, `"busy"`},
		{"a redirect", 307, func() string { return "" }, nil, "HTTP 307"},
		{"terminal codes", 500, func() string { return "\x1b[2J" }, nil, `"\x1b[2J"`},
	}
	for _, tt := range tests {
		requests = 0
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if requests++; r.Method != "POST" || r.URL.Path != "/prefix/add-checkpoint" {
				t.Errorf("%s: got %s %s", tt.name, r.Method, r.URL)
			}
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(tt.status)
			io.WriteString(w, tt.answer())
		}))
		cosigned, err := Witness{URL: server.URL + "/prefix/", Keys: tt.keys}.Cosign(t.Context(), tree, c, 0)
		server.Close()
		if tt.want == "" {
			if err != nil || strings.Contains(cosigned.String(), "stranger") || !strings.Contains(cosigned.String(), "— w ") {
				t.Errorf("%s: got %v, %v", tt.name, cosigned, err)
			}
		} else if refusal, ok := errors.AsType[*WitnessError](err); !ok || refusal.Status != tt.status || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s: got %v, want %q", tt.name, err, tt.want)
		}
	}
}
