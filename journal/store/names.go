package store

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/oath/oath/internal/text"
	"github.com/oath/oath/o1"
)

// A nameTable is names.json in the layout that kernels write: one row to a
// line, in ascending order of name.
//
//	{
//	  "List": "fa45…",
//	  "length": "a849…"
//	}
//
// It is searched where it lies. Decoding 10,000 names into a map would cost
// several times all the rest of a command.
type nameTable struct {
	data []byte // nil when there are no names
	rows []int  // where each row starts, and where one more would
}

const (
	hexLen    = 2 * len(o1.ID{})
	rowIndent = "  "
	rowColon  = `: "`
	rowEnd    = "\",\n"
	// valueLen is the length of all that follows a row's quoted name. The
	// last row has "\n}" in place of ",\n", which is as long.
	valueLen = len(rowColon) + hexLen + len(rowEnd)
)

// readNames reads names.json as it is now.
func (s *Store) readNames() (*nameTable, error) {
	if last := s.lastNames.Load(); last != nil && s.holds(namesFile, last.data) {
		return last, nil
	}
	raw, err := s.read(namesFile)
	if err != nil || raw == nil {
		return &nameTable{}, err
	}
	t, err := parseNames(raw)
	if err != nil {
		return nil, s.damaged(namesFile, err)
	}
	s.lastNames.Store(t)
	return t, nil
}

// parseNames reads names.json in any JSON spelling.
func parseNames(raw []byte) (*nameTable, error) {
	if t, ok := scanNames(raw); ok {
		return t, nil
	}
	bound, err := decodeNames(raw)
	if err != nil {
		return nil, err
	}
	return new(nameTable).with(bound), nil
}

// scanNames accepts the layout of a nameTable, and nothing else.
func scanNames(raw []byte) (*nameTable, bool) {
	if !bytes.HasPrefix(raw, []byte("{\n")) || !bytes.HasSuffix(raw, []byte("\"\n}")) {
		return nil, false
	}
	t := &nameTable{data: raw, rows: make([]int, 0, len(raw)/(valueLen+8)+2)}
	var before []byte
	for at := len("{\n"); at < len(raw); {
		end := at + bytes.IndexByte(raw[at:], '\n') + 1
		last := end == len(raw)-1
		if last {
			end++
		}
		name, ok := scanRow(raw[at:end], last)
		if !ok || len(t.rows) > 0 && bytes.Compare(before, name) >= 0 {
			return nil, false
		}
		t.rows = append(t.rows, at)
		at, before = end, name
	}
	t.rows = append(t.rows, len(raw))
	return t, true
}

func scanRow(row []byte, last bool) (name []byte, ok bool) {
	split := len(row) - valueLen
	if split < len(rowIndent) || string(row[:len(rowIndent)]) != rowIndent {
		return nil, false
	}
	value := row[split:]
	hash, end := value[len(rowColon):][:hexLen], value[len(rowColon)+hexLen:]
	if string(value[:len(rowColon)]) != rowColon || !isHex(hash) || !last && string(end) != rowEnd {
		return nil, false
	}
	return unquote(row[len(rowIndent):split])
}

func isHex(digits []byte) bool {
	// Bit c-'0' of the mask is set for each lowercase hex digit c. Random
	// digits would defeat the prediction of a branch on each.
	const mask uint64 = 1<<10 - 1 | (1<<6-1)<<('a'-'0')
	all := uint64(1)
	for _, c := range digits {
		all &= mask >> (c - '0')
	}
	return all == 1
}

// unquote reads a JSON string, without a copy if it has no escapes.
func unquote(quoted []byte) ([]byte, bool) {
	if len(quoted) < 2 || quoted[0] != '"' || quoted[len(quoted)-1] != '"' || !utf8.Valid(quoted) {
		return nil, false
	}
	inner := quoted[1 : len(quoted)-1]
	if !slices.ContainsFunc(inner, func(c byte) bool { return c < ' ' || c == '"' || c == '\\' }) {
		return inner, true
	}
	var s string
	err := json.Unmarshal(quoted, &s)
	return []byte(s), err == nil
}

// decodeNames goes token by token, because json.Unmarshal would take null for
// an empty store, and silently drop one of two hashes that a merge has left
// for a name.
func decodeNames(raw []byte) (map[string]o1.ID, error) {
	src, err := text.Decode(raw)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(src), new(json.RawMessage)); err != nil {
		return nil, err
	}
	dec := json.NewDecoder(strings.NewReader(src))
	if open, _ := dec.Token(); open != json.Delim('{') {
		return nil, errors.New("it is not a JSON object")
	}
	bound := map[string]o1.ID{}
	for dec.More() {
		key, _ := dec.Token() // the syntax was checked above
		name, _ := key.(string)
		value, _ := dec.Token()
		hash, _ := value.(string)
		id, err := o1.ParseID(hash)
		if err != nil {
			return nil, fmt.Errorf("%q is not bound to a hash of 64 lowercase hex digits", name)
		}
		if other, twice := bound[name]; twice && other != id {
			return nil, fmt.Errorf("%q is bound twice, to #%s and #%s", name, other.Short(), id.Short())
		}
		bound[name] = id
	}
	return bound, nil
}

func (t *nameTable) len() int { return max(0, len(t.rows)-1) }

func (t *nameTable) name(i int) []byte {
	name, _ := unquote(t.data[t.rows[i]+len(rowIndent) : t.rows[i+1]-valueLen])
	return name
}

func (t *nameTable) hash(i int) []byte { return t.data[t.rows[i+1]-len(rowEnd)-hexLen:][:hexLen] }

func (t *nameTable) id(i int) (id o1.ID) {
	hex.Decode(id[:], t.hash(i))
	return id
}

// search returns the row of name, or where it would go.
func (t *nameTable) search(name string) (int, bool) {
	want := []byte(name)
	return sort.Find(t.len(), func(i int) int { return bytes.Compare(want, t.name(i)) })
}

// lookup returns the zero ID for a name that is not bound.
func (t *nameTable) lookup(name string) o1.ID {
	if i, found := t.search(name); found {
		return t.id(i)
	}
	return o1.ID{}
}

// binds reports whether some name is bound to id.
func (t *nameTable) binds(id o1.ID) bool {
	return bytes.Contains(t.data, []byte(`"`+rowColon+id.String()))
}

// with returns a table that also has the given bindings.
func (t *nameTable) with(bound map[string]o1.ID) *nameTable {
	if len(bound) == 0 {
		return t
	}
	out := &nameTable{
		data: append(make([]byte, 0, len(t.data)+len(bound)*2*valueLen), "{\n"...),
		rows: make([]int, 0, len(t.rows)+len(bound)+1),
	}
	add := func(head, hash []byte) {
		out.rows = append(out.rows, len(out.data))
		out.data = append(append(append(append(out.data, head...), rowColon...), hash...), rowEnd...)
	}
	next := 0
	keepUpTo := func(end int) {
		for ; next < end; next++ {
			add(t.data[t.rows[next]:t.rows[next+1]-valueLen], t.hash(next))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(bound)) {
		i, found := t.search(name)
		keepUpTo(i)
		if found {
			next++
		}
		quoted, _ := json.Marshal(name)
		add(append([]byte(rowIndent), quoted...), []byte(bound[name].String()))
	}
	keepUpTo(t.len())
	copy(out.data[len(out.data)-len("\n}"):], "\n}")
	out.rows = append(out.rows, len(out.data))
	return out
}
