package audit_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit"
	"github.com/oath/oath/o1"
)

func TestProofForgedIntoMeta(t *testing.T) {
	// No test comes upon the one input at which this is false.
	s := newShop(t, rare, cubes, `(defn hidden [] [(x Int) (y Int)] Bool (and (< 100000 (* 3 x)) (== (- (* 13 x) (* 7 y)) 1000003))
	  (prop never [(x Int) (y Int)] (not (hidden x y))))`, list, `(defn twin [] [(key (List Int))] Bool (bytes-eq-ct key key) (prop empty [] (twin (Nil [Int]))))`)
	s.expect("pass", audit.Tested)
	s.claimProven("hidden")
	s.expect("fail overclaim counterexample", audit.Tested, "hidden")
	s.claimProven("twin")
	s.expect("fail overclaim", audit.Tested, "twin")
	s.claimProven("rare")
	s.expect("fail overclaim counterexample", audit.Proven, "rare")
	s.expect("fail overclaim counterexample", audit.Tested, "rare")

	// Nothing contradicts this one, and nothing bears it out.
	s.claimProven("cube")
	s.expect("incomplete open", audit.Proven, "cube")
	s.expect("incomplete open", audit.Tested, "cube")
}

func TestProofForgedIntoEvidence(t *testing.T) {
	s := newShop(t, climb)
	s.prove()
	borrowed := *s.evidence("climb").Prop(0)
	s.put(kernel.Submitter{}, rare, cubes)
	for name, forge := range map[string]func(*kernel.PropEvidence){
		"a certificate":   func(p *kernel.PropEvidence) { p.Certificate = directProof() },
		"a lost lemma":    func(p *kernel.PropEvidence) { p.Certificate = directProof(o1.PropRef{Def: o1.ID{1}}) },
		"another's proof": func(p *kernel.PropEvidence) { *p = borrowed },
		"no tree":         func(p *kernel.PropEvidence) { p.Extended = &kernel.ExtendedProof{Certificate: *directProof()} },
	} {
		t.Log(name)
		for target, want := range map[string]string{"rare": "fail overclaim counterexample", "cube": "fail overclaim open"} {
			s.claimProven(target)
			s.editEvidence(target, func(ev *kernel.Evidence) { ev.Props = nil; forge(ev.Prop(0)) })
			s.expect(want, audit.Proven, target)
			s.expect(want, audit.Tested, target)
		}
	}
}

func TestForgedProofsCannotHoldEachOtherUp(t *testing.T) {
	// Each of these follows from any other.
	twin := `(prop again [(x Int) (y Int) (z Int)] (if (and (< 0 y) (< 0 (/ x 2))) (not (== (+ (cube x) (cube y)) (cube z))) true)))`
	s := newShop(t, strings.TrimSuffix(cubes, ")")+twin, strings.ReplaceAll(strings.Replace(cubes, "(* x (* x x))", "(* (* x x) x)", 1), "cube", "third"))
	first, second, other := o1.PropRef{Def: s.id("cube")}, o1.PropRef{Def: s.id("cube"), Prop: 1}, o1.PropRef{Def: s.id("third")}
	s.claimProven("cube")
	s.claimProven("third")
	for _, lemmas := range [][3]o1.PropRef{{second, first, first}, {other, first, second}, {first, first, first}} {
		s.editEvidence("cube", func(ev *kernel.Evidence) {
			ev.Prop(0).Certificate, ev.Prop(1).Certificate = directProof(lemmas[0]), directProof(lemmas[1])
		})
		s.editEvidence("third", func(ev *kernel.Evidence) { ev.Prop(0).Certificate = directProof(lemmas[2]) })
		if r := s.expect("fail overclaim open", audit.Proven, "cube"); r.Replayed.Proven != 0 || !strings.Contains(r.Findings[0].Message, "circle") {
			t.Errorf("%+v", r)
		}
	}
}

func TestTheConeOfALemmaIsAudited(t *testing.T) {
	s := newShop(t, double, rare)
	s.claimProven("double")
	s.claimProven("rare")
	s.editEvidence("double", func(ev *kernel.Evidence) { ev.Prop(0).Certificate = directProof(o1.PropRef{Def: s.id("rare")}) })
	r := s.expect("fail overclaim counterexample", audit.Proven, "double")
	if found := r.Findings[0]; !found.AsLemma || !slices.Equal(found.Path, []string{"double", "rare"}) {
		t.Errorf("%+v", found)
	}
}

func TestZeroDivisorInACallee(t *testing.T) {
	const share = `(defn share [] [(n Int)] Int (/ 100 (- n 4242)))`
	s := newShop(t, share,
		`(defn hit [] [(n Int)] Int (* 0 (share n)) (prop zero [(n Int)] (== (hit n) 0)))`,
		`(defn miss [] [(n Int)] Int (share n) (prop at-one [] (== (miss 1) 0)))`)
	s.expect("fail counterexample", audit.Proven, "hit")
	s.expect("pass", audit.Proven, "miss")
	r := s.expect("fail hidden-panic", audit.Strict, "miss")
	if found := r.Findings[0]; !slices.Equal(found.Path, []string{"miss", "share"}) || !strings.HasSuffix(found.Message, "n = 4242") {
		t.Errorf("%+v", found)
	}

	// §7 does prove it, so the certificate is real. The fault is found again.
	s.claimProven("hit")
	s.editEvidence("hit", func(ev *kernel.Evidence) { ev.Prop(0).Certificate = directProof() })
	s.expect("fail overclaim counterexample", audit.Proven, "hit")
	s.expect("fail overclaim counterexample", audit.Tested, "hit")
}

func TestDivergingCallee(t *testing.T) {
	s := newShop(t, stall, `(defn user [] [(n Int)] Int (stall n) (prop small [] (== (user 1) 1)))`)
	s.expect("pass", audit.Tested, "user")
	s.expect("fail unknown-termination", audit.Total, "user")
	s.editMeta("stall", func(m *o1.Meta) { m.Termination = o1.Measure })
	s.editMeta("user", func(m *o1.Meta) { m.Termination = o1.Nonrecursive })
	s.expect("fail overclaim", audit.Tested, "user")
	s.expect("fail overclaim unknown-termination", audit.Total, "user")
}

const tower = `
(defn one [] [(x Int)] Int (broken x) (prop same [(x Int)] (== (one x) x)))
(defn two [] [(x Int)] Int (one x) (prop same [(x Int)] (== (two x) x)))
(defn top [] [(x Int)] Int (two x) (prop same [(x Int)] (== (top x) x)))`

func TestCulpritThreeLevelsDown(t *testing.T) {
	s := newShop(t, broken, tower, double)
	path := []string{"top", "two", "one", "broken"}
	for _, profile := range []audit.Profile{audit.Tested, audit.Total, audit.Proven, audit.Strict} {
		if r := s.expect("fail counterexample", profile, "top"); !slices.Equal(r.Findings[0].Path, path) || r.Findings[0].Prop != "zero" {
			t.Errorf("%+v", r.Findings)
		}
		s.expect("pass", profile, "double")
	}
	s.flipByte("broken")
	if r := s.expect("fail damaged-object", audit.Strict, "top"); !slices.Equal(r.Findings[0].Path, path) {
		t.Errorf("%+v", r.Findings)
	}
	s.expect("pass", audit.Strict, "double")

	id := s.id("broken").String()
	s.ok(os.Remove(filepath.Join(s.dir, "objects", id+".bin")))
	s.expect("fail damaged-object", audit.Tested, "top")
	s.ok(os.Remove(filepath.Join(s.dir, "meta", id+".json")))
	s.expect("fail damaged-object", audit.Tested, "top")
}

func TestNoFlippedBytePasses(t *testing.T) {
	s := newShop(t, double)
	for _, file := range []string{"objects/" + s.id("double").String() + ".bin", "log.jsonl"} {
		info, err := os.Stat(filepath.Join(s.dir, file))
		s.ok(err)
		for i := range info.Size() {
			flip := func(raw []byte) []byte { raw[i] ^= 1; return raw }
			s.edit(file, flip)
			if r := s.audit(audit.Options{}); r.Outcome != audit.Fail {
				t.Errorf("byte %d of %s: %s", i, file, r.Outcome)
			}
			s.edit(file, flip)
		}
	}
	s.expect("pass", audit.Tested)
}
