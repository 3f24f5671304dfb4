package theorem_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/o1"
	"github.com/oath/oath/smt"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
	"github.com/oath/oath/smt/tactic"
	"github.com/oath/oath/smt/theorem"
)

// Each property named false-… is false, so no tree may prove it.
const forgeable = `
	(defn bad [] [(n Int)] Int (+ 1 (bad n)))
	(defn down [] [(n Int)] Int (if (<= n 0) 0 (down (- n 1)))
	  (prop zero [(n Int)] (== (down n) 0)))
	(defn falling [] [(n Int)] Int (+ 1 (falling (- n 1))))
	(defn escaping [] [(n Int)] Int (if (== n 1) (+ 1 (escaping 0)) (escaping 1)))
	(defn hidden [] [(n Int)] Int (+ 1 ((. {f (fn [(k Int)] (hidden k))} f) n)))
	(defn laws [] [] Bool true
	  (prop false-constant [] false)
	  (prop false-small [(n Int)] (< n 100))
	  (prop false-odd [(n Int)] (not (== (* 2 (/ n 2)) (- n 1))))
	  (prop false-zero-divisor [] (== (/ 1 0) (/ 2 0)))
	  (prop not-negative [(xs (List Int))] (<= 0 (size xs))))`

// A forger builds trees by hand.
type forger struct {
	*logic.World
	program program
	goal    *logic.Term
	n       *logic.Term // the first variable, if that is an Int
}

func (f forger) fn(name string) *logic.Func {
	return must(f.Instance(f.program.id(name), nil))
}

func (f forger) plus(k int64) *logic.Term { return f.Add(f.n, f.Integer(k)) }

// last returns the step that proves the goal from facts.
func (f forger) last(measure []*logic.Term, facts ...*check.Fact) *check.Step {
	return &check.Step{Formula: f.goal, Measure: measure, Facts: facts}
}

// unfolding admits a function on a domain by a measure, and unfolds it at some points.
func (f forger) unfolding(name string, domain *logic.Term, measure []*logic.Term, at ...int64) []*check.Step {
	last := f.last(nil)
	for _, k := range at {
		last.Facts = append(last.Facts, unfold(f.Call(f.fn(name), f.Integer(k))))
	}
	return []*check.Step{{Formula: domain, Terminates: f.fn(name), Measure: measure}, last}
}

// downToZero proves the property zero, with facts for its termination step.
func (f forger) downToZero(measure *logic.Term, facts ...*check.Fact) []*check.Step {
	return []*check.Step{
		{Formula: f.True, Terminates: f.fn("down"), Measure: terms(measure), Facts: facts},
		f.last(terms(f.n), unfold(f.Call(f.fn("down"), f.n)), hypothesis(f.plus(-1))),
	}
}

// byTail proves the property not-negative, with the measure that it is given.
func (f forger) byTail(measure func(xs *logic.Term) *logic.Term) []*check.Step {
	xs := logic.Vars(f.goal)[0]
	tail := f.Sel(xs.Sort.Ctors[1], 1, xs)
	return steps(f.last(terms(measure(xs)), unfold(f.goal.Args[1]), unfold(f.SizeOf(xs)), hypothesis(tail)))
}

func terms(ts ...*logic.Term) []*logic.Term { return ts }
func steps(ss ...*check.Step) []*check.Step { return ss }
func unfold(call *logic.Term) *check.Fact   { return &check.Fact{Rule: check.Unfold, Term: call} }
func lemma(s *check.Step) *check.Fact       { return &check.Fact{Rule: check.Lemma, Step: s, Args: s.Vars()} }
func hypothesis(args ...*logic.Term) *check.Fact {
	return &check.Fact{Rule: check.Hypothesis, Args: args}
}

// The outcomes of a replay, besides the text of an error.
const (
	accepted = "accepted"
	notUnsat = "does not accept an obligation"
)

func TestForgedTrees(t *testing.T) {
	tests := []struct {
		name, prop, want string
		forge            func(f forger) []*check.Step
	}{
		{"an honest induction", "not-negative", accepted, func(f forger) []*check.Step { return f.byTail(f.SizeOf) }},
		{"the same with a constant measure", "not-negative", notUnsat, func(f forger) []*check.Step {
			return f.byTail(func(*logic.Term) *logic.Term { return f.Integer(1) })
		}},
		{"an honest termination", "zero", accepted, func(f forger) []*check.Step { return f.downToZero(f.n) }},
		{"the same with a rising measure", "zero", notUnsat, func(f forger) []*check.Step { return f.downToZero(f.Scale(-1, f.n)) }},
		{"the same with its own equation", "zero", "no equation", func(f forger) []*check.Step {
			return f.downToZero(f.n, unfold(f.Call(f.fn("down"), f.n)))
		}},
		{"the same with a hypothesis", "zero", "not available", func(f forger) []*check.Step {
			return f.downToZero(f.n, hypothesis(f.n))
		}},
		{"the same with itself as the measure", "zero", "the function itself", func(f forger) []*check.Step {
			return f.downToZero(f.Call(f.fn("down"), f.n))
		}},
		{"the same with a stray variable", "zero", "only the function's parameters", func(f forger) []*check.Step {
			return f.downToZero(f.Add(f.n, f.Var(7, f.Int)))
		}},

		{"no step", "false-constant", "not the property", func(f forger) []*check.Step { return nil }},
		{"no fact", "false-constant", notUnsat, func(f forger) []*check.Step { return steps(f.last(nil)) }},
		{"another goal", "false-constant", "not the property", func(f forger) []*check.Step { return steps(&check.Step{Formula: f.True}) }},
		{"the goal as a domain", "false-constant", "not the property", func(f forger) []*check.Step {
			return steps(&check.Step{Formula: f.goal, Terminates: f.fn("bad")})
		}},
		{"a domain as a lemma", "false-constant", "not available", func(f forger) []*check.Step {
			empty := &check.Step{Formula: f.False, Terminates: f.fn("bad")}
			return steps(empty, f.last(nil, lemma(empty)))
		}},
		{"a false lemma", "false-constant", notUnsat, func(f forger) []*check.Step {
			first := f.last(nil)
			return steps(first, f.last(nil, lemma(first)))
		}},
		{"a cycle of lemmas", "false-constant", "not available", func(f forger) []*check.Step {
			first, second := f.last(nil), f.last(nil)
			first.Facts, second.Facts = []*check.Fact{lemma(second)}, []*check.Fact{lemma(first)}
			return steps(first, second)
		}},
		{"the goal as a known property", "false-constant", "not proven before", func(f forger) []*check.Step {
			return steps(f.last(nil, &check.Fact{Rule: check.Known, Claim: f.program.key("false-constant")}))
		}},
		{"an unproven property", "false-small", "not proven before", func(f forger) []*check.Step {
			return steps(f.last(nil, &check.Fact{Rule: check.Known, Claim: f.program.key("false-constant")}))
		}},
		{"an unknown rule", "false-constant", "not available", func(f forger) []*check.Step {
			return steps(f.last(nil, &check.Fact{Rule: "trust-me", Term: f.False}))
		}},

		{"a hypothesis with no measure", "false-small", notUnsat, func(f forger) []*check.Step { return steps(f.last(nil, hypothesis(f.n))) }},
		{"a hypothesis at the same point", "false-small", notUnsat, func(f forger) []*check.Step {
			return steps(f.last(terms(f.n), hypothesis(f.n)))
		}},
		{"a measure with no lower bound", "false-small", notUnsat, func(f forger) []*check.Step {
			return steps(f.last(terms(f.Scale(-1, f.n)), hypothesis(f.plus(1))))
		}},
		{"a later component that falls while the first rises", "false-small", notUnsat, func(f forger) []*check.Step {
			m := f.Var(1, f.Int)
			return steps(f.last(terms(f.n, f.Ite(f.Le(m, f.Integer(0)), f.Integer(1), f.Integer(0))), hypothesis(f.plus(1), f.Integer(1))))
		}},
		{"a measure of rationals", "false-small", "the measure integers", func(f forger) []*check.Step {
			return steps(f.last(terms(f.Convert(f.n)), hypothesis(f.n)))
		}},
		{"an instance at another sort", "false-small", "do not fit", func(f forger) []*check.Step {
			return steps(f.last(terms(f.n), hypothesis(f.True)))
		}},

		{"an equation with no termination step", "false-constant", "no equation", func(f forger) []*check.Step {
			return f.unfolding("bad", f.True, nil, 0)[1:]
		}},
		{"a measure that stays", "false-constant", notUnsat, func(f forger) []*check.Step { return f.unfolding("bad", f.True, terms(f.n), 0) }},
		{"an equation outside its domain", "false-constant", notUnsat, func(f forger) []*check.Step { return f.unfolding("bad", f.False, nil, 0) }},
		{"a domain that calls leave", "false-constant", notUnsat, func(f forger) []*check.Step {
			return f.unfolding("escaping", f.Eq(f.n, f.Integer(1)), terms(f.n), 1, 0)
		}},
		{"a descent with no end", "zero", notUnsat, func(f forger) []*check.Step {
			return append(f.unfolding("falling", f.True, terms(f.n))[:1], f.downToZero(f.n)...)
		}},
		{"a call under a lambda", "zero", notUnsat, func(f forger) []*check.Step {
			return append(f.unfolding("hidden", f.True, terms(f.n))[:1], f.downToZero(f.n)...)
		}},

		{"false arithmetic", "false-small", notUnsat, func(f forger) []*check.Step {
			return steps(f.last(nil, &check.Fact{Rule: check.Arithmetic, Term: f.goal}))
		}},
		{"a quotient over the reals", "false-odd", "not polynomial", func(f forger) []*check.Step {
			return steps(f.last(nil, &check.Fact{Rule: check.Real, Term: f.goal}))
		}},
		{"a value for a zero divisor", "false-zero-divisor", notUnsat, func(f forger) []*check.Step {
			return steps(f.last(nil, &check.Fact{Rule: check.Arithmetic, Term: f.goal}))
		}},
	}
	solver, p := z3test.Solver(t), load(t, forgeable)
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := accepted
			if _, err := p.forge(t, solver, p.key(tt.prop), tt.forge); errors.Is(err, theorem.ErrBadCertificate) {
				got = err.Error()
			} else if err != nil {
				t.Fatal(err)
			}
			if !strings.Contains(got, tt.want) {
				t.Errorf("got %q, want %q", got, tt.want)
			}
		})
	}
}

func TestMalformedTrees(t *testing.T) {
	p := load(t, forgeable)
	// A helper from Nat to Int, and its parameter, field and two calls of itself.
	helper := `{"is":"data","id":"` + p.id("Nat").String() + `"},{"is":"Int"},{"is":"helper","of":2,"args":[1]},` +
		`{"is":"var","of":1},{"is":"sel","of":1,"ctor":1,"args":[4]},{"is":"call","of":3,"args":[5]},{"is":"call","of":3,"args":[4]},{"is":"int"},`
	tests := []struct{ name, nodes, want string }{
		{"a structural helper", helper + `{"is":"case","args":[4,8,6]},{"is":"define","of":3,"body":9}`, "not the property"},
		{"a helper on its own argument", helper + `{"is":"case","args":[4,8,7]},{"is":"define","of":3,"body":9}`, "not structural"},
		{"a helper on the field of another arm", helper + `{"is":"case","args":[4,6,8]},{"is":"define","of":3,"body":9}`, "not structural"},
		{"a helper that recurs in a lambda", helper + `{"is":"lambda","args":[1],"body":7},{"is":"closure","of":9},` +
			`{"is":"apply","args":[10,4]},{"is":"case","args":[4,8,11]},{"is":"define","of":3,"body":12}`, "not structural"},
		{"a helper with no body", helper + `{"is":"int"}`, "malformed"},
		{"a forward citation", `{"is":"not","args":[2]},{"is":"bool"}`, "malformed"},
		{"a sort as a term", `{"is":"Int"},{"is":"not","args":[1]}`, "malformed"},
		{"an ill-sorted term", `{"is":"int"},{"is":"not","args":[1]}`, "ill sorted"},
		{"a fraction as an Int", `{"is":"Int"},{"is":"num","of":1,"text":["1","2"]}`, "ill sorted"},
		{"a lambda with a free variable", `{"is":"Int"},{"is":"var","of":1,"n":1},{"is":"lambda","args":[1],"body":2}`, "ill sorted"},
		{"the size of an integer", `{"is":"Int"},{"is":"size","args":[1]}`, "malformed"},
		{"a function that is not stored", `{"is":"defined","id":"` + strings.Repeat("1", 64) + `"}`, "not found"},
	}
	replay := func(tree string) error {
		c := &theorem.Certificate{Format: theorem.Format, Claim: p.key("false-constant")}
		if err := json.Unmarshal([]byte(tree), &c.Tree); err != nil {
			t.Fatal(err)
		}
		_, err := theorem.Check(t.Context(), p, p.ledger, answering("unsat\n"), c)
		return err
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if err := replay(`{"nodes":[` + tt.nodes + `]}`); !errors.Is(err, theorem.ErrBadCertificate) || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("got %v, want %q", err, tt.want)
			}
		})
	}
	huge := `{"nodes":[` + strings.Join(slices.Repeat([]string{`{"is":"int"}`}, 200_001), ",") + `]}`
	if _, ok := errors.AsType[*o1.LimitError](replay(huge)); !ok {
		t.Error("a huge tree is not refused as over a limit")
	}
}

// Whatever is read as a certificate, nothing panics, nothing is proven with no
// unsat, and a tree that decodes encodes back to one that decodes to the same.
func FuzzCheck(f *testing.F) {
	p := load(f, string(testenv.ReadFile(f, "../tactic/testdata/prove/heap.oath")))
	goal := p.props["proven-keeps-elements"]
	f.Add([]byte(must(tactic.Prove(f.Context(), p, answering("unsat\n"), goal, smt.Normal)).Tree))
	f.Add(must(json.Marshal(must(must(smt.NewGoal(p, p.ledger, answering("unsat\n"), goal)).Try(f.Context(), 1000, nil)).Theorem.Certificate())))
	again := func(tree *check.Wire) *check.Wire {
		steps, err := check.Decode(logic.New(p.ledger.Claims()), tree)
		if err != nil {
			return nil
		}
		return check.Encode(steps)
	}
	f.Fuzz(func(t *testing.T, stored []byte) {
		c := new(theorem.Certificate)
		if json.Unmarshal(stored, c) != nil {
			return
		}
		c.Needs()
		if _, err := theorem.Check(t.Context(), p, p.ledger, answering("sat\n"), c); err == nil && c.Terminates.IsZero() {
			t.Error("proven with no unsat")
		}
		smt.Adapt(p, p.ledger, goal, c)
		tactic.Discovered(p, p.ledger, c)
		if c.Tree == nil {
			return
		}
		if once := again(c.Tree); once != nil && !cmp.Equal(once, again(once)) {
			t.Errorf("%v does not encode back to itself", once)
		}
	})
}
