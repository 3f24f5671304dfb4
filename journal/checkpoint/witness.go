package checkpoint

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

// A Witness is a service that cosigns a checkpoint only if it extends the last
// one of that origin (C2SP tlog-witness). Its operator must first have been
// given the journal's [VerifierKey].
type Witness struct {
	URL string // the submission prefix, to which /add-checkpoint is added
	// Keys, if there are any, are the verifier keys of which the answer must
	// bear one. Without them it is taken unverified, to be checked by others.
	Keys []string
	// Client may be nil, for one that waits 30 seconds and follows no redirect.
	Client *http.Client
}

// A WitnessError reports a witness that answered, but did not cosign.
type WitnessError struct {
	URL    string
	Status int   // of HTTP
	Err    error // a [*MismatchError] if the witness knows another history
}

func (e *WitnessError) Error() string {
	return fmt.Sprintf("the witness %s did not cosign (HTTP %d): %v", e.URL, e.Status, e.Err)
}

func (e *WitnessError) Unwrap() error { return e.Err }

const (
	maxConflicts = 5 // other signers may move the witness on between requests
	maxAnswer    = 1 << 20
)

// Cosign returns c with the witness's cosignatures added. t must extend c.
//
// oldSize is that of the last checkpoint that the witness saw, or zero if that
// is not known. If it is wrong the witness says so, and is asked again.
func (w Witness) Cosign(ctx context.Context, t *Tree, c *Checkpoint, oldSize int64) (*Checkpoint, error) {
	for conflicts := 0; ; conflicts++ {
		proof, err := t.ProveConsistency(oldSize, c)
		if err != nil {
			return nil, err
		}
		status, answer, err := w.post(ctx, proof.String())
		if err != nil {
			return nil, err
		}
		known, isSize := parseCount(strings.TrimSuffix(answer, "\n"))
		switch conflict := status == http.StatusConflict; {
		case status == http.StatusOK:
			var cosigned *Checkpoint
			cosigned, err = w.attach(c, answer)
			if err == nil {
				return cosigned, nil
			}
		case conflict && isSize && known > c.size:
			err = &MismatchError{known, c.size}
		case conflict && isSize && known != oldSize && conflicts < maxConflicts:
			oldSize = known
			continue
		case status == http.StatusUnprocessableEntity, conflict && oldSize == c.size:
			// The proof is right, so the witness's root is not ours.
			err = &MismatchError{oldSize, oldSize}
		default:
			err = fmt.Errorf("it says %.200q", strings.TrimSpace(answer))
		}
		return nil, &WitnessError{w.URL, status, err}
	}
}

func (w Witness) post(ctx context.Context, body string) (status int, answer string, err error) {
	const endpoint = "/add-checkpoint"
	url := strings.TrimSuffix(strings.TrimRight(w.URL, "/"), endpoint) + endpoint
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	resp, err := cmp.Or(w.Client, &http.Client{
		Timeout:       30 * time.Second,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}).Do(req)
	if err != nil {
		return 0, "", fmt.Errorf("cannot reach the witness: %w", err)
	}
	defer resp.Body.Close()
	raw, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswer))
	return resp.StatusCode, string(raw), err
}

// attach adds the signature lines of an answer to c. They are read after c's
// text alone, so that the answer cannot change that text, and an earlier
// witness's signature does not count for this one.
func (w Witness) attach(c *Checkpoint, answer string) (*Checkpoint, error) {
	text := c.signed[:strings.LastIndex(c.signed, "\n\n")+1]
	n, err := openNote(text + "\n" + answer)
	if err != nil || n.Text != text {
		return nil, &formatError{"a cosignature", fmt.Sprintf("%.200q", answer)}
	}
	sigs := n.UnverifiedSigs
	if len(w.Keys) > 0 {
		keys, err := witnessKeys(w.Keys)
		if err != nil {
			return nil, err
		}
		sigs, err = signaturesBy(text+"\n"+answer, keys...)
		if err != nil {
			return nil, err
		}
		if len(sigs) == 0 {
			return nil, &TrustError{"came back with no cosignature by a known key"}
		}
	}
	signed := c.signed
	for _, sig := range sigs {
		signed += "— " + sig.Name + " " + sig.Base64 + "\n"
	}
	return Parse(signed)
}
