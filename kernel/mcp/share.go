package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/oath/oath/internal/budget"
)

const (
	// callBudget bounds the live values of one call to a registry.
	callBudget = 256 << 20
	// maxRequests bounds the requests that a registry holds, running or waiting.
	maxRequests = 512
	// smallBody is the size below which bodies are bounded by their number alone.
	smallBody = 64 << 10
	// bodyPatience is how long a larger one waits for room.
	bodyPatience = 20 * time.Second
)

// places bounds how many do something at once.
type places chan struct{}

func (p places) take(ctx context.Context) error {
	select {
	case p <- struct{}{}:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("the call was still waiting for its turn: %w", context.Cause(ctx))
	}
}

func (p places) tryTake() bool {
	select {
	case p <- struct{}{}:
		return true
	default:
		return false
	}
}

func (p places) leave() { <-p }

func (p places) half() places { return make(places, (cap(p)+1)/2) }

// workplaces has a place for each call that is running.
type workplaces struct{ searches, others places }

func (w workplaces) of(search bool) places {
	if search {
		return w.searches
	}
	return w.others
}

// A share is as much of a registry as one caller may take, so that there is always
// some left for the others.
type share struct {
	workplaces
	requests places
	bodies   *semaphore.Weighted // bytes
	nonces   nonces
}

// unlisted stands for all the keys that are not. Anyone can make more of them, so
// they have one share together.
const unlisted = ""

// shares returns the share of each caller that access admits, by [caller.name].
func (s *Server) shares(access Access) map[string]*share {
	names := append([]string{unlisted}, access.Keys...)
	for _, grant := range access.Tokens {
		names = append(names, grant.Principal)
	}
	started := time.Now().Truncate(time.Second) // a timestamp need not be finer
	shares := map[string]*share{}
	for _, name := range names {
		shares[name] = &share{
			workplaces: workplaces{s.searches.half(), s.others.half()},
			requests:   make(places, maxRequests/2),
			bodies:     semaphore.NewWeighted(maxMessage),
			nonces:     nonces{since: started},
		}
	}
	return shares
}

// holdBody makes room for a body of the given length, which is -1 if unknown.
func (s *share) holdBody(ctx context.Context, length int64) (giveBack func(), fits bool) {
	if length < 0 || length > maxMessage {
		length = maxMessage
	}
	ctx, cancel := context.WithTimeout(ctx, bodyPatience)
	defer cancel()
	err := s.bodies.Acquire(ctx, length)
	return func() { s.bodies.Release(length) }, err == nil
}

// enter waits until a call may run, and returns the context for it to run in.
func (s *Server) enter(ctx context.Context, from caller, search bool) (_ context.Context, leave func(), err error) {
	all := s.of(search)
	if from.share == nil {
		return ctx, all.leave, all.take(ctx)
	}
	own := from.share.of(search)
	err = own.take(ctx)
	if err != nil {
		return nil, nil, err
	}
	err = all.take(ctx)
	if err != nil {
		own.leave()
		return nil, nil, err
	}
	return budget.With(ctx, callBudget), func() { all.leave(); own.leave() }, nil
}

// What a character of source comes to once it is parsed, elaborated and compiled. Each
// one in a string is a constructor with its arguments.
const (
	codeBytes    = 96
	literalBytes = 320
)

// encodedBytes is the same for a byte of a submission, which is mostly hashes.
const encodedBytes = 16

// treeBytes estimates the memory that source will take.
func treeBytes(source string) (bytes int) {
	var quoted, escaped, comment bool
	for _, c := range source {
		switch {
		case quoted:
			quoted, escaped = escaped || c != '"', !escaped && c == '\\'
			bytes += literalBytes
		case comment || c == ';':
			comment = c != '\n'
		case !strings.ContainsRune(" \t\r\n", c):
			quoted = c == '"'
			bytes += codeBytes
		}
	}
	return bytes
}

// keepSource charges a call for the trees that the source in its arguments will
// become, before any is made.
func keepSource(ctx context.Context, arguments json.RawMessage) error {
	var in struct{ Source, Expr, Submission any }
	if budget.Of(ctx) == nil || json.Unmarshal(arguments, &in) != nil {
		return nil
	}
	source, _ := in.Source.(string)
	expr, _ := in.Expr.(string)
	submission, _ := in.Submission.(string)
	return budget.Keep(ctx, treeBytes(source)+treeBytes(expr)+encodedBytes*len(submission))
}
