package farm

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// firstPatience lets workers that were started along with the client arrive.
	firstPatience = 3 * time.Second
	// replyTime is how long a live worker may take to answer a question.
	replyTime = 3 * time.Second
)

// A lookout tells all of a client's attempts whether anyone is there to run
// them, at the cost of one request now and then.
type lookout struct {
	nc       *nats.Conn
	server   Server
	version  string
	patience time.Duration

	mu      sync.Mutex
	looked  time.Time
	trouble error     // what the last look found wrong
	since   time.Time // when the trouble began
	hadAny  bool      // there has been something other than no worker
}

// ready reports whether there is a worker. While there is none, the error is
// nil for as long as one is worth waiting for.
func (o *lookout) ready() (bool, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if idle := time.Since(o.looked); idle >= lookEvery {
		if o.trouble == nil || idle > o.patience {
			o.since = time.Now()
		}
		o.trouble, o.looked = o.look(), time.Now()
		o.hadAny = o.hadAny || !errors.Is(o.trouble, ErrNoWorker)
	}
	patience := o.patience
	if !o.hadAny {
		patience = min(patience, firstPatience)
	}
	if o.trouble == nil || time.Since(o.since) < patience && !o.nc.IsClosed() {
		return o.trouble == nil, nil
	}
	return false, o.trouble
}

func (o *lookout) look() error {
	if !o.nc.IsConnected() {
		return errors.New("the connection to the server is lost")
	}
	_, err := o.nc.Request(workersPrefix+versionToken(o.version), nil, replyTime)
	switch {
	case errors.Is(err, nats.ErrNoResponders):
		return fmt.Errorf("%w has Z3 %s: start one with `oath solver serve --farm %s`", ErrNoWorker, o.version, o.server)
	case err != nil:
		return fmt.Errorf("the workers do not answer: %w", lastError(o.nc, err))
	}
	return nil
}
