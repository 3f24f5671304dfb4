package cli_test

import (
	"bufio"
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nkeys"

	"github.com/oath/oath/internal/dev/testenv/natstest"
	"github.com/oath/oath/internal/dev/testenv/z3test"
)

// A farmUser runs oath with a store and a cache of its own.
type farmUser struct {
	t   *testing.T
	env []string
}

func newFarmUser(t *testing.T, env ...string) farmUser {
	dir := t.TempDir()
	return farmUser{t, append([]string{"OATH_FARM=", "OATH_STORE=" + filepath.Join(dir, "store"), "OATH_CACHE=" + filepath.Join(dir, "cache")}, env...)}
}

func (u farmUser) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), "oath", args...)
	cmd.Env = append(os.Environ(), u.env...)
	return cmd
}

// run requires an exit code, and returns what was printed.
func (u farmUser) run(code int, args ...string) (stdout, stderr string) {
	u.t.Helper()
	var out, errs bytes.Buffer
	cmd := u.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		u.t.Fatalf("oath %v: %v, want exit code %d\n%s", args, err, code, &errs)
	}
	return out.String(), errs.String()
}

// says requires an exit code, and a text on either stream.
func (u farmUser) says(want string, code int, args ...string) {
	u.t.Helper()
	if stdout, stderr := u.run(code, args...); !strings.Contains(stdout+stderr, want) {
		u.t.Errorf("oath %v does not say %q:\n%s%s", args, want, stdout, stderr)
	}
}

// serve starts a worker, and waits until it is ready.
func (u farmUser) serve(args ...string) *exec.Cmd {
	u.t.Helper()
	cmd := u.command(append([]string{"solver", "serve", "-j", "1"}, args...)...)
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { cmd.Wait() })
	var said strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(log, &said)); lines.Scan(); {
		if strings.Contains(lines.Text(), "msg=serving") {
			go io.Copy(io.Discard, log)
			return cmd
		}
	}
	u.t.Fatalf("the worker did not start:\n%s", &said)
	return nil
}

func TestFarmBehindTLSAndNKeys(t *testing.T) {
	z3test.Solver(t)
	dir := t.TempDir()
	write := func(name string, data []byte, err error) string {
		t.Helper()
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	// One certificate serves as authority, server and client.
	public, private, _ := ed25519.GenerateKey(nil)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true}
	template.Subject.CommonName = "farm"
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	cert := write("cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), err)
	der, err = x509.MarshalPKCS8PrivateKey(private)
	key := write("key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), err)
	pair, _ := nkeys.CreateUser()
	seed, err := pair.Seed()
	nkey := write("user.nk", seed, err)
	user, err := pair.PublicKey()
	config := write("server.conf", []byte("authorization { users = [{nkey: "+user+"}] }"), err)
	server := natstest.Start(t, "-js", "-c", config, "--tlsverify", "--tlscert", cert, "--tlskey", key, "--tlscacert", cert)

	u := newFarmUser(t, "OATH_FARM="+server.URL)
	u.says("certificate", 1, "solver", "status")
	u.env = append(u.env, "OATH_FARM_CA="+cert, "OATH_FARM_CERT="+cert, "OATH_FARM_KEY="+key)
	u.says("Authorization Violation", 1, "solver", "status")
	u.says("workers  0", 0, "solver", "status", "--farm-nkey", nkey)
	u.serve("--farm-nkey", nkey)
	u.says("1 slots, 0 busy, 0 done", 0, "solver", "status", "--farm-nkey", nkey)
}

func TestProveOnAFarm(t *testing.T) {
	z3test.Pinned(t)
	source := filepath.Join(t.TempDir(), "twice.oath")
	const twice = `(defn twice [] [(n Int)] Int (+ n n)
  (prop doubles [(n Int)] (== (twice n) (* 2 n))))`
	if err := os.WriteFile(source, []byte(twice), 0o600); err != nil {
		t.Fatal(err)
	}
	server := natstest.Start(t, "-js")
	onFarm, noZ3 := "OATH_FARM="+server.URL, "OATH_Z3="+filepath.Join(t.TempDir(), "none")

	local := newFarmUser(t)
	local.says("name one with --farm", 1, "prove", source, "--recheck")
	want, _ := local.run(0, "prove", source, "--json")

	client := newFarmUser(t, onFarm, noZ3)
	client.says("no worker has Z3 4.16.0", 1, "prove", source)
	client.says("--recheck needs a solver here", 1, "prove", source, "--recheck")
	newFarmUser(t, onFarm).serve()
	if got, _ := client.run(0, "prove", source, "--json"); got != want || !strings.Contains(got, `"proven"`) {
		t.Errorf("on the farm:\n%s\nlocally:\n%s", got, want)
	}
	client.says(server.URL, 0, "explain", "twice")
	client.says("? no-solver", 2, "audit", "twice", "--profile", "strict") // a farm may only search
	newFarmUser(t, append(client.env, "OATH_Z3="+os.Getenv("OATH_Z3"))...).says("PASS", 0, "audit", "twice", "--profile", "strict")

	careful := newFarmUser(t, onFarm)
	careful.run(0, "prove", source)
	careful.run(0, "prove", source, "--recheck")
	if got, _ := careful.run(0, "explain", "twice"); strings.Contains(got, server.URL) || !strings.Contains(got, "Z3 4.16.0") {
		t.Errorf("a rechecked proof should trust only Z3:\n%s", got)
	}

	server.Kill()
	client.says("cannot connect", 1, "prove", source)
	client.says("? no-solver", 2, "audit", "twice", "--profile", "proven")
}
