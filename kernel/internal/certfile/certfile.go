// Package certfile is the form that a certificate has in a folder certs/.
package certfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/oath/oath/internal/output"
	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/smt/theorem"
)

// A certificate's file is its JSON, cut into short lines that each start with the
// same tag: the first digits of the JSON's SHA-256. The file is named NAME.TAG.cert.
//
// That is what lets branches merge. Two files of one name have one content. And git,
// which compares files by lines of up to 64 bytes, never takes a new certificate for
// an old one renamed, which would conflict when both branches had replaced it.
const (
	tagDigits = 8
	lineBytes = 64 - tagDigits - len(" \r\n")
)

var certName = regexp.MustCompile(`\.([0-9a-f]{8})\.cert$`)

// IsName reports whether a file is named as a certificate is.
func IsName(name string) bool { return certName.MatchString(name) }

// A File is a certificate with its stored form.
type File struct {
	*theorem.Certificate
	FileName string // in its folder
	json     []byte
	Digest   string // of json
}

// New returns the file for a certificate.
func New(c *theorem.Certificate) (*File, error) {
	encoded, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	encoded = bytes.ReplaceAll(encoded, []byte(" "), []byte(`\u0020`)) // so that no line ends in one
	f := &File{Certificate: c, json: encoded, Digest: digestOf(encoded)}
	f.FileName = fmt.Sprintf("%s.%s.cert", output.Name(c.Name), f.Digest[:tagDigits])
	return f, nil
}

func digestOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// Content returns the bytes of the file.
func (f *File) Content() (content []byte) {
	for rest := f.json; len(rest) > 0; {
		n := min(len(rest), lineBytes)
		for n < len(rest) && !utf8.RuneStart(rest[n]) {
			n--
		}
		content, rest = fmt.Appendf(content, "%s %s\n", f.Digest[:tagDigits], rest[:n]), rest[n:]
	}
	return content
}

// ErrNoCertificate is for a file that is not even named as one.
var ErrNoCertificate = errors.New("it is not a certificate")

// Parse reads a file, and checks that it is as it was written.
func Parse(name string, content []byte) (*File, error) {
	named := certName.FindStringSubmatch(name)
	if named == nil {
		return nil, ErrNoCertificate
	}
	lines, err := text.Decode(content)
	if err != nil {
		return nil, err
	}
	f := &File{FileName: name}
	for line := range strings.Lines(lines) {
		line = strings.TrimRight(line, " \t\r\n")
		part, tagged := strings.CutPrefix(line, named[1]+" ")
		switch {
		case strings.HasPrefix(line, "<<<<<<<"):
			return nil, errors.New("it has the marks of a merge conflict")
		case !tagged && line != "":
			return nil, errors.New("it has been edited, or copied from another")
		}
		f.json = append(f.json, part...)
	}
	f.Digest = digestOf(f.json)
	if f.Digest[:tagDigits] != named[1] {
		return nil, errors.New("it has been edited, or cut short")
	}
	f.Certificate = new(theorem.Certificate)
	if err := json.Unmarshal(f.json, f.Certificate); err != nil {
		return nil, fmt.Errorf("it cannot be read: %w", err)
	}
	return f, nil
}
