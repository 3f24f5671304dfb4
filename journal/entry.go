package journal

// KernelVersion names the kernel in an entry's verifier member, and wherever
// else the specification asks for a kernel version.
const KernelVersion = "oath-kernel/0.7"

// An Entry is one record of the journal. The fields are in the normative order
// of SPEC §8.2.1. Hashes and keys stay strings, because a verifier must be able
// to hold, and reproduce, whatever another writer recorded.
//
// Only [Entry.Line] gives the canonical bytes; encoding/json escapes too much.
type Entry struct {
	Seq      int64  `json:"seq"`
	Time     string `json:"time"` // RFC 3339, UTC, whole seconds
	Author   string `json:"author"`
	Verifier string `json:"verifier"`
	Name     string `json:"name"`
	Kind     Kind   `json:"kind,omitempty"`
	Status   Status `json:"status"`

	Hash        string `json:"hash,omitempty"`
	Prev        string `json:"prev,omitempty"` // the binding before; for a cross-check, the other operand
	Error       string `json:"error,omitempty"`
	Guarantee   string `json:"guarantee,omitempty"`
	Termination string `json:"termination,omitempty"`
	Context     string `json:"context,omitempty"`

	// The entry signature (SPEC §8.4).
	Pubkey string `json:"pubkey,omitempty"`
	Sig    string `json:"sig,omitempty"`

	// The author's statement (SPEC §8.6.3).
	EnvelopeB64  string `json:"envelope_b64,omitempty"`
	AuthorPubkey string `json:"author_pubkey,omitempty"`
	AuthorSig    string `json:"author_sig,omitempty"`
	ParentRev    string `json:"parent_rev,omitempty"`

	// Transition is what the writer says happened to the name. Readers derive
	// their own with [Binding.Transition].
	Transition Transition `json:"name_transition,omitempty"`
	Chain      string     `json:"chain,omitempty"`
}

// A Kind says what an entry is about. It is empty where a form was rejected
// before its kind was known.
type Kind string

// The kinds that this kernel writes.
const (
	KindData     Kind = "data"
	KindFunc     Kind = "func"
	KindPut      Kind = "put"      // the proof worker's decision on a pending name (SPEC §8.5)
	KindProve    Kind = "prove"    // the proof worker's proof
	KindCross    Kind = "cross"    // a cross-check (SPEC §6.4)
	KindReserve  Kind = "reserve"  // a reservation (SPEC §8.7.2)
	KindDelegate Kind = "delegate" // a grant or its withdrawal (SPEC §8.7.7)
)

// A Status is what the store concluded. Other writers may record other values.
type Status string

// The statuses of SPEC §8.
const (
	Accepted  Status = "accepted"
	Falsified Status = "falsified" // a property fails, and the name was bound all the same
	Rejected  Status = "rejected"  // the gate or an envelope check refused it
	Blocked   Status = "blocked"   // stored, but policy or authority kept the name where it was
	Pending   Status = "pending"   // stored, and the name waits for a proof
)

// A Transition is what an entry did to its name (SPEC §8.6.2).
type Transition string

// The transitions.
const (
	Applied   Transition = "applied"   // the name moved, and its revision with it
	Unchanged Transition = "unchanged" // the hash already bound was published again
	None      Transition = "none"
)

// A member is one string member of the JSON object.
type member struct {
	lead   string // the comma, the quoted key, the colon and the opening quote
	always bool   // written even when empty
}

// members lists what follows seq, in the order of [Entry.values].
var members = [...]member{
	{`,"time":"`, true}, {`,"author":"`, true}, {`,"verifier":"`, true}, {`,"name":"`, true},
	{`,"kind":"`, false}, {`,"status":"`, true}, {`,"hash":"`, false}, {`,"prev":"`, false},
	{`,"error":"`, false}, {`,"guarantee":"`, false}, {`,"termination":"`, false}, {`,"context":"`, false},
	{`,"pubkey":"`, false}, {`,"sig":"`, false},
	{`,"envelope_b64":"`, false}, {`,"author_pubkey":"`, false}, {`,"author_sig":"`, false},
	{`,"parent_rev":"`, false}, {`,"name_transition":"`, false}, {`,"chain":"`, false},
}

func (e *Entry) values() [len(members)]*string {
	return [...]*string{
		&e.Time, &e.Author, &e.Verifier, &e.Name,
		(*string)(&e.Kind), (*string)(&e.Status), &e.Hash, &e.Prev,
		&e.Error, &e.Guarantee, &e.Termination, &e.Context,
		&e.Pubkey, &e.Sig,
		&e.EnvelopeB64, &e.AuthorPubkey, &e.AuthorSig,
		&e.ParentRev, (*string)(&e.Transition), &e.Chain,
	}
}
