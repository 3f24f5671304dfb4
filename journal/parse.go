package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// A SyntaxError reports a line that is not the canonical form of an entry.
type SyntaxError struct {
	// Readable is set if [ParseLenient] can make an entry of the line.
	Readable bool
	Reason   string
}

func (e *SyntaxError) Error() string { return e.Reason }

// Parse reads one line, without its line feed, and accepts only the canonical
// spelling (SPEC §8.2.1). Any other is a [*SyntaxError].
func Parse(line []byte) (*Entry, error) {
	if e, ok := scanCanonical(string(line)); ok {
		return e, nil
	}
	e, err := ParseLenient(line)
	if err != nil {
		return nil, err
	}
	return nil, &SyntaxError{Readable: true, Reason: "the line is not canonical: " + firstDifference(line, e.Line())}
}

// ParseLenient reads a line in any JSON spelling and ignores members that it
// does not know. It lets a store open a journal that an older kernel wrote. It
// is no way to verify one: the entry may not be what the line's chain covers.
func ParseLenient(line []byte) (*Entry, error) {
	if e, ok := scanCanonical(string(line)); ok {
		return e, nil
	}
	var e *Entry
	if err := json.Unmarshal(line, &e); err != nil {
		return nil, &SyntaxError{Reason: "the line is not a journal entry: " + err.Error()}
	}
	if e == nil {
		return nil, &SyntaxError{Reason: "the line is not a journal entry: it is null"}
	}
	return e, nil
}

// scanCanonical reads a line in one pass, and succeeds exactly when the line is
// what its entry encodes to. The entry's strings share the line's memory.
func scanCanonical(line string) (*Entry, bool) {
	rest, ok := strings.CutPrefix(line, seqLead)
	end := strings.IndexByte(rest, ',')
	if !ok || end < 0 {
		return nil, false
	}
	seq, err := strconv.ParseInt(rest[:end], 10, 64)
	if err != nil || strconv.FormatInt(seq, 10) != rest[:end] {
		return nil, false
	}
	e := &Entry{Seq: seq}
	rest = rest[end:]
	for i, value := range e.values() {
		body, present := strings.CutPrefix(rest, members[i].lead)
		if present {
			*value, rest, ok = scanString(body)
		}
		if !ok || present != (*value != "" || members[i].always) {
			return nil, false
		}
	}
	return e, rest == "}"
}

// scanString reads a canonically escaped string up to its closing quote.
func scanString(s string) (value, rest string, ok bool) {
	end := plainPrefix(s)
	if end < len(s) && s[end] == '"' {
		return s[:end], s[end+1:], true
	}
	for ; end < len(s) && s[end] != '"'; end++ {
		if s[end] == '\\' {
			end++
		}
	}
	if end >= len(s) {
		return "", "", false
	}
	// Go's escapes include every canonical one; encoding again refuses the rest.
	value, err := strconv.Unquote(`"` + s[:end+1])
	return value, s[end+1:], err == nil && string(appendEscaped(nil, value)) == s[:end]
}

// firstDifference says where a line departs from its canonical form.
func firstDifference(line, canonical []byte) string {
	at := 0
	for at < len(line) && at < len(canonical) && line[at] == canonical[at] {
		at++
	}
	for _, escape := range []string{`\u003c`, `\u003e`, `\u0026`} {
		if bytes.HasPrefix(line[at:], []byte(escape)) {
			return fmt.Sprintf("it writes %c as %s, as older kernels did, and SPEC §8.2.1 forbids that escape", canonical[at], escape)
		}
	}
	if string(line[at:]) == "\r" {
		return "it ends in CR LF; something has converted the journal's line ends"
	}
	return fmt.Sprintf("byte %d starts %.24q where the canonical form has %.24q", at+1, line[at:], canonical[at:])
}
