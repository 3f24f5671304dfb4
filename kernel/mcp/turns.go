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
	request         *jsonrpc.Request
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
	started := &turn{request: req, writes: t.writes(req)}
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

// started returns the request that is running under id, or nil.
func (t *turns) started(id jsonrpc.ID) *jsonrpc.Request {
	t.mu.Lock()
	defer t.mu.Unlock()
	if running := t.running[id]; running != nil {
		return running.request
	}
	return nil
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

// withdraw drops and returns the queued requests that a cancellation names.
func (t *turns) withdraw(cancellation json.RawMessage) (withdrawn []*jsonrpc.Request) {
	var params struct{ RequestID json.RawMessage }
	if json.Unmarshal(cancellation, &params) != nil {
		return nil
	}
	id, _ := parseID(params.RequestID)
	t.change(func() {
		t.queue = slices.DeleteFunc(t.queue, func(req *jsonrpc.Request) bool {
			if req.ID == id {
				withdrawn = append(withdrawn, req)
			}
			return req.ID == id
		})
	})
	return withdrawn
}

func (t *turns) load() (queued, running int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.queue), len(t.running)
}
