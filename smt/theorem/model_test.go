package theorem_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oath/oath/internal/dev/testenv/modeltest"
	"github.com/oath/oath/internal/dev/testenv/z3test"
	"github.com/oath/oath/smt/internal/trusted/check"
	"github.com/oath/oath/smt/internal/trusted/logic"
)

// These tests pin the checker to fixtures/models/induction.

// The function recurs once, from true to false. So a proof that it ends, or that
// it is true, stands exactly if its measure is lower at false than at true.
const hops = `
	(defn hop [] [(first Bool)] Bool (if first (hop false) true)
	  (prop lands [(first Bool)] (hop first)))
	(defn laws [] [] Bool true (prop anything [] true))`

// switching returns the measure that is now where first holds, and otherwise next.
func (f forger) switching(first *logic.Term, next, now []int64) (measure []*logic.Term) {
	for i := range now {
		measure = append(measure, f.Ite(first, f.Integer(now[i]), f.Integer(next[i])))
	}
	return measure
}

func (f forger) hopEnds(next, now []int64) *check.Step {
	hop := f.fn("hop")
	return &check.Step{Formula: f.True, Terminates: hop, Measure: f.switching(hop.Params[0], next, now)}
}

// hopLands unfolds hop once, and so needs the hypothesis for the recursive call.
func (f forger) hopLands(next, now []int64) []*check.Step {
	first := logic.Vars(f.goal)[0]
	return steps(f.hopEnds([]int64{0}, []int64{1}), f.last(f.switching(first, next, now), unfold(f.goal), hypothesis(f.False)))
}

// describe names what settles the order of two measures.
func describe(next, now []int64) string {
	for i := range now {
		place := map[bool]string{true: "the first", false: "a later one"}[i == 0]
		switch {
		case next[i] > now[i]:
			return place + " rises"
		case next[i] < now[i] && now[i] >= 0:
			return place + " falls"
		case next[i] < now[i] && i == len(now)-1:
			return "the last falls from below zero"
		}
	}
	return "none falls"
}

func TestMeasuresAreOrderedAsInTheModel(t *testing.T) {
	lower := modeltest.Bind[func(next, now []int64) (bool, error)](t, modeltest.Load(t, "induction"), "lower")
	solver, p := z3test.Solver(t), load(t, hops)
	reached := modeltest.Tally{}
	agree := func(next, now []int64) error {
		reached[describe(next, now)]++
		_, ends := p.forge(t, solver, p.key("anything"), func(f forger) []*check.Step { return steps(f.hopEnds(next, now), f.last(nil)) })
		_, lands := p.forge(t, solver, p.key("lands"), func(f forger) []*check.Step { return f.hopLands(next, now) })
		if want := must(lower(next, now)); accepts(t, ends) != want || accepts(t, lands) != want {
			return fmt.Errorf("%v below %v is %v in the model; as termination: %v; as induction: %v", next, now, want, ends, lands)
		}
		return nil
	}

	// A component falls, stays or rises, from below zero or not. Try every pair of those.
	moves := [][2]int64{{-2, -1}, {-1, -1}, {0, -1}, {-1, 0}, {0, 0}, {1, 0}}
	for _, a := range moves {
		for _, b := range moves {
			if err := agree([]int64{a[0], b[0]}, []int64{a[1], b[1]}); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		now := rapid.SliceOfN(rapid.Int64Range(-1<<40, 1<<40), 0, 5).Draw(t, "now")
		next := slices.Clone(now)
		for i := range next {
			next[i] += rapid.SampledFrom([]int64{0, 0, -1, 1, -1 << 41}).Draw(t, "move")
		}
		if err := agree(next, now); err != nil {
			t.Fatal(err)
		}
	})
	reached.Require(t, "the first falls", "the first rises", "a later one falls", "a later one rises", "the last falls from below zero", "none falls")
}

// The model's steps and facts.
type (
	modelStep struct {
		Ends  *int
		Facts []modelFact
	}
	modelFact  any
	Lemma      struct{ Value int }
	Unfold     struct{ Value int }
	Hypothesis struct{}
)

const loopCount = 3

func loop(i int) string { return fmt.Sprint("loop-", i) }

// drawSteps draws a proof whose last step is no termination argument.
func drawSteps(t *rapid.T) []modelStep {
	drawn := make([]modelStep, rapid.IntRange(1, 4).Draw(t, "steps"))
	function := rapid.IntRange(0, loopCount-1)
	for i := range drawn {
		if i < len(drawn)-1 && rapid.Bool().Draw(t, "terminates") {
			drawn[i].Ends = new(function.Draw(t, "function"))
		}
		for range rapid.IntRange(0, min(i+1, 2)).Draw(t, "facts") {
			facts := []modelFact{&Lemma{rapid.IntRange(0, len(drawn)-1).Draw(t, "step")}, &Unfold{function.Draw(t, "function")}, &Hypothesis{}}
			drawn[i].Facts = append(drawn[i].Facts, rapid.SampledFrom(facts).Draw(t, "fact"))
		}
	}
	return drawn
}

// citing returns steps that cite as the drawn ones do.
func (f forger) citing(drawn []modelStep) []*check.Step {
	built := make([]*check.Step, len(drawn))
	for i := range built {
		built[i] = f.last(nil)
	}
	for i, s := range drawn {
		if s.Ends != nil {
			built[i].Terminates = f.fn(loop(*s.Ends))
		}
		for _, fact := range s.Facts {
			made := hypothesis()
			switch fact := fact.(type) {
			case *Lemma:
				made = lemma(built[fact.Value])
			case *Unfold:
				made = unfold(f.Call(f.fn(loop(fact.Value)), f.Integer(0)))
			}
			built[i].Facts = append(built[i].Facts, made)
		}
	}
	return built
}

// The solver accepts every obligation here, so only the citations decide.
func TestStepsCiteAsInTheModel(t *testing.T) {
	allowed := modeltest.Bind[func(before, steps []modelStep) (bool, error)](t, modeltest.Load(t, "induction"), "accepts", &Lemma{}, &Unfold{}, &Hypothesis{})
	src := hops
	for i := range loopCount {
		src += fmt.Sprintf("(defn %s [] [(n Int)] Int (+ %d (%[1]s n)))", loop(i), i)
	}
	p, reached := load(t, src), modeltest.Tally{}
	rapid.Check(t, func(rt *rapid.T) {
		for range 20 {
			drawn := drawSteps(rt)
			_, err := p.forge(t, answering("unsat\n"), p.key("anything"), func(f forger) []*check.Step { return f.citing(drawn) })
			if want := must(allowed(nil, drawn)); accepts(t, err) != want {
				rt.Fatalf("the model gives %v, and the checker the error %v", want, err)
			}
			if err != nil {
				_, why, _ := strings.Cut(err.Error()[strings.Index(err.Error(), "step "):], ": ")
				reached[why]++
				continue
			}
			for _, fact := range drawn[len(drawn)-1].Facts {
				reached[fmt.Sprintf("accepted %T", fact)]++
			}
		}
	})
	reached.Require(t, "accepted *theorem_test.Lemma", "accepted *theorem_test.Unfold", "accepted *theorem_test.Hypothesis",
		"lemma: not available at this step", "hypothesis: not available at this step",
		"unfold: the function has no equation at this step", "the function needs no termination argument")
}
