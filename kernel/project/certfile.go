package project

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

// A certFile is a certificate with its stored form.
type certFile struct {
	*theorem.Certificate
	name   string // in its folder
	json   []byte
	digest string // of json
}

func newCertFile(c *theorem.Certificate) (*certFile, error) {
	encoded, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	encoded = bytes.ReplaceAll(encoded, []byte(" "), []byte(`\u0020`)) // so that no line ends in one
	f := &certFile{Certificate: c, json: encoded, digest: digestOf(encoded)}
	f.name = fmt.Sprintf("%s.%s.cert", output.Name(c.Name), f.digest[:tagDigits])
	return f, nil
}

func digestOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func (f *certFile) content() (content []byte) {
	for rest := f.json; len(rest) > 0; {
		n := min(len(rest), lineBytes)
		for n < len(rest) && !utf8.RuneStart(rest[n]) {
			n--
		}
		content, rest = fmt.Appendf(content, "%s %s\n", f.digest[:tagDigits], rest[:n]), rest[n:]
	}
	return content
}

var errNoCertificate = errors.New("it is not a certificate")

func parseCertFile(name string, content []byte) (*certFile, error) {
	named := certName.FindStringSubmatch(name)
	if named == nil {
		return nil, errNoCertificate
	}
	lines, err := text.Decode(content)
	if err != nil {
		return nil, err
	}
	f := &certFile{name: name}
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
	f.digest = digestOf(f.json)
	if f.digest[:tagDigits] != named[1] {
		return nil, errors.New("it has been edited, or cut short")
	}
	f.Certificate = new(theorem.Certificate)
	if err := json.Unmarshal(f.json, f.Certificate); err != nil {
		return nil, fmt.Errorf("it cannot be read: %w", err)
	}
	return f, nil
}
