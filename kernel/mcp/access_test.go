package mcp

import (
	"crypto"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/envelope/keys"
	"github.com/oath/oath/internal/app/verb"
	"github.com/oath/oath/internal/app/wire"
	"github.com/oath/oath/internal/dev/testenv/sshagent"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/internal/journaltest"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/mcp/remote"
)

const (
	writerToken = "writer-0123456789"
	readerToken = "reader-0123456789"
	// posingToken has the writer's key as its principal.
	posingToken = "posing-0123456789"
)

var writerKey, strangerKey = journaltest.KeyOf("writer"), journaltest.KeyOf("stranger")

func pubkeyOf(key crypto.Signer) string {
	pubkey, _ := envelope.Principal(key)
	return pubkey
}

func team() Access {
	return Access{Keys: []string{pubkeyOf(writerKey)}, Tokens: map[string]Grant{
		writerToken: {Principal: "alice", Write: true},
		readerToken: {Principal: "rob"},
		posingToken: {Principal: pubkeyOf(writerKey), Write: true},
	}}
}

func signing(key crypto.Signer, body string) headers {
	signature, _ := envelope.Sign(key, []byte(body))
	return headers{wire.PubkeyHeader: pubkeyOf(key), wire.SignatureHeader: signature}
}

func postSigned(t *testing.T, url string, key crypto.Signer, body string) string {
	t.Helper()
	return post(t, url, body, signing(key, body))
}

func reservation(t *testing.T, key crypto.Signer, pattern envelope.Pattern) args {
	signed, err := envelope.Seal(key, &envelope.Reservation{Namespace: pattern, Authority: envelope.None, AuthorityRev: "0", Pubkey: pubkeyOf(key)})
	must(t, err)
	return args{"envelope": envelope.ToBase64(signed.Octets), "signature": signed.Signature}
}

func TestOnlyAWriterChangesTheStore(t *testing.T) {
	f := newFixture(t, z3test.Solver(t), double, quad, doubled, farWrong)
	public := team()
	public.Public = true
	url := f.listen(t, public)
	// One set of arguments with which every tool would do its most.
	arguments := func(tool string) args {
		all := args{
			"name": "quad", "name_b": "double", "record": true, "source": wanted, "expr": "1", "prop": "zero",
			"lemmas": []string{"double.twice"}, "mutant": "0", "reason": "same", "names": []string{"small"},
			"topic": "language", "type": "(-> Int Int)", "words": "twice", "args": []int{1},
		}
		switch tool {
		case "explore":
			all["name"], all["prop"] = "small", "always"
		case "get":
			all["source"] = true
		case "prove":
			delete(all, "prop")
		}
		for name, value := range reservation(t, strangerKey, "mine/*") {
			all[name] = value
		}
		for name := range all {
			if !slices.ContainsFunc(f.tools[tool].ToolParams(), func(p verb.Param) bool { return p.Name == name }) {
				delete(all, name)
			}
		}
		return all
	}
	before := f.files(t)
	for name, tool := range f.tools {
		body := callOf(1, name, arguments(name))
		unstamped := body
		if name == "reserve" || name == "delegate" { // a new statement needs no stamp
			unstamped = callOf(1, name, nil)
		}
		for _, got := range []string{post(t, url, body, bearing(readerToken)), postSigned(t, url, strangerKey, body), postSigned(t, url, writerKey, unstamped)} {
			switch {
			case tool.Project:
				contains(t, name, got, "failed: error: unknown tool")
			case tool.Effect == verb.Writes || name == "hint":
				contains(t, name, got, "failed: error: ", "read-only")
			case tool.Effect == verb.Records:
				contains(t, name, got, "ok: ", "nothing was recorded")
			case name != "diff": // quad has no earlier version
				contains(t, name, got, "ok: ")
			}
		}
		if diff := cmp.Diff(before, f.files(t)); diff != "" {
			t.Fatalf("%s changed the store:\n%s", name, diff)
		}
	}
	for _, name := range []string{"explore", "prove", "mutate", "cross", "hint"} {
		post(t, url, callOf(1, name, arguments(name)), bearing(writerToken))
		after := f.files(t)
		if cmp.Equal(before, after) {
			t.Errorf("%s records nothing for a writer either, so it was not tested", name)
		}
		before = after
	}
}

func TestThePrincipalReplacesTheAuthor(t *testing.T) {
	url := newFixture(t, nil).listen(t, team())
	post(t, url, callOf(1, "put", args{"source": double, "author": "mallory"}), bearing(writerToken))
	postSigned(t, url, writerKey, stampedCall("put", args{"source": quad, "author": "mallory"}, stampFor(t, url)))
	post(t, url, callOf(1, "cross", args{"name": "double", "name_b": "quad", "record": true, "author": "mallory"}), bearing(writerToken))
	log := post(t, url, callOf(1, "log", nil), bearing(readerToken))
	contains(t, "log", log, "alice                ✓ accepted   double", pubkeyOf(writerKey)+" ✓ accepted   quad", "×cross×")
	if strings.Contains(log, "mallory") {
		t.Errorf("the claimed author was journaled:\n%s", log)
	}
}

func TestOnlyASignatureCarriesAuthority(t *testing.T) {
	f := newFixture(t, nil)
	url := f.listen(t, team())
	reserve := reservation(t, writerKey, "w/*")
	contains(t, "by token", post(t, url, callOf(1, "reserve", reserve), bearing(posingToken)), "failed: error: a signed statement is taken only")
	contains(t, "by the wrong tool", postSigned(t, url, writerKey, callOf(1, "delegate", reserve)), "delegate takes no oath-reserve/1 statement")
	contains(t, "another's", postSigned(t, url, writerKey, callOf(1, "reserve", reservation(t, strangerKey, "w/*"))), "failed: error: ")
	contains(t, "signed", postSigned(t, url, writerKey, callOf(1, "reserve", reserve)), "ok: ✓ reserved w/*")

	const source = "(defn w/one [] [] Int 1)"
	contains(t, "a token named as the key", post(t, url, callOf(1, "put", args{"source": source}), bearing(posingToken)), "BLOCKED")
	plan, err := f.kernel.PlanPublication(t.Context(), f.kernel.As(""), []kernel.Source{{Text: []byte(source)}}, pubkeyOf(writerKey), "MIT")
	must(t, err)
	signed, err := envelope.Seal(writerKey, plan[0].Statement)
	must(t, err)
	statement := args{"source": source, "envelope": string(signed.Octets), "signature": signed.Signature}
	publish := callOf(1, "put", statement)
	contains(t, "an envelope by token", post(t, url, publish, bearing(posingToken)), "failed: error: a signed statement is taken only")
	contains(t, "a publication", postSigned(t, url, writerKey, publish), "ok: ✓ w/one")
	contains(t, "the same again", postSigned(t, url, writerKey, stampedCall("put", statement, stampFor(t, url))), "REJECTED")
}

func TestARegistryIsPrivateByDefault(t *testing.T) {
	f, ls := newFixture(t, nil), callOf(1, "ls", nil)
	contains(t, "the zero Access", postSigned(t, f.listen(t, Access{}), strangerKey, ls), "401 this registry is private")
	url := f.listen(t, team())
	contains(t, "a stranger", postSigned(t, url, strangerKey, ls), "401 this registry is private")
	contains(t, "a listed key", postSigned(t, url, writerKey, ls), "ok: ")
	contains(t, "a public registry", postSigned(t, f.listen(t, Access{Public: true}), strangerKey, ls), "ok: ")
}

func TestABadSignatureNeverFallsBackToAToken(t *testing.T) {
	url := newFixture(t, nil).listen(t, team())
	body := callOf(1, "ls", nil)
	good := signing(writerKey, body)
	for name, h := range map[string]headers{
		"of another body": signing(writerKey, body+" "),
		"by another key":  {wire.PubkeyHeader: pubkeyOf(writerKey), wire.SignatureHeader: signing(strangerKey, body)[wire.SignatureHeader]},
		"with no key":     {wire.SignatureHeader: good[wire.SignatureHeader]},
		"missing":         {wire.PubkeyHeader: good[wire.PubkeyHeader]},
		"empty":           {wire.PubkeyHeader: "", wire.SignatureHeader: ""},
		"by the identity": {wire.PubkeyHeader: "01" + strings.Repeat("0", 62), wire.SignatureHeader: "01" + strings.Repeat("0", 126)},
	} {
		contains(t, name, post(t, url, body, h, bearing(writerToken)), "401 bad request signature")
	}
}

func TestAnAgentSignsALongRequest(t *testing.T) {
	url, public := newFixture(t, nil).listen(t, team()), filepath.Join(t.TempDir(), "writer.pub")
	must(t, os.WriteFile(public, []byte(writerKey.Hex), 0o666))
	key, err := keys.Load(public, keys.Options{Agent: sshagent.Start(t, writerKey.PrivateKey)})
	must(t, err)
	client, err := remote.New(url, remote.Options{Key: key})
	must(t, err)
	reply, err := client.Call(t.Context(), "put", args{"source": double + strings.Repeat(" ", 300<<10)})
	must(t, err)
	contains(t, "the put", reply.Text, "✓ double")

	ls := callOf(1, "ls", nil)
	digested := signing(writerKey, string(wire.Digest([]byte(ls))))
	contains(t, "another body", post(t, url, ls+" ", digested, headers{wire.DigestHeader: "sha256"}), "401 bad request signature")
}

func TestAccessFiles(t *testing.T) {
	tokens, err := ParseTokens([]byte("\uFEFF{\r\n\"0123456789abcdef\": {\"principal\": \"al\"}}\r\n"))
	if err != nil || tokens["0123456789abcdef"] != (Grant{Principal: "al"}) {
		t.Errorf("got %v, %v", tokens, err)
	}
	for file, want := range map[string]string{
		`{}`: "no token",
		`{"secret-15-bytes": {"principal": "al"}}`:                    "shorter than 16",
		`{"al": {"principal": "secret-0123456789"}}`:                  "shorter than 16",
		`{"secret-0123456789": {}}`:                                   "no principal",
		`{"secret-0123456789 ": {"principal": "al"}}`:                 "outer space",
		`{"secret-0123456789": "al"}`:                                 "it must be an object like",
		`{"secret-0123456789": {"principal": "al", "write": "true"}}`: "it must be an object like",
		"{\n\"secret-0123456789\": {\"principal\": \"al\"},\n}":       "line 3 is not JSON",
	} {
		if _, err := ParseTokens([]byte(file)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q and no token", file, err, want)
		}
	}
	pubkey := pubkeyOf(writerKey)
	if keys, err := ParseKeys([]byte(`["` + strings.ToUpper(pubkey) + `"]`)); err != nil || keys[0] != pubkey {
		t.Errorf("got %v, %v", keys, err)
	}
	if _, err := ParseKeys([]byte(`["` + pubkey + `", "abc"]`)); err == nil || !strings.HasPrefix(err.Error(), "key 2: ") {
		t.Errorf("got %v, want an error about key 2", err)
	}
}

func FuzzParseTokens(f *testing.F) {
	f.Add([]byte(`{"0123456789abcdef": {"principal": "al", "write": true}}`))
	f.Add([]byte("\xff\xfe{\x00"))
	f.Fuzz(func(t *testing.T, file []byte) {
		tokens, _ := ParseTokens(file)
		for token, grant := range tokens {
			if len(token) < minTokenBytes || grant.Principal == "" {
				t.Errorf("accepted %q for %+v", token, grant)
			}
		}
	})
}
