package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"strings"

	"github.com/oath/oath/journal"
)

// A journalIndex finds the lines of a name, and those of the keys below.
type journalIndex struct {
	journalSummary
	table *table
}

const (
	statementKey key = iota // reservations and delegations
	garbledKey              // lines that are no entry
)

// A journalSummary describes the whole lines that have been indexed.
type journalSummary struct {
	Content     extent
	Lines       int64 // that are not blank
	LastChained int64 // the offset of the last entry that has a chain, or -1
}

func (v *Snapshot) loadJournalIndex() (*journalIndex, error) {
	ix := &journalIndex{v.head.Journal, v.loadTable(journalTable)}
	if ix.table == nil || !v.journalUnchanged() && !v.journalStartsWith(ix.Content) {
		ix = &journalIndex{journalSummary{LastChained: -1}, emptyTable(journalTable)}
	}
	err := v.store.eachLine(journalExtent{size: v.journal.size}, ix.Content.Len, func(line []byte) {
		e, _ := parseLine(line)
		ix.add(line, e)
	})
	return ix, err
}

// journalUnchanged reports whether nobody has touched the journal since the
// head was written.
func (v *Snapshot) journalUnchanged() bool {
	return v.head.Journal.Content.Len == v.journal.size && v.head.JournalStamp == v.store.stamp(journalFile)
}

// journalStartsWith tells a journal that was copied or appended to from one
// that was edited. That is some hundred times quicker than parsing it.
func (v *Snapshot) journalStartsWith(known extent) bool {
	if known.Len > v.journal.size {
		return false
	}
	r, err := v.store.openJournal(journalExtent{size: known.Len}, 0)
	if err != nil {
		return false
	}
	defer r.Close()
	sum := crc32.NewIEEE()
	n, err := io.Copy(sum, r)
	return err == nil && known == extent{n, sum.Sum32()}
}

// add indexes the next line, whose entry is e or nil.
func (ix *journalIndex) add(line []byte, e *journal.Entry) {
	offset := binary.LittleEndian.AppendUint64(nil, uint64(ix.Content.Len))
	if e == nil {
		ix.table.add(garbledKey, offset)
	} else {
		ix.table.add(nameKey(e.Name), offset)
		if e.AboutAuthority() {
			ix.table.add(statementKey, offset)
		}
		if e.Chain != "" {
			ix.LastChained = ix.Content.Len
		}
	}
	ix.Content = ix.Content.plus(line)
	if e != nil || len(bare(line)) > 0 {
		ix.Lines++
	}
}

func (ix *journalIndex) addUpdate(tx *Tx) {
	next := 0
	for line := range bytes.Lines(tx.lines) {
		ix.add(line, &tx.entries[next])
		next++
	}
}

func nameKey(name string) key { return textKey(asJournaled(name)) }

// asJournaled replaces each byte that is not UTF-8, as a journal line does.
func asJournaled(name string) string { return strings.Map(func(r rune) rune { return r }, name) }

// History returns the entries that bear a name, of every kind and status, in
// the journal's order. They are read leniently and not verified.
//
// A line that does not parse is a [*DamageError] if it mentions the name.
func (v *Snapshot) History(name string) ([]journal.Entry, error) {
	return v.entries(nameKey(name), `"name":"`+name+`"`, func(e *journal.Entry) bool { return e.Name == asJournaled(name) })
}

// Statements is like [Snapshot.History] for the reservations and delegations
// (SPEC §8.7), under whatever name.
//
// A line that does not parse is a [*DamageError] if it has an envelope.
func (v *Snapshot) Statements() ([]journal.Entry, error) {
	return v.entries(statementKey, `"envelope_b64"`, (*journal.Entry).AboutAuthority)
}

// entries returns the wanted ones among the lines of a key. To pass over a
// garbled line that has the telltale text could hand out a reserved name, or
// an old revision.
func (v *Snapshot) entries(k key, telltale string, wanted func(*journal.Entry) bool) ([]journal.Entry, error) {
	ix, err := v.journalIndex()
	if err != nil {
		return nil, err
	}
	var offsets []int64
	for _, value := range append(ix.table.lookup(garbledKey), ix.table.lookup(k)...) {
		offsets = append(offsets, int64(binary.LittleEndian.Uint64(value)))
	}
	lines, err := v.store.linesAt(offsets)
	if err != nil {
		return nil, err
	}
	var entries []journal.Entry
	for i, line := range lines {
		e, err := parseLine(line)
		if err == nil && wanted(e) {
			entries = append(entries, *e)
		} else if err != nil && bytes.Contains(line, []byte(telltale)) {
			return nil, v.store.damaged(journalFile, fmt.Errorf("the line at byte %d: %w", offsets[i], err))
		}
	}
	// A last entry counts even without its line feed, as the next writer keeps it.
	if len(v.journal.tail) > 0 {
		if e, err := parseLine(v.journal.tail); err == nil && wanted(e) {
			entries = append(entries, *e)
		}
	}
	return entries, nil
}
