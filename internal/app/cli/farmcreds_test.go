package cli_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nkeys"

	"github.com/oath/oath/internal/dev/testenv/natstest"
	"github.com/oath/oath/internal/dev/testenv/z3test"
)

// natsJWT returns issuer's token for subject, with the given NATS claims in JSON.
func natsJWT(issuer, subject nkeys.KeyPair, claims string) string {
	iss, _ := issuer.PublicKey()
	sub, _ := subject.PublicKey()
	payload, _ := json.Marshal(map[string]any{"iss": iss, "sub": sub, "iat": 1, "nats": json.RawMessage(claims)})
	encode := base64.RawURLEncoding.EncodeToString
	signed := encode([]byte(`{"typ":"JWT","alg":"ed25519-nkey"}`)) + "." + encode(payload)
	signature, _ := issuer.Sign([]byte(signed))
	return signed + "." + encode(signature)
}

func TestFarmBehindAnOperator(t *testing.T) {
	z3test.Solver(t)
	dir := t.TempDir()
	write := func(name, content string) string {
		t.Helper()
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	const unlimited = `"subs":-1,"data":-1,"payload":-1`
	operator, _ := nkeys.CreateOperator()
	system, _ := nkeys.CreateAccount()
	account, _ := nkeys.CreateAccount()
	user, _ := nkeys.CreateUser()
	systemKey, _ := system.PublicKey()
	accountKey, _ := account.PublicKey()
	seed, _ := user.Seed()
	config := fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload: {\n%[2]s: %q\n%s: %q\n}\n",
		write("operator.jwt", natsJWT(operator, operator, `{"type":"operator","version":2}`)),
		systemKey, natsJWT(operator, system, `{"type":"account","version":2,"limits":{`+unlimited+`,"conn":-1,"imports":-1,"exports":-1,"wildcards":true}}`),
		accountKey, natsJWT(operator, account, `{"type":"account","version":2,"limits":{`+unlimited+`,"conn":-1,"imports":-1,"exports":-1,"wildcards":true,"disk_storage":-1,"mem_storage":-1,"streams":-1,"consumer":-1}}`))
	server := natstest.Start(t, "-js", "-c", write("server.conf", config))
	creds := fmt.Sprintf("-----BEGIN NATS USER JWT-----\n%s\n------END NATS USER JWT------\n\n-----BEGIN USER NKEY SEED-----\n%s\n------END USER NKEY SEED------\n",
		natsJWT(account, user, `{"type":"user","version":2,`+unlimited+`}`), seed)

	u := newFarmUser(t, "OATH_FARM="+server.URL)
	u.says("Authorization Violation", 1, "solver", "status")
	u.says("missing.creds", 1, "solver", "status", "--farm-creds", filepath.Join(dir, "missing.creds"))
	u.says("workers  0", 0, "solver", "status", "--farm-creds", write("notepad.creds", "\uFEFF"+strings.ReplaceAll(creds, "\n", "\r\n")))
	u.env = append(u.env, "OATH_FARM_CREDS="+write("user.creds", creds))
	u.serve()
	u.says("proven: 1/1", 0, "prove", write("f.oath", "(defn f [] [(x Int)] Int (+ x x) (prop p [(x Int)] (== (f x) (* 2 x))))"))
}
