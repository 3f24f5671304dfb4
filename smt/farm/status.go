package farm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nats.go/micro"
)

// censusLull is the silence after which every worker is taken to have answered.
const censusLull = 200 * time.Millisecond

// A Status is a farm at one moment.
type Status struct {
	Workers   []Worker `json:"workers"`
	Queued    uint64   `json:"queued"`     // attempts that no worker has taken
	Running   uint64   `json:"running"`    // attempts taken and not yet settled
	Cached    uint64   `json:"cached"`     // scripts with an answer in the cache
	CacheHits uint64   `json:"cache_hits"` // attempts that clients have answered from it
}

// A Worker is what one worker says of itself.
type Worker struct {
	Host    string `json:"host"`
	PID     int    `json:"pid"`
	Version string `json:"version"` // of its solver
	Slots   int    `json:"slots"`   // in each lane
	Busy    int64  `json:"busy"`    // attempts under way
	Done    int64  `json:"done"`    // attempts answered since it started
}

// Inspect reports on a farm, and creates nothing there. Its error is an
// [*UnavailableError].
func Inspect(ctx context.Context, server Server) (Status, error) {
	nc, err := server.connect("oath status")
	if err != nil {
		return Status{}, err
	}
	defer nc.Close()
	var status Status
	if err := status.readStreams(ctx, nc); err != nil {
		return Status{}, server.unavailable(explain(nc, err))
	}
	status.Workers, err = census(ctx, nc)
	if err != nil {
		return Status{}, server.unavailable(err)
	}
	return status, nil
}

func (s *Status) readStreams(ctx context.Context, nc *nats.Conn) error {
	js, err := jetstream.New(nc)
	if err != nil {
		return err
	}
	for _, name := range []string{queueStream, hitsStream, "KV_" + answerBucket} {
		stream, err := js.Stream(ctx, name)
		if isMissing(err) {
			continue
		} else if err != nil {
			return err
		}
		switch state := stream.CachedInfo().State; name {
		case queueStream:
			consumers := stream.ListConsumers(ctx)
			for info := range consumers.Info() {
				s.Running += uint64(info.NumAckPending)
			}
			if err := consumers.Err(); err != nil {
				return err
			}
			s.Queued = state.Msgs - min(s.Running, state.Msgs)
		case hitsStream:
			s.CacheHits = state.LastSeq
		default:
			s.Cached = state.Msgs
		}
	}
	return nil
}

// census asks every worker to describe itself.
func census(ctx context.Context, nc *nats.Conn) ([]Worker, error) {
	replies, err := nc.SubscribeSync(nc.NewInbox())
	if err != nil {
		return nil, err
	}
	defer replies.Unsubscribe()
	if err := nc.PublishRequest(micro.APIPrefix+".STATS."+serviceName, replies.Subject, nil); err != nil {
		return nil, err
	}
	workers := []Worker{}
	for wait := replyTime; ctx.Err() == nil; wait = censusLull {
		reply, err := replies.NextMsg(wait)
		if errors.Is(err, nats.ErrTimeout) || errors.Is(err, nats.ErrNoResponders) {
			break
		} else if err != nil {
			return nil, err
		}
		var stats struct{ Endpoints []struct{ Data Worker } }
		if json.Unmarshal(reply.Data, &stats) == nil && len(stats.Endpoints) == 1 {
			workers = append(workers, stats.Endpoints[0].Data)
		}
	}
	slices.SortFunc(workers, func(a, b Worker) int { return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.PID, b.PID)) })
	return workers, ctx.Err()
}
