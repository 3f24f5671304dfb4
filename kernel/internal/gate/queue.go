package gate

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/store"
	"github.com/oath/oath/kernel/internal/admit"
	"github.com/oath/oath/kernel/internal/submitter"
	"github.com/oath/oath/o1"
)

// QueueDir holds the jobs of the proof gate (SPEC §8.1). A job is written in the
// same update as its pending entry, and removed in the same one as its outcome.
const QueueDir = "proofq"

// A job is the content of one file of the queue. The members after gate are this
// kernel's own: they let the worker finish the put just as it was asked for.
type job struct {
	Hash      o1.ID  `json:"hash"`
	Name      string `json:"name"`
	Submitter string `json:"submitter"`
	Enqueued  string `json:"enqueued"`
	Gate      bool   `json:"gate"` // the name waits for the proof

	Position  int64      `json:"position,omitempty"` // seq of the pending entry
	Context   string     `json:"context,omitempty"`
	Naming    *o1.Naming `json:"naming,omitempty"`
	Principal string     `json:"principal,omitempty"`
	Foreign   bool       `json:"foreign,omitempty"` // see admit.Batch
	Envelope  []byte     `json:"envelope_b64,omitempty"`
	Signature string     `json:"author_sig,omitempty"`

	path string // within the store
}

func newJob(a *admit.Attempt, position int64) *job {
	j := &job{
		Hash: a.ID, Name: a.Name, Submitter: a.By.Author, Gate: true,
		Position: position, Context: a.By.Context, Naming: &a.Naming, Principal: a.By.Pubkey, Foreign: a.Foreign(),
	}
	if a.Signed != nil {
		j.Envelope, j.Signature = a.Signed.Octets, a.Signed.Signature
	}
	return j
}

// submitter returns who made the put that j stands for.
func (j *job) submitter() submitter.Submitter {
	by := submitter.Submitter{Author: j.Submitter, Context: j.Context, Principal: j.Principal}
	if j.Envelope != nil {
		by.Statement = &envelope.Signed{Octets: j.Envelope, Signature: j.Signature}
	}
	return by
}

func jobPath(id o1.ID) string { return fmt.Sprintf("%s/%s.job", QueueDir, id) }

// enqueue writes j, over any earlier job for the same object and name. The file is
// named by the hash, with a suffix if that object already waits for another name.
func enqueue(tx *store.Tx, j *job) error {
	j.Enqueued = time.Now().UTC().Format(time.RFC3339)
	path := jobPath(j.Hash)
	if other, err := readJob(tx, path); err == nil && other.Name != j.Name {
		suffix := sha256.Sum256([]byte(j.Name))
		path = fmt.Sprintf("%s/%s.%x.job", QueueDir, j.Hash, suffix[:16])
	}
	data, err := json.MarshalIndent(j, "", "  ")
	if err == nil {
		tx.WriteFile(path, data)
	}
	return err
}

func readJob(from store.Reader, path string) (*job, error) {
	data, err := from.ReadFile(path)
	if err != nil {
		return nil, err
	}
	j := &job{path: path}
	err = json.Unmarshal(data, j)
	if err == nil && (j.Hash.IsZero() || j.Name == "") {
		err = errors.New("it names no definition")
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a job: %w; put the definition again, or remove the file", path, err)
	}
	return j, nil
}

// readQueue returns the jobs, newest first. The error is about those it left out.
func readQueue(from store.Reader) ([]*job, error) {
	files, err := from.ReadDir(QueueDir)
	var jobs []*job
	for _, file := range files {
		if !strings.HasSuffix(file, ".job") {
			continue
		}
		if j, bad := readJob(from, QueueDir+"/"+file); bad == nil {
			jobs = append(jobs, j)
		} else if !errors.Is(bad, fs.ErrNotExist) {
			err = errors.Join(err, bad)
		}
	}
	slices.SortStableFunc(jobs, func(a, b *job) int {
		return cmp.Or(cmp.Compare(b.Position, a.Position), cmp.Compare(b.Enqueued, a.Enqueued))
	})
	return jobs, err
}

// CheckQueue says what is wrong with the files of the queue.
func CheckQueue(from store.Reader) error {
	_, err := readQueue(from)
	return err
}

// after returns what has happened to j's name since its put.
func (j *job) after(history []journal.Entry) []journal.Entry {
	for i, e := range slices.Backward(history) {
		if e.Status == journal.Pending && e.Hash == j.Hash.String() && (e.Seq == j.Position || j.Position == 0) {
			return history[i+1:]
		}
	}
	return history
}

// overtaken refuses j if its name has been bound since, so that a slow proof never
// moves a name back.
func (j *job) overtaken(history []journal.Entry) error {
	for _, e := range j.after(history) {
		if e.Binds() {
			return admit.Blocked("overtaken: entry %d has since bound %s to #%.12s", e.Seq, e.Name, e.Hash)
		}
	}
	return nil
}

// due reports whether j is still in the queue as it was read, and its turn has
// come. A later put of its name that is also pending is decided first: if that one
// binds, j is overtaken, and if not, j has its chance.
func (j *job) due(from store.Reader) (bool, error) {
	switch now, err := readJob(from, j.path); {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case err != nil || now.Name != j.Name || now.Position != j.Position:
		return false, err
	case !j.Gate:
		return true, nil
	}
	history, err := from.History(j.Name)
	since := j.after(history)
	if err != nil || !slices.ContainsFunc(since, func(e journal.Entry) bool { return e.Status == journal.Pending }) {
		return err == nil, err
	}
	jobs, _ := readQueue(from) // a damaged job holds nothing up, and the worker reports it
	return !slices.ContainsFunc(jobs, func(other *job) bool {
		return other.Gate && other.Name == j.Name && len(other.after(history)) < len(since)
	}), nil
}
