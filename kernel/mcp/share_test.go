package mcp

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/oath/oath/internal/app/verb"
)

func TestACallHasABudgetOfMemory(t *testing.T) {
	f := newFixture(t, nil, `(data L [] (End) (More Int L)) (data Tree [] (Leaf) (BranchWithALongName Tree Tree))
		(defn doubled [] [(n Int) (t Tree)] Tree (if (== n 0) t (doubled (- n 1) (BranchWithALongName t t))))
		(defn big [] [(n Int) (x Int)] Int (if (== n 0) x (big (- n 1) (* x x))))
		(defn copies [] [(n Int) (x Int)] L (if (== n 0) (End) (More (+ x n) (copies (- n 1) x))))
		(defn hoard [] [(n Int)] Bool (let (x Int (big 20 2)) (== (copies n x) (copies n x))))`)
	url := f.listen(t, team())
	ask := func(tool string, arguments args) string {
		return post(t, url, callOf(1, tool, arguments), bearing(readerToken))
	}
	const refusal = "the memory that the call's values take is over the limit of 268435456 bytes"
	// Each of the 2n numbers is an eighth of a megabyte.
	contains(t, "eval", ask("eval", args{"expr": "(hoard 1500)"}), "failed: ", refusal)
	contains(t, "call", ask("call", args{"name": "hoard", "args": "[1500]"}), "failed: ", refusal)
	contains(t, "check", ask("check", args{"source": "(defn f [] [] Int 1500 (prop p [] (hoard (f))))"}), refusal)
	contains(t, "a large answer", ask("eval", args{"expr": "(doubled 20 (Leaf))"}), "failed: ", refusal)
	long := `(defn s [] [] Int "\";` + strings.Repeat("a", 200_000) + `")`
	contains(t, "long literals", ask("check", args{"source": strings.Repeat(long, 5)}), "failed: ", refusal)
	contains(t, "much code", ask("check", args{"source": strings.Repeat(double, 50_000)}), "failed: ", refusal)
	contains(t, "a long comment", ask("check", args{"source": double + "; " + strings.Repeat(long, 20)}), "ok: ✓ double")
	contains(t, "within the budget", ask("eval", args{"expr": "(hoard 400)"}), "ok: true")
}

func TestOneCallerLeavesRoomForOthers(t *testing.T) {
	f := newFixture(t, nil)
	f.Server = New(f.kernel, Options{MaxSearches: 2})
	started, _ := f.addStall("stall", verb.Reads)
	url := f.listen(t, team())
	stall := callOf(1, "stall", nil)

	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	statuses := make(chan int, maxRequests)
	for range maxRequests/2 + 1 {
		go func() {
			status, _, _ := send(ctx, "POST", url, stall, bearing(readerToken))
			statuses <- status
		}()
	}
	select {
	case status := <-statuses:
		if status != http.StatusServiceUnavailable {
			t.Fatalf("the request past a caller's share got %d", status)
		}
	case <-time.After(time.Minute):
		t.Fatal("one caller holds more than half of the requests")
	}
	<-started
	if len(started) > 0 {
		t.Fatal("one caller has both searches")
	}
	go send(ctx, "POST", url, stall, bearing(writerToken))
	<-started
}

func TestACallersLargeBodiesTakeTurns(t *testing.T) {
	f := newFixture(t, nil)
	started, _ := f.addStall("stall", verb.Reads)
	url, padding := f.listen(t, team()), strings.Repeat(" ", maxMessage/2)
	first, leave := context.WithCancel(t.Context())
	defer leave()
	go send(first, "POST", url, callOf(1, "stall", nil)+padding, bearing(readerToken))
	<-started

	ls := callOf(1, "ls", nil)
	contains(t, "a small one", post(t, url, ls, bearing(readerToken)), "ok: ")
	contains(t, "another caller's", post(t, url, ls+padding, bearing(writerToken)), "ok: ")
	impatient, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	if status, _, _ := send(impatient, "POST", url, ls+padding, bearing(readerToken)); status != 0 {
		t.Errorf("a second large body did not wait: %d", status)
	}
	leave()
	contains(t, "after the first", post(t, url, ls+padding, bearing(readerToken)), "ok: ")
}
