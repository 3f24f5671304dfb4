package mcp

import (
	"bytes"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// batches gathers the answers to each batch on a stream into one line.
type batches struct {
	mu sync.Mutex
	of map[*jsonrpc.Request]*batch // the calls that are not yet settled
}

type batch struct {
	unsettled int
	answers   [][]byte
}

// open starts on a batch, and returns its line if it has nothing to wait for.
func (b *batches) open(m message) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.of == nil {
		b.of = map[*jsonrpc.Request]*batch{}
	}
	opened := &batch{answers: m.refusals()}
	for _, req := range m.calls() {
		b.of[req] = opened
		opened.unsettled++
	}
	return opened.line()
}

// settle takes the answer to a call, which is nil if it was withdrawn, and returns
// the line that is then due, if any.
func (b *batches) settle(req *jsonrpc.Request, answer []byte) []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	in := b.of[req]
	if in == nil {
		return answer
	}
	delete(b.of, req)
	in.unsettled--
	if answer != nil {
		in.answers = append(in.answers, answer)
	}
	return in.line()
}

func (b *batch) line() []byte {
	if b.unsettled > 0 || len(b.answers) == 0 {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(b.answers, []byte(",")), []byte("]"))
}
