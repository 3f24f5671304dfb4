// Package campaign names the conditions behind a mutation score (SPEC §11).
//
// A score means little without its mutants, budgets and waivers, so it is
// stored with the digest of a [Description] of them. [CampaignEncode] gives a
// description's one byte string, [Parse] is the strict inverse, and
// [CampaignHash] is the digest. [Freshness] tells whether a stored score was
// measured under the conditions now in force. None of them needs a store.
package campaign

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Description holds everything that can change a score (SPEC §11.1).
//
// Artifact and Waivers are hashes, but are kept as text: the specification
// forbids decoding them or folding their case.
type Description struct {
	Artifact     string // the function that was scored
	Kernel       string
	Engine       string // the revision of the mutation catalogue
	Cases        uint64 // for each property of each mutant
	Fuel         uint64 // for each case
	WaiverPolicy string
	Waivers      []string // the waived mutants, as a set
}

const header = "oath-campaign/1"

// keys are those of the encoding, in its order.
var keys = [...]string{"artifact", "kernel", "engine", "cases", "fuel", "waiver-policy", "waivers"}

// An Error reports a description that has no encoding, or bytes that encode
// none.
type Error struct {
	Key    string // of the line at fault, or empty
	Reason string
}

// Error reads like "campaign description: engine contains a line break".
func (e *Error) Error() string {
	return "campaign description: " + strings.TrimSpace(e.Key+" "+e.Reason)
}

// CampaignEncode returns the canonical bytes of d (SPEC §11.2). The error is an
// [*Error], for a value that could not be read back.
func CampaignEncode(d Description) ([]byte, error) {
	waivers := slices.Compact(slices.Sorted(slices.Values(d.Waivers)))
	if slices.ContainsFunc(waivers, func(w string) bool { return w == "" || strings.Contains(w, ",") }) {
		return nil, &Error{"waivers", "has a member that is empty or contains a comma"}
	}
	values := [len(keys)]string{
		d.Artifact, d.Kernel, d.Engine,
		strconv.FormatUint(d.Cases, 10), strconv.FormatUint(d.Fuel, 10),
		d.WaiverPolicy, strings.Join(waivers, ","),
	}
	text := []byte(header + "\n")
	for i, value := range values {
		switch {
		case strings.ContainsAny(value, "\r\n"):
			return nil, &Error{keys[i], "contains a line break"}
		case !utf8.ValidString(value):
			return nil, &Error{keys[i], "is not UTF-8"}
		}
		text = fmt.Appendf(text, "%s=%s\n", keys[i], value)
	}
	return text, nil
}

// CampaignHash returns the digest of d, in lowercase hex. It fails where
// [CampaignEncode] does.
func CampaignHash(d Description) (string, error) {
	text, err := CampaignEncode(d)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:]), nil
}

// Parse reads a description. It is strict: whatever it accepts encodes back to
// the same bytes. The error is an [*Error].
func Parse(text []byte) (Description, error) {
	values, err := split(string(text))
	if err != nil {
		return Description{}, err
	}
	d := Description{Artifact: values[0], Kernel: values[1], Engine: values[2], WaiverPolicy: values[5]}
	d.Cases, err = decimal(keys[3], values[3])
	if err != nil {
		return Description{}, err
	}
	d.Fuel, err = decimal(keys[4], values[4])
	if err != nil {
		return Description{}, err
	}
	if values[6] != "" {
		d.Waivers = strings.Split(values[6], ",")
	}
	canonical, err := CampaignEncode(d)
	if err != nil {
		return Description{}, err
	}
	if !bytes.Equal(canonical, text) {
		return Description{}, &Error{"waivers", "is not in strictly ascending order"}
	}
	return d, nil
}

// split returns the value on each line of text.
func split(text string) (values [len(keys)]string, err error) {
	text, ok := strings.CutPrefix(text, header+"\n")
	if !ok {
		return values, &Error{Reason: "the first line is not " + header}
	}
	for i, key := range keys {
		text, ok = strings.CutPrefix(text, key+"=")
		if !ok {
			return values, &Error{key, fmt.Sprintf("is not on line %d", i+2)}
		}
		values[i], text, ok = strings.Cut(text, "\n")
		if !ok {
			return values, &Error{key, "has no final line feed"}
		}
	}
	if text != "" {
		return values, &Error{Reason: "there is text after the last line"}
	}
	return values, nil
}

func decimal(key, value string) (uint64, error) {
	n, err := strconv.ParseUint(value, 10, 64)
	if err != nil || strconv.FormatUint(n, 10) != value {
		return 0, &Error{key, "is not a shortest bare decimal"}
	}
	return n, nil
}

// A Status says whether a score is current (SPEC §11.3).
type Status string

// The statuses.
const (
	Measured   Status = "MEASURED"   // under the campaign now in force
	Stale      Status = "STALE"      // authentic, but under another campaign
	Unmeasured Status = "UNMEASURED" // there is no score, which is not a score of zero
)

// Freshness compares the digest recorded with a score to that of the current
// description. scored says whether there is a score at all. One recorded with
// no digest is stale, and so is any if current has no encoding.
func Freshness(scored bool, recorded string, current Description) Status {
	if !scored {
		return Unmeasured
	}
	if digest, err := CampaignHash(current); err == nil && digest == recorded {
		return Measured
	}
	return Stale
}
