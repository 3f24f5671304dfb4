package farm_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/oath/oath/internal/dev/testenv/natstest"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/farm"
)

func TestAnswersAreShared(t *testing.T) {
	r := newRig(t)
	worker := r.worker(smt.PinnedVersion)
	a := task("answer", "a")
	r.solve(r.client(farm.ClientOptions{}), a)
	r.solve(r.client(farm.ClientOptions{Fresh: true}), a)
	r.wantRuns("a", 2)
	if s := r.status(); len(s.Workers) != 1 || s.Workers[0].Done != 2 || s.Workers[0].Version != smt.PinnedVersion || s.Cached != 1 || s.CacheHits != 0 {
		t.Errorf("status %+v", s)
	}

	kill(worker) // the cache needs none, and serves a larger budget too
	a.Rlimit = 400_000_000
	r.solve(r.client(farm.ClientOptions{}), a)
	r.until("the hit is counted", func() bool { return r.status().CacheHits == 1 })
}

func TestEqualAttemptsRunOnce(t *testing.T) {
	r := newRig(t)
	r.worker(smt.PinnedVersion)
	r.worker(smt.PinnedVersion)
	var wg sync.WaitGroup
	for range 4 {
		c := r.client(farm.ClientOptions{})
		wg.Go(func() { r.solve(c, task("wait", "a")) })
	}
	r.untilRuns("a", 1)
	time.Sleep(2 * ackWait) // only its in-progress signals keep it from the idle worker
	if s := r.status(); s.Queued != 0 || s.Running != 1 {
		t.Errorf("status %+v", s)
	}
	r.release("a")
	wg.Wait()
	r.wantRuns("a", 1)
}

func TestCheapAttemptsOvertakeLongOnes(t *testing.T) {
	r := newRig(t)
	r.worker(smt.PinnedVersion)
	c := r.client(farm.ClientOptions{})
	var wg sync.WaitGroup
	for _, budget := range []uint64{4_000_000, 400_000_000, 400_000_001} {
		wg.Go(func() { r.solve(c, smt.Attempt{Script: task("wait", "long").Script, Rlimit: budget}) })
	}
	r.until("two run and one waits", func() bool { s := r.status(); return s.Running == 2 && s.Queued == 1 })
	r.solve(c, task("answer", "cheap"))
	r.release("long")
	wg.Wait()
}

func TestWorkGoesToItsVersion(t *testing.T) {
	r := newRig(t)
	r.worker("4.8.12")
	a := task("answer", "a")
	r.solve(r.client(farm.ClientOptions{Version: "4.8.12"}), a)
	_, err := r.client(farm.ClientOptions{Patience: time.Millisecond}).Solve(t.Context(), a)
	if !errors.Is(err, farm.ErrNoWorker) || !errors.Is(err, smt.ErrNoSolver) {
		t.Errorf("got %v, want ErrNoWorker", err)
	}
	wantError(t, err, "no worker has Z3 4.16.0")
	r.wantRuns("a", 1)
	if s := r.status(); s.Queued != 0 {
		t.Errorf("the refused attempt was left behind: %+v", s)
	}
}

func TestScriptAndAnswerLargerThanAMessage(t *testing.T) {
	r := newRig(t)
	r.worker(smt.PinnedVersion)
	c := r.client(farm.ClientOptions{})
	a := task("answer", "a")
	a.Script += ";" + strings.Repeat("x", 3<<20)
	r.solve(c, a)

	a.Script = strings.Repeat(" ", 64<<20+1)
	_, err := c.Solve(t.Context(), a)
	wantError(t, err, "larger than 64 MiB")
}

func TestAbortsAreNotCached(t *testing.T) {
	r := newRig(t)
	r.worker(smt.PinnedVersion)
	c := r.client(farm.ClientOptions{})
	for range 2 {
		for act, want := range map[string]string{"overrun": "wall-clock cap", "crash": "signal: killed"} {
			_, err := c.Solve(t.Context(), task(act, act))
			if _, ok := errors.AsType[*farm.AbortError](err); !ok || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want an *AbortError with %q", act, err, want)
			}
		}
		a := task("babble", "babble")
		if answer, err := c.Solve(t.Context(), a); err != nil || smt.Judge(a, answer).Finding != smt.Invalid {
			t.Errorf("got %+v, %v", answer, err)
		}
	}
	r.wantRuns("overrun", 2)
	r.wantRuns("babble", 2)
	r.wantRuns("crash", 6) // another machine might have had the memory
}

func TestAllowancesAndStopsTravel(t *testing.T) {
	r := newRig(t)
	r.worker(smt.PinnedVersion)
	c := r.client(farm.ClientOptions{})
	for range 2 {
		a := task("allowance", "timed")
		a.Allowance = 1500 * time.Millisecond
		if got, err := c.Solve(t.Context(), a); err != nil || !strings.HasSuffix(got.Output, "; 1.5s") || !got.Unrepeatable {
			t.Errorf("got %+v, %v; want the allowance back, unrepeatable", got, err)
		}
		if _, err := c.Solve(t.Context(), task("stop", "stop")); !errors.Is(err, smt.ErrOverran) {
			t.Errorf("got %v, want ErrOverran", err)
		}
	}
	r.wantRuns("timed", 2)
	r.wantRuns("stop", 2)
}

// A client of ours would refuse these itself, so they are queued by hand.
func TestWorkerChecksWhatItIsSent(t *testing.T) {
	r := newRig(t)
	r.worker(smt.PinnedVersion)
	nc, err := nats.Connect(r.server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer nc.Close()
	notices, err := nc.SubscribeSync("oath.notice.>")
	if err != nil {
		t.Fatal(err)
	}
	const head = "; answer a\n"
	for _, tt := range []struct{ rlimit, script, want string }{
		{"1000", head + "(set-option :rlimit 0)(check-sat)", "set-option"},
		{"0", head + "(check-sat)", "budget 0"},
		{"", head + "(check-sat)", "no budget"},
		{"400000000", head + "(check-sat)", "does not match its subject"},
	} {
		id := sha256.Sum256(fmt.Appendf(nil, `"" %s 0 %s`, tt.rlimit, tt.script))
		msg := nats.NewMsg(fmt.Sprintf("oath.attempt.4_16_0.quick.%x", id))
		msg.Header.Set("Oath-Rlimit", tt.rlimit)
		msg.Data = []byte(tt.script)
		if err := nc.PublishMsg(msg); err != nil {
			t.Fatal(err)
		}
		notice, err := notices.NextMsg(time.Minute)
		if err != nil {
			t.Fatal(err)
		}
		if notice.Header.Get("Oath-Outcome") != "aborted" || !strings.Contains(string(notice.Data), tt.want) {
			t.Errorf("%q at %q: got %v %s", tt.script, tt.rlimit, notice.Header, notice.Data)
		}
	}
	r.wantRuns("a", 0)
}

func TestUnreachableFarm(t *testing.T) {
	t.Parallel()
	plain, guarded, dead := natstest.Start(t), natstest.Start(t, "-js", "--user", "me", "--pass", "secret"), natstest.Start(t)
	dead.Kill()
	with := func(credentials string, s *natstest.Server) farm.Server {
		return farm.Server{URL: strings.Replace(s.URL, "//", "//"+credentials+"@", 1)}
	}
	for want, server := range map[string]farm.Server{
		"cannot connect":          with("me:secret", dead),
		"nats-server -js":         {URL: plain.URL},
		"Authorization Violation": with("you:secret", guarded),
		"invalid":                 with("me:secret%", guarded),
	} {
		_, dialErr := farm.Dial(t.Context(), server, farm.ClientOptions{})
		_, inspectErr := farm.Inspect(t.Context(), server)
		serveErr := farm.Serve(t.Context(), server, scripted{}, farm.WorkerOptions{})
		for _, err := range []error{dialErr, inspectErr, serveErr} {
			wantError(t, err, want)
			if _, ok := errors.AsType[*farm.UnavailableError](err); !ok || strings.Contains(err.Error(), "secret") {
				t.Errorf("got %v, want an *UnavailableError with no password", err)
			}
		}
	}
	for _, server := range []farm.Server{with("me:secret", guarded), {URL: guarded.URL, Options: []nats.Option{nats.UserInfo("me", "secret")}}} {
		if _, err := farm.Inspect(t.Context(), server); err != nil || server.String() != guarded.URL {
			t.Errorf("%s: %v", server, err)
		}
	}
}

func TestInFlightGrowsWithTheFarm(t *testing.T) {
	r := newRig(t)
	c := r.client(farm.ClientOptions{})
	if n := c.InFlight(t.Context()); n != 256 {
		t.Errorf("with no workers: %d", n)
	}
	var wg sync.WaitGroup
	t.Cleanup(wg.Wait)
	for _, version := range []string{smt.PinnedVersion, smt.PinnedVersion, "4.8.12"} {
		wg.Go(func() { farm.Serve(t.Context(), r.server, scripted{version: version}, farm.WorkerOptions{Slots: 100}) })
	}
	r.until("all three serve", func() bool { return len(r.status().Workers) == 3 })
	r.until("two are counted", func() bool { return c.InFlight(t.Context()) == 400 })
}

func TestWorkerThatMayNotTakeWorkSaysSo(t *testing.T) {
	t.Parallel()
	config := filepath.Join(t.TempDir(), "server.conf")
	const users = `authorization { users = [{user: me, password: pw, permissions: {publish: {deny: "$JS.API.CONSUMER.MSG.NEXT.>"}}}] }`
	if err := os.WriteFile(config, []byte(users), 0o600); err != nil {
		t.Fatal(err)
	}
	server := farm.Server{URL: natstest.Start(t, "-js", "-c", config).URL, Options: []nats.Option{nats.UserInfo("me", "pw")}}
	wantError(t, farm.Serve(t.Context(), server, scripted{version: smt.PinnedVersion}, farm.WorkerOptions{}), "Permissions Violation")
}
