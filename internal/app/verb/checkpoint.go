package verb

import (
	"errors"
	"fmt"
	"strings"

	"github.com/oath/oath/envelope/keys"
	"github.com/oath/oath/internal/app/render"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/journal/checkpoint"
	"github.com/oath/oath/kernel"
)

func init() {
	add(&Verb{
		Name: "checkpoint", Group: Publish, Page: "audit",
		Summary: "Sign the journal as it stands, so that it cannot be cut short unnoticed",
		Doc: `Checkpoint prints a signed note (C2SP tlog-checkpoint) of the journal's length and
Merkle root. Keep it outside the store, and check against it with log --checkpoint.`,
		Example: "oath checkpoint --key ci.key > monday.checkpoint\noath checkpoint --key ci.key --since monday.checkpoint --witness http://localhost:7380",
		Run:     Runs(signCheckpoint),
	}, &Verb{
		Name: "checkpoint inclusion", Usage: "SEQ CHECKPOINT", Group: Publish, Page: "audit", TextOnly: true,
		Summary: "Print a proof that an entry is in a checkpoint",
		Example: "oath checkpoint inclusion 7 monday.checkpoint > entry.tlog-proof",
		Run:     Runs(proveInclusion),
	}, &Verb{
		Name: "checkpoint consistency", Usage: "OLD NEW", Group: Publish, Page: "audit", TextOnly: true,
		Summary: "Print a proof that one checkpoint extends another",
		Example: "oath checkpoint consistency monday.checkpoint friday.checkpoint > week.proof",
		Run:     Runs(proveConsistency),
	}, &Verb{
		Name: "checkpoint verify", Usage: "FILE --signer KEY", Group: Publish, Page: "audit", Store: NoStore,
		Summary: "Check a checkpoint or a proof, with no store",
		Example: "oath checkpoint verify entry.tlog-proof --signer ci.pub\noath checkpoint verify week.proof --since monday.checkpoint --signer ci.pub",
		Run:     Runs(verifyCheckpoint),
	})
}

func signCheckpoint(c *Call, in struct {
	keyed
	Origin     string   `value:"name" help:"the journal's name, such as example.com/registry (default: made from its first entry)"`
	Since      string   `value:"file" help:"sign only if the journal extends this checkpoint"`
	Witness    []string `value:"URL" help:"have the witness at this URL cosign"`
	WitnessKey []string `value:"key" help:"accept only cosignatures by this verifier key"`
	Quorum     int      `value:"number" help:"how many witnesses must cosign (default all)"`
}) Result {
	key, err := in.requiredKey(c.Terminal)
	req := kernel.CheckpointRequest{Origin: in.Origin, Quorum: in.Quorum, Key: key}
	if err == nil && c.Given("since") {
		req.Since, err = c.Terminal.readCheckpoint(in.Since)
	}
	if err != nil {
		return Fail(err)
	}
	for _, url := range in.Witness {
		req.Witnesses = append(req.Witnesses, checkpoint.Witness{URL: url, Keys: in.WitnessKey})
	}
	signed, err := c.Kernel.Checkpoint(c.Context, req)
	if err != nil {
		return Fail(err)
	}
	for _, refusal := range signed.Refusals {
		c.Terminal.Warnf("%s", refusal)
	}
	return Result{Value: signed, Text: signed.Note}
}

func proveInclusion(c *Call, in struct {
	Entry      int    `arg:"operand,required"`
	Checkpoint string `arg:"operand,required" value:"file"`
}) Result {
	signed, err := c.Terminal.readCheckpoint(in.Checkpoint)
	if err != nil {
		return Fail(err)
	}
	return printed(c.Kernel.ProveInclusion(c.Context, signed, int64(in.Entry)))
}

func proveConsistency(c *Call, in struct {
	Old, New string `arg:"operand,required" value:"file"`
}) Result {
	older, err := c.Terminal.readCheckpoint(in.Old)
	if err != nil {
		return Fail(err)
	}
	newer, err := c.Terminal.readCheckpoint(in.New)
	if err != nil {
		return Fail(err)
	}
	return printed(c.Kernel.ProveConsistency(c.Context, older, newer))
}

func printed(proof fmt.Stringer, err error) Result { return One(proof, err, fmt.Stringer.String) }

func verifyCheckpoint(c *Call, in struct {
	trusted
	File  string `arg:"operand,required" value:"file"`
	Since string `value:"file" help:"the older checkpoint, for a consistency proof"`
}) Result {
	if !c.Given("signer") && !c.Given("witness_key") {
		return Fail(errors.New("give --signer: without it, anyone could have made this proof"))
	}
	var older *checkpoint.Checkpoint
	trust, advice, err := in.trust(c)
	if err == nil && c.Given("since") {
		older, err = c.Terminal.readCheckpoint(in.Since)
	}
	if err != nil {
		return Fail(err)
	}
	note, err := c.Terminal.readNote(in.File)
	if err != nil {
		return Fail(err)
	}
	shown, err := trust.Verify(note, older)
	if err != nil {
		return Fail(fmt.Errorf("%s: %w", in.File, err))
	}
	return Result{Value: shown, Text: render.Verified(shown), Advice: advice}
}

// trusted says who must have signed a checkpoint.
type trusted struct {
	Signer     string   `arg:"command" value:"key" help:"demand the signature of this key: hex, a .pub file or a verifier key"`
	WitnessKey []string `arg:"command" value:"key" help:"demand the cosignature of this verifier key"`
	Quorum     int      `arg:"command" value:"number" help:"how many of the witnesses are enough (default all)"`
}

// trust reads --signer, unless it is a verifier key. An empty one, as from a
// variable that is not set, must not pass for no demand.
func (t trusted) trust(c *Call) (_ *checkpoint.Trust, advice string, err error) {
	isVerifierKey := strings.Count(t.Signer, "+") >= 2 && !strings.HasPrefix(t.Signer, "ssh-") && !strings.HasSuffix(t.Signer, ".pub")
	if !c.Given("signer") {
		advice = "note: with no --signer, anyone could have made this checkpoint\n"
	} else if !isVerifierKey {
		t.Signer, err = keys.Public(t.Signer)
	}
	if err != nil {
		return nil, "", fmt.Errorf("--signer: %w", err)
	}
	return &checkpoint.Trust{Signer: t.Signer, Witnesses: t.WitnessKey, Quorum: t.Quorum}, advice, nil
}

// extended checks that the journal extends the checkpoint in a file.
func (t trusted) extended(c *Call, path string) (advice string, err error) {
	trust, advice, err := t.trust(c)
	if err != nil {
		return "", err
	}
	signed, err := c.Terminal.readCheckpoint(path)
	if err != nil {
		return "", err
	}
	_, err = trust.Check(signed)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	err = c.Kernel.CheckCheckpoint(c.Context, signed)
	if err != nil {
		return "", fmt.Errorf("the journal does not extend %s: %w", path, err)
	}
	return fmt.Sprintf("the journal extends the checkpoint of %d entries\n%s", signed.Size(), advice), nil
}

// maxNoteBytes leaves room for a proof that holds the longest journal line, in
// base64.
const maxNoteBytes = 2 * journal.MaxLineBytes

// readNote reads a checkpoint or a proof as an editor, a shell or a mail may
// have left it. Neither can hold a carriage return or end in an empty line, so
// to undo those is no guess.
func (t *Terminal) readNote(path string) (string, error) {
	raw, err := t.readFile(path, maxNoteBytes)
	if err != nil {
		return "", err
	}
	note, err := text.Decode(raw)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return strings.TrimSpace(strings.ReplaceAll(note, "\r\n", "\n")) + "\n", nil
}

func (t *Terminal) readCheckpoint(path string) (*checkpoint.Checkpoint, error) {
	note, err := t.readNote(path)
	if err != nil {
		return nil, err
	}
	signed, err := checkpoint.Parse(note)
	if err != nil {
		return nil, fmt.Errorf("%s is %w", path, err)
	}
	return signed, nil
}
