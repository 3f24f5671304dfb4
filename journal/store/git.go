package store

import "bytes"

const attributesFile = ".gitattributes"

// attributes keep git from converting line ends, which would break the journal's chain
// and an object's hash. They name the store's own files, as its folder may hold others.
const attributes = `# Git must not change a byte of an Oath store.
/log.jsonl -text
/*.json -text
/objects/** -text
/meta/** -text
/evidence/** -text
`

// protectFromGit adds the attributes to the store's .gitattributes, unless it has them.
// It fails no commit; the next one tries again.
func (s *Store) protectFromGit() {
	present, err := s.read(attributesFile)
	if err != nil || bytes.Contains(bytes.ReplaceAll(present, []byte("\r"), nil), []byte(attributes)) {
		return
	}
	lines := attributes
	if len(present) > 0 {
		lines = "\n" + lines
	}
	s.disk.appendTo(s.path(attributesFile), []byte(lines))
}
