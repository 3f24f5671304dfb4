package store

import (
	"encoding/binary"
	"hash/crc32"
)

// The indexes are three tables, and a head that says which files they describe
// and how much of each table is valid. Nothing here is synced or replaced
// atomically: whatever fails its checksum is built again.
//
// A reader that finds an index behind the files catches up in memory, and a
// writer also saves the result.
const (
	headFile    = indexDir + "/head"
	headVersion = 1
)

// A head is the content of index/head. The zero head describes nothing.
type head struct {
	Version      uint32
	JournalStamp stamp
	ObjectsStamp stamp // of the folder
	Journal      journalSummary
	Tables       [tableCount]extent
}

func (s *Store) readHead() (h head) {
	raw, _ := s.read(headFile)
	n, err := binary.Decode(raw, binary.LittleEndian, &h)
	if err != nil || h.Version != headVersion || len(raw) < n+4 ||
		binary.LittleEndian.Uint32(raw[n:]) != crc32.ChecksumIEEE(raw[:n]) {
		return head{}
	}
	return h
}

func (s *Store) writeHead(h head) error {
	raw, err := binary.Append(nil, binary.LittleEndian, &h)
	if err != nil {
		return err
	}
	return s.disk.writeAt(s.path(headFile), 0, binary.LittleEndian.AppendUint32(raw, crc32.ChecksumIEEE(raw)))
}

// makeIndexDir also keeps the folder out of version control.
func (s *Store) makeIndexDir() error {
	const ignoreFile = indexDir + "/.gitignore"
	if s.exists(ignoreFile) {
		return nil
	}
	if err := s.makeDir(indexDir); err != nil {
		return err
	}
	return s.disk.create(s.path(ignoreFile), []byte("*\n"))
}

// indexes are those of a writer's snapshot.
type indexes struct {
	journal *journalIndex
	objects *objectIndex
}

// currentIndexes returns nil if the files cannot be read. That must not fail an
// update that does not need them.
func (v *Snapshot) currentIndexes() *indexes {
	journal, err := v.journalIndex()
	if err != nil {
		return nil
	}
	objects, err := v.objectIndex()
	if err != nil {
		return nil
	}
	if !v.journalUnchanged() { // a copy, or another kernel has been here
		v.store.ctorsBehind.Store(true)
	}
	return &indexes{journal, objects}
}

// save adds a committed update to the indexes and writes them. If that fails
// they stay behind the files, which costs time and nothing else.
func (ix *indexes) save(tx *Tx) {
	if ix == nil {
		return
	}
	s := tx.base.store
	ix.journal.addUpdate(tx)
	ix.objects.addUpdate(tx)
	h := head{
		Version:      headVersion,
		JournalStamp: s.stamp(journalFile),
		ObjectsStamp: s.stamp(objectsDir),
		Journal:      ix.journal.journalSummary,
	}
	if s.makeIndexDir() != nil {
		return
	}
	for _, t := range []*table{ix.journal.table, ix.objects.table, ctorTableAfter(tx, ix.objects)} {
		var err error
		h.Tables[t.kind], err = s.saveTable(t)
		if err != nil {
			return
		}
	}
	if h != tx.base.head {
		s.writeHead(h)
	}
}
