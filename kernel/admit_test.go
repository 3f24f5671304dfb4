package kernel_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/oath/oath/envelope"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/internal/history"
)

// constantNamed defines a name as the number n.
func constantNamed(name string, n int) string { return fmt.Sprintf("(defn %s [] [] Int %d)", name, n) }

// twiceAs defines f with the given body, and one property.
func twiceAs(body, property string) string {
	return fmt.Sprintf("(defn f [] [(x Int)] Int %s (prop p [(x Int)] %s))", body, property)
}

const (
	doubles = "(== (f x) (* 2 x))"
	isEven  = "(== (% (f x) 2) 0)"
)

func TestPolicyOnDefinitions(t *testing.T) {
	const datatype = "(data T [] (A))"
	tests := []struct{ rule, src, want string }{
		{`"forbid_falsified":false`, twiceAs("x", doubles), "falsified"},
		{`"forbid_falsified":true`, twiceAs("x", doubles), "blocked forbid_falsified"},
		{`"forbid_falsified":true`, twiceAs("(+ x x)", doubles), "accepted"},
		{`"require_total":true`, "(defn f [] [(x Int)] Int (f x))", "blocked require_total"},
		{`"require_total":true`, constantNamed("f", 1), "accepted"},
		{`"require_total":true`, datatype, "accepted"},
		{`"min_mutation_score":1`, twiceAs("(+ x x)", doubles), "accepted"},
		{`"min_mutation_score":1`, twiceAs("(+ x x)", isEven), "blocked min_mutation_score"},
		{`"min_mutation_score":1`, twiceAs("x", "true"), "accepted"},
		{`"min_mutation_score":1`, constantNamed("f", 1), "accepted"},
		{`"min_mutation_score":1`, datatype, "accepted"},
		{`"require_proven":true`, twiceAs("(+ x x)", doubles), "pending"},
		{`"require_proven":true`, twiceAs("x", doubles), "blocked falsified"},
		{`"require_proven":true`, constantNamed("f", 1), "blocked no properties"},
		{`"require_proven":true`, datatype, "blocked no properties"},
		{`"require_proven":true,"min_mutation_score":1`, twiceAs("(+ x x)", isEven), "blocked min_mutation_score"},
	}
	for _, tt := range tests {
		t.Run(tt.rule, func(t *testing.T) {
			r := newTestRegistry(t, `{"names":["*"],`+tt.rule+`}`)
			report := r.put(signedBy(aliceKey), tt.src, tt.want)
			e := r.entry(report.JournalPosition)
			if report.Bound() == r.binding(report.Name).IsZero() || report.Bound() == (e.EnvelopeB64 == "") || e.Digest() != report.JournalEntry {
				t.Errorf("the report is %+v, the binding %v and the entry %s", report, r.binding(report.Name), e.Line())
			}
			r.meta(report.Hash) // the object is stored either way
		})
	}
}

func TestWaiversCountTowardTheScore(t *testing.T) {
	r := newTestRegistry(t, `{"names":["f"],"min_mutation_score":1}`)
	weak := twiceAs("(+ x x)", isEven)
	hash := r.put(kernel.Submitter{}, weak, "blocked").Hash.String()
	mutations, err := r.Mutate(t.Context(), kernel.Named(hash), kernel.MutateOptions{})
	r.ok(err)
	for _, m := range mutations[0].Mutants {
		if m.Fate == kernel.Survived {
			_, err := r.Waive(t.Context(), kernel.WaiveRequest{Name: hash, Mutant: m.Hash.String(), Reason: "also even"})
			r.ok(err)
		}
	}
	if meta := r.meta(r.put(kernel.Submitter{}, weak, "accepted").Hash); meta.MutantsKilled == meta.MutantsTotal {
		t.Errorf("waivers were stored as kills: %+v", meta)
	}
}

func TestAuthorshipSeparation(t *testing.T) {
	r := newTestRegistry(t, "")
	ann, ben := kernel.Submitter{Author: "ann"}, kernel.Submitter{Author: "ben"}
	r.put(ann, twiceAs("0", doubles), "falsified")
	r.setRules(`{"names":["*"],"require_authorship_separation":true}`)

	r.put(ann, constantNamed("new", 1), "blocked require_authorship_separation")
	r.put(ann, twiceAs("(+ x x)", doubles), "blocked require_authorship_separation")
	r.put(ben, twiceAs("(+ x x)", isEven), "blocked require_authorship_separation")
	for _, by := range []kernel.Submitter{ben, ann} { // putting it again changes neither part
		meta := r.meta(r.put(by, twiceAs("(+ x x)", doubles), "accepted").Hash)
		if meta.SpecAuthor != "ann" || meta.BodyAuthor != "ben" || meta.Author != by.Author {
			t.Errorf("after %s: %+v", by.Author, meta)
		}
	}
	r.put(ben, twiceAs("(+ x x)", isEven), "blocked require_authorship_separation")
	r.put(ann, twiceAs("(+ x x)", isEven), "accepted")
}

func TestANameCanMoveOffADamagedObject(t *testing.T) {
	r := newTestRegistry(t, "")
	old := r.put(kernel.Submitter{Author: "ann"}, constantNamed("f", 1), "accepted").Hash
	r.write("objects/"+old.String()+".bin", "damaged")
	r = r.withSolver(nil)
	if meta := r.meta(r.put(kernel.Submitter{Author: "ben"}, constantNamed("f", 2), "accepted").Hash); meta.SpecAuthor != "ben" {
		t.Errorf("the properties are credited to %s", meta.SpecAuthor)
	}
}

func TestOwnership(t *testing.T) {
	alice, bob, label := signedBy(aliceKey), signedBy(bobKey), kernel.Submitter{Author: aliceKey.Hex}
	t.Run("a signed name belongs to its key", func(t *testing.T) {
		r := newTestRegistry(t, "")
		r.put(alice, twiceAs("x", doubles), "falsified")
		for _, stranger := range []kernel.Submitter{bob, label, {Principal: bobKey.Hex}} {
			r.put(stranger, constantNamed("f", 2), "blocked owned")
		}
		r.put(alice, constantNamed("f", 3), "accepted")
		reverted, err := r.Revert(t.Context(), kernel.RevertRequest{Names: []string{"f"}, Submitter: bob})
		r.ok(err)
		r.expect(&reverted.Reports[0], "blocked owned")
		imported, err := r.Import(t.Context(), kernel.ImportRequest{Bundle: exported(t, constantNamed("f", 4), "f"), Replace: true})
		r.ok(err)
		r.expect(&imported.Reports[0], "blocked owned")
	})
	t.Run("a delegate that never asked", func(t *testing.T) {
		r := newTestRegistry(t, "")
		r.put(bob, constantNamed("a/retained", 1), "accepted")
		r.declare(aliceKey, "", "a/*")
		r.declare(aliceKey, envelope.Grant, "a/*")
		r.put(bob, constantNamed("a/retained", 2), "accepted")
		r.declare(bobKey, "", "b/*")
		r.put(bob, constantNamed("a/f", 1), "accepted")
		if _, err := declareSigned(r.Kernel, bobKey, "", "c/*", aliceKey); err == nil {
			t.Error("a delegate that has bound a name can reserve")
		}
		r.declare(aliceKey, envelope.Revoke, "a/*")
		r.declare(aliceKey, envelope.Grant, "a/*")
		r.declare(bobKey, "", "c/*")
	})
	t.Run("unless the policy says otherwise", func(t *testing.T) {
		r := newTestRegistry(t, anyoneMayBind)
		r.put(alice, constantNamed("f", 1), "accepted")
		r.put(bob, constantNamed("f", 2), "accepted")
	})
	t.Run("RES-GOVERNS-INDEPENDENT-OF-CONFIGURATION", func(t *testing.T) {
		r := newTestRegistry(t, "")
		r.declare(aliceKey, "", "a/*")
		r.put(label, constantNamed("a/f", 1), "blocked RES-GOVERNS-BINDING")
		r.put(kernel.Submitter{Principal: aliceKey.Hex}, constantNamed("a/f", 1), "accepted")
		r.setRules(`{"names":["a/*"],"owner_pubkey":"` + bobKey.Hex + `"}`)
		r.put(bob, constantNamed("a/f", 2), "blocked RES-GOVERNS-BINDING")
	})
	t.Run("owner_pubkey", func(t *testing.T) {
		r := newTestRegistry(t, `{"names":["f"],"owner_pubkey":"`+aliceKey.Hex+`"}`)
		r.put(bob, constantNamed("f", 1), "blocked owned")
		r.put(label, constantNamed("f", 1), "blocked owned")
		r.put(alice, constantNamed("f", 1), "accepted")
	})
	t.Run("trust_on_first_publish", func(t *testing.T) {
		r := newTestRegistry(t, `{"names":["*"],"trust_on_first_publish":true}`)
		r.put(label, constantNamed("f", 1), "accepted")
		r.put(bob, constantNamed("f", 2), "accepted")
		r.put(alice, constantNamed("f", 3), "blocked owned")
		r.put(label, constantNamed("f", 2), "blocked owned")
		r.put(bob, constantNamed("f", 3), "accepted")
		if a, err := r.Authority("f"); err != nil || a.PolicyKey != bobKey.Hex || a.Owner != "" {
			t.Errorf("got %+v, %v", a, err)
		}
	})
	t.Run("DEL-REVOCATION-RECOVERS under trust_on_first_publish", func(t *testing.T) {
		r := newTestRegistry(t, `{"names":["*"],"trust_on_first_publish":true}`)
		r.declare(aliceKey, "", "a/*")
		r.declare(aliceKey, envelope.Grant, "a/*")
		r.put(bob, constantNamed("a/f", 1), "accepted")
		r.declare(aliceKey, envelope.Revoke, "a/*")
		r.put(alice, constantNamed("a/f", 2), "accepted")
	})
	t.Run("a later reservation does not end trust_on_first_publish", func(t *testing.T) {
		r := newTestRegistry(t, `{"names":["*"],"trust_on_first_publish":true}`)
		r.put(label, constantNamed("a/bobs", 1), "accepted") // so that no key retains it
		r.put(bob, constantNamed("a/bobs", 1), "accepted")
		r.put(alice, constantNamed("a/holders", 1), "accepted")
		r.declare(aliceKey, "", "a/*")
		r.put(alice, constantNamed("a/bobs", 2), "blocked owned")
		r.declare(aliceKey, envelope.Grant, "a/*")
		r.put(bob, constantNamed("a/bobs", 2), "accepted")
		r.put(bob, constantNamed("a/holders", 2), "accepted")
	})
}

func TestABlockedPutChangesNoMetadata(t *testing.T) {
	r := newTestRegistry(t, `{"names":["strict"],"forbid_falsified":true}`)
	id := r.put(kernel.Submitter{Author: "ann"}, "(defn lax [] [(x Int)] Int x (prop p [] false))", "falsified").Hash
	r.put(kernel.Submitter{Author: "ben"}, "(defn strict [] [(y Int)] Int y (prop q [] false))", "blocked forbid_falsified")
	m := r.meta(id)
	got := fmt.Sprint(m.AllNames(), m.Naming("strict").Params, m.Naming("lax").Params, m.Guarantee.Falsified, []string{m.Author, m.SpecAuthor, m.BodyAuthor})
	if want := "[lax] [x] [x] [p] [ann ann ann]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestARefusedPutRenamesNothing(t *testing.T) {
	r := newTestRegistry(t, "")
	r.declare(aliceKey, "", "a/*")
	id := r.put(signedBy(aliceKey), "(data a/Verdict [] (Allow) (Deny))", "accepted").Hash
	before := fmt.Sprint(r.meta(id))
	r.put(signedBy(bobKey), "(data a/Verdict [] (Deny) (Allow))", "blocked")
	r.put(signedBy(bobKey), "(data a/Other [] (X) (Y))", "blocked")
	if after := fmt.Sprint(r.meta(id)); after != before {
		t.Errorf("the metadata went from %s to %s", before, after)
	}
}

func TestAnUnreadablePolicyAdmitsNothing(t *testing.T) {
	r := newTestRegistry(t, `{"names":["other"],"require_proved":true}`)
	_, err := r.Put(t.Context(), kernel.PutRequest{Sources: sourceOf(constantNamed("f", 1))})
	if err == nil || !strings.Contains(err.Error(), "policy.json") || !r.binding("f").IsZero() {
		t.Errorf("got %v, and f is %v", err, r.binding("f"))
	}
}

func TestACallersStatement(t *testing.T) {
	r := newTestRegistry(t, "")
	sign := func(src string) kernel.Submitter {
		plan, err := r.PlanPublication(t.Context(), r.As(aliceKey.Hex), sourceOf(src), aliceKey.Hex, "")
		r.ok(err)
		signed := aliceKey.Seal(plan[0].Statement)
		return kernel.Submitter{Principal: aliceKey.Hex, Statement: &signed}
	}
	a, b := constantNamed("f", 1), constantNamed("f", 2)
	first := sign(a)
	r.put(kernel.Submitter{Principal: bobKey.Hex, Statement: first.Statement}, a, "rejected ENV-STORE-PRINCIPAL")
	r.put(first, b, "rejected ENV-STORE-ARTIFACT")
	r.put(first, constantNamed("g", 1), "rejected ENV-STORE-NAME")
	r.put(first, a, "accepted")
	r.put(first, a, "rejected ENV-STORE-CAS")

	away := sign(b)
	r.put(sign(a), a, "accepted") // a no-op, which leaves the revision alone
	r.put(away, b, "accepted")
	r.put(sign(a), a, "accepted")
	e := r.entry(r.put(away, b, "rejected ENV-STORE-REV").JournalPosition)
	if e.Hash == "" || e.Transition != journal.None || e.EnvelopeB64 != "" || e.Author != aliceKey.Hex {
		t.Errorf("the refusal is journaled as %s", e.Line())
	}
	if head, err := r.Head("f"); err != nil || head.ParentRev != "3" {
		t.Errorf("the head is %v, %v", head, err)
	}

	for _, by := range []kernel.Submitter{{Statement: away.Statement}, {Key: aliceKey, Principal: bobKey.Hex}, {License: "MIT"}} {
		if _, err := r.Put(t.Context(), kernel.PutRequest{Sources: sourceOf(b), Submitter: by}); err == nil {
			t.Errorf("%+v was taken", by)
		}
	}
	r.put(kernel.Submitter{Key: aliceKey, License: "MIT\nop=put"}, b, "rejected ENV-VALUE-CHARS")
}

// Another kernel may leave names.json and the journal at odds, by a lost update
// or an import. A signed put must still be one that verifies.
func TestSigningWhereNamesAndJournalDisagree(t *testing.T) {
	r := newTestRegistry(t, "")
	one := r.put(kernel.Submitter{}, constantNamed("lost", 1)+constantNamed("moved", 1), "accepted").Hash
	two := r.put(kernel.Submitter{}, constantNamed("other", 2), "accepted").Hash
	r.write("names.json", fmt.Sprintf(`{"moved":%q,"other":%q,"unjournaled":%q}`, two, two, one))
	for _, name := range []string{"lost", "moved", "unjournaled"} {
		r.put(signedBy(aliceKey), constantNamed(name, 3), "accepted")
	}
}

func TestAuditEntry(t *testing.T) {
	r := newTestRegistry(t, "")
	first := r.put(signedBy(aliceKey), constantNamed("f", 1), "accepted")
	again := r.put(signedBy(aliceKey), constantNamed("f", 1), "accepted")
	for want, report := range map[journal.Transition]kernel.PutReport{journal.Applied: first, journal.Unchanged: again} {
		audit, err := r.AuditEntry(t.Context(), strings.ToUpper(report.JournalEntry[:20]))
		if err != nil || audit.Position != report.JournalPosition || audit.Transition != want || !strings.Contains(audit.Statement, "name=f\n") {
			t.Errorf("got %+v, %v; want the %s entry", audit, err, want)
		}
	}
	if _, err := r.AuditEntry(t.Context(), first.Hash.String()); !errors.Is(err, history.ErrNoEntry) {
		t.Errorf("an artifact's hash gives %v", err)
	}
}
