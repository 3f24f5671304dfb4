package store

import (
	"bytes"
	"crypto/ed25519"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/o1"
)

// A state is the answer to every question that a reader can be asked.
type state map[string]string

func stateOf(t testing.TB, r Reader) state {
	t.Helper()
	seqs := func(entries []journal.Entry) string {
		var seqs []int64
		for _, e := range entries {
			seqs = append(seqs, e.Seq)
		}
		return fmt.Sprint(seqs)
	}
	st := state{"journal": string(journalOf(t, r)), "statements": seqs(must(r.Statements()))}
	for _, name := range must(r.Names()) {
		st["name "+name] = must(r.Resolve(name)).Short()
		st["history "+name] = seqs(must(r.History(name)))
	}
	for _, id := range must(r.Objects()) {
		st["kind "+id.Short()] = must(r.Def(id)).Kind()
		st["meta "+id.Short()] = string(must(json.Marshal(must(r.Meta(id)))))
		st["evidence "+id.Short()] = string(must(r.Evidence(id)))
		st["dependents "+id.Short()] = fmt.Sprint(must(r.Dependents(id)))
	}
	for _, ctor := range []string{"A", "B", "C"} {
		if id, i, err := o1.FindCtor(r, ctor); !errors.Is(err, o1.ErrNotFound) {
			st["ctor "+ctor] = fmt.Sprintf("%s.%d", must(id, err).Short(), i)
		}
	}
	jobs := must(r.ReadDir("proofq"))
	st["proofq"] = fmt.Sprint(jobs)
	for _, job := range jobs {
		st["proofq/"+job] = string(must(r.ReadFile("proofq/" + job)))
	}
	return st
}

// filesOf returns the content of every file under dir.
func filesOf(t testing.TB, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, ignoreAbsent(fs.WalkDir(os.DirFS(dir), ".", func(rel string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[rel] = string(must(fs.ReadFile(os.DirFS(dir), rel)))
		}
		return err
	})))
	return files
}

// wantWhole looks at the files as another kernel would: the journal verifies,
// names.json is its fold, and nothing is left of a plan.
func wantWhole(t testing.TB, s *Store) {
	t.Helper()
	log := must(s.read(journalFile))
	if report := must(journal.VerifyJournal(t.Context(), bytes.NewReader(log))); len(report.Findings) > 0 {
		t.Errorf("the journal does not verify: %v", report.Findings)
	}
	folded, named := map[string]string{}, map[string]string{}
	for line := range bytes.Lines(log) {
		if e := must(parseLine(line)); e.Binds() {
			folded[e.Name] = e.Hash
		}
	}
	if raw := must(s.read(namesFile)); raw != nil {
		check(t, json.Unmarshal(raw, &named))
	}
	if diff := cmp.Diff(folded, named); diff != "" {
		t.Errorf("-journal +names.json:\n%s", diff)
	}
	if s.exists(planFile) {
		t.Error("a plan is left")
	}
}

// reserve appends a signed reservation.
func reserve(tx *Tx, pattern string) error {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	pub := must(envelope.Principal(key))
	claim := &envelope.Reservation{Namespace: envelope.Pattern(pattern), Authority: envelope.None, AuthorityRev: envelope.Rev(0), Pubkey: pub}
	e := journal.Entry{Author: pub, Name: pattern, Kind: journal.KindReserve, Status: journal.Accepted}
	e.Attach(pub, must(envelope.Seal(key, claim)))
	_, err := tx.Append(e)
	return err
}
