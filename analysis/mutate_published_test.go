package analysis_test

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/oath/oath/analysis"
	"github.com/oath/oath/eval"
	"github.com/oath/oath/internal/dev/testenv"
	"github.com/oath/oath/o1"
)

// A publishedScore is the part of an analyses fixture that mutation decides.
type publishedScore struct {
	Name   string
	Hash   o1.ID
	Kind   string
	Killed int `json:"mutants_killed"`
	Total  int `json:"mutants_total"`
}

func publishedScores(t testing.TB) (scores []publishedScore) {
	files, err := filepath.Glob(testenv.Suite(t, "fixtures", "analyses") + "/*.json")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		var s publishedScore
		if err := json.Unmarshal(testenv.ReadFile(t, file), &s); err != nil {
			t.Fatal(err)
		}
		if s.Kind == "func" {
			scores = append(scores, s)
		}
	}
	return scores
}

func TestPublishedScores(t *testing.T) {
	c := eval.NewCompiler(testenv.Published(t))
	scores, scored := publishedScores(t), 0
	for _, want := range scores {
		mutants, err := analysis.Mutate(t.Context(), c, want.Hash, 3)
		if killed := analysis.Killed(mutants); err != nil || killed != want.Killed || len(mutants) != want.Total {
			t.Errorf("%s: killed %d/%d (%v), want %d/%d", want.Name, killed, len(mutants), err, want.Killed, want.Total)
		}
		if len(mutants) > 0 {
			scored++
		}
	}
	if len(scores) != 148 || scored != 122 {
		t.Errorf("scored %d of %d functions, want 122 of 148", scored, len(scores))
	}
}

func BenchmarkMutatePublished(b *testing.B) {
	env, scores := testenv.Published(b), publishedScores(b)
	b.ReportAllocs()
	for b.Loop() {
		c := eval.NewCompiler(env)
		for _, s := range scores {
			if _, err := analysis.Mutate(b.Context(), c, s.Hash, 1); err != nil {
				b.Fatal(err)
			}
		}
	}
}
