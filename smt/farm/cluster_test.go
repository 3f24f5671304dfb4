package farm_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/oath/oath/internal/dev/testenv/natstest"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/farm"
)

// A cluster is a rig on three servers.
type cluster struct {
	*rig
	nodes []*natstest.Server
}

func newCluster(t *testing.T) cluster {
	t.Parallel()
	c := cluster{&rig{TB: t, dir: t.TempDir()}, natstest.Cluster(t, 3)}
	c.server.URL = strings.Join([]string{c.nodes[0].URL, c.nodes[1].URL, c.nodes[2].URL}, ",")
	c.until("the leader knows all three servers", func() bool {
		probe := jetstream.StreamConfig{Name: "PROBE", Replicas: 3, Storage: jetstream.MemoryStorage}
		_, err := c.jetStream().CreateStream(t.Context(), probe)
		return err == nil
	})
	return c
}

func (r *rig) jetStream() jetstream.JetStream {
	nc, err := nats.Connect(r.server.URL)
	if err != nil {
		r.Fatal(err)
	}
	r.Cleanup(nc.Close)
	js, err := jetstream.New(nc)
	if err != nil {
		r.Fatal(err)
	}
	return js
}

// killLeader kills the server that leads the queue.
func (c cluster) killLeader() {
	queue, err := c.jetStream().Stream(c.Context(), "OATH_ATTEMPTS")
	if err != nil {
		c.Fatal(err)
	}
	var leader int
	if _, err := fmt.Sscanf(queue.CachedInfo().Cluster.Leader, "n%d", &leader); err != nil {
		c.Fatal(err)
	}
	c.nodes[leader].Kill()
}

func TestNoAttemptIsLostWithTheLeader(t *testing.T) {
	c := newCluster(t)
	c.worker(smt.PinnedVersion)
	client := c.client(patient)
	var wg sync.WaitGroup
	for i := range 10 {
		a := task("wait", "a")
		a.Script += fmt.Sprintf("; %d", i)
		wg.Go(func() { c.solve(client, a) })
	}
	c.until("one runs and nine wait", func() bool { s := c.status(); return s.Running == 1 && s.Queued == 9 })
	c.killLeader()
	c.release("a")
	wg.Wait()

	// An answer that comes while the cache has no leader is delivered, and not kept.
	later := task("answer", "b")
	c.until("the queue is empty, and the cache works again", func() bool {
		later.Script += ";"
		c.solve(client, later)
		status, err := farm.Inspect(t.Context(), c.server)
		return err == nil && status.Cached > 0 && status.Queued+status.Running == 0
	})
}

func TestAnAccountThatRequiresSizes(t *testing.T) {
	t.Parallel()
	config := filepath.Join(t.TempDir(), "nats.conf")
	err := os.WriteFile(config, []byte(`no_auth_user: me
accounts { A { users: [{user: me}], jetstream { max_file: 16MB, max_bytes_required: true, disk_max_stream_bytes: 2MB } } }`), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	server := natstest.Start(t, "-js", "-c", config)
	r := &rig{TB: t, nats: server, server: farm.Server{URL: server.URL}, dir: t.TempDir()}
	if _, err := r.jetStream().CreateStream(t.Context(), jetstream.StreamConfig{Name: "UNSIZED"}); err == nil {
		t.Fatal("the account does not require sizes")
	}
	client := r.client(farm.ClientOptions{})
	r.worker(smt.PinnedVersion)
	r.solve(client, task("answer", "a"))
}
