package farm

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/oath/oath/smt"
)

// What a farm keeps on its server, and the subjects that it uses.
const (
	queueStream  = "OATH_ATTEMPTS" // the work queue
	hitsStream   = "OATH_HITS"     // counts cache hits by its sequence number
	answerBucket = "OATH_ANSWERS"  // the shared cache
	largeBucket  = "OATH_LARGE"    // what does not fit in a message
	serviceName  = "oath-solver"

	attemptPrefix = "oath.attempt." // VERSION.LANE.ID: an attempt
	noticePrefix  = "oath.notice."  // VERSION.LANE.ID: what became of it
	workersPrefix = "oath.workers." // VERSION: answered by any one worker
	hitSubject    = "oath.hit"

	// keepFor is how long an attempt that nobody takes stays on the server.
	keepFor = 24 * time.Hour
)

// A lane holds the attempts up to a budget. Each lane has its own consumer, and
// its own slots in every worker, so cheap attempts never wait behind long ones.
type lane struct {
	name string
	upTo uint64
}

var lanes = [...]lane{{"quick", 250_000}, {"normal", 4_000_000}, {"full", 1<<64 - 1}}

// Lanes is how many classes of budget a worker serves side by side.
const Lanes = len(lanes)

func laneOf(budget uint64) lane {
	i := 0
	for budget > lanes[i].upTo {
		i++
	}
	return lanes[i]
}

// versionToken makes a version fit for a subject and for a consumer's name.
func versionToken(version string) string {
	return strings.Map(func(r rune) rune {
		if '0' <= r && r <= '9' || 'a' <= r && r <= 'z' {
			return r
		}
		return '_'
	}, version)
}

// address returns "VERSION.LANE.ID" for an attempt. Equal attempts have one
// address, unless they differ in salt.
func address(version string, a smt.Attempt, salt string) string {
	id := sha256.Sum256(fmt.Appendf(nil, "%q %d %d %s", salt, a.Rlimit, a.Allowance, a.Script))
	return fmt.Sprintf("%s.%s.%x", versionToken(version), laneOf(a.Rlimit).name, id)
}
