package envelope

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// None stands for no parent, no holder or no licence.
const None = "-"

// The format lines.
const (
	tagPublish1 = "oath-publish/1"
	tagPublish2 = "oath-publish/2"
	tagReserve  = "oath-reserve/1"
	tagDelegate = "oath-delegate/1"
)

// A Statement is a [*Publication], a [*Reservation] or a [*Delegation].
type Statement interface {
	// Signer returns the key that the statement says it is by.
	Signer() string

	// layout returns the format line and the lines after it, in order.
	layout() (tag string, fields []field)
	// check applies the rules that are particular to the kind of statement.
	check() error
}

// A field is one key=value line. Encoding reads the value and parsing sets it.
type field struct {
	key   string
	value *string
	only  string // if value is nil, the one value that the line may have
}

func (f field) text() string {
	if f.value == nil {
		return f.only
	}
	return *f.value
}

// Encode returns the octets of s that a signature covers.
func Encode(s Statement) ([]byte, error) {
	tag, fields := s.layout()
	b := []byte(tag + "\n")
	for _, f := range fields {
		value := f.text()
		if !utf8.ValidString(value) || strings.ContainsFunc(value, isControl) {
			return nil, broken(ruleValueChars, "%s %.80q holds a control character or is not UTF-8", f.key, value)
		}
		b = append(b, f.key+"="+value+"\n"...)
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	return b, nil
}

func isControl(r rune) bool { return r < 0x20 || r == 0x7f }

// Parse reads a statement of the kind that its first line names.
//
// Every line is matched whole and every value is kept as it was spelled, so
// what parses also re-encodes to itself (ENV-REENCODE, RES-PARSE-STRICT).
func Parse(octets []byte) (Statement, error) {
	tag, body, _ := bytes.Cut(octets, []byte("\n"))
	var s Statement
	switch string(tag) {
	case tagPublish1:
		s = &Publication{Legacy: true, License: None}
	case tagPublish2:
		s = &Publication{}
	case tagReserve:
		s = &Reservation{}
	case tagDelegate:
		s = &Delegation{}
	default:
		return nil, broken(RuleTag, "%.40q is not a format that this version defines", tag)
	}
	if err := readFields(s, string(body)); err != nil {
		if _, publishes := s.(*Publication); !publishes {
			err.Rule = ruleReserveParse // SPEC §8.7 has one rule for all of these faults
		}
		return nil, err
	}
	if _, err := Encode(s); err != nil {
		return nil, err
	}
	return s, nil
}

func readFields(s Statement, body string) *Error {
	tag, fields := s.layout()
	if !strings.HasSuffix(body, "\n") {
		return broken(ruleLineLF, "the last line does not end in a line feed")
	}
	if n := strings.Count(body, "\n"); n != len(fields) {
		return broken(ruleFieldCount, "%s takes %d lines after the first, not %d", tag, len(fields), n)
	}
	for i, line := range strings.Split(body, "\n")[:len(fields)] {
		f := fields[i]
		value, ok := strings.CutPrefix(line, f.key+"=")
		switch {
		case !ok:
			return broken(ruleFieldOrder, "line %d must start with %s=", i+2, f.key)
		case f.value != nil:
			*f.value = value
		case value != f.only:
			return broken(ruleOpPut, "%s is %.40q, not %q", f.key, value, f.only)
		}
	}
	return nil
}
