package store

import (
	"bytes"
	"encoding/json"

	"github.com/oath/oath/journal"
)

// parseLine reads a journal line in any spelling, and past any stray bytes:
// opening a store does not verify its journal.
func parseLine(line []byte) (*journal.Entry, error) {
	e, err := journal.ParseLenient(bytes.TrimSuffix(line, []byte("\n")))
	if err != nil {
		return journal.ParseLenient(bare(line))
	}
	return e, nil
}

// bare returns a line without the stray bytes around its entry: an editor's byte
// order mark, white space and line end, and a torn line to which a kernel with no
// recovery has glued it. It is empty for a blank line, which is no record.
func bare(line []byte) []byte {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	// No string can hold this text, since its quotes would be escaped. A whole
	// entry before it is not torn, and must not be passed over.
	if at := bytes.LastIndex(line, []byte(`{"seq":`)); at > 0 && !json.Valid(bytes.TrimSpace(line[:at])) {
		return line[at:]
	}
	return line
}

// bareLines returns the whole lines of j without their stray bytes, or nil if
// they have none.
func (s *Store) bareLines(j journalExtent) ([]byte, error) {
	lines := []byte{}
	err := s.eachLine(journalExtent{size: j.size}, 0, func(line []byte) {
		line = bare(line)
		if len(line) > 0 {
			lines = append(append(lines, line...), '\n')
		}
	})
	if err != nil || int64(len(lines)) == j.size {
		return nil, err
	}
	return lines, nil
}
