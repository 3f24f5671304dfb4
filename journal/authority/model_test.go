package authority_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/dev/testenv/modeltest"
	"github.com/oath/oath/internal/journaltest"
	rule "github.com/oath/oath/internal/rules/authority"
	"github.com/oath/oath/journal"
)

// The entries of the model's registry. A path has its last segment first.
type (
	entry   interface{ isEntry() }
	Reserve struct {
		F1 []int
		F2 rule.Reservation
	}
	Delegate struct {
		F1 []int
		F2 rule.Delegation
	}
	Publish struct {
		F1 []int
		F2 publication
	}
	Put struct {
		F1     []int
		F2, F3 string
	}
	publication struct {
		Key, Artifact string
		Cited         rule.Head
		Accepted      bool
	}
)

func (*Reserve) isEntry()  {}
func (*Delegate) isEntry() {}
func (*Publish) isEntry()  {}
func (*Put) isEntry()      {}

func spell(path []int) string {
	segments := strings.Fields(strings.Trim(fmt.Sprint(path), "[]"))
	slices.Reverse(segments)
	return strings.Join(segments, "/")
}

// A submission is one request in the terms of the model, and for the code.
type submission struct {
	entry
	// submit journals it, unless it is refused.
	submit func() error
}

func drawSubmission(t *rapid.T, j *journaltest.Journal) submission {
	keys := []journaltest.Key{alice, bob, carol}
	by := rapid.SampledFrom(keys).Draw(t, "key")
	folder := rapid.SampledFrom([][]int{{1}, {1}, {1}, {2, 1}, {12}}).Draw(t, "folder")
	switch kind := rapid.IntRange(0, 7).Draw(t, "kind"); {
	case kind < 4:
		return drawBinding(t, j, by, folder)
	case kind < 6:
		if holder := j.Authority().Prefix(envelope.Pattern(spell(folder) + "/*")).Holder; holder != envelope.None && kind == 5 {
			by = keys[slices.IndexFunc(keys, func(k journaltest.Key) bool { return k.Hex == holder })]
		}
		subject := rapid.SampledFrom(slices.DeleteFunc(keys, func(k journaltest.Key) bool { return k.Hex == by.Hex })).Draw(t, "subject")
		op := rapid.SampledFrom([]rule.Op{rule.Grant, rule.Revoke}).Draw(t, "op")
		d := j.Delegation(by, []envelope.Op{rule.Grant: envelope.Grant, rule.Revoke: envelope.Revoke}[op], envelope.Pattern(spell(folder)+"/*"), subject)
		return submission{&Delegate{folder, rule.Delegation{Key: by.Hex, Op: op, Subject: subject.Hex, Rev: string(d.AuthorityRev)}}, declaration(j, by, d)}
	}
	r := j.Reservation(by, envelope.Pattern(spell(folder)+"/*"))
	return submission{&Reserve{folder, rule.Reservation{Key: by.Hex, Authority: r.Authority, Rev: string(r.AuthorityRev)}}, declaration(j, by, r)}
}

func declaration(j *journaltest.Journal, by journaltest.Key, s envelope.Statement) func() error {
	return func() error {
		e, err := j.Authority().Accept(by.Seal(s), by.Hex)
		if err == nil {
			j.Add(e)
		}
		return err
	}
}

func drawBinding(t *rapid.T, j *journaltest.Journal, by journaltest.Key, folder []int) submission {
	path := append([]int{rapid.IntRange(1, 2).Draw(t, "name")}, folder...)
	name, label := spell(path), rapid.SampledFrom([]string{"x", "y"}).Draw(t, "artifact")
	permit := func(key string) error { return j.Authority().Control(name, j.History(name)).Permit(key) }
	status := rapid.SampledFrom([]journal.Status{journal.Accepted, journal.Accepted, journal.Falsified, ""}).Draw(t, "status")
	if status == "" {
		key := rapid.SampledFrom([]string{"", by.Hex}).Draw(t, "caller")
		return submission{&Put{path, key, journaltest.Hash(label)}, func() error {
			err := permit(key)
			if err == nil {
				j.Put(name, label)
			}
			return err
		}}
	}
	p := j.Publication(by, name, label)
	cited := rule.Head{Parent: p.Parent, Rev: string(p.ParentRev)}
	return submission{&Publish{path, publication{by.Hex, p.Artifact, cited, status == journal.Accepted}}, func() error {
		now := journal.Fold(j.History(name))
		_, stale := envelope.Accept(by.Seal(p), by.Hex, name, p.Artifact, envelope.Head{Parent: cmp.Or(now.Hash, envelope.None), ParentRev: envelope.Rev(now.Rev)})
		err := cmp.Or(stale, permit(by.Hex))
		if err == nil {
			j.Publish(by, name, label).Status = status
		}
		return err
	}}
}

// The model's theorems are about a registry that is put together from the generated
// rules. This holds that the code puts them together in the same way.
func TestTheCodeAdmitsWhatTheModelDoes(t *testing.T) {
	admits := modeltest.Bind[func(entry, []entry) (bool, error)](t, modeltest.Load(t, "authority"), "admits", &Reserve{}, &Delegate{}, &Publish{}, &Put{})
	reached := modeltest.Tally{}
	rapid.Check(t, func(t *rapid.T) {
		j := new(journaltest.Journal)
		var history []entry
		var drawn []submission
		for range 16 {
			if len(drawn) > 0 && rapid.IntRange(0, 3).Draw(t, "again") == 3 {
				drawn = append(drawn, rapid.SampledFrom(drawn).Draw(t, "earlier"))
			} else {
				drawn = append(drawn, drawSubmission(t, j))
			}
			s := drawn[len(drawn)-1]
			want, err := admits(s.entry, history)
			refusal := s.submit()
			if err != nil || want != (refusal == nil) {
				t.Fatalf("%+v: the model says %v, %v, and the code %v", s.entry, want, err, refusal)
			}
			if want {
				history = slices.Insert(history, 0, s.entry)
				reached[fmt.Sprintf("%T", s.entry)]++
			} else {
				reached[ruleOf(refusal)]++
			}
		}
	})
	reached.Require(t, "*authority_test.Reserve", "*authority_test.Delegate", "*authority_test.Publish", "*authority_test.Put",
		"RES-AUTHORITY-CURRENT", "RES-FIRST-COME", "RES-GOVERNS-BINDING", "RES-EXACT-OWNER-PREVAILS",
		"DEL-GRANTOR-IS-HOLDER", "DEL-ACCEPTANCE", "ENV-STORE-CAS")
}
