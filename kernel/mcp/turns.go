package mcp

import (
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/oath/oath/internal/app/verb"
)

const (
	// patience is how long a request holds up those behind it.
	patience = 2 * time.Second
	// maxQueued is how far a stream reads ahead.
	maxQueued = 256
)

// turns starts one client's requests in their order, each when the last is
// answered. The SDK would run them all at once, so that a script which sends a
// put and an eval without waiting would race with itself.
//
// A request that outlasts patience, such as a hard proof, lets the others go by.
// No tool ever overtakes one that writes, though, or any in a script.
type turns struct {
	tools map[string]*verb.Verb
	// changed is signalled when next may have something new to return.
	changed chan struct{}

	mu      sync.Mutex
	queue   []*jsonrpc.Request
	running map[jsonrpc.ID]*turn
}

type turn struct {
	writes, overdue bool
	timer           *time.Timer
}

func newTurns(tools map[string]*verb.Verb) *turns {
	return &turns{tools: tools, changed: make(chan struct{}, 1), running: map[jsonrpc.ID]*turn{}}
}

// change runs f under the lock, and signals that it has.
func (t *turns) change(f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	f()
	select {
	case t.changed <- struct{}{}:
	default:
	}
}

func (t *turns) add(req *jsonrpc.Request) { t.change(func() { t.queue = append(t.queue, req) }) }

// next starts and returns a request whose turn has come, if there is one.
// scripted says that the client has sent everything without waiting, and so wants
// answers that do not depend on how fast the machine is.
func (t *turns) next(scripted bool) *jsonrpc.Request {
	t.mu.Lock()
	defer t.mu.Unlock()
	toolsWait := false
	for _, running := range t.running {
		if !running.overdue {
			return nil
		}
		toolsWait = toolsWait || running.writes || scripted
	}
	i := slices.IndexFunc(t.queue, func(req *jsonrpc.Request) bool { return !toolsWait || req.Method != methodCall })
	if i < 0 || t.running[t.queue[i].ID] != nil { // the SDK would never answer an id that is in use
		return nil
	}
	req := t.queue[i]
	t.queue = slices.Delete(t.queue, i, i+1)
	started := &turn{writes: t.writes(req)}
	started.timer = time.AfterFunc(patience, func() { t.change(func() { started.overdue = true }) })
	t.running[req.ID] = started
	return req
}

func (t *turns) writes(req *jsonrpc.Request) bool {
	var params struct{ Name string }
	if req.Method != methodCall || json.Unmarshal(req.Params, &params) != nil {
		return false
	}
	called := t.tools[params.Name]
	return called != nil && called.Effect == verb.Writes
}

// finish notes that a request is answered.
func (t *turns) finish(id jsonrpc.ID) {
	t.change(func() {
		if answered := t.running[id]; answered != nil {
			answered.timer.Stop()
			delete(t.running, id)
		}
	})
}

// withdraw drops the request that a cancellation names, and reports whether it
// was still queued.
func (t *turns) withdraw(cancellation json.RawMessage) (found bool) {
	var params struct{ RequestID any }
	if json.Unmarshal(cancellation, &params) != nil {
		return false
	}
	id, _ := jsonrpc.MakeID(params.RequestID)
	t.change(func() {
		before := len(t.queue)
		t.queue = slices.DeleteFunc(t.queue, func(req *jsonrpc.Request) bool { return req.ID == id })
		found = len(t.queue) < before
	})
	return found
}

func (t *turns) load() (queued, running int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.queue), len(t.running)
}
