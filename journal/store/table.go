package store

import (
	"encoding/binary"
	"hash/crc32"
	"hash/fnv"
	"sync"

	"github.com/oath/oath/o1"
)

// A table maps a key to values, in the order in which they were added. Its file
// is an array of fixed-size records, so an update appends a few, and an older
// snapshot reads a prefix.
type table struct {
	kind  tableKind
	saved *savedTable
	added records
}

type tableKind int

const (
	journalTable tableKind = iota // → the offset of a line
	objectTable                   // → a hash
	ctorTable                     // → a datatype's hash, and the stamp of its metadata
	tableCount
)

func (k tableKind) file() string {
	return [...]string{indexDir + "/journal", indexDir + "/objects", indexDir + "/constructors"}[k]
}

func (k tableKind) recordLen() int {
	return keyLen + [...]int{8, len(o1.ID{}), len(o1.ID{}) + 8}[k]
}

// A key is a hash of what is looked up, or one of a table's few constants.
// Keys can collide, so what a table returns is checked against the files.
type key uint64

const keyLen = 8

func textKey(s string) key {
	h := fnv.New64a()
	h.Write([]byte(s))
	return key(h.Sum64())
}

func idKey(id o1.ID) key { return key(binary.LittleEndian.Uint64(id[:])) }

// An extent is the valid part of a table's file.
type extent struct {
	Len int64
	CRC uint32
}

func (e extent) plus(data []byte) extent {
	return extent{e.Len + int64(len(data)), crc32.Update(e.CRC, crc32.IEEETable, data)}
}

// A savedTable is what a table's file holds. It never changes.
type savedTable struct {
	extent
	records
}

func emptyTable(kind tableKind) *table { return &table{kind: kind, saved: new(savedTable)} }

// loadTable returns nil if the file is not what the head says.
func (v *Snapshot) loadTable(kind tableKind) *table {
	if v.head.Version == 0 {
		return nil
	}
	want, cache := v.head.Tables[kind], &v.store.lastTables[kind]
	saved := cache.Load()
	if saved == nil || saved.extent != want {
		data, _ := v.store.read(kind.file())
		data = data[:max(0, min(want.Len, int64(len(data))))]
		if (extent{}).plus(data) != want || len(data)%kind.recordLen() != 0 {
			return nil
		}
		saved = &savedTable{want, records{data: data}}
		cache.Store(saved)
	}
	return &table{kind: kind, saved: saved}
}

func (s *Store) saveTable(t *table) (extent, error) {
	if len(t.added.data) == 0 {
		return t.saved.extent, nil
	}
	return t.saved.plus(t.added.data), s.disk.writeAt(s.path(t.kind.file()), t.saved.Len, t.added.data)
}

// add must not run beside a lookup.
func (t *table) add(k key, value []byte) {
	t.added.data = append(binary.LittleEndian.AppendUint64(t.added.data, uint64(k)), value...)
	t.added.byKey = nil
}

func (t *table) lookup(k key) [][]byte {
	return t.added.appendValues(t.saved.appendValues(nil, k, t.kind.recordLen()), k, t.kind.recordLen())
}

// records are scanned for a command that asks once or twice, which is quicker
// than building a map, and mapped for one that keeps asking.
type records struct {
	data []byte

	mu    sync.Mutex
	scans int
	byKey map[key][]int // where the records start
}

const maxScans = 64

func (r *records) appendValues(values [][]byte, k key, size int) [][]byte {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.scans++
	if r.scans <= maxScans {
		for at := 0; at < len(r.data); at += size {
			if r.keyAt(at) == k {
				values = append(values, r.data[at+keyLen:at+size])
			}
		}
		return values
	}
	if r.byKey == nil {
		r.byKey = map[key][]int{}
		for at := 0; at < len(r.data); at += size {
			r.byKey[r.keyAt(at)] = append(r.byKey[r.keyAt(at)], at)
		}
	}
	for _, at := range r.byKey[k] {
		values = append(values, r.data[at+keyLen:at+size])
	}
	return values
}

func (r *records) keyAt(at int) key { return key(binary.LittleEndian.Uint64(r.data[at:])) }
