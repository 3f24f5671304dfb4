package audit_test

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/journaltest"
	"github.com/oath/oath/journal"
	"github.com/oath/oath/kernel"
	"github.com/oath/oath/kernel/audit"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
)

// A ruleCase is a store, and an audit of the name f in it under the rule's profile.
type ruleCase struct {
	name, src string
	// prepare may change the store and the options.
	prepare func(*shop, *audit.Options)
}

const (
	f          = `(defn f [] [(x Int)] Int (+ x x) (prop twice [(x Int)] (== (f x) (* 2 x))))`
	fOnDouble  = double + `(defn f [] [(x Int)] Int (double x) (prop same [(x Int)] (== (f x) (double x))))`
	fOnInc     = `(defn inc [] [(x Int)] Int (+ x 1)) (defn f [] [(x Int)] Int (inc x) (prop grows [(x Int)] (< x (f x))))`
	fCompares  = list + `(defn f [] [(n Int) (key (List Int))] Int (if (< n 0) 0 (if (bytes-eq-ct key key) 1 2)) (prop low [] (== (f -1 (Nil [Int])) 0)))`
	length     = list + `(defn length [a] [(xs (List a))] Int (match xs ((Nil) 0) ((Cons x rest) (+ 1 (length rest)))) (prop natural [(xs (List Int))] (<= 0 (length xs))))`
	same       = `(defn same [a] [(x a) (y a)] Bool (== x y) (prop reflexive [(x Int)] (same x x)))`
	handler    = `(data Handler [] (Ignore) (Handle (-> Int Int)))`
	weakSquare = `(defn f [] [(x Int)] Int (+ (* x x) 1) (prop positive [(x Int)] (< 0 (f x))))`
)

// withBody returns a function f of the given parameters, with a property that it passes.
func withBody(typeVars, params, body, args string) string {
	return `(defn f [` + typeVars + `] [(go Bool) ` + params + `] Int (if go ` + body + ` 0) (prop idle [] (== (f false ` + args + `) 0)))`
}

func minScore(share float64) func(*shop, *audit.Options) {
	return func(_ *shop, o *audit.Options) { o.MinScore = share }
}

// publishing puts each source in turn, signed unless it starts with a space.
func publishing(sources ...string) func(*shop, *audit.Options) {
	return func(s *shop, o *audit.Options) {
		o.Signed = true
		s.setPolicy(noOwners)
		for _, src := range sources {
			by := kernel.Submitter{Key: journaltest.KeyOf("alice")}
			if strings.HasPrefix(src, " ") {
				by = kernel.Submitter{}
			}
			s.put(by, src)
		}
	}
}

const noOwners = `{"rules": [{"names": ["*"], "trust_on_first_publish": false}]}`

func (s *shop) setPolicy(policy string) {
	s.edit("policy.json", func([]byte) []byte { return []byte(policy) })
}

// takeOver puts owned with a key and then taken with none, as a kernel might that
// knows of no owners.
func (s *shop) takeOver(owned, taken string) {
	s.setPolicy(noOwners)
	s.put(kernel.Submitter{Key: journaltest.KeyOf("alice")}, owned)
	s.put(kernel.Submitter{}, taken)
	s.setPolicy(`{"rules": []}`)
}

// intrude binds a reserved name by an unsigned entry that is well chained, and returns it.
func (s *shop) intrude(kind journal.Kind) []string {
	s.put(kernel.Submitter{}, f)
	j, alice, id := s.journal(), journaltest.KeyOf("alice"), s.id("f")
	j.Reserve(alice, "alice/*")
	j.Add(&journal.Entry{Name: "alice/f", Kind: kind, Status: journal.Accepted, Hash: id.String()})
	s.edit("log.jsonl", func([]byte) []byte { return j.Bytes() })
	editJSON(s, "names.json", func(names *map[string]o1.ID) { (*names)["alice/f"] = id })
	return []string{"alice/f"}
}

func (s *shop) journal() *journaltest.Journal {
	j := new(journaltest.Journal)
	for line := range bytes.Lines(testenv.ReadFile(s.t, filepath.Join(s.dir, "log.jsonl"))) {
		e, err := journal.Parse(bytes.TrimSpace(line))
		s.ok(err)
		j.Add(e)
	}
	return j
}

func tampered(change func(*shop)) func(*shop, *audit.Options) {
	return func(s *shop, _ *audit.Options) { change(s) }
}

func withMeta(change func(*o1.Meta)) func(*shop, *audit.Options) {
	return tampered(func(s *shop) { s.editMeta("f", change) })
}

func rebinding(name, to string) func(*shop, *audit.Options) {
	return tampered(func(s *shop) {
		id := s.id(to)
		editJSON(s, "names.json", func(names *map[string]o1.ID) { (*names)[name] = id })
	})
}

func scored(change func(*o1.Meta)) func(*shop, *audit.Options) {
	return tampered(func(s *shop) {
		_, err := s.Mutate(s.t.Context(), kernel.Named("f"), kernel.MutateOptions{})
		s.ok(err)
		s.editMeta("f", change)
	})
}

func constantBytes(value bool) []byte {
	object, _ := o1.Encode(&o1.Func{Type: o1.BoolType, Body: &o1.Bool{Value: value}})
	return object
}

func witnessed(value bool) func(*shop, *audit.Options) {
	return tampered(func(s *shop) {
		s.editEvidence("f", func(ev *kernel.Evidence) {
			ev.Witnesses = map[int][]kernel.Witness{0: {{Inputs: [][]byte{constantBytes(value)}}}}
		})
	})
}

const guardedByFlag = `(defn f [] [(b Bool)] Bool b (prop holds [(b Bool)] (if b (f b) true)))`

// ruleCases has for each rule what it must refuse, and near misses that must pass.
var ruleCases = map[string]struct{ refuse, admit []ruleCase }{
	"damaged-object": {
		refuse: []ruleCase{
			{"a flipped byte", f, tampered(func(s *shop) { s.flipByte("f") })},
			{"a flipped byte below", fOnDouble, tampered(func(s *shop) { s.flipByte("double") })},
			{"metadata that is no JSON", f, tampered(func(s *shop) {
				s.edit("meta/"+s.id("f").String()+".json", func(raw []byte) []byte { return raw[:9] })
			})},
		},
		admit: []ruleCase{{"a flipped byte outside the cone", f + rare, tampered(func(s *shop) { s.flipByte("rare") })}},
	},
	"damaged-journal": {
		refuse: []ruleCase{
			{"a changed entry", rare + f, tampered(func(s *shop) { s.replaceInJournal("unattributed", "mallory") })},
			{"the chain taken out", rare + f, tampered(func(s *shop) {
				s.edit("log.jsonl", func(raw []byte) []byte { return regexp.MustCompile(`,"chain":"\w+"`).ReplaceAll(raw, nil) })
			})},
		},
		admit: []ruleCase{{"a rejection on record", f, tampered(func(s *shop) {
			s.Put(s.t.Context(), kernel.PutRequest{Sources: []kernel.Source{{Text: []byte(`(defn f [] [] Int true)`)}}})
		})}},
	},
	"unexplained-binding": {
		refuse: []ruleCase{
			{"a name moved by hand", f + rare, rebinding("f", "rare")},
			{"a dependency's name moved out of the cone", fOnDouble + rare, rebinding("double", "rare")},
			{"an entry with no right, that may have bound it", "", func(s *shop, o *audit.Options) { o.Names = s.intrude(journal.KindPut) }},
			{"a name never put", rare, rebinding("f", "rare")},
			{"a journal cut short", rare + f, tampered(func(s *shop) {
				s.edit("log.jsonl", func(raw []byte) []byte { return raw[:slices.Index(raw, '\n')+1] })
			})},
			{"a name dropped from the whole store", f + broken, func(s *shop, o *audit.Options) {
				o.Names = nil
				editJSON(s, "names.json", func(names *map[string]o1.ID) { delete(*names, "broken") })
			}},
		},
		admit: []ruleCase{
			{"a name moved by a put", weakSquare + f, nil},
			{"an alias", double + f, nil},
			{"a name moved outside the cone", f + rare + broken, rebinding("rare", "broken")},
		},
	},
	"unauthorized-binding": {
		refuse: []ruleCase{
			{"an unsigned entry over a key's name", "", func(s *shop, _ *audit.Options) { s.takeOver(f, weakSquare) }},
			{"an unsigned entry under a reservation", "", func(s *shop, o *audit.Options) { o.Names = s.intrude(journal.KindFunc) }},
		},
		admit: []ruleCase{
			{"the owner has bound it since", "", func(s *shop, o *audit.Options) {
				s.takeOver(weakSquare, f)
				s.put(kernel.Submitter{Key: journaltest.KeyOf("alice")}, f)
			}},
			{"a policy with no owners", "", func(s *shop, _ *audit.Options) {
				s.takeOver(weakSquare, f)
				s.setPolicy(noOwners)
			}},
		},
	},
	"overclaim": {
		refuse: []ruleCase{
			{"a level with no proofs", f, withMeta(func(m *o1.Meta) { m.Guarantee.Level = o1.Proven })},
			{"a proof of no property", f, withMeta(func(m *o1.Meta) { m.ProvenProps = []int{7} })},
			{"more cases", f, withMeta(func(m *o1.Meta) { m.Guarantee.Cases = 1e6 })},
			{"tested, and failing", strings.ReplaceAll(broken, "broken", "f"), withMeta(func(m *o1.Meta) { m.Guarantee = o1.Guarantee{Level: o1.Tested} })},
			{"total", strings.ReplaceAll(stall, "stall", "f"), withMeta(func(m *o1.Meta) { m.Termination = o1.Structural })},
			{"confined", `(defn f [] [(g (-> Int Int))] {run (-> Int Int)} {run g})`, withMeta(func(m *o1.Meta) { m.Confinement = []o1.Confinement{o1.Confined} })},
			{"more kills", weakSquare, scored(func(m *o1.Meta) { m.MutantsKilled = m.MutantsTotal })},
			{"more kills, under no campaign", weakSquare, scored(func(m *o1.Meta) { m.MutantsKilled, m.MutantsTotal, m.MutationCampaign = 99, 99, "" })},
			{"a witness that misses the guard", guardedByFlag, witnessed(false)},
			{"a counterexample that is none", guardedByFlag, tampered(func(s *shop) {
				s.editEvidence("f", func(ev *kernel.Evidence) {
					ev.Prop(0).Counterexample = &kernel.Counterexample{Verdict: smt.Refuted, Inputs: [][]byte{constantBytes(true)}}
				})
			})},
		},
		admit: []ruleCase{
			{"a record that claims less", f, withMeta(func(m *o1.Meta) { m.Guarantee, m.Termination = o1.Guarantee{Level: o1.Asserted}, o1.Unknown })},
			{"a true score", weakSquare, scored(func(*o1.Meta) {})},
			{"a true score from another campaign", weakSquare, scored(func(m *o1.Meta) {
				m.MutantsKilled, m.MutantsTotal, m.MutationCampaign = 3*m.MutantsKilled, 3*m.MutantsTotal, ""
			})},
			{"a witness that meets the guard", guardedByFlag, witnessed(true)},
		},
	},
	"counterexample": {
		refuse: []ruleCase{
			{"falsified", strings.ReplaceAll(broken, "broken", "f"), nil},
			{"refuted by a stored input", strings.ReplaceAll(rare, "rare", "f"), tampered((*shop).prove)},
		},
		admit: []ruleCase{{"falsified outside the cone", f + broken, nil}},
	},
	"no-properties": {
		refuse: []ruleCase{{"named", `(defn f [] [(x Int)] Int x)`, nil}},
		admit: []ruleCase{
			{"a callee", fOnInc, nil},
			{"a datatype", `(data f [] (F))`, nil},
			{"in the whole store", `(defn f [] [(x Int)] Int x)`, func(_ *shop, o *audit.Options) { o.Names = nil }},
		},
	},
	"unknown-termination": {
		refuse: []ruleCase{{"a diverging callee", stall + `(defn f [] [(n Int)] Int (stall n) (prop small [] (== (f 1) 1)))`, nil}},
		admit: []ruleCase{
			{"a measure", strings.ReplaceAll(countdown, "countdown", "f"), nil},
			{"an argument found anew", strings.ReplaceAll(climb, "climb", "f"), nil},
			{"a callee's stored argument", climb + `(defn f [] [(n Int)] Int (climb n) (prop top [] (== (f 100) 100)))`, tampered((*shop).prove)},
		},
	},
	"escaping-capability": {
		refuse: []ruleCase{
			{"kept", `(defn f [] [(g (-> Int Int))] {run (-> Int Int)} {run g} (prop keeps [(g (-> Int Int))] (== ((. (f g) run) 0) (g 0))))`, nil},
			{"kept by a partial call", `(defn call [] [(g (-> Int Int)) (x Int)] Int (g x))
				(defn f [] [(g (-> Int Int))] (-> Int Int) (call g) (prop keeps [(g (-> Int Int))] (== (f g 0) (g 0))))`, nil},
		},
		admit: []ruleCase{{"only called", `(defn f [] [(g (-> Int Int))] Int (g 0) (prop calls [(g (-> Int Int))] (== (f g) (g 0))))`, nil}},
	},
	"unproven": {
		refuse: []ruleCase{
			{"unsupported", list + `(defn f [] [(key (List Int))] Bool (bytes-eq-ct key key) (prop empty [] (f (Nil [Int]))))`, nil},
			{"a real witness", `(defn f [] [(x Rat)] Rat (* x x) (prop irrational [(x Rat)] (not (== (f x) (to-rat 2)))))`, nil},
		},
		admit: []ruleCase{{"proven with no certificate", f, nil}, {"proven with one", f, tampered((*shop).prove)}},
	},
	"hidden-panic": {
		refuse: []ruleCase{
			{"a divisor", withBody("", "(n Int)", "(/ 100 n)", "1"), nil},
			{"a literal zero", withBody("", "", "(% 100 0)", ""), nil},
			{"a rational divisor", withBody("", "(q Rat)", "(floor (/ q q))", "1/2"), nil},
			{"the wrong guard", withBody("", "(n Int) (m Int)", "(if (== m 0) 0 (/ 100 n))", "1 1"), nil},
			{"and is no guard", withBody("", "(n Int)", "(if (and (< 0 n) (< 1 (/ 100 n))) 1 0)", "1"), nil},
			{"a lambda's parameter", withBody("", "(n Int)", "(if (== n 0) 0 ((fn [(m Int)] (/ n m)) n))", "1"), nil},
			{"a narrowing", withBody("", "(x Float)", "(floor x)", "1.0f"), nil},
			{"NaN gets past", withBody("", "(x Float)", "(if (< x 0.0f) 0 (if (< 9.0f x) 9 (floor x)))", "1.0f"), nil},
			{"functions through a generic", same + withBody("", "", "(if (same (fn [(x Int)] x) (fn [(x Int)] x)) 1 0)", ""), nil},
			{"functions through two", same + `(defn alike [b] [(x b)] Bool (same {v x} {v x}))` + withBody("", "", "(if (alike (fn [(x Int)] x)) 1 0)", ""), nil},
			{"functions in a datatype", handler + withBody("", "(h Handler)", "(if (== h h) 1 0)", "(Ignore)"), nil},
		},
		admit: []ruleCase{
			{"a guard", withBody("", "(n Int)", "(if (== n 0) 0 (/ 100 n))", "1"), nil},
			{"a guard on a let", withBody("", "(n Int)", "(let (m Int (- n 1)) (if (< 0 m) (% n m) 0))", "1"), nil},
			{"a guard outside a lambda", withBody("", "(n Int)", "(if (== n 0) 0 ((fn [(m Int)] (/ m n)) 0))", "1"), nil},
			{"a lemma, in a generic match", length + withBody("a", "(xs (List a))", "(match xs ((Nil) 0) ((Cons x rest) (/ 100 (length xs))))", "(Nil [Int])"), nil},
			{"a float divisor", withBody("", "(x Float)", "(if (< (/ x x) x) 1 0)", "1.0f"), nil},
			{"a bounded float", withBody("", "(x Float)", "(if (and (< 0.0f x) (< x 9.0f)) (floor x) 0)", "1.0f"), nil},
			{"integers through a generic", same + withBody("", "(n Int)", "(if (same n 1) 1 0)", "1"), nil},
			{"a constructor with no function", handler + withBody("", "", "(let (h Handler (Ignore)) (if (== h (Ignore)) 1 0))", ""), nil},
		},
	},
	"trusted-primitive": {
		refuse: []ruleCase{
			{"not allowed", fCompares, nil},
			{"another allowed", fCompares, func(_ *shop, o *audit.Options) { o.Allow = []o1.Op{o1.OpHMAC} }},
		},
		admit: []ruleCase{
			{"allowed", fCompares, func(_ *shop, o *audit.Options) { o.Allow = []o1.Op{o1.OpBytesEqCT} }},
			{"outside the cone", list + `(defn tag [] [(key (List Int))] (List Int) (hmac-sha256 key key))` + f, nil},
		},
	},
	"unconstrained": {
		refuse: []ruleCase{
			{"a property about something else", `(defn f [] [(x Int)] Int x (prop truism [(x Int)] (== (+ x 0) x)))`, nil},
			{"equal to itself", `(defn f [] [(x Int)] Int x (prop truism [(x Int)] (== (f x) (f x))))`, nil},
			{"called and ignored", `(defn f [] [(x Int)] Int x (prop truism [(x Int)] (let (y Int (f x)) true)))`, nil},
			{"the excluded middle", `(defn f [a] [(x a)] Bool true (prop truism [(x Int)] (or (f x) (not (f x)))))`, nil},
			{"a constant", `(defn f [] [] Int 7 (prop truism [] (<= f (+ f 1))))`, nil},
		},
		admit: []ruleCase{
			{"by a caller's property", fOnInc, nil},
			{"beside a tautology", `(defn f [] [] Int 7 (prop truism [] (<= f (+ f 1))) (prop positive [] (< 0 f)))`, nil},
		},
	},
	"vacuous-guard": {
		refuse: []ruleCase{{"a contradiction", `(defn f [] [(x Int)] Int x (prop never [(x Int)] (if (< x x) (== (f x) 7) true)))`, nil}},
		admit: []ruleCase{{"one that no test meets", `(defn f [] [(x Int)] Int x
		  (prop seldom [(x Int)] (if (== (* x 7919) 7821232026) (== (f x) 987654) true)))`, nil}},
	},
	"unpinned-solver": {
		refuse: []ruleCase{{"an older Z3", f, tampered(func(s *shop) { s.relabel("4.8.12", "") })}},
		admit: []ruleCase{{"a certificate from one, replayed on the pinned", f, tampered(func(s *shop) {
			s.prove()
			s.editEvidence("f", func(ev *kernel.Evidence) { ev.Prop(0).Certificate.Solver = "4.8.12" })
		})}},
	},
	"solvers-disagree": {
		refuse: []ruleCase{{"a Z3 that proves everything", never900, func(s *shop, opts *audit.Options) {
			testenv.Program(s.t, "cvc5")
			s.solver, opts.Profile, opts.SecondSolver = credulous{}, audit.Proven, true
		}}},
		admit: []ruleCase{{"an honest proof", f, func(s *shop, opts *audit.Options) {
			testenv.Program(s.t, "cvc5")
			opts.Profile, opts.SecondSolver = audit.Proven, true
		}}},
	},
	"low-score": {
		refuse: []ruleCase{
			{"survivors", weakSquare, minScore(1)},
			{"a forged score", weakSquare, func(s *shop, o *audit.Options) {
				o.MinScore = 1
				s.editMeta("f", func(m *o1.Meta) { m.MutantsKilled, m.MutantsTotal = 9, 9 })
			}},
		},
		admit: []ruleCase{{"exactly the threshold", f, minScore(1)}, {"a low threshold", weakSquare, minScore(0.1)}},
	},
	"unsigned": {
		refuse: []ruleCase{
			{"never signed", "", publishing(" " + f)},
			{"an unsigned dependency", "", publishing(" "+double, strings.TrimPrefix(fOnDouble, double))},
			{"signed under another name", "", publishing(double, " "+f)},
			{"a replayed statement", "", func(s *shop, o *audit.Options) {
				publishing(f, weakSquare, " "+f)(s, o)
				j := s.journal()
				s.edit("log.jsonl", func([]byte) []byte {
					replayed := *j.Entries[0]
					replayed.Pubkey, replayed.Sig, replayed.ParentRev, replayed.Transition = "", "", "", journal.Unchanged
					j.Add(&replayed)
					return j.Bytes()
				})
			}},
			{"moved back unsigned", "", publishing(f, weakSquare, " "+f)},
		},
		admit: []ruleCase{{"signed throughout", "", publishing(fOnDouble)}, {"put again unsigned", "", publishing(f, " "+f)}},
	},
}

func (c ruleCase) audit(t *testing.T, rule audit.Rule) *audit.Result {
	s, opts := newShop(t), audit.Options{Names: []string{"f"}, Profile: rule.Profile}
	if c.src != "" {
		s.put(kernel.Submitter{}, c.src)
	}
	if c.prepare != nil {
		c.prepare(s, &opts)
	}
	result := s.audit(opts)
	if rule.Profile > audit.Tested {
		if opts.Profile--; refuses(s.audit(opts), rule) {
			t.Errorf("%s applies the rule too", opts.Profile)
		}
	}
	return result
}

func refuses(r *audit.Result, rule audit.Rule) bool {
	return r.Outcome == audit.Fail && slices.ContainsFunc(r.Findings, func(f audit.Finding) bool { return f.Rule == rule.ID })
}

func TestRules(t *testing.T) {
	if len(ruleCases) != len(audit.Rules()) {
		t.Errorf("there are %d rules, and cases for %d", len(audit.Rules()), len(ruleCases))
	}
	for _, rule := range audit.Rules() {
		cases := ruleCases[rule.ID]
		if len(cases.refuse) == 0 || len(cases.admit) == 0 {
			t.Errorf("%s needs a case to refuse and a near miss to admit", rule.ID)
		}
		for _, c := range cases.refuse {
			t.Run(rule.ID+"/refuses/"+c.name, func(t *testing.T) {
				if r := c.audit(t, rule); !refuses(r, rule) {
					t.Errorf("%s: %+v %+v", r.Outcome, r.Findings, r.Gaps)
				}
			})
		}
		for _, c := range cases.admit {
			t.Run(rule.ID+"/admits/"+c.name, func(t *testing.T) {
				if r := c.audit(t, rule); r.Outcome != audit.Pass {
					t.Errorf("%s: %+v %+v", r.Outcome, r.Findings, r.Gaps)
				}
			})
		}
	}
}

func TestEachRuleIsOneFileThatUsesNoOther(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join("internal", "rule", "*.go"))
	if len(paths) != len(audit.Rules())+1 {
		t.Errorf("there are %d rules, and %d files beside the registry", len(audit.Rules()), len(paths)-1)
	}
	files, declaredBy := map[string]*ast.File{}, map[string]string{}
	for _, rule := range audit.Rules() {
		path := filepath.Join("internal", "rule", strings.ReplaceAll(rule.ID, "-", "_")+".go")
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files[rule.ID] = file
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok {
				declaredBy[fn.Name.Name] = rule.ID
			} else if spec, ok := decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec); ok {
				declaredBy[spec.Names[0].Name] = rule.ID
			}
		}
	}
	for id, file := range files {
		for node := range ast.Preorder(file) {
			if name, ok := node.(*ast.Ident); ok && declaredBy[name.Name] != "" && declaredBy[name.Name] != id {
				t.Errorf("%s uses %s, of %s", id, name.Name, declaredBy[name.Name])
			}
		}
	}
}
