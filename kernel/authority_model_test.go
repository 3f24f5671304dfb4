package kernel_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/internal/journaltest"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
)

// An authorityModel is SPEC §8.6 and §8.7 as plain tables. It keeps no history:
// where the kernel replays a journal, it decides who keeps a name at the moment
// of the first reservation over it.
type authorityModel struct {
	names     map[string]modelName
	holder    map[string]string // by prefix, such as "a/"
	rev       map[string]int
	delegates map[[2]string]bool // by prefix and key
	used      map[[2]string]bool // whether the latest grant has been
}

type modelName struct {
	version, rev          int
	first, keeper, signer string
}

// A modelAct is a request, with the state that it was signed over.
type modelAct struct {
	key, subject journaltest.Key
	op           envelope.Op
	target       string // a name or a prefix
	version      int    // to publish, or 0 for an act on a prefix
	rev          int
	signed       envelope.Signed
}

func (m *authorityModel) governing(name string) (longest string) {
	for prefix := range m.holder {
		if strings.HasPrefix(name, prefix) && len(prefix) > len(longest) {
			longest = prefix
		}
	}
	return longest
}

func (m *authorityModel) publish(key, name string, version int) journal.Status {
	n, prefix := m.names[name], m.governing(name)
	if n.keeper != "" && key != n.keeper || n.keeper == "" && prefix != "" && key != m.holder[prefix] && !m.delegates[[2]string{prefix, key}] {
		return journal.Blocked
	}
	// Only a first binding makes an owner, but any signed one gives the name to its key.
	if n.signer != "" && key != n.signer {
		return journal.Blocked
	}
	if prefix == "" {
		n.signer = key
	}
	if n.rev == 0 {
		n.first = key
	}
	for pair := range m.delegates {
		m.used[pair] = m.used[pair] || pair[1] == key && strings.HasPrefix(name, pair[0]) && n.keeper == ""
	}
	if n.version != version {
		n.version, n.rev = version, n.rev+1
	}
	m.names[name] = n
	return journal.Accepted
}

func (m *authorityModel) declare(a modelAct) bool {
	if a.rev != m.rev[a.target] {
		return false
	}
	if pair := [2]string{a.target, a.subject.Hex}; a.op != "" {
		ok := m.holder[a.target] == a.key.Hex && a.subject.Hex != a.key.Hex && m.delegates[pair] == (a.op == envelope.Revoke)
		m.delegates[pair], m.used[pair] = m.delegates[pair] != ok, m.used[pair] && !ok
		return ok
	}
	for prefix, holder := range m.holder {
		if holder != a.key.Hex && (strings.HasPrefix(prefix, a.target) || strings.HasPrefix(a.target, prefix)) {
			return false
		}
	}
	for pair, granted := range m.delegates {
		if granted && m.used[pair] && pair[1] == a.key.Hex && m.governing(a.target) == "" {
			return false
		}
	}
	for name, n := range m.names {
		if !strings.HasPrefix(name, a.target) || m.governing(name) != "" {
			continue
		}
		if n.first != a.key.Hex {
			n.keeper = n.first
		}
		if n.signer == a.key.Hex {
			n.signer = ""
		}
		m.names[name] = n
	}
	m.holder[a.target], m.rev[a.target] = a.key.Hex, a.rev+1
	return true
}

// An authorityMachine makes each request of the kernel and of the model.
type authorityMachine struct {
	k     *kernel.Kernel
	model authorityModel
	keys  *rapid.Generator[journaltest.Key]
	past  []modelAct
	seen  map[string]int
}

var (
	modelNames    = []string{"a/f", "a/b/f", "ab/f"}
	modelPrefixes = []string{"a/", "a/b/", "ab/"}
)

func (s *authorityMachine) submit(t *rapid.T, how string, by kernel.Submitter, a modelAct, want journal.Status) {
	result, err := s.k.Put(context.Background(), kernel.PutRequest{Sources: sourceOf(constantNamed(a.target, a.version)), Submitter: by})
	if err != nil || result.Reports[0].Status != want {
		t.Fatalf("got %+v, %v; want %s", result.Reports, err, want)
	}
	s.seen[fmt.Sprint(how, " ", want)]++
}

func (s *authorityMachine) publish(t *rapid.T) {
	a := modelAct{key: s.keys.Draw(t, "key"), target: rapid.SampledFrom(modelNames).Draw(t, "name"), version: rapid.IntRange(1, 2).Draw(t, "version")}
	if rapid.IntRange(0, 5).Draw(t, "unsigned") == 5 {
		s.submit(t, "unsigned", kernel.Submitter{Author: a.key.Hex}, a, s.model.publish("", a.target, a.version))
		return
	}
	plan, err := s.k.PlanPublication(context.Background(), s.k.As(a.key.Hex), sourceOf(constantNamed(a.target, a.version)), a.key.Hex, "")
	if err != nil {
		t.Fatal(err)
	}
	a.rev, a.signed = s.model.names[a.target].rev, a.key.Seal(plan[0].Statement)
	s.past = append(s.past, a)
	s.submit(t, "publish", signedBy(a.key), a, s.model.publish(a.key.Hex, a.target, a.version))
}

func (s *authorityMachine) declare(op envelope.Op) func(*rapid.T) {
	return func(t *rapid.T) {
		a := modelAct{key: s.keys.Draw(t, "key"), subject: s.keys.Draw(t, "subject"), op: op, target: rapid.SampledFrom(modelPrefixes).Draw(t, "prefix")}
		if op != "" && rapid.Bool().Draw(t, "by the holder") { // which chance alone makes rare
			a.key, a.subject = aliceKey, bobKey
			if s.model.holder[a.target] == bobKey.Hex {
				a.key, a.subject = bobKey, aliceKey
			}
		}
		a.rev = s.model.rev[a.target]
		var err error
		if a.signed, err = declareSigned(s.k, a.key, op, envelope.Pattern(a.target+"*"), a.subject); a.signed.Octets != nil {
			s.past = append(s.past, a)
		}
		if want := s.model.declare(a); want != (err == nil) {
			t.Fatalf("got %v, want acceptance: %v", err, want)
		}
		s.seen[fmt.Sprintf("declare %s %v", op, err == nil)]++
	}
}

// replay has any key present any statement that was ever signed.
func (s *authorityMachine) replay(t *rapid.T) {
	if len(s.past) == 0 {
		t.Skip("nothing to replay")
	}
	a, caller := s.past[rapid.IntRange(0, len(s.past)-1).Draw(t, "statement")], s.keys.Draw(t, "caller").Hex
	if a.version == 0 {
		_, err := s.k.Declare(context.Background(), a.signed, caller)
		if want := caller == a.key.Hex && s.model.declare(a); want != (err == nil) {
			t.Fatalf("got %v, want acceptance: %v", err, want)
		}
		return
	}
	want := journal.Rejected
	if caller == a.key.Hex && a.rev == s.model.names[a.target].rev {
		want = s.model.publish(caller, a.target, a.version)
	}
	s.submit(t, "replay", kernel.Submitter{Principal: caller, Statement: &a.signed}, a, want)
}

func (s *authorityMachine) compare(t *rapid.T) {
	for _, name := range modelNames {
		n, prefix := s.model.names[name], s.model.governing(name)
		head, err1 := s.k.Head(name)
		got, err2 := s.k.Authority(name)
		if err1 != nil || err2 != nil {
			t.Fatal(err1, err2)
		}
		if head.ParentRev != envelope.Rev(int64(n.rev)) || got.Owner != n.first || got.Retained != (n.keeper != "") ||
			got.Rev != envelope.Rev(int64(s.model.rev[prefix])) || got.Held() && got.Holder != s.model.holder[prefix] ||
			slices.ContainsFunc(got.Delegates, func(key string) bool { return !s.model.delegates[[2]string{prefix, key}] }) {
			t.Fatalf("%s is at %v under %+v; the model has %+v", name, head, got, s.model)
		}
	}
	if err := journalFaults(s.k); err != nil {
		t.Fatal(err)
	}
}

func TestAuthorityAgreesWithAModel(t *testing.T) {
	t.Parallel() // it mostly waits for the disk
	root, seen := t.TempDir(), map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		dir, _ := os.MkdirTemp(root, "")
		defer os.RemoveAll(dir)
		k, err := kernel.Open(dir, kernel.Options{Workers: 1})
		if err != nil {
			t.Fatal(err)
		}
		s := &authorityMachine{
			k: k, seen: seen, keys: rapid.Map(rapid.SampledFrom([]string{"alice", "bob"}), journaltest.KeyOf),
			model: authorityModel{map[string]modelName{}, map[string]string{}, map[string]int{}, map[[2]string]bool{}, map[[2]string]bool{}},
		}
		t.Repeat(map[string]func(*rapid.T){
			"publish": s.publish, "replay": s.replay,
			"reserve": s.declare(""), "delegate": s.declare(envelope.Grant), "revoke": s.declare(envelope.Revoke),
		})
		s.compare(t)
	})
	t.Log(seen)
}
